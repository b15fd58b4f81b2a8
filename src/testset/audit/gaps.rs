//! Finds the gaps in a set of tests: mutants that pass it although some valid input rejects them, and bounds that it
//! never reaches.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::OfferSearch;
use crate::budgets::MAX_DRAFT_TIME;
use crate::judging::{Subject, Trial, run_tests};
use crate::model::{
    Audit, CaseId, Error, FileFault, MissingSituation, Mode, MutantRecord, Result, Role, Solver, TestCase, Verdict,
};
use crate::mutants::{Mutant, MutantOutcome, MutantRunner, MutantSet};
use crate::problem::{Problem, UncheckedRule};
use crate::runner::ProgramSolver;
use crate::support::files::Hash;
use crate::support::progress::Progress;
use crate::testset::choose::Capacity;
use crate::testset::large::LargeRequest;
use crate::testset::pool::{Candidate, PoolRequest};

/// A mutant must fail this many times in a row, since one that reads past an array may behave differently on each run.
const REPEATS: usize = 3;

impl Audit {
    pub fn find_gaps(
        &mut self,
        problem: &Problem,
        seed: u64,
        tests: &[TestCase],
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        problem.draft_if_needed(MAX_DRAFT_TIME)?;
        if problem.features.is_some() {
            return Ok(());
        }
        for (number, UncheckedRule { message, input, .. }) in (1..).zip(problem.inputs.unchecked_rules()?) {
            let path = format!("unchecked/rule-{number}.in");
            offers.write(Path::new(&path), &input)?;
            self.unchecked_rules.push(FileFault { path, message });
        }
        if problem.mutation_source.is_none() || !problem.makes_cases() {
            let reason = "that takes a reference, and a generator or a spec, written or drafted";
            problem.notes.add(format!("no mutant was tried, since {reason}"));
            return Ok(());
        }
        let tests =
            tests.iter().unique_by(|test| test.input.hash).sorted_by_key(|test| test.input.length).collect_vec();
        let request = PoolRequest::new(problem, seed, None, problem.budgets.selection)?;
        let (pool, mutant_set) =
            rayon::join(|| candidates(&request), || MutantSet::new(problem, request.budget.mutants));
        let pool = pool?;
        self.count_bounds(problem, &tests, &pool, offers)?;
        mutant_set?.map_or(Ok(()), |mutant_set| self.try_mutants(problem, &mutant_set, &tests, &pool, offers))
    }

    /// Records the bounds that no test reaches. A bound counts only if some candidate shows that a valid input can
    /// reach it.
    fn count_bounds(
        &mut self,
        problem: &Problem,
        tests: &[&TestCase],
        pool: &[Candidate],
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        let Some(spec) = problem.inputs.spec(None) else { return Ok(()) };
        let of_test = |test: &&TestCase| Ok(spec.bounds_reached(&test.input.bytes()?));
        let reached: Vec<Vec<String>> = tests.par_iter().map(of_test).collect::<Result<_>>()?;
        let reached: HashSet<String> = reached.into_iter().flatten().collect();
        self.situations += reached.len();
        let mut saved: HashMap<Hash, String> = HashMap::new();
        for name in spec.bound_labels().into_iter().filter(|bound| !reached.contains(bound)) {
            let examples = pool.iter().filter(|candidate| candidate.profile.bounds.contains(&name));
            let Some(Candidate { id, test, .. }) = examples.min_by_key(|one| one.test.input.length) else { continue };
            if let Entry::Vacant(place) = saved.entry(test.input.hash) {
                let (case, answer) = problem.load(test)?;
                place.insert(offers.save_case(&case, &answer)?);
            }
            self.situations += 1;
            let (case_id, offered) = (id.as_ref().map(CaseId::to_string), saved.get(&test.input.hash).cloned());
            self.missing_situations.push(MissingSituation { name, case_id, offered });
        }
        Ok(())
    }

    /// Tries the mutants on the small tests, which reject most of them, and the rest on the pool. Only those that the
    /// pool rejects then run on all tests.
    fn try_mutants(
        &mut self,
        problem: &Problem,
        mutant_set: &MutantSet,
        tests: &[&TestCase],
        pool: &[Candidate],
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        let given = MutantRunner::new(problem, mutant_set, tests.to_vec())?;
        let made = MutantRunner::new(problem, mutant_set, pool.iter().map(|candidate| &candidate.test).collect())?;
        let Some((given, made)) = given.zip(made) else { return Ok(()) };
        let all = mutant_set.list.iter().collect_vec();
        let first = given.run_light(&all, problem.budgets.selection.audit_mutant_time())?;
        let left =
            all.iter().zip(&first).filter(|(_, outcome)| outcome.survives()).map(|(mutant, _)| *mutant).collect_vec();
        let second = made.run(&left, problem.budgets.selection.audit_mutant_time())?;
        if !given.is_sound() && !made.is_sound() {
            problem.notes.add("no mutant was tried, since the reference does not run as they would".to_owned());
            return Ok(());
        }
        self.mutants = all.len() - first.iter().chain(&second).filter(|outcome| outcome.is_unviable).count();
        let viable = left.into_iter().zip(second).filter(|(_, outcome)| !outcome.is_unviable);
        let (unrejected, rejectable): (Vec<_>, Vec<_>) = viable.partition(|(_, outcome)| outcome.survives());
        self.perhaps_equivalent = unrejected.into_iter().map(|(mutant, _)| mutant.into()).collect();
        let progress = Progress::counting("mutant", "on all tests", rejectable.len() as u64, None);
        let examine = |(mutant, outcome): &(&Mutant, MutantOutcome)| {
            let killers =
                outcome.rejected_by.iter().map(|&index| &pool[index].test).sorted_by_key(|test| test.input.length);
            surviving(problem, mutant_set, mutant, tests, killers).inspect(|_| progress.advance())
        };
        let survivors: Vec<_> = rejectable.par_iter().with_max_len(1).map(examine).collect::<Result<_>>()?;
        for ((mutant, _), survivor) in rejectable.iter().zip(survivors) {
            let Some((solver, trial)) = survivor else { continue };
            let (subject, record) = (Subject { problem, solver: &solver }, MutantRecord::from(*mutant));
            let offer = match (offers.earlier(subject)?, trial) {
                (_, None) => None,
                (None, Some(trial)) => {
                    let shrunk = offers.shrunk(subject, trial.clone())?;
                    Some(offers.save(if is_confirmed(subject, &shrunk)? { &shrunk } else { &trial })?)
                }
                (earlier, _) => earlier,
            };
            let list = if offer.is_some() { &mut self.surviving_mutants } else { &mut self.perhaps_equivalent };
            list.push(MutantRecord { offer, ..record });
        }
        self.perhaps_equivalent.sort_by_key(|record| record.line);
        Ok(())
    }
}

/// Makes inputs of every size, to show that a mutant can fail or that a bound can be reached.
fn candidates(request: &PoolRequest<'_>) -> Result<Vec<Candidate>> {
    let time = request.budget.audit_pool_time();
    let mut pool = request.gather(time, time)?;
    let capacity = Capacity { tests: request.budget.scaled(40), bytes: 40 << 20 };
    let large = LargeRequest { request, capacity, time, solutions: 0, pool: &pool, known: HashSet::new() };
    pool.extend(large.make()?.tests);
    Ok(pool)
}

/// A mutant built as a submission, with its failure on a valid input if that failure was confirmed.
type Survival = (ProgramSolver, Option<Trial>);

/// Runs a mutant on all tests, and returns `None` if one rejects it. Otherwise it tries to confirm a failure on
/// `killers`, the candidates that rejected it earlier.
fn surviving<'a>(
    problem: &Problem,
    mutant_set: &MutantSet,
    mutant: &Mutant,
    tests: &[&TestCase],
    killers: impl Iterator<Item = &'a TestCase>,
) -> Result<Option<Survival>> {
    let Some(solver) = mutant_set.as_submission(mutant)? else { return Ok(None) };
    let subject = Subject { problem, solver: &solver };
    let rejects = |_, test: &&TestCase| {
        let (case, expected) = problem.load(test)?;
        let run = solver.run(&case, Mode::Probe(mutant_set.limits().time))?;
        // Even a borderline time-out counts as a rejection, so that no doubtful gap is reported.
        Ok(run.is_borderline() || subject.fails(&case, &expected, &run)?)
    };
    if run_tests(tests, None, rejects, |&rejects| rejects).complete()?.contains(&true) {
        return Ok(None);
    }
    for killer in killers.take(REPEATS) {
        let trial = subject.trial(problem.inputs.read(&killer.name, &killer.input.bytes()?)?);
        match trial.and_then(|trial| Ok(is_confirmed(subject, &trial)?.then_some(trial))) {
            Ok(None) | Err(Error::Broken(_)) => {}
            sure => return sure.map(|trial| Some((solver, trial))),
        }
    }
    Ok(Some((solver, None)))
}

/// Whether the mutant clearly fails the case on every repeat, while the unchanged reference neither crashes nor answers
/// wrongly.
fn is_confirmed(subject: Subject<'_>, Trial { case, expected, fault, .. }: &Trial) -> Result<bool> {
    let trial =
        |solver: &dyn Solver| Subject { solver, ..subject }.trial_against(case.clone(), expected.clone(), Mode::Cold);
    for _ in 0..REPEATS {
        let again = trial(subject.solver)?;
        if fault.is_none() || again.fault.is_none() || again.run.is_borderline() {
            return Ok(false);
        }
    }
    let original = subject.problem.solvers.iter().find(|entry| entry.role == Role::Optimized);
    let verdict = original.map(|entry| trial(&*entry.solver)).transpose()?.map(|trial| trial.verdict());
    Ok(!matches!(verdict, Some(Verdict::WrongAnswer | Verdict::RuntimeError)))
}
