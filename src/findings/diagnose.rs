//! Hints at the cause of a program's failure: whether it is flaky, or behaves like one of the built-in faulty solvers.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::budgets::DIAGNOSIS_TIME;
use crate::judging::{Subject, Trial};
use crate::model::{Case, Ending, Error, Mode, Result, Role, Run, Selection, SolverEntry, Stream, Verdict};
use crate::support::interrupt;

/// A failing input is run up to this many times to see whether the failure is flaky, counting the run that found it.
const REPEATS: u32 = 8;
/// How far the stream is scanned for cases that tell solvers apart.
const SCANNED: u64 = 1_500;
/// To be called like a faulty solver, a program must match it on up to this many cases that the solver gets wrong, and
/// as many that it gets right.
const EVIDENCE: usize = 8;
const MAX_RUNS: usize = 70;

/// Gives a hint at the cause, if there is one, and says whether the failure is flaky.
pub fn hint(subject: Subject<'_>, repro: &Trial, original: &Trial) -> Result<(Option<String>, bool)> {
    // A broken limit has been confirmed already, and takes long to break again.
    if !matches!(repro.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError) {
        return Ok((None, false));
    }
    let (began, mut failed, mut runs) = (Instant::now(), 1, 1);
    while runs < REPEATS && (runs == 1 || began.elapsed() < DIAGNOSIS_TIME) {
        runs += 1;
        interrupt::check()?;
        failed +=
            u32::from(subject.trial_against(repro.case.clone(), repro.expected.clone(), Mode::Cold)?.fault.is_some());
    }
    if failed < runs {
        let advice = "Look for uninitialised memory, hash order or randomness.";
        return Ok((Some(format!("flaky: failed {failed} of {runs} runs on this input. {advice}")), true));
    }
    let like = lookalike(subject, [repro, original])?;
    Ok((like.map(|entry| format!("behaves like: {} ({})", entry.name, entry.description)), false))
}

fn lookalike(subject: Subject<'_>, failures: [&Trial; 2]) -> Result<Option<SolverEntry>> {
    let mut solvers = subject.problem.solvers.clone();
    solvers.retain(|entry| !entry.solver.is_program());
    let mut suspects = Vec::new();
    for entry in solvers.iter().filter(|entry| entry.role == Role::Faulty) {
        let agrees = |trial: &Trial| Ok::<bool, Error>(alike(&entry.solver.run(&trial.case, Mode::Warm)?, &trial.run));
        if agrees(failures[0])? && agrees(failures[1])? {
            suspects.push(entry);
        }
    }
    if suspects.is_empty() {
        return Ok(None);
    }
    let stream = subject.problem.stream(&Selection::default())?;
    let mut inquiry = Inquiry { subject, stream: &*stream, program_runs: BTreeMap::new() };
    for suspect in suspects {
        if inquiry.upholds(suspect, &solvers, failures)? {
            return Ok(Some(suspect.clone()));
        }
    }
    Ok(None)
}

fn alike(a: &Run, b: &Run) -> bool {
    match (&a.ending, &b.ending) {
        (Ending::Finished, Ending::Finished) => a.output.same_tokens(&b.output),
        (Ending::Crashed(_), Ending::Crashed(_)) => true,
        (a, b) => a == b,
    }
}

struct Inquiry<'a> {
    subject: Subject<'a>,
    stream: &'a dyn Stream,
    /// The program's runs by stream index, kept so that no case is run again for the next suspect.
    program_runs: BTreeMap<u64, Run>,
}

impl Inquiry<'_> {
    /// Whether the program behaves like `suspect` on cases that tell `suspect` from every other solver.
    fn upholds(&mut self, suspect: &SolverEntry, solvers: &[SolverEntry], failures: [&Trial; 2]) -> Result<bool> {
        let mut rivals: Vec<&SolverEntry> = solvers.iter().filter(|rival| rival.name != suspect.name).collect();
        // The program may have a rival's bug as well, so it is also run on a case that only that rival gets wrong.
        let mut unprobed = rivals.clone();
        for trial in failures {
            rivals = still_alike(rivals, &trial.case, &trial.run)?;
        }
        let (mut wrong, mut right): (usize, usize) = (0, 0);
        for index in 0..SCANNED {
            interrupt::check()?;
            let Some(case) = self.stream.case(index)? else { continue };
            let predicted = suspect.solver.run(&case, Mode::Warm)?;
            let is_right = alike(&predicted, &Run::answered(self.subject.problem.answers.answer(&case)?));
            let unprobed_before = unprobed.len();
            if is_right {
                unprobed = still_alike(unprobed, &case, &predicted)?;
            }
            let rivals_before = rivals.len();
            rivals = still_alike(rivals, &case, &predicted)?;
            let seen = if is_right { &mut right } else { &mut wrong };
            if *seen < EVIDENCE || unprobed.len() < unprobed_before || rivals.len() < rivals_before {
                *seen += 1;
                if !self.program_does(index, &case, &predicted)? {
                    return Ok(false);
                }
            }
        }
        Ok(rivals.is_empty() && wrong >= 2)
    }

    fn program_does(&mut self, index: u64, case: &Case, predicted: &Run) -> Result<bool> {
        if !self.program_runs.contains_key(&index) && self.program_runs.len() < MAX_RUNS {
            self.program_runs.insert(index, self.subject.solver.run(case, Mode::Warm)?);
        }
        Ok(self.program_runs.get(&index).is_some_and(|run| alike(run, predicted)))
    }
}

fn still_alike<'a>(solvers: Vec<&'a SolverEntry>, case: &Case, run: &Run) -> Result<Vec<&'a SolverEntry>> {
    let mut kept = Vec::new();
    for entry in solvers {
        if alike(&entry.solver.run(case, Mode::Warm)?, run) {
            kept.push(entry);
        }
    }
    Ok(kept)
}
