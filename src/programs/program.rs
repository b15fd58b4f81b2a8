//! One of a problem's own programs: built when it is first needed, then run like a submission.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::checktestdata::{is_checktestdata, to_python};
use super::conventions::{KATTIS_ACCEPTS, KATTIS_ARGUMENTS, KATTIS_REJECTS, OUTPUT_FILE, may_ask_for_another_pass};
use super::feedback;
use super::quoting::quoted_stderr;
use crate::model::{Culprit, Ending, Error, Limits, Mode, Result, Run, Solver};
use crate::problem::{Conditions, Convention, Notes, ProgramFile};
use crate::runner::{
    self, BuildOptions, DataFiles, Executable, Interactor, Job, Language, Program, ProgramSolver, Refusal, RunConfig,
    Table,
};
use crate::support::cache::Cache;
use crate::support::files;

/// The minimum memory limit of the jury's programs. A reference may be a brute force, so the problem's limit does not
/// apply.
const MIN_MEMORY: u64 = 2 << 30;
const OUTPUT_BYTES: u64 = 64 << 20;
const WRITTEN_TESTS_BYTES: u64 = 1 << 30;

/// How the programs of one problem are built and run.
#[derive(Clone)]
pub struct Setup {
    pub conditions: Conditions,
    /// Folders in which the compiler looks for headers.
    pub includes: Vec<PathBuf>,
    /// The minimum time limit of every program that is not judged.
    pub min_jury_time: Duration,
    /// The interactor that solutions and the reference talk to.
    pub interactor: Option<Arc<dyn Interactor>>,
    pub notes: Notes,
    pub cache: Cache,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramRole {
    Generator,
    /// A generator that writes several tests to files in one run.
    Writer,
    Grader,
    Validator,
    Checker,
    Interactor,
    Reference,
    /// A solution that is judged under the problem's limits, and is not trusted for answers.
    Solution,
}

pub struct ProblemProgram {
    pub file: ProgramFile,
    role: ProgramRole,
    setup: Setup,
    /// The built program. The lock is held during the build, so that only one thread runs the compiler.
    executable: Mutex<Option<Arc<Executable>>>,
    /// The program set up for testlib's convention and for Kattis's, which differ in their exit code for success and in
    /// their files.
    programs: [OnceLock<Arc<Program>>; 2],
    is_kattis: AtomicBool,
}

impl ProblemProgram {
    pub fn new(file: &ProgramFile, role: ProgramRole, setup: &Setup) -> Arc<Self> {
        let is_kattis = (file.convention == Some(Convention::Kattis) || is_checktestdata(&file.path)).into();
        let (executable, programs) = Default::default();
        Arc::new(Self { file: file.clone(), role, setup: setup.clone(), executable, programs, is_kattis })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn name(&self) -> &str {
        &self.file.shown
    }

    pub fn solver_name(&self) -> String {
        self.file.solver_name.clone().unwrap_or_else(|| files::name_of(self.path()))
    }

    pub fn solver(self: &Arc<Self>) -> Arc<dyn Solver> {
        let shared = Arc::clone(self);
        Arc::new(ProgramSolver::lazy(move || shared.program()))
    }

    /// Names the program with its role, such as `the checker p/check.py`.
    pub fn title(&self) -> String {
        let role = if self.role == ProgramRole::Writer { ProgramRole::Generator } else { self.role };
        format!("the {} {}", format!("{role:?}").to_lowercase(), self.name())
    }

    /// Gives the program, and builds it on the first call.
    pub fn program(&self) -> Result<Arc<Program>> {
        let is_kattis = self.is_kattis();
        let slot = &self.programs[usize::from(is_kattis)];
        if let Some(program) = slot.get() {
            return Ok(Arc::clone(program));
        }
        let executable = match &mut *self.executable.lock().expect("no thread panics under the lock") {
            Some(executable) => Arc::clone(executable),
            vacant => Arc::clone(vacant.insert(self.build()?)),
        };
        Ok(Arc::clone(slot.get_or_init(|| Arc::new(self.program_of(executable, is_kattis)))))
    }

    pub fn run(&self, job: &Job<'_>, mode: Mode<'_>) -> Result<Run> {
        self.program()?.run(job, mode)
    }

    /// Gives a text that changes whenever the program does. It does not depend on which convention has been seen.
    pub fn fingerprint(&self) -> Option<String> {
        let key = self.program().ok()?.executable.built()?.key.clone();
        Some(format!("{key} {:?} {:?}", self.file.convention, self.file.arguments))
    }

    pub fn is_kattis(&self) -> bool {
        self.is_kattis.load(Relaxed)
    }

    /// Switches to Kattis's convention if the exit code is one that only Kattis uses, and says whether it was.
    pub fn recognise_kattis(&self, code: Option<i32>) -> bool {
        let is_sign = self.file.convention.is_none() && matches!(code, Some(KATTIS_ACCEPTS | KATTIS_REJECTS));
        self.is_kattis.fetch_or(is_sign, Relaxed);
        is_sign
    }

    /// Gives the arguments of a Kattis checker or interactor. Only one that came with the package gets those of the
    /// test group.
    pub fn kattis_arguments(&self, of_group: &[String]) -> Vec<String> {
        let of_group = if self.file.convention.is_some() { of_group } else { &[] };
        [&KATTIS_ARGUMENTS.map(String::from)[..], of_group].concat()
    }

    /// The exit code that the program must use to refuse an input or an output.
    pub fn refusal_code(&self) -> i32 {
        if self.is_kattis() { KATTIS_REJECTS } else { 1 }
    }

    /// Gives what the run printed, or an error if it failed. `occasion` is part of that message, such as `with seed 7`.
    pub fn output_of(&self, run: Run, occasion: &str) -> Result<Vec<u8>> {
        match run.ending {
            Ending::Finished => Ok(run.output.into_bytes()),
            _ => Err(self.failure(&run, occasion)),
        }
    }

    pub fn failure(&self, run: &Run, occasion: &str) -> Error {
        self.failure_with(run, occasion, None)
    }

    /// Acts as `failure`, and ends the message with a line of advice.
    pub fn failure_with(&self, run: &Run, occasion: &str, advice: Option<String>) -> Error {
        let remarks = run.dialogue.iter().filter_map(|it| it.remark.clone()).chain(advice);
        let remark = remarks.map(|remark| format!("\n{remark}")).collect::<String>();
        match &run.ending {
            Ending::Unjudged(failure) => {
                Error::broken(Culprit::Source, format!("with {} {occasion}, {failure}", self.title()))
            }
            _ => self.broken(format!("{} {occasion}{}{remark}", self.what_it_does(run), quoted_stderr(run))),
        }
    }

    /// Describes a failed run, to complete a sentence that starts with the program's name.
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

    /// Makes an error that blames this program. `complaint` completes a sentence that starts with the program's name.
    pub fn broken(&self, complaint: String) -> Error {
        let culprit = match self.role {
            ProgramRole::Checker | ProgramRole::Grader => Culprit::Checker,
            ProgramRole::Interactor => Culprit::Interactor,
            _ => Culprit::Source,
        };
        Error::broken(culprit, format!("{} {complaint}", self.title()))
    }

    pub fn language(&self) -> Result<&'static Language> {
        let table = Table::get()?;
        // A tag such as `cpp14` also names a dialect, which the build finds for itself.
        let named = |tag: &str| table.named(tag).or_else(|_| table.named(tag.trim_end_matches(char::is_numeric)));
        if let Some(tag) = self.file.language.as_deref().or(is_checktestdata(self.path()).then_some("python")) {
            return named(tag);
        }
        let unknown = || format!("{} is in no known language; `gridstress list` names the languages", self.title());
        let language = table.of_program(self.path()).ok_or_else(|| Error::Usage(unknown()))?;
        if !matches!(self.role, ProgramRole::Solution | ProgramRole::Reference) {
            return Ok(language);
        }
        let (language, warning) = self.setup.conditions.language_for(language);
        self.setup.notes.extend(warning.map(str::to_owned));
        Ok(language)
    }

    /// Where headers are looked for: beside the program, in the folders that the user named, and in
    /// testlib's usual place in a repository.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        let beside = files::parent_of(self.path());
        let real = beside.canonicalize().unwrap_or_default();
        let usual = real.ancestors().map(|folder| folder.join("third_party/testlib")).find(|folder| folder.is_dir());
        // The program's own folder is searched only if it holds testlib.h, which is often included with angle brackets.
        let local = beside.join("testlib.h").is_file().then(|| beside.to_owned());
        local.into_iter().chain(self.setup.includes.clone()).chain(usual).collect()
    }

    fn generous_limits(&self, language: Option<&Language>) -> Limits {
        let Limits { time, memory_bytes } = self.setup.conditions.stated;
        let limits =
            Limits { time: (time * 5).max(self.setup.min_jury_time), memory_bytes: memory_bytes.max(MIN_MEMORY) };
        language.map_or(limits, |language| Limits { time: language.allow(limits).time, ..limits })
    }

    fn program_of(&self, executable: Arc<Executable>, is_kattis: bool) -> Program {
        let (conditions, language) = (&self.setup.conditions, executable.built().map(|built| built.setup.language));
        let mut config = match self.role {
            ProgramRole::Solution => conditions.config_for(language, false),
            _ => RunConfig::new(self.generous_limits(language), OUTPUT_BYTES, conditions.options.cold),
        };
        config.success = if is_kattis { KATTIS_ACCEPTS } else { 0 };
        if self.role == ProgramRole::Writer {
            config.disk_bytes = WRITTEN_TESTS_BYTES;
        }
        let own_files =
            if matches!(self.role, ProgramRole::Reference) { DataFiles::opened_by(&executable) } else { None };
        let data_files = Some(conditions.options.data_files()).filter(|files| !files.is_empty()).or(own_files);
        let program = Program::new(executable, config);
        let collecting = |folder: &'static str| DataFiles { collected: Some(folder), ..DataFiles::default() };
        match self.role {
            ProgramRole::Solution | ProgramRole::Reference => {
                program.with_files(&data_files.unwrap_or_default()).talking_to(self.setup.interactor.clone())
            }
            ProgramRole::Checker | ProgramRole::Interactor if is_kattis => {
                program.with_files(&collecting(feedback::FOLDER))
            }
            ProgramRole::Interactor => {
                program.with_files(&DataFiles { output: Some(OUTPUT_FILE.to_owned()), ..DataFiles::default() })
            }
            ProgramRole::Writer => program.with_files(&collecting("")),
            _ => program,
        }
    }

    fn build(&self) -> Result<Arc<Executable>> {
        let (title, conditions) = (self.title(), &self.setup.conditions);
        runner::require_confinement(conditions.options.unconfined)?;
        runner::catch_signals()?;
        if !self.path().exists() {
            bail!("{title} does not exist");
        }
        let language = self.language()?;
        let unconfined = conditions.options.unconfined;
        let (include, judge, main) = (self.include_folders(), conditions.judge, self.file.entry_point.clone());
        let options = BuildOptions { include, unconfined, judge, main, ..BuildOptions::default() };
        let converted =
            if is_checktestdata(self.path()) { Some(to_python(self.path(), &title, unconfined)?) } else { None };
        let path = converted.as_ref().map_or(self.path(), |(_, python)| python);
        let built = match self.role {
            ProgramRole::Solution | ProgramRole::Reference => conditions.build(path, language, &options)?,
            _ => runner::build(path, language, &options)?,
        };
        let built = built.map_err(|refusal| match refusal {
            Refusal::Rejected(words) if lacks_testlib(&words) => usage!(
                "{title} includes testlib.h, which was not found. Get it from github.com/MikeMirzayanov/testlib \
                 and put it beside the program, or name its folder with --include"
            ),
            Refusal::Rejected(words) => self.broken(format!("does not compile:\n{words}")),
            Refusal::Unavailable(message) => usage!("{title} cannot run: {message}"),
        });
        match built {
            // One solution that does not build must not stop the others from being judged.
            Err(error) if self.role == ProgramRole::Solution => Err(Error::Unjudgeable(error.to_string())),
            Ok(built)
                if matches!(self.role, ProgramRole::Checker | ProgramRole::Interactor)
                    && self.file.convention != Some(Convention::Kattis)
                    && may_ask_for_another_pass(&built) =>
            {
                Err(usage!(
                    "{title} names nextpass.in, so the problem is multi-pass, which only a Kattis package can be"
                ))
            }
            built => built.map(Arc::new),
        }
    }
}

fn lacks_testlib(words: &str) -> bool {
    words.contains("testlib.h: No such file") || words.contains("'testlib.h' file not found")
}

/// Builds programs in parallel, and gives the first error in their order.
pub fn build_all<'a>(programs: impl IntoIterator<Item = &'a Arc<ProblemProgram>>) -> Result<()> {
    use rayon::prelude::*;
    let builds: Vec<Result<()>> =
        Vec::from_iter(programs).par_iter().map(|program| program.program().map(drop)).collect();
    builds.into_iter().collect()
}
