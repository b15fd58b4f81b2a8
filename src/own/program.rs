//! One of a problem's own programs: built when it is first needed, then run like a submission.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Description, ProgramFile};
use crate::files;
use crate::model::{Case, Culprit, Ending, Error, Limits, Output, Result, Run, Solver};
use crate::problem::Notes;
use crate::runner::{self, BuildOptions, Job, Language, Options, Program, Refusal, Table, Terms};

/// A reference may be a brute force, so only solutions are held to the problem's own limits.
const LEAST_TIME: Duration = Duration::from_secs(10);
const LEAST_MEMORY: u64 = 2 << 30;
const OUTPUT_BYTES: u64 = 64 << 20;

/// What all parts of one problem share.
pub struct Shared {
    pub label: String,
    pub description: Description,
    pub options: Options,
    pub notes: Notes,
}

impl Shared {
    pub fn lacks_reference(&self) -> Error {
        Error::Usage(format!("{} has no reference: add one such as correct.cpp, or use --reference", self.label))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Generator,
    Validator,
    Checker,
    Reference,
    /// It is judged, and not trusted.
    Solution,
}

pub struct OwnProgram {
    file: ProgramFile,
    duty: Duty,
    shared: Arc<Shared>,
    program: Mutex<Option<Arc<Program>>>,
}

impl OwnProgram {
    pub fn new(file: &ProgramFile, duty: Duty, shared: &Arc<Shared>) -> Arc<Self> {
        Arc::new(Self { file: file.clone(), duty, shared: Arc::clone(shared), program: Mutex::default() })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn name(&self) -> &str {
        &self.file.shown
    }

    /// Such as `the checker p/check.py`.
    fn title(&self) -> String {
        format!("the {} {}", format!("{:?}", self.duty).to_lowercase(), self.name())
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
        let culprit = match self.duty {
            Duty::Generator => Culprit::Generator,
            Duty::Validator => Culprit::Validator,
            Duty::Checker => Culprit::Checker,
            Duty::Reference | Duty::Solution => Culprit::Reference,
        };
        Error::broken(culprit, format!("{} {complaint}", self.title()))
    }

    pub fn language(&self) -> Result<&'static Language> {
        let table = Table::get()?;
        // A tag such as `cpp14` also names a dialect, which the build finds for itself.
        let named = |tag: &str| table.named(tag).or_else(|_| table.named(tag.trim_end_matches(char::is_numeric)));
        self.file.language.as_deref().map(named).transpose()?.or_else(|| table.of_program(self.path())).ok_or_else(
            || Error::Usage(format!("{} is in no known language; `gridstress list` names the languages", self.title())),
        )
    }

    /// Beside the program, then those that the user named, then testlib's usual place in a repository.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        let beside = files::parent_of(self.path());
        let real = beside.canonicalize().unwrap_or_default();
        let usual = real.ancestors().map(|folder| folder.join("third_party/testlib")).find(|folder| folder.is_dir());
        // Only testlib.h may be included from beside the program with angle brackets.
        let own = beside.join("testlib.h").is_file().then(|| beside.to_owned());
        own.into_iter().chain(self.shared.description.includes.clone()).chain(usual).collect()
    }

    fn generous_limits(&self) -> Limits {
        let Limits { time, memory_bytes } = self.shared.description.limits;
        let time = (time * 5).max(LEAST_TIME);
        let limits = Limits { time, memory_bytes: memory_bytes.max(LEAST_MEMORY) };
        self.language().map_or(limits, |language| Limits { time: language.allow(limits).time, ..limits })
    }

    fn build(&self) -> Result<Program> {
        let (title, asked) = (self.title(), &self.shared.options);
        runner::require_support()?;
        crate::interrupt::listen()?;
        if !self.path().exists() {
            return Err(Error::Usage(format!("{title} does not exist")));
        }
        let language = self.language()?;
        let unconfined = asked.unconfined;
        let options = BuildOptions { include: self.include_folders(), unconfined, ..BuildOptions::default() };
        let executable = runner::build(self.path(), language, &options)?.map_err(|refusal| match refusal {
            Refusal::Rejected(words) if lacks_testlib(&words) => Error::Usage(format!(
                "{title} includes testlib.h, which was not found. Get it from github.com/MikeMirzayanov/testlib \
                 and put it beside the program, or name its folder with --include"
            )),
            Refusal::Rejected(words) => self.broken(format!("does not compile:\n{words}")),
            Refusal::Unavailable(message) => Error::Usage(format!("{title} cannot run: {message}")),
        })?;
        let is_solution = self.duty == Duty::Solution;
        let limits = if is_solution { language.allow(self.shared.description.limits) } else { self.generous_limits() };
        let cold = asked.cold || is_solution && asked.is_judging;
        let program = Program::new(Arc::new(executable), Terms { limits, output_bytes: OUTPUT_BYTES, cold });
        Ok(if is_solution || self.duty == Duty::Reference { program.with_files(&asked.data_files()) } else { program })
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
pub fn build_all<'a>(programs: impl IntoIterator<Item = &'a Arc<OwnProgram>>) -> Result<()> {
    use rayon::prelude::*;
    let builds: Vec<Result<()>> = Vec::from_iter(programs).par_iter().map(|own| own.program().map(drop)).collect();
    builds.into_iter().collect()
}

impl Solver for OwnProgram {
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
