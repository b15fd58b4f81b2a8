//! One of a folder's programs: built when it is first needed, then run like a submission.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::layout::name_of;
use super::metadata::Metadata;
use crate::files;
use crate::model::{Case, Culprit, Ending, Error, Limits, Output, Result, Run, Solver};
use crate::runner::{self, BuildOptions, DataFiles, Job, Language, Program, Refusal, Table, Terms};

/// A reference may be a brute force, so only solutions are held to the problem's own limits.
const LEAST_TIME: Duration = Duration::from_secs(10);
const LEAST_MEMORY: u64 = 2 << 30;
pub const OUTPUT_BYTES: u64 = 64 << 20;

/// What all of a folder's programs share.
pub struct Workshop {
    pub metadata: Metadata,
    pub includes: Vec<PathBuf>,
    pub isolation: Isolation,
}

/// As the user asked for the programs under test.
#[derive(Clone, Default)]
pub struct Isolation {
    pub cold: bool,
    pub unconfined: bool,
    /// References may use these too.
    pub files: DataFiles,
}

pub struct Helper {
    path: PathBuf,
    /// As messages call it, such as `generator`.
    role: &'static str,
    workshop: Arc<Workshop>,
    program: Mutex<Option<Arc<Program>>>,
}

impl Helper {
    /// The role of a program that is judged, and not trusted.
    pub const SOLUTION: &str = "solution";

    pub fn new(path: &Path, role: &'static str, workshop: &Arc<Workshop>) -> Self {
        Self { path: path.to_owned(), role, workshop: Arc::clone(workshop), program: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn program(&self) -> Result<Arc<Program>> {
        let mut built = self.program.lock().expect("no thread panics under the lock");
        Ok(Arc::clone(match &*built {
            Some(program) => program,
            None => built.insert(Arc::new(self.build()?)),
        }))
    }

    /// What it prints. `occasion` completes the message if it fails, such as `with seed 7`.
    pub fn output(&self, job: &Job<'_>, occasion: &str) -> Result<Vec<u8>> {
        let run = self.program()?.run(job)?;
        self.output_of(run, occasion)
    }

    pub fn output_of(&self, run: Run, occasion: &str) -> Result<Vec<u8>> {
        match run.ending {
            Ending::Finished => Ok(run.output.bytes().into_owned()),
            _ => Err(self.failure(&run, occasion)),
        }
    }

    pub fn failure(&self, run: &Run, occasion: &str) -> Error {
        let Limits { time, memory_bytes } = self.generous_limits();
        let what = match &run.ending {
            Ending::Finished => "gives no verdict".to_owned(),
            Ending::Crashed(cause) => cause.clone(),
            Ending::OutOfTime => format!("runs for more than {} s", time.as_secs()),
            Ending::Stalled => format!("sleeps or waits for more than {} s", time.as_secs()),
            Ending::OutOfMemory => format!("uses more than {} MiB", memory_bytes >> 20),
            Ending::TooMuchOutput => format!("prints more than {} MiB", OUTPUT_BYTES >> 20),
        };
        self.broken(format!("{what} {occasion}{}", quoted_stderr(run)))
    }

    /// `complaint` completes a sentence that starts with the program's name.
    pub fn broken(&self, complaint: String) -> Error {
        let culprit = match self.role {
            "generator" => Culprit::Generator,
            "validator" => Culprit::Validator,
            "checker" => Culprit::Checker,
            _ => Culprit::Reference,
        };
        Error::broken(culprit, format!("the {} {} {complaint}", self.role, self.name()))
    }

    pub fn language(&self) -> Result<&'static Language> {
        let table = Table::get()?;
        // A tag such as `cpp14` also names a dialect, which the build finds for itself.
        let tagged = self.workshop.metadata.languages.get(&name_of(&self.path)).map(|tag| {
            table
                .named(tag)
                .or_else(|_| table.named(tag.trim_end_matches(|character: char| character.is_ascii_digit())))
        });
        tagged.transpose()?.or_else(|| table.of_program(&self.path)).ok_or_else(|| {
            let (role, name) = (self.role, self.name());
            Error::Usage(format!("the {role} {name} is in no known language; `gridstress list` names the languages"))
        })
    }

    /// Beside the program, then those that the user named, then testlib's usual place in a repository.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        let beside = files::parent_of(&self.path);
        let real = beside.canonicalize().unwrap_or_default();
        let usual = real.ancestors().map(|folder| folder.join("third_party/testlib")).find(|folder| folder.is_dir());
        // Only testlib.h may be included from beside the program with angle brackets.
        let own = beside.join("testlib.h").is_file().then(|| beside.to_owned());
        own.into_iter().chain(self.workshop.includes.clone()).chain(usual).collect()
    }

    fn generous_limits(&self) -> Limits {
        let Limits { time, memory_bytes } = self.workshop.metadata.limits;
        let time = (time * 5).max(LEAST_TIME);
        let limits = Limits { time, memory_bytes: memory_bytes.max(LEAST_MEMORY) };
        self.language().map_or(limits, |language| Limits { time: language.allow(limits).time, ..limits })
    }

    fn build(&self) -> Result<Program> {
        let (role, name) = (self.role, self.name());
        runner::require_support()?;
        crate::interrupt::listen()?;
        if !self.path.exists() {
            return Err(Error::Usage(format!("the {role} {name} does not exist")));
        }
        let language = self.language()?;
        let Isolation { cold, unconfined, ref files } = self.workshop.isolation;
        let options = BuildOptions { include: self.include_folders(), unconfined, ..BuildOptions::default() };
        let executable = runner::build(&self.path, language, &options)?.map_err(|refusal| match refusal {
            Refusal::Rejected(words) if lacks_testlib(&words) => Error::Usage(format!(
                "the {role} {name} includes testlib.h, which was not found. Get it from github.com/MikeMirzayanov/testlib \
                 and put it beside the program, or name its folder with --include"
            )),
            Refusal::Rejected(words) => self.broken(format!("does not compile:\n{words}")),
            Refusal::Unavailable(message) => Error::Usage(format!("the {role} {name} cannot run: {message}")),
        })?;
        let limits = match role {
            Self::SOLUTION => language.allow(self.workshop.metadata.limits),
            _ => self.generous_limits(),
        };
        let program = Program::new(Arc::new(executable), Terms { limits, output_bytes: OUTPUT_BYTES, cold });
        Ok(if [Self::SOLUTION, "reference"].contains(&role) { program.with_files(files) } else { program })
    }
}

fn lacks_testlib(words: &str) -> bool {
    words.contains("testlib.h: No such file") || words.contains("'testlib.h' file not found")
}

/// A program's reason for its verdict: its last line on standard error, or else on standard output.
pub fn last_words(run: &Run) -> String {
    let printed = run.output.excerpt();
    let line = run.stderr.lines().next_back().or(printed.lines().next_back());
    match (line, &run.ending) {
        (Some(line), _) => line.trim().trim_start_matches("FAIL ").to_owned(),
        (None, Ending::Crashed(cause)) => format!("nothing, but {cause}"),
        (None, _) => "nothing".to_owned(),
    }
}

pub fn quoted_stderr(run: &Run) -> String {
    run.stderr.lines().map(|line| format!("\n  {line}")).collect()
}

pub fn brief(output: &Output) -> String {
    const LONGEST: usize = 60;
    let excerpt = output.excerpt().replace('\n', " ");
    excerpt.char_indices().nth(LONGEST).map_or_else(|| excerpt.clone(), |(end, _)| format!("{}…", &excerpt[..end]))
}

/// Compilers are slow, so they run side by side.
pub fn build_all<'a>(helpers: impl IntoIterator<Item = &'a Helper>) -> Result<()> {
    use rayon::prelude::*;
    let builds: Vec<Result<()>> = Vec::from_iter(helpers).par_iter().map(|helper| helper.program().map(drop)).collect();
    builds.into_iter().collect()
}

impl Solver for Helper {
    fn run(&self, case: &Case) -> Result<Run> {
        self.program()?.run(&Job { input: &case.text(), ..Job::default() })
    }

    fn is_program(&self) -> bool {
        true
    }

    fn confirm(&self, case: &Case, run: Run) -> Result<Run> {
        self.program()?.confirm(&Job { input: &case.text(), ..Job::default() }, run)
    }
}
