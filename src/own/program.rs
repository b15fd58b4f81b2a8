//! One of a problem's own programs: built when it is first needed, then run like a submission.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::subtasks::Narrowing;
use super::{Convention, Description, ProgramFile, checktestdata};
use crate::model::{Case, Culprit, Ending, Error, Limits, Output, Result, Run, Solver};
use crate::problem::Notes;
use crate::runner::{
    self, BuildOptions, DataFiles, Executable, Interactor, Job, Language, Options, Program, Refusal, Table, Terms,
};
use crate::spec::InputSpec;
use crate::support::files;

/// A reference may be a brute force, so only solutions are held to the problem's own limits.
const MIN_TIME: Duration = Duration::from_secs(10);
const MIN_TIME_IN_A_PACKAGE: Duration = Duration::from_secs(60);
const MIN_MEMORY: u64 = 2 << 30;
const OUTPUT_BYTES: u64 = 64 << 20;
pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
/// Where a checker in that convention says why.
pub const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";

/// What all parts of one problem share.
pub struct Shared {
    pub label: String,
    pub description: Description,
    pub spec: Option<InputSpec>,
    pub narrowings: Vec<Option<Narrowing>>,
    pub options: Options,
    pub notes: Notes,
}

impl Shared {
    pub fn lacks_reference(&self) -> Error {
        Error::Usage(format!("{} has no reference: add one such as correct.cpp, or use --reference", self.label))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramRole {
    Generator,
    Validator,
    Checker,
    Interactor,
    Reference,
    /// It is judged, and not trusted.
    Solution,
}

pub struct ProblemProgram {
    file: ProgramFile,
    role: ProgramRole,
    shared: Arc<Shared>,
    program: Mutex<Option<Arc<Program>>>,
    is_kattis: AtomicBool,
    /// Of a solution or a reference.
    interactor: Option<Arc<dyn Interactor>>,
}

impl ProblemProgram {
    pub fn new(file: &ProgramFile, role: ProgramRole, shared: &Arc<Shared>) -> Arc<Self> {
        Self::talking_to(None, file, role, shared)
    }

    pub fn talking_to(
        interactor: Option<Arc<dyn Interactor>>,
        file: &ProgramFile,
        role: ProgramRole,
        shared: &Arc<Shared>,
    ) -> Arc<Self> {
        let is_kattis = (file.convention == Some(Convention::Kattis) || checktestdata::is_script(&file.path)).into();
        let (file, shared) = (file.clone(), Arc::clone(shared));
        Arc::new(Self { file, role, shared, is_kattis, interactor, program: Mutex::default() })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn name(&self) -> &str {
        &self.file.shown
    }

    /// In a package, files of one name may lie in several folders.
    pub fn solver_name(&self) -> String {
        let filing = self.file.filing.as_ref().filter(|_| self.shared.description.are_tests_final);
        filing.map(|filing| format!("{}/", filing.name)).unwrap_or_default() + &files::name_of(self.path())
    }

    pub fn is_brute_force(&self) -> bool {
        self.file.filing.as_ref().is_some_and(|filing| filing.name == super::BRUTE_FORCE)
    }

    /// Such as `the checker p/check.py`.
    pub fn title(&self) -> String {
        format!("the {} {}", format!("{:?}", self.role).to_lowercase(), self.name())
    }

    pub fn program(&self) -> Result<Arc<Program>> {
        let mut slot = self.program.lock().expect("no thread panics under the lock");
        let program = match &mut *slot {
            Some(program) => program,
            vacant => vacant.insert(Arc::new(self.build()?)),
        };
        // The time limit may have been measured since, or the convention found out.
        let terms = self.terms(&program.executable);
        if (terms.limits, terms.success) != (program.terms.limits, program.terms.success) {
            *program = Arc::new(self.with_files(Program::new(Arc::clone(&program.executable), terms)));
        }
        Ok(Arc::clone(program))
    }

    pub fn file(&self) -> &ProgramFile {
        &self.file
    }

    pub fn is_kattis(&self) -> bool {
        self.is_kattis.load(Relaxed)
    }

    /// Learns the convention from an exit code that only Kattis's has, and says whether it is that.
    pub fn recognise(&self, code: Option<i32>) -> bool {
        let is_news = self.file.convention.is_none() && matches!(code, Some(KATTIS_ACCEPTS));
        self.is_kattis.fetch_or(is_news, Relaxed) || is_news
    }

    /// The exit code with which it is to refuse.
    pub fn refusal_code(&self) -> i32 {
        if self.is_kattis() { KATTIS_REJECTS } else { 1 }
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
        let remark =
            run.dialogue.iter().filter_map(|it| Some(format!("\n{}", it.remark.as_ref()?))).collect::<String>();
        match &run.ending {
            Ending::Unjudged(failure) => {
                Error::broken(Culprit::Reference, format!("with {} {occasion}, {failure}", self.title()))
            }
            _ => self.broken(format!("{} {occasion}{}{remark}", self.what_it_does(run), quoted_stderr(run))),
        }
    }

    /// Of a run that has failed.
    pub fn what_it_does(&self, run: &Run) -> String {
        let Limits { time, memory_bytes } = self.generous_limits(self.language().ok());
        match &run.ending {
            Ending::Finished | Ending::Unjudged(_) => "gives no verdict".to_owned(),
            Ending::Rejected(cause) | Ending::Deadlocked(cause) => (*cause).to_owned(),
            Ending::Stalled if self.role == ProgramRole::Interactor => "waits for ever".to_owned(),
            Ending::Crashed(cause) => cause.clone(),
            Ending::OutOfTime => format!("runs for more than {} s", time.as_secs()),
            Ending::Stalled => format!("sleeps or waits for more than {} s", time.as_secs()),
            Ending::OutOfMemory => format!("uses more than {} MiB", memory_bytes >> 20),
            Ending::TooMuchOutput => format!("prints more than {} MiB", OUTPUT_BYTES >> 20),
        }
    }

    /// `complaint` completes a sentence that starts with the program's name.
    pub fn broken(&self, complaint: String) -> Error {
        let culprit = match self.role {
            ProgramRole::Generator => Culprit::Generator,
            ProgramRole::Validator => Culprit::Validator,
            ProgramRole::Checker => Culprit::Checker,
            ProgramRole::Interactor => Culprit::Interactor,
            ProgramRole::Reference | ProgramRole::Solution => Culprit::Reference,
        };
        Error::broken(culprit, format!("{} {complaint}", self.title()))
    }

    pub fn language(&self) -> Result<&'static Language> {
        let table = Table::get()?;
        // A tag such as `cpp14` also names a dialect, which the build finds for itself.
        let named = |tag: &str| table.named(tag).or_else(|_| table.named(tag.trim_end_matches(char::is_numeric)));
        if let Some(tag) = self.file.language.as_deref().or(checktestdata::is_script(self.path()).then_some("python")) {
            return named(tag);
        }
        let unknown = || format!("{} is in no known language; `gridstress list` names the languages", self.title());
        let language = table.of_program(self.path()).ok_or_else(|| Error::Usage(unknown()))?;
        if !matches!(self.role, ProgramRole::Solution | ProgramRole::Reference) {
            return Ok(language);
        }
        let (language, warning) = self.shared.description.conditions.language_for(language);
        warning.into_iter().for_each(|warning| self.shared.notes.add(warning.to_owned()));
        Ok(language)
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

    fn generous_limits(&self, language: Option<&Language>) -> Limits {
        let Limits { time, memory_bytes } = self.shared.description.conditions.stated;
        let least = if self.shared.description.are_tests_final { MIN_TIME_IN_A_PACKAGE } else { MIN_TIME };
        let limits = Limits { time: (time * 5).max(least), memory_bytes: memory_bytes.max(MIN_MEMORY) };
        language.map_or(limits, |language| Limits { time: language.allow(limits).time, ..limits })
    }

    fn terms(&self, executable: &Executable) -> Terms {
        let (asked, conditions) = (&self.shared.options, &self.shared.description.conditions);
        let language = executable.built().map(|built| built.setup.language);
        if self.role == ProgramRole::Solution {
            let cold = asked.cold || asked.is_judging || conditions.pending().is_some();
            let limits = conditions.limits_for(language, false, &asked.settings);
            return Terms { limits, output_bytes: conditions.output_bytes, cold, success: 0 };
        }
        let success = if self.is_kattis() { KATTIS_ACCEPTS } else { 0 };
        Terms { limits: self.generous_limits(language), output_bytes: OUTPUT_BYTES, cold: asked.cold, success }
    }

    fn with_files(&self, program: Program) -> Program {
        let writing = |name: &str| DataFiles { inputs: Vec::new(), output: Some(name.to_owned()) };
        match self.role {
            ProgramRole::Solution | ProgramRole::Reference => {
                program.with_files(&self.shared.options.data_files()).talking_to(self.interactor.clone())
            }
            ProgramRole::Checker | ProgramRole::Interactor if self.is_kattis() => {
                program.with_files(&writing(JUDGE_MESSAGE))
            }
            ProgramRole::Interactor => program.with_files(&writing(super::interactor::OUTPUT_FILE)),
            _ => program,
        }
    }

    fn build(&self) -> Result<Program> {
        let (title, asked) = (self.title(), &self.shared.options);
        runner::require_support()?;
        runner::catch_signals()?;
        if !self.path().exists() {
            return Err(Error::Usage(format!("{title} does not exist")));
        }
        let language = self.language()?;
        let unconfined = asked.unconfined;
        let options = BuildOptions { include: self.include_folders(), unconfined, ..BuildOptions::default() };
        let converted = checktestdata::is_script(self.path()).then(|| checktestdata::to_python(self)).transpose()?;
        let path = converted.as_deref().unwrap_or(self.path());
        let built = match self.role {
            ProgramRole::Solution | ProgramRole::Reference => {
                self.shared.description.conditions.build(path, language, &options)?
            }
            _ => runner::build(path, language, &options)?,
        };
        let built = built.map_err(|refusal| match refusal {
            Refusal::Rejected(words) if lacks_testlib(&words) => Error::Usage(format!(
                "{title} includes testlib.h, which was not found. Get it from github.com/MikeMirzayanov/testlib \
                 and put it beside the program, or name its folder with --include"
            )),
            Refusal::Rejected(words) => self.broken(format!("does not compile:\n{words}")),
            Refusal::Unavailable(message) => Error::Usage(format!("{title} cannot run: {message}")),
        });
        let executable = match built {
            // The other solutions can still be judged.
            Err(error) if self.role == ProgramRole::Solution => return Err(Error::Unjudgeable(error.to_string())),
            built => Arc::new(built?),
        };
        Ok(self.with_files(Program::new(Arc::clone(&executable), self.terms(&executable))))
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
pub fn build_all<'a>(programs: impl IntoIterator<Item = &'a Arc<ProblemProgram>>) -> Result<()> {
    use rayon::prelude::*;
    let builds: Vec<Result<()>> = Vec::from_iter(programs).par_iter().map(|own| own.program().map(drop)).collect();
    builds.into_iter().collect()
}

impl Solver for ProblemProgram {
    fn run(&self, case: &Case) -> Result<Run> {
        self.program()?.run(&Job::on(case, &case.text()))
    }

    fn prepare(&self) {
        let _ = self.program();
    }

    fn is_program(&self) -> bool {
        true
    }

    fn limits(&self) -> Option<Limits> {
        Some(self.program().ok()?.terms.limits)
    }

    fn probe(&self, case: &Case, time: Duration) -> Result<Run> {
        self.program()?.run_within(&Job::on(case, &case.text()), time)
    }

    fn confirm(&self, case: &Case, run: Run) -> Result<Run> {
        self.program()?.confirm(&Job::on(case, &case.text()), run)
    }
}
