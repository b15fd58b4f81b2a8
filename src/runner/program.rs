//! An executable under its limits: runs one job warm or in a new process, and makes sure of the result.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tracing::debug;

use super::build::{Built, HALTING_VARIABLE};
use super::job::{DataFiles, Job, RunConfig, can_supply};
use super::sys::{self, Launch, ProcessLimits, ProcessResult, Status};
use super::warm::{self, Served, Servers, WarmJob};
use super::{Executable, ending, pool};
use crate::model::{Ending, Error, Mode, Output, Result, Run};

/// Runs a program's jobs as dialogues. Every `Protocol` is one.
pub trait Interactor: Send + Sync {
    /// Does any set-up that must run the interactor by itself, since no other run can start during a dialogue.
    fn prepare(&self, job: &Job<'_>) -> Result<()>;
    fn converse_warm(&self, solution: &WarmJob<'_>) -> Result<Served>;
    fn converse_cold(&self, solution: &Program, job: &Job<'_>) -> Result<(Run, ProcessResult)>;
}

/// A run in a new process, with the details that explaining a failure needs.
pub(super) struct Inspection {
    pub run: Run,
    pub process: ProcessResult,
    /// The files that the program made, with the start of each.
    pub files: Vec<(String, Vec<u8>)>,
}

pub struct Program {
    /// This field comes before `executable`, so that the servers are dropped before their files are.
    servers: Option<Servers>,
    pub executable: Arc<Executable>,
    pub config: RunConfig,
    pub(super) data: DataFiles,
    own_files: Vec<(String, Vec<u8>)>,
    interactor: Option<Arc<dyn Interactor>>,
    has_timed_out_alone: AtomicBool,
}

impl Program {
    pub fn new(executable: Arc<Executable>, config: RunConfig) -> Self {
        let servers = (!config.cold && executable.built().is_some_and(warm::exists_for)).then(Servers::default);
        // The Baekjoon judge runs programs in `/`, so some of them open `dev/stdin` by a relative path.
        let quoted = executable.built().map(|built| built.source.quoted()).unwrap_or_default();
        let is_stdin = |name: &String| name.trim_start_matches(['.', '/']) == "dev/stdin" && can_supply(name);
        let data = DataFiles { inputs: quoted.into_iter().filter(is_stdin).take(4).collect(), ..<_>::default() };
        let own_files = executable.built().map(|it| it.source.data_files(it.setup.language)).unwrap_or_default();
        Self {
            servers,
            executable,
            config,
            data,
            own_files,
            interactor: None,
            has_timed_out_alone: AtomicBool::new(false),
        }
    }

    pub fn with_files(mut self, data: &DataFiles) -> Self {
        self.data = DataFiles { inputs: [&self.data.inputs[..], &data.inputs].concat(), ..data.clone() };
        self
    }

    pub fn talking_to(self, interactor: Option<Arc<dyn Interactor>>) -> Self {
        Self { interactor, ..self }
    }

    /// Gives the same program under another configuration, with warm servers of its own.
    pub fn under(&self, config: RunConfig) -> Self {
        self.with_code(Arc::clone(&self.executable), config)
    }

    /// Gives another executable as a program with the same data files and interactor.
    pub fn with_code(&self, executable: Arc<Executable>, config: RunConfig) -> Self {
        Self { data: self.data.clone(), interactor: self.interactor.clone(), ..Self::new(executable, config) }
    }

    /// Runs a job. A warm run's output must be confirmed with `Mode::Confirm` before the program is blamed for it.
    pub fn run(&self, job: &Job<'_>, mode: Mode<'_>) -> Result<Run> {
        let run = match mode {
            Mode::Warm => self.run_warm_or_cold(job)?,
            Mode::Cold => self.run_cold(job)?,
            Mode::Confirm(warm) => self.confirm(job, warm)?,
            Mode::Probe(time) => {
                self.under(RunConfig { cold: true, ..self.config.within(time) }).run_unconfirmed(job)?
            }
            Mode::Screen | Mode::PassOrFail => match (self.run_warm(job)?, mode) {
                (Served::Clean(run), _) => run,
                (_, Mode::Screen) => self.run_unconfirmed(job)?,
                (Served::Failed, _) => {
                    Run { ending: Ending::Crashed(String::new()), ..Run::answered(Output::Word("")) }
                }
                (Served::Unsettled, _) => self.run_cold(job)?,
            },
        };
        debug!(
            program = ?self.executable.built().map_or("a command", |built| &built.source.authors_name),
            arguments = ?job.arguments,
            input_bytes = job.input.len(),
            ending = ?run.ending,
            cpu_time = ?run.cpu_time(),
            warm = run.usage.is_none_or(|usage| usage.is_warm),
            "ran"
        );
        Ok(run)
    }

    fn run_warm_or_cold(&self, job: &Job<'_>) -> Result<Run> {
        let Some(WarmJob { servers, .. }) = self.warm_job(job) else {
            return self.run_cold(job);
        };
        let warm = match self.run_warm(job)? {
            Served::Clean(run) if servers.is_due_for_check() => return self.confirm(job, &run),
            Served::Clean(run) => return Ok(run),
            other => other,
        };
        let run = self.run_cold(job)?;
        match run.ending {
            Ending::Finished if matches!(warm, Served::Failed) => servers.retire(Some(DISAGREEMENT.to_owned())),
            // A warm runner saves little on such slow runs, and each would be run twice: warm and then cold.
            Ending::OutOfTime | Ending::Stalled | Ending::Deadlocked(_) | Ending::OutOfMemory => servers.retire(None),
            _ => {}
        }
        Ok(run)
    }

    fn run_unconfirmed(&self, job: &Job<'_>) -> Result<Run> {
        Ok(self.in_turn(job, || self.run_once(job))?.0.run)
    }

    /// Gives the job as one for the warm servers, or `None` if it cannot run warm.
    pub(super) fn warm_job<'a>(&'a self, job: &'a Job<'a>) -> Option<WarmJob<'a>> {
        let servers = self.servers.as_ref().filter(|servers| !servers.is_retired() && job.depth(&self.data) == 0)?;
        let (built, caps) = (self.executable.built()?, self.caps());
        Some(WarmJob { servers, built, job, data: &self.data, own_files: &self.own_files, caps, config: self.config })
    }

    pub(super) fn run_warm(&self, job: &Job<'_>) -> Result<Served> {
        let Some(warm_job) = self.warm_job(job) else { return Ok(Served::Unsettled) };
        let serve =
            || self.interactor.as_deref().map_or_else(|| warm_job.serve(), |other| other.converse_warm(&warm_job));
        Ok(self.in_turn(job, serve)?.0)
    }

    /// Calls `run` when no other program needs the machine to itself, and also says whether another run overlapped this
    /// one.
    fn in_turn<T>(&self, job: &Job<'_>, run: impl FnOnce() -> Result<T>) -> Result<(T, bool)> {
        self.interactor.iter().try_for_each(|interactor| interactor.prepare(job))?;
        let (result, had_neighbours) = pool::alongside_others(run);
        Ok((result?, had_neighbours))
    }

    fn confirm(&self, job: &Job<'_>, warm: &Run) -> Result<Run> {
        let cold = self.run_cold(job)?;
        if let Some(servers) = &self.servers
            && (cold.ending != warm.ending || !cold.output.same_tokens(&warm.output))
        {
            servers.retire(Some(DISAGREEMENT.to_owned()));
        }
        Ok(cold)
    }

    fn run_cold(&self, job: &Job<'_>) -> Result<Run> {
        let (Inspection { run, process, .. }, had_neighbours) = self.in_turn(job, || self.run_once(job))?;
        let is_borderline = |run: &Run| run.ending == Ending::OutOfTime && run.is_borderline();
        // Other runs slow this one down, and a machine that is short of memory kills processes at random.
        let is_in_doubt = match run.ending {
            Ending::OutOfTime => is_borderline(&run) || had_neighbours && !self.has_timed_out_alone.load(Relaxed),
            Ending::Crashed(_) => process.status == Status::Signalled(9),
            _ => false,
        };
        if !is_in_doubt {
            return Ok(run);
        }
        debug!(ending = ?run.ending, "load may have caused this, so the program runs again alone");
        pool::alone(|| {
            // Another thread may have shown the same while this one waited for its turn.
            if run.ending == Ending::OutOfTime && !is_borderline(&run) && self.has_timed_out_alone.load(Relaxed) {
                return Ok(run);
            }
            let again = self.run_once(job)?.run;
            let settled = if is_borderline(&again) { self.run_once(job)?.run } else { again };
            self.has_timed_out_alone.fetch_or(settled.ending == Ending::OutOfTime && !is_borderline(&settled), Relaxed);
            Ok(settled)
        })
    }

    /// Gives a text that changes whenever the build or the way in which it is run does. A command has none.
    pub fn fingerprint(&self) -> Option<String> {
        let (RunConfig { limits, output_bytes, .. }, data) = (self.config, &self.data);
        Some(format!("{} {limits:?} {output_bytes} {data:?}", self.executable.built()?.key))
    }

    /// Why warm runs were given up, if the user should hear of it.
    pub fn warm_note(&self) -> Option<String> {
        Some(format!("ran in a new process for each case, because it {}", self.servers.as_ref()?.reason_retired()?))
    }

    pub(super) fn inspect(&self, job: &Job<'_>, data: &DataFiles) -> Result<Inspection> {
        Ok(self.in_turn(job, || self.run_process(job, data, true))?.0)
    }

    fn run_once(&self, job: &Job<'_>) -> Result<Inspection> {
        self.run_process(job, &self.data, false)
    }

    /// Runs the job in a new process. The files that it made are listed only on request, and never after a dialogue.
    fn run_process(&self, job: &Job<'_>, data: &DataFiles, lists_files: bool) -> Result<Inspection> {
        if let Some(interactor) = &self.interactor {
            let (run, process) = interactor.converse_cold(self, job)?;
            return Ok(Inspection { run, process, files: Vec::new() });
        }
        self.run_alone(job, data, lists_files)
    }

    /// Runs the job in a new process, with no interactor.
    pub(super) fn run_alone(&self, job: &Job<'_>, data: &DataFiles, lists_files: bool) -> Result<Inspection> {
        let (process, output, collected, files) = self.blaming_its_start(pool::with_keeper(|keeper| {
            let (launch, folder) = self.launch(job, data, keeper.scratch())?;
            let (process, printed) = keeper.run(&launch, job.input)?;
            let output = data.written(keeper.scratch(), &folder, self.config.output_bytes).unwrap_or(printed);
            let others = if lists_files { data.others(keeper.scratch(), &folder) } else { Vec::new() };
            Ok((process, output, data.collect(keeper.scratch(), &folder)?, others))
        }))?;
        let is_new = |(name, _): &(String, Vec<u8>)| self.own_files.iter().all(|(own, _)| own != name);
        let run = Run { files: collected, ..self.read(&process, output)? };
        let mut inspection = Inspection { run, process, files: files.into_iter().filter(is_new).collect() };
        if inspection.run.ending == Ending::TooMuchOutput && self.config.runs_on_past_output {
            let process = pool::with_keeper(|keeper| {
                keeper.run_discarding(&self.launch(job, data, keeper.scratch())?.0, job.input)
            })?;
            let run = self.read(&process, Vec::new())?;
            if matches!(run.ending, Ending::OutOfTime | Ending::Stalled) {
                (inspection.run, inspection.process) = (Run { output: inspection.run.output, ..run }, process);
            }
        }
        Ok(inspection)
    }

    /// Writes the job's files in `scratch`, and gives the command to launch and the folder to start it in.
    pub(super) fn launch(&self, job: &Job<'_>, data: &DataFiles, scratch: &Path) -> Result<(Launch, PathBuf)> {
        let folder = job.lay_out(data, &self.own_files, scratch)?;
        let mut launch = self.executable.launch(&folder, self.caps(), self.config.limits.memory_bytes);
        launch.command.extend(job.arguments.iter().map(Into::into));
        if self.config.survives_overflow {
            launch.environment.retain(|(name, _)| name != HALTING_VARIABLE);
        }
        Ok((launch, folder))
    }

    /// Replaces an error by its likely cause, if the build's files have gone or the command cannot start.
    pub(super) fn blaming_its_start<T>(&self, ran: Result<T>) -> Result<T> {
        match (self.executable.built().map(Built::require_intact).transpose()?, ran) {
            (None, Err(Error::Usage(cause))) => Err(Error::Unjudgeable(cause)),
            (_, ran) => ran,
        }
    }

    pub(super) fn read(&self, outcome: &ProcessResult, output: Vec<u8>) -> Result<Run> {
        if matches!(outcome.status, Status::Exited(code) if self.executable.never_started(code)) {
            return Err(Error::Unjudgeable(format!("the command did not start: {}", outcome.stderr.trim())));
        }
        sys::require_room_for(outcome, self.caps())?;
        let mut run = ending::read(outcome, output, self.config, self.executable.built());
        // The note joins standard error, so that it is also shown when a reference or a generator crashes.
        if let Some(note) = self.stack_note(&run) {
            run.stderr = format!("{}\n(gridstress: {note})", run.stderr).trim_start().to_owned();
        }
        Ok(run)
    }

    /// Gives a note if a crash may come from a stack limit that the user's shell imposes.
    pub(super) fn stack_note(&self, run: &Run) -> Option<String> {
        let Ending::Crashed(cause) = &run.ending else { return None };
        let largest = sys::largest_stack()?;
        let is_overflow = ["SIGSEGV", "SIGBUS", "overflowed its stack", "StackOverflowException", "stack-overflow"]
            .iter()
            .any(|sign| cause.contains(sign) || run.stderr.contains(sign));
        (is_overflow && largest < self.caps().stack_bytes || run.stderr.contains("not allowed to raise maximum limit"))
            .then(|| {
                let mebibytes = largest >> 20;
                format!("A hard limit kept the stack at {mebibytes} MiB, less than a judge may give; see `ulimit -Hs`.")
            })
    }

    /// The limits at which the process is stopped. They lie a little past the real ones, to tell a clear failure from a
    /// narrow one.
    fn caps(&self) -> ProcessLimits {
        let RunConfig { limits, output_bytes, disk_bytes, .. } = self.config;
        let language = self.executable.built().map(|built| built.setup.language);
        let memory_bytes = language.map_or(limits.memory_bytes, |it| it.process_memory(limits.memory_bytes));
        let own_bytes: usize = self.own_files.iter().map(|(_, bytes)| bytes.len()).sum();
        ProcessLimits {
            cpu_time: limits.time + (limits.time / 2).max(Duration::from_millis(50)),
            idle_time: limits.time + Duration::from_secs(1),
            memory_bytes: memory_bytes.saturating_add(memory_bytes / 4),
            stack_bytes: limits.memory_bytes.clamp(8 << 20, 1 << 30),
            output_bytes,
            disk_bytes: disk_bytes + own_bytes as u64,
        }
    }
}

const DISAGREEMENT: &str = "behaved differently in the warm runner";
