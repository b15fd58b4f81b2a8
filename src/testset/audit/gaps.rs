//! Finds the mutants that pass a set of tests though a valid input rejects them, and the bounds that it never reaches.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::OfferSearch;
use crate::engine::{Subject, Trial};
use crate::model::{Audit, Ending, Error, MissingSituation, MutantRecord, Result, Role, Solver, Verdict};
use crate::problem::{Mutant, MutantSet, Problem};
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset::TestCase;
use crate::testset::gauntlet::{MutantOutcome, MutantRunner};
use crate::testset::stock::{Candidate, Order};

/// For all mutants in one pass through the tests or the stock.
const MUTANT_TIME: Duration = Duration::from_secs(40);
/// Other right solutions that must pass an input before it is held against the tests.
const SECOND_OPINIONS: usize = 2;
/// A mutant must fail so often in a row, since one that reads past an array may do anything.
const REPEATS: usize = 3;

impl Audit {
    pub fn find_gaps(
        &mut self,
        order: &Order<'_>,
        tests: &[TestCase],
        mutants: usize,
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        let problem = order.problem;
        let Some((mutator, families)) = problem.mutator.as_ref().zip(problem.families.as_ref()) else { return Ok(()) };
        families.draft_if_needed()?;
        if !problem.makes_cases() || !problem.has_reference() {
            problem.notes.add(
                "no mutant was tried, since that takes a reference, and a generator or a spec, written or drafted"
                    .into(),
            );
            return Ok(());
        }
        let tests =
            tests.iter().unique_by(|test| test.input.hash).sorted_by_key(|test| test.input.length).collect_vec();
        let (stock, mutant_set) = rayon::join(|| order.gather(), || mutator.mutant_set(mutants));
        let stock = stock?;
        self.count_bounds(problem, &tests, &stock, offers)?;
        mutant_set?.map_or(Ok(()), |mutant_set| self.try_mutants(problem, &*mutant_set, &tests, &stock, offers))
    }

    /// Only those count that some valid input is known to reach.
    fn count_bounds(
        &mut self,
        problem: &Problem,
        tests: &[&TestCase],
        stock: &[Candidate],
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        let of_test = |test: &&TestCase| Ok(problem.inputs.bounds_reached(None, &test.case(problem)?));
        let reached: Vec<Vec<String>> = tests.par_iter().map(of_test).collect::<Result<_>>()?;
        let reached: HashSet<String> = reached.into_iter().flatten().collect();
        self.situations += reached.len();
        let mut saved: HashMap<&str, String> = HashMap::new();
        for name in problem.inputs.bounds(None).into_iter().filter(|bound| !reached.contains(bound)) {
            let examples = stock.iter().filter(|candidate| candidate.bounds.contains(&name));
            let Some(Candidate { id, test, .. }) = examples.min_by_key(|one| one.test.input.length) else { continue };
            if !saved.contains_key(&*test.name) {
                let (case, answer) = test.load(problem)?;
                saved.insert(&test.name, offers.save_case(&case, &answer)?);
            }
            self.situations += 1;
            let (case_id, offered) = (Some(id.to_string()), saved.get(&*test.name).cloned());
            self.missing_situations.push(MissingSituation { name, case_id, offered });
        }
        Ok(())
    }

    /// The small tests reject most mutants, and the stock shows which of the rest can fail at all. Only those run all tests.
    fn try_mutants(
        &mut self,
        problem: &Problem,
        mutant_set: &dyn MutantSet,
        tests: &[&TestCase],
        stock: &[Candidate],
        offers: &mut OfferSearch<'_>,
    ) -> Result<()> {
        let given = MutantRunner::new(problem, mutant_set, tests.to_vec())?;
        let made = MutantRunner::new(problem, mutant_set, stock.iter().map(|candidate| &candidate.test).collect())?;
        let Some((given, made)) = given.zip(made) else { return Ok(()) };
        let all = mutant_set.list().iter().collect_vec();
        let first = given.run_light(&all, MUTANT_TIME)?;
        let left =
            all.iter().zip(&first).filter(|(_, outcome)| outcome.survives()).map(|(mutant, _)| *mutant).collect_vec();
        let second = made.run(&left, MUTANT_TIME)?;
        if !given.is_sound() && !made.is_sound() {
            problem.notes.add("no mutant was tried, since the reference does not run as they would".to_owned());
            return Ok(());
        }
        self.mutants = all.len() - first.iter().chain(&second).filter(|outcome| outcome.is_unviable).count();
        let (unrejected, rejectable): (Vec<_>, Vec<_>) = left
            .into_iter()
            .zip(second)
            .filter(|(_, outcome)| !outcome.is_unviable)
            .partition(|(_, outcome)| outcome.survives());
        self.perhaps_equivalent = unrejected.into_iter().map(|(mutant, _)| mutant.into()).collect();
        let progress = Progress::counting("mutant", "on all tests", rejectable.len() as u64, None);
        let examine = |(mutant, outcome): &(&Mutant, MutantOutcome)| {
            let witnesses =
                outcome.rejected_by.iter().map(|&place| &stock[place].test).sorted_by_key(|test| test.input.length);
            surviving(problem, mutant_set, mutant, tests, witnesses).inspect(|_| progress.advance())
        };
        let survivors: Vec<_> = rejectable.par_iter().with_max_len(1).map(examine).collect::<Result<_>>()?;
        for ((mutant, _), (solver, trial)) in
            rejectable.iter().zip(survivors).filter_map(|(one, found)| Some((one, found?)))
        {
            let (subject, record) = (Subject { problem, solver: &*solver }, MutantRecord::from(*mutant));
            let offer = match (offers.earlier(subject)?, trial) {
                (_, None) => None,
                (None, Some(trial)) => {
                    let shrunk = offers.shrunk(subject, trial.clone())?;
                    Some(offers.save(if is_sure(subject, &shrunk)? { &shrunk } else { &trial })?)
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

type Survival = (Box<dyn Solver>, Option<Trial>);

/// If a program with just this slip passes every test: that program, and its failure on a witness if that is sure.
fn surviving<'a>(
    problem: &Problem,
    mutant_set: &dyn MutantSet,
    mutant: &Mutant,
    tests: &[&TestCase],
    witnesses: impl Iterator<Item = &'a TestCase>,
) -> Result<Option<Survival>> {
    let Some(solver) = mutant_set.exact(mutant)? else { return Ok(None) };
    for test in tests {
        interrupt::check()?;
        let (case, expected) = test.load(problem)?;
        let run = solver.probe(&case, mutant_set.limits().time)?;
        if run.ending != Ending::Finished || problem.answers.rejects(&case, &expected, &run.output)? {
            return Ok(None);
        }
    }
    let subject = Subject { problem, solver: &*solver };
    for witness in witnesses.take(REPEATS) {
        let trial = subject.trial(problem.inputs.read(&witness.name, &witness.input.bytes()?)?);
        match trial.and_then(|trial| Ok(is_sure(subject, &trial)?.then_some(trial))) {
            Ok(None) | Err(Error::Broken(_)) => {}
            sure => return sure.map(|trial| Some((solver, trial))),
        }
    }
    Ok(Some((solver, None)))
}

/// The mutant fails it each time, and no right solution does.
fn is_sure(subject: Subject<'_>, Trial { case, expected, .. }: &Trial) -> Result<bool> {
    for _ in 0..REPEATS {
        let trial = subject.trial_against(case.clone(), expected.clone())?;
        if trial.fault.is_none() || trial.run.usage.is_some_and(|usage| usage.is_borderline) {
            return Ok(false);
        }
    }
    let right = subject.problem.solvers.iter().filter(|entry| entry.role == Role::Optimized);
    for entry in right.take(1 + SECOND_OPINIONS) {
        match (Subject { solver: &*entry.solver, ..subject }).trial_against(case.clone(), expected.clone()) {
            Ok(trial) if matches!(trial.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError) => return Ok(false),
            Ok(_) | Err(Error::Unjudgeable(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}
