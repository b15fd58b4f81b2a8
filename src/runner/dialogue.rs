//! Runs a solution against an interactor, and lets whichever side fails first decide the verdict.

use std::sync::Arc;

use super::sys::{self, Conversation, Deadlock, LimitExceeded, ProcessResult};
use super::warm::{Served, WarmJob};
use super::{DataFiles, Interactor, Job, Program, pool};
use crate::model::{Dialogue, Ending, Output, Result, Run, Transcript};

const UNFLUSHED: &str = "does not flush its output";
const ENDLESS: &str = "keeps the dialogue going past the time limit";
const WAITING: &str = "waits for the interactor, which waits for it";

/// How an interactor is called, and how its verdict is read. In these methods, `hidden` is the solution's job, whose
/// input and secrets only the interactor gets.
pub trait Protocol: Send + Sync {
    /// Finds out which convention the interactor follows, by running it alone.
    fn try_out(&self, hidden: &Job<'_>) -> Result<()>;
    fn call<'a>(&self, hidden: &Job<'a>) -> Result<Call<'a>>;
    /// Reads the verdict from the interactor's run, where `has_met_end` says that it read the end of its input. Returns
    /// `None` if the run shows that it follows another convention and must be called again.
    fn ruling(&self, call: &Call<'_>, run: &Run, has_met_end: bool) -> Option<Ruling>;
    /// Tells of a dialogue that ended well.
    fn note_acceptance(&self, hidden: &Job<'_>, transcript: &Transcript);
    /// Names the interactor in messages, such as `the interactor p/interactor.py`.
    fn title(&self) -> String;
}

pub struct Call<'a> {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    pub files: Vec<(&'static str, &'a [u8])>,
    /// The problem has a checker, which judges the output file that the interactor writes.
    pub is_checked: bool,
    pub may_be_warm: bool,
}

pub enum Ruling {
    Accepted,
    /// The interactor rejected the solution. The fields are the kind of mistake and the interactor's reason.
    Rejected(&'static str, String),
    /// The interactor itself failed. The text completes a sentence that starts with its title.
    Failed(String),
}

impl Call<'_> {
    fn job(&self) -> Job<'_> {
        Job { arguments: &self.arguments, files: &self.files, ..Job::default() }
    }

    fn passed_on(&self, written: Output) -> Output {
        if self.is_checked { written } else { Output::Bytes(Vec::new()) }
    }
}

/// Strips a job of the input and the secrets, which the solution of an interactive problem must not see.
fn without_secrets<'a>(job: &Job<'a>) -> Job<'a> {
    Job { arguments: job.arguments, ..Job::default() }
}

impl<P: Protocol> Interactor for P {
    fn prepare(&self, job: &Job<'_>) -> Result<()> {
        self.try_out(job)
    }

    fn converse_warm(&self, solution: &WarmJob<'_>) -> Result<Served> {
        let call = self.call(solution.job)?;
        let (ours, theirs) = (without_secrets(solution.job), call.job());
        let Some(other) = call.program.warm_job(&theirs).filter(|_| call.may_be_warm) else {
            return Ok(Served::Unsettled);
        };
        Ok(match (WarmJob { job: &ours, data: &DataFiles::default(), ..*solution }).converse(&other)? {
            Served::Clean(run) => Served::Clean(Run { output: call.passed_on(run.output), ..run }),
            other => other,
        })
    }

    fn converse_cold(&self, solution: &Program, job: &Job<'_>) -> Result<(Run, ProcessResult)> {
        let call = self.call(job)?;
        let (conversation, written) = solution.blaming_its_start(converse(solution, &without_secrets(job), &call))?;
        let Conversation {
            outcomes: [ours, theirs],
            is_interactor_first,
            has_interactor_met_end,
            deadlock,
            is_endless,
            transcript,
        } = conversation;
        let (run, their_run) = (solution.read(&ours, Vec::new())?, call.program.read(&theirs, written)?);
        let Some(ruling) = self.ruling(&call, &their_run, has_interactor_met_end) else {
            return self.converse_cold(solution, job);
        };
        let failed = |complaint: &str| (Ending::Unjudged(format!("{} {complaint}", self.title())), None);
        let decides = run.ending == Ending::Finished || is_interactor_first && run.ending != Ending::OutOfTime;
        let (ending, remark) = match (deadlock, ruling) {
            _ if ours.breach == Some(LimitExceeded::Output) => (Ending::TooMuchOutput, None),
            _ if is_endless => (Ending::Deadlocked(ENDLESS), None),
            (Some(deadlock), _) => cause_of(&deadlock, &transcript).unwrap_or_else(|complaint| failed(&complaint)),
            (_, Ruling::Failed(complaint)) if decides => failed(&complaint),
            (_, Ruling::Rejected(kind, reason)) if decides => (Ending::Rejected(kind), Some(reason)),
            (_, Ruling::Accepted) if is_interactor_first && run.ending != Ending::Finished => {
                if transcript.has_solution_spoken {
                    (run.ending, Some("The interactor had accepted, and ended the program's input.".to_owned()))
                } else {
                    failed("accepts and ends before the program has said anything")
                }
            }
            _ => (run.ending, None),
        };
        if ending == Ending::Finished {
            self.note_acceptance(job, &transcript);
        }
        let output = if ending == Ending::Finished { call.passed_on(their_run.output) } else { run.output };
        // A solution's EOFError is hidden when we closed its input ourselves, since it would only mislead.
        let is_own_failure =
            !matches!(ending, Ending::Rejected(_) | Ending::Deadlocked(_)) || !run.stderr.contains("EOFError");
        let stderr = if is_own_failure { run.stderr } else { String::new() };
        let dialogue = Some(Arc::new(Dialogue { transcript, remark }));
        Ok((Run { output, ending, stderr, dialogue, ..run }, ours))
    }
}

/// Runs both programs in new processes. Also returns the contents of the output file that the interactor wrote.
fn converse(solution: &Program, job: &Job<'_>, call: &Call<'_>) -> Result<(Conversation, Vec<u8>)> {
    let Program { data, config, .. } = &*call.program;
    call.program.blaming_its_start(pool::with_keeper(|ours| {
        pool::with_keeper(|theirs| {
            let (our_launch, _) = solution.launch(job, &DataFiles::default(), ours.scratch())?;
            let (their_launch, folder) = call.program.launch(&call.job(), data, theirs.scratch())?;
            let conversation = sys::converse([ours, theirs], [our_launch, their_launch], config.success)?;
            Ok((conversation, data.written(theirs.scratch(), &folder, config.output_bytes).unwrap_or_default()))
        })
    }))
}

/// Explains a deadlock. Returns the solution's ending with a remark if the solution caused it, and otherwise a
/// complaint about the interactor.
fn cause_of(deadlock: &Deadlock, transcript: &Transcript) -> Result<(Ending, Option<String>), String> {
    let first_line = |words: &Vec<u8>| String::from_utf8_lossy(words).trim().lines().next().map(str::to_owned);
    let [ours, theirs] = deadlock.last_words.each_ref().map(first_line);
    // Many interactors answer the end of their input with -1.
    let withheld = theirs.filter(|line| line != "-1" && transcript.is_interactor_last != Some(true));
    let (cause, remark) = match (deadlock.is_asleep, withheld, ours) {
        ([true, _], ..) => return Ok((Ending::Stalled, None)),
        ([_, true], ..) => return Err("sleeps, while the program waits for it".to_owned()),
        (_, Some(line), _) => {
            return Err(format!("does not flush its output: it sent `{line}` only when its input ended"));
        }
        (.., Some(line)) => (
            UNFLUSHED,
            format!(
                "It sent `{line}` only when its input was closed. Flush after each line: endl, fflush(stdout), \
                 flush=True.\nIf it does, then it reads more than the interactor sends."
            ),
        ),
        _ => (WAITING, "Look for a missing flush or line break, or a read of more than the interactor sends.".into()),
    };
    Ok((Ending::Deadlocked(cause), Some(remark)))
}
