//! Runs a solution against an interactor, and lets whichever side fails first decide the verdict.

use std::sync::Arc;

use super::passes::{self, NextPass, Pass};
use super::sys::{self, Conversation, Deadlock, LimitExceeded, ProcessResult};
use super::warm::{Served, WarmJob};
use super::{DataFiles, Interactor, Job, Program, pool};
use crate::model::{Dialogue, Ending, Output, Result, Run, Score, Transcript};
use crate::support::files::Blob;

const UNFLUSHED: &str = "does not flush its output";
const ENDLESS: &str = "keeps the dialogue going past the time limit";
const WAITING: &str = "waits for the interactor, which waits for it";

/// How an interactor is called, and how its verdict is read. In these methods, `hidden` is the solution's job, whose
/// input and secrets only the interactor gets.
pub trait Protocol: Send + Sync {
    fn passes(&self) -> Passes;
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

/// How a solution is run on one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passes {
    /// How often the interactor may have it started.
    pub max: usize,
    /// Whether the two talk. Otherwise the solution reads an input, and the interactor then reads its output.
    pub is_interactive: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self { max: 1, is_interactive: true }
    }
}

pub struct Call<'a> {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    pub files: Vec<(&'a str, &'a [u8])>,
    /// The problem has a checker, which judges the output file that the interactor writes.
    pub is_checked: bool,
    /// The points of the test, where the interactor's score is out of them.
    pub worth: Option<f64>,
    pub may_be_warm: bool,
}

pub enum Ruling {
    Accepted(Option<Score>),
    /// The pass was accepted, and another must follow.
    Again(NextPass),
    /// The interactor rejected the solution. The fields are the kind of mistake, the interactor's reason and any
    /// partial score.
    Rejected(&'static str, String, Option<Score>),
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
            Served::Clean(run) => match self.ruling(&call, &run, false) {
                Some(Ruling::Accepted(score)) => {
                    Served::Clean(Run { output: call.passed_on(run.output), score, ..run })
                }
                _ => Served::Unsettled,
            },
            other => other,
        })
    }

    fn converse_cold(&self, solution: &Program, job: &Job<'_>) -> Result<(Run, ProcessResult)> {
        let Passes { max, is_interactive } = self.passes();
        let run_one =
            |job: &Job<'_>| if is_interactive { talk(self, solution, job) } else { in_turn(self, solution, job) };
        passes::run_all(job, max, &self.title(), run_one)
    }
}

impl Ruling {
    fn score(&self) -> Option<Score> {
        if let Self::Accepted(score) | Self::Rejected(.., score) = self { *score } else { None }
    }

    /// An interactor that gives a score or goes on to another pass may rightly accept whatever is said.
    fn is_testable(&self) -> bool {
        matches!(self, Self::Accepted(None))
    }

    fn next_pass(self) -> Option<NextPass> {
        if let Self::Again(next) = self { Some(next) } else { None }
    }

    /// Gives the solution's ending by this ruling, with a remark.
    fn ending(&self, title: &str) -> (Ending, Option<String>) {
        match self {
            Self::Accepted(_) | Self::Again(_) => (Ending::Finished, None),
            Self::Rejected(kind, reason, _) => (Ending::Rejected(kind), Some(reason.clone())),
            Self::Failed(complaint) => (Ending::Unjudged(format!("{title} {complaint}")), None),
        }
    }
}

/// Runs a pass that is not interactive: first the solution, and then the interactor on its output.
fn in_turn(protocol: &impl Protocol, solution: &Program, job: &Job<'_>) -> Result<Pass> {
    let ours = solution.run_alone(&Job { input: job.input, ..without_secrets(job) }, &solution.data, false)?;
    let (output, mut transcript) = (ours.run.output.bytes(), Transcript::default());
    transcript.add(true, job.input);
    transcript.add(false, &output);
    let mut ruling = None;
    if ours.run.ending == Ending::Finished {
        let call = protocol.call(job)?;
        let theirs = call.program.run_alone(&Job { input: &output, ..call.job() }, &call.program.data, false)?;
        ruling = protocol.ruling(&call, &theirs.run, false);
    }
    if ruling.as_ref().is_some_and(Ruling::is_testable) {
        protocol.note_acceptance(job, &transcript);
    }
    let (ending, remark) = ruling.as_ref().map_or((ours.run.ending.clone(), None), |it| it.ending(&protocol.title()));
    let (score, dialogue) = (ruling.as_ref().and_then(Ruling::score), Some(Arc::new(Dialogue { transcript, remark })));
    let run = Run { output: Output::Bytes(Vec::new()), ending, score, dialogue, ..ours.run };
    Ok(Pass { run, process: ours.process, next: ruling.and_then(Ruling::next_pass) })
}

/// Runs a pass in which the solution and the interactor talk.
fn talk(protocol: &impl Protocol, solution: &Program, job: &Job<'_>) -> Result<Pass> {
    let call = protocol.call(job)?;
    let (conversation, written, files) =
        solution.blaming_its_start(converse(solution, &without_secrets(job), &call))?;
    let Conversation {
        outcomes: [ours, theirs],
        is_interactor_first,
        has_interactor_met_end,
        deadlock,
        is_endless,
        transcript,
    } = conversation;
    let (run, their_run) = (solution.read(&ours, Vec::new())?, Run { files, ..call.program.read(&theirs, written)? });
    let Some(ruling) = protocol.ruling(&call, &their_run, has_interactor_met_end) else {
        return talk(protocol, solution, job);
    };
    let failed = |complaint: &str| (Ending::Unjudged(format!("{} {complaint}", protocol.title())), None);
    let decides = run.ending == Ending::Finished || is_interactor_first && run.ending != Ending::OutOfTime;
    let (ending, remark) = match (deadlock, &ruling) {
        _ if ours.breach == Some(LimitExceeded::Output) => (Ending::TooMuchOutput, None),
        _ if is_endless => (Ending::Deadlocked(ENDLESS), None),
        (Some(deadlock), _) => cause_of(&deadlock, &transcript).unwrap_or_else(|complaint| failed(&complaint)),
        (_, Ruling::Failed(_) | Ruling::Rejected(..)) if decides => ruling.ending(&protocol.title()),
        (_, Ruling::Accepted(_) | Ruling::Again(_)) if is_interactor_first && run.ending != Ending::Finished => {
            if transcript.has_solution_spoken {
                (run.ending, Some("The interactor had accepted, and ended the program's input.".to_owned()))
            } else {
                failed("accepts and ends before the program has said anything")
            }
        }
        _ => (run.ending, None),
    };
    let score = ruling.score().filter(|_| matches!(ending, Ending::Finished | Ending::Rejected(_)));
    if ending == Ending::Finished && ruling.is_testable() {
        protocol.note_acceptance(job, &transcript);
    }
    let next = ruling.next_pass().filter(|_| ending == Ending::Finished);
    let output = if ending == Ending::Finished { call.passed_on(their_run.output) } else { run.output };
    // A solution's EOFError is hidden when we closed its input ourselves, since it would only mislead.
    let is_own_failure =
        !matches!(ending, Ending::Rejected(_) | Ending::Deadlocked(_)) || !run.stderr.contains("EOFError");
    let stderr = if is_own_failure { run.stderr } else { String::new() };
    let dialogue = Some(Arc::new(Dialogue { transcript, remark }));
    Ok(Pass { run: Run { output, ending, stderr, dialogue, score, ..run }, process: ours, next })
}

/// A dialogue, the output file that the interactor wrote, and its feedback files.
type Talk = (Conversation, Vec<u8>, Vec<(String, Blob)>);

/// Runs both programs in new processes.
fn converse(solution: &Program, job: &Job<'_>, call: &Call<'_>) -> Result<Talk> {
    let Program { data, config, .. } = &*call.program;
    call.program.blaming_its_start(pool::with_keeper(|ours| {
        pool::with_keeper(|theirs| {
            let (our_launch, _) = solution.launch(job, &DataFiles::default(), ours.scratch())?;
            let (their_launch, folder) = call.program.launch(&call.job(), data, theirs.scratch())?;
            let conversation = sys::converse([ours, theirs], [our_launch, their_launch], config.success)?;
            let written = data.written(theirs.scratch(), &folder, config.output_bytes).unwrap_or_default();
            Ok((conversation, written, data.collect(theirs.scratch(), &folder)?))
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
