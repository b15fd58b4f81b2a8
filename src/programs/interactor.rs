//! Calls an interactor in testlib's or Kattis's convention, and tells its verdicts from its failures.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::conventions::{
    Credit, KATTIS_REJECTS, OUTPUT_FILE, Scale, Signal, TESTLIB_ARGUMENTS, may_give_partial_scores, may_give_scores,
    testlib_signal,
};
use super::feedback::{self, JUDGE_MESSAGE, NEXT_PASS};
use super::near_misses::near_misses;
use super::program::ProblemProgram;
use super::proof::Proof;
use super::quoting::{last_words, quoted_stderr};
use super::words::plainly_refuses;
use crate::budgets::JURY_TRIAL_TIME;
use crate::model::{Ending, Mode, Result, Run, Score, Secrets, Transcript};
use crate::problem::{Description, Notes};
use crate::runner::{Call, Job, NextPass, Passes, Protocol, Ruling};

/// Exceptions that Python and Java programs throw when they read a line and find the end of their input.
const SIGNS_OF_AN_END: [&str; 6] =
    ["EOFError", "ValueError", "IndexError", "NoSuchElementException", "NumberFormatException", "NullPointerException"];
const REJECTED: &str = "is rejected by the interactor";
const REJECTED_IN_A_PASS: &str = "is rejected by the output validator";

pub struct InteractorProgram {
    pub program: Arc<ProblemProgram>,
    is_checked: bool,
    passes: Passes,
    scale: Scale,
    notes: Notes,
    /// Whether the interactor can run warm. It is set by `prepare`.
    may_be_warm: OnceLock<bool>,
    /// Whether the interactor has accepted a run. Until then, its convention is not certain.
    has_accepted: AtomicBool,
    /// Whether it writes an output file that no checker reads. That may hold a verdict, which a warm run would miss.
    writes_output: AtomicBool,
    gives_scores: AtomicBool,
    /// Dialogues that it accepted, and that have yet to be altered to test it.
    untested: Mutex<Vec<Accepted>>,
    proof: Proof,
}

/// What a solution said in an accepted dialogue, with all that the interactor was given.
struct Accepted {
    said: Vec<u8>,
    input: Vec<u8>,
    answer: Vec<u8>,
    arguments: Vec<String>,
    /// The feedback files of the earlier passes.
    files: Vec<(String, Vec<u8>)>,
}

impl InteractorProgram {
    pub fn new(program: Arc<ProblemProgram>, description: &Description, notes: Notes) -> Self {
        let (is_checked, passes) = (description.checker.is_some(), description.passes);
        let scale = Scale::of(description, description.interactor.as_ref());
        let (may_be_warm, has_accepted, writes_output, gives_scores, untested, proof) = Default::default();
        Self {
            program,
            is_checked,
            passes,
            scale,
            notes,
            may_be_warm,
            has_accepted,
            writes_output,
            gives_scores,
            untested,
            proof,
        }
    }

    pub fn may_give_scores(&self) -> Result<bool> {
        Ok(may_give_scores(&*self.program.program()?))
    }

    /// Fails if the interactor also accepts every altered copy of the dialogues that it has accepted.
    pub fn require_proven(&self) -> Result<()> {
        self.test()?;
        let code = self.program.refusal_code();
        let complaint =
            format!("accepts every wrong dialogue that it was tested with.\nIt must exit with {code} to reject.");
        if self.proof.has_failed() && !self.gives_scores.load(Relaxed) {
            Err(self.program.broken(complaint))
        } else {
            Ok(())
        }
    }

    fn test(&self) -> Result<()> {
        let untested = std::mem::take(&mut *self.untested());
        for Accepted { said, input, answer, arguments, files } in &untested {
            let files = Vec::from_iter(files.iter().map(|(name, bytes)| (&**name, &**bytes)));
            let secrets = Secrets { answer, arguments, worth: None };
            let hidden = Job { input, secrets, files: &files, ..Job::default() };
            let Call { program, arguments, files, .. } = self.call(&hidden)?;
            self.proof.test(
                || near_misses(said),
                |wrong| {
                    let job = Job { input: &wrong, arguments: &arguments, files: &files, ..Job::default() };
                    let run = program.run(&job, Mode::Probe(JURY_TRIAL_TIME))?;
                    let rejects = testlib_signal(&run).is_some() || run.exit_code == Some(KATTIS_REJECTS);
                    // One that runs out of input has refused to go on with the dialogue that it accepted before.
                    let wants_more = SIGNS_OF_AN_END.iter().any(|sign| run.stderr.contains(sign));
                    Ok((rejects || wants_more || run.ending == Ending::Finished).then_some(!rejects && !wants_more))
                },
            )?;
        }
        Ok(())
    }

    fn untested(&self) -> MutexGuard<'_, Vec<Accepted>> {
        self.untested.lock().expect("no thread panics under the lock")
    }

    /// Whether more dialogues are needed to test the interactor. If a checker follows it, that gives the verdict.
    fn wants_dialogues(&self) -> bool {
        !self.is_checked && self.proof.is_open() && !self.gives_scores.load(Relaxed)
    }

    fn call_as<'a>(&self, is_kattis: bool, Job { input, secrets, files: earlier, .. }: &Job<'a>) -> Result<Call<'a>> {
        let mut files = vec![("input.txt", *input), ("answer.txt", secrets.answer)];
        let arguments = if is_kattis {
            files.push((JUDGE_MESSAGE, &[]));
            files.extend(*earlier);
            self.program.kattis_arguments(secrets.arguments)
        } else {
            TESTLIB_ARGUMENTS.map(String::from).to_vec()
        };
        let may_be_warm = self.may_be_warm.get() == Some(&true)
            && self.has_accepted.load(Relaxed)
            && self.passes == Passes::default()
            && !self.wants_dialogues()
            && !self.writes_output.load(Relaxed);
        let (program, is_checked, worth) = (self.program.program()?, self.is_checked, secrets.worth);
        Ok(Call { program, arguments, files, is_checked, worth, may_be_warm })
    }
}

/// Reads what a Kattis interactor that accepts has left in its feedback folder.
fn acceptance(run: &Run) -> Ruling {
    match feedback::file(run, NEXT_PASS) {
        Some(input) => {
            let files = run.files.iter().filter(|(name, _)| name != NEXT_PASS).cloned().collect();
            Ruling::Again(NextPass { input: input.clone(), files })
        }
        None => feedback::score(run).map_or_else(Ruling::Failed, Ruling::Accepted),
    }
}

impl Protocol for InteractorProgram {
    fn passes(&self) -> Passes {
        self.passes
    }

    /// Learns the convention by a run against a silent solution, which a Kattis interactor rejects with its own exit
    /// code. Later calls test the interactor on the dialogues so far.
    fn try_out(&self, hidden: &Job<'_>) -> Result<()> {
        if self.may_be_warm.get().is_some() {
            return self.test();
        }
        let Call { program, arguments, files, .. } = self.call_as(true, hidden)?;
        if self.program.file.convention.is_none() {
            let job = Job { arguments: &arguments, files: &files, ..Job::default() };
            self.program.recognise_kattis(program.run(&job, Mode::Probe(JURY_TRIAL_TIME))?.exit_code);
        }
        self.may_be_warm.get_or_init(|| self.program.is_kattis() || !may_give_partial_scores(&program));
        Ok(())
    }

    fn call<'a>(&self, hidden: &Job<'a>) -> Result<Call<'a>> {
        self.call_as(self.program.is_kattis(), hidden)
    }

    fn ruling(&self, call: &Call<'_>, run: &Run, has_met_end: bool) -> Option<Ruling> {
        let is_kattis = call.arguments[1] != OUTPUT_FILE;
        if !is_kattis && self.program.recognise_kattis(run.exit_code) {
            return None;
        }
        let name = if self.passes.is_interactive { "interactor" } else { "output validator" };
        let scored = |kind: &'static str, words: String, score: Option<Score>| {
            Ruling::Rejected(kind, format!("The {name} says: {words}"), score)
        };
        let rejected = |kind: &'static str, words: String| scored(kind, words, None);
        let was_reading = has_met_end && SIGNS_OF_AN_END.iter().any(|sign| run.stderr.contains(sign));
        Some(match (&run.ending, if is_kattis { None } else { testlib_signal(run) }) {
            (Ending::Crashed(_), _) if is_kattis && run.exit_code == Some(KATTIS_REJECTS) => {
                rejected(if self.passes.is_interactive { REJECTED } else { REJECTED_IN_A_PASS }, feedback::message(run))
            }
            (_, Some(signal @ (Signal::Points(_) | Signal::PartlyCorrect(_)))) => {
                match self.scale.credit(&signal, call.worth) {
                    Ok(Credit::Full) => Ruling::Accepted(Some(Score::Share(1.0))),
                    Ok(Credit::Partial(score)) => scored("gets a partial score", last_words(run), score),
                    Err(fault) => Ruling::Failed(fault),
                }
            }
            (_, Some(Signal::Wrong)) => rejected(REJECTED, last_words(run)),
            (_, Some(Signal::BadlyFormed)) => rejected("says too little, or something badly formed", last_words(run)),
            (Ending::Finished, _) if !is_kattis && !self.is_checked && plainly_refuses(&run.output.excerpt()) => {
                rejected(REJECTED, run.output.excerpt())
            }
            (Ending::Finished, _) => {
                if !is_kattis && !self.is_checked && !run.output.is_blank() {
                    self.writes_output.store(true, Relaxed);
                    self.notes.add(format!("{} writes an output file, which only a checker would judge", self.title()));
                }
                self.has_accepted.store(true, Relaxed);
                let ruling = acceptance(run);
                self.gives_scores.fetch_or(matches!(ruling, Ruling::Accepted(Some(_))), Relaxed);
                ruling
            }
            (Ending::Crashed(_), _) if was_reading => {
                let remark = format!("The interactor was still reading, and ended with: {}", last_words(run));
                Ruling::Rejected("ends before the dialogue is over", remark, None)
            }
            _ => {
                let codes = if is_kattis { "42 to accept, and with 43" } else { "0 to accept, and with 1 or 2" };
                let what = self.program.what_it_does(run);
                Ruling::Failed(format!("{what}{}\nAn interactor exits with {codes} to reject.", quoted_stderr(run)))
            }
        })
    }

    fn note_acceptance(&self, Job { input, secrets, files, .. }: &Job<'_>, transcript: &Transcript) {
        if self.wants_dialogues() {
            let (said, input, answer) = (transcript.solutions_words(), input.to_vec(), secrets.answer.to_vec());
            let files = files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
            self.untested().push(Accepted { said, input, answer, arguments: secrets.arguments.to_vec(), files });
        }
    }

    fn title(&self) -> String {
        if self.passes.is_interactive {
            self.program.title()
        } else {
            format!("the output validator {}", self.program.name())
        }
    }
}
