//! Calls a package's grader, which turns the results of a group's members into the result of the group.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::program::ProblemProgram;
use super::quoting::brief;
use crate::model::{Ending, Grader, Mode, Outcome, Result, Verdict};
use crate::runner::Job;

pub struct GraderProgram {
    program: Arc<ProblemProgram>,
    /// A group is graded again whenever a later one needs more tests, so the replies are kept.
    replies: Mutex<HashMap<(Vec<String>, String), Outcome>>,
}

impl GraderProgram {
    pub fn new(program: Arc<ProblemProgram>) -> Self {
        Self { program, replies: Mutex::default() }
    }

    fn ask(&self, arguments: &[String], lines: &str, outcomes: &[Outcome]) -> Result<Outcome> {
        let run = self.program.run(&Job { input: lines.as_bytes(), arguments, ..Job::default() }, Mode::Warm)?;
        if run.ending != Ending::Finished {
            return Err(self.program.failure(&run, &format!("with the arguments `{}`", arguments.join(" "))));
        }
        let printed = run.output.excerpt();
        let reply = printed.split_once(char::is_whitespace).and_then(|(word, points)| {
            // The members' verdicts come first, since they tell a broken limit from a crash.
            let known =
                outcomes.iter().map(|(verdict, _)| verdict).chain(Verdict::FAILURES).chain(&[Verdict::Accepted]);
            let verdict = known.copied().find(|&verdict| code(verdict) == word || verdict.to_string() == word)?;
            Some((verdict, points.trim().parse().ok().filter(|points: &f64| points.is_finite())?))
        });
        reply.ok_or_else(|| {
            self.program.broken(format!("prints `{}`, and not a verdict and a score", brief(&run.output)))
        })
    }
}

impl Grader for GraderProgram {
    fn grade(&self, arguments: &[String], outcomes: &[Outcome]) -> Result<Outcome> {
        let lines: String =
            outcomes.iter().map(|&(verdict, points)| format!("{} {points:?}\n", code(verdict))).collect();
        let (mut replies, key) =
            (self.replies.lock().expect("no thread panics under the lock"), (arguments.to_vec(), lines));
        if let Some(&known) = replies.get(&key) {
            return Ok(known);
        }
        let reply = self.ask(arguments, &key.1, outcomes)?;
        replies.insert(key, reply);
        Ok(reply)
    }
}

fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::WrongAnswer => "WA",
        Verdict::TimeLimit => "TLE",
        _ => "RTE",
    }
}
