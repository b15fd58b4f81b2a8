//! Chooses tests for a problem that consists of programs, by running its known wrong solutions and mutants of its
//! reference on a pool of cases.

mod goals;
mod wrong;

use std::collections::{BTreeSet, HashSet};
use std::sync::Once;

use itertools::Itertools;
use rayon::prelude::*;

use super::Chosen;
use super::cover::{self, Capacity};
use crate::model::{Dispute, MutantRecord, Provenance, Result, Strength};
use crate::mutants::{MutantOutcome, MutantRunner, MutantSet};
use crate::problem::Problem;
use crate::support::text::counted;
use crate::testset::pool::{Candidate, PoolRequest};
use crate::testset::{SelectionOptions, Set};
use wrong::Rejections;

/// The most times that tests are picked. Each new round leaves out the cases that turned out to be disputed.
const MAX_PICKS: usize = 3;
const MAX_BOUNDS_NAMED: usize = 4;

pub struct Chooser<'a> {
    problem: &'a Problem,
    options: &'a SelectionOptions,

    first_dispute: Once,
    mutant_set: Option<MutantSet>,
    /// These three sets hold mutant numbers: those that were run, those that some candidate rejects, and those that a
    /// chosen test rejects.
    tried: BTreeSet<usize>,
    killable: BTreeSet<usize>,
    killed: BTreeSet<usize>,
    /// The names of the known wrong solutions that a chosen test rejects.
    rejected: HashSet<String>,
    strength: Strength,
}

/// The candidates of one subtask, with the wrong solutions and mutants that they reject.
struct PoolResults<'a> {
    pool: Vec<Candidate>,
    wrong: Vec<Rejections<'a>>,
    /// Each mutant's number, with its outcome on the pool.
    outcomes: Vec<(usize, MutantOutcome)>,
}

impl<'a> Chooser<'a> {
    pub fn new(problem: &'a Problem, options: &'a SelectionOptions) -> Result<Self> {
        let (mut mutant_set, first_dispute) = (None, Once::new());
        if problem.makes_cases() && !options.budget.is_minimal() {
            let prepare = || problem.known_wrong().par_bridge().for_each(|one| one.solver.prepare());
            mutant_set = rayon::join(|| MutantSet::new(problem, options.budget.mutants), prepare).0?;
        }
        let (tried, killable, killed, rejected, strength) = Default::default();
        Ok(Self { problem, options, first_dispute, mutant_set, tried, killable, killed, rejected, strength })
    }

    /// Chooses the tests of one subtask. Small cases come first, so that a judge shows a small failure if it can.
    pub fn choose(&mut self, set: &Set<'_>, subtask: Option<&str>, capacity: Capacity) -> Result<Vec<Chosen>> {
        let SelectionOptions { seed, budget, .. } = *self.options;
        let request = PoolRequest { problem: self.problem, seed, subtask, budget };
        let mut pool = request.gather()?;
        if pool.is_empty() {
            let scope = subtask.map(|name| format!(" for subtask `{name}`")).unwrap_or_default();
            let lack = format!("no generated input{scope} is both valid and answered");
            if set.tests_in(subtask).all(|test| test.is_sample) {
                bail!("{lack}, so there would be no test but the samples; check the validator and the reference");
            }
            self.problem.notes.add(format!("warning: {lack}"));
        }
        let held = set.tests_in(subtask).collect_vec();
        let mut reached: HashSet<String> = HashSet::new();
        for test in held.iter().filter(|_| !pool.is_empty()) {
            reached.extend(self.problem.inputs.bounds_reached(subtask, &self.problem.inputs.restore(test)?));
        }
        pool.retain(|candidate| set.index_of(candidate.test.input.hash, subtask).is_none());
        let results = self.examine(&request, pool, capacity)?;
        let mut picked = self.pick(&results, &reached, capacity)?;
        picked.sort_by_key(|&index| results.pool[index].test.input.length);
        let is_met = |indices: &[usize]| indices.iter().any(|index| picked.contains(index));
        let killed = results.outcomes.iter().filter(|(_, outcome)| is_met(&outcome.rejected_by));
        self.killed.extend(killed.map(|&(number, _)| number));
        self.rejected.extend(results.wrong.iter().filter(|one| is_met(&one.indices)).map(|one| one.name.to_owned()));
        let chosen = picked.iter().map(|&index| self.chosen(&results, index, &mut reached)).try_collect()?;
        let bounds = if results.pool.is_empty() { Vec::new() } else { self.problem.inputs.bounds(subtask) };
        self.strength.bounds += bounds.len();
        let suffix = subtask.map(|name| format!(" in {name}")).unwrap_or_default();
        let missed = bounds.into_iter().filter(|bound| !reached.contains(bound));
        self.strength.missed_bounds.extend(missed.map(|bound| bound + &suffix));
        Ok(chosen)
    }

    fn examine(
        &mut self,
        request: &PoolRequest<'_>,
        mut pool: Vec<Candidate>,
        capacity: Capacity,
    ) -> Result<PoolResults<'a>> {
        if self.options.budget.is_minimal() || pool.is_empty() || capacity.tests == 0 {
            return Ok(PoolResults { pool, wrong: Vec::new(), outcomes: Vec::new() });
        }
        let wrong = wrong::rejections(self.problem, request, &mut pool, &self.rejected)?;
        let mut outcomes = Vec::new();
        if let Some(mutant_set) = self.mutant_set.as_ref()
            && let Some(runner) =
                MutantRunner::new(self.problem, mutant_set, pool.iter().map(|one| &one.test).collect())?
        {
            let time = self.options.budget.mutant_time / self.problem.subtasks.len().max(1) as u32;
            let all = runner.run(&mutant_set.list.iter().collect_vec(), time)?;
            let numbered = mutant_set.list.iter().map(|mutant| mutant.number).zip(all);
            outcomes.extend(numbered.filter(|(_, outcome)| !outcome.is_unviable && runner.is_sound()));
        }
        self.tried.extend(outcomes.iter().map(|&(number, _)| number));
        self.killable.extend(outcomes.iter().filter(|(_, outcome)| !outcome.survives()).map(|&(number, _)| number));
        Ok(PoolResults { pool, wrong, outcomes })
    }

    fn pick(&self, results: &PoolResults<'_>, reached: &HashSet<String>, capacity: Capacity) -> Result<Vec<usize>> {
        let (goals, tests) = (goals::of(results, reached), || results.pool.iter().map(|candidate| &candidate.test));
        let answers = tests().map(|test| test.answer.hash).collect_vec();
        let mut bytes = tests().map(|test| test.input.length + test.answer.length).collect_vec();
        let mut agreed: HashSet<usize> = HashSet::new();
        let mut picked = Vec::new();
        for _ in 0..MAX_PICKS {
            picked = cover::pick(&goals, &answers, &bytes, capacity);
            let fresh = picked.iter().copied().filter(|index| !agreed.contains(index)).collect_vec();
            let verdicts: Vec<bool> =
                fresh.par_iter().map(|&index| self.is_agreed(&results.pool[index])).collect::<Result<_>>()?;
            for (index, is_agreed) in fresh.into_iter().zip(verdicts) {
                if is_agreed { _ = agreed.insert(index) } else { bytes[index] = u64::MAX }
            }
            if picked.extract_if(.., |index| !agreed.contains(index)).count() == 0 {
                break;
            }
        }
        Ok(picked)
    }

    /// Whether the right solutions agree on the candidate. They may not if the validator or spec allows more than the
    /// statement does.
    fn is_agreed(&self, candidate: &Candidate) -> Result<bool> {
        // A setter's own inputs are not dropped. A dispute on one is an error, which comes when its answer is confirmed.
        if !self.problem.drops_disputed_inputs && candidate.test.provenance != Provenance::InferredSpec {
            return Ok(true);
        }
        let (case, expected) = self.problem.load(&candidate.test)?;
        let Some(Dispute { reason, .. }) = self.problem.answers.dispute(&case, &expected, None)? else {
            return Ok(true);
        };
        self.first_dispute.call_once(|| {
            self.problem.notes.add(format!("warning: disputed inputs are left out; on one of them, {reason}"));
        });
        Ok(false)
    }

    /// Turns a candidate into a test whose purpose says what it rejects and which bounds it is the first to reach.
    fn chosen(&self, results: &PoolResults<'_>, index: usize, reached: &mut HashSet<String>) -> Result<Chosen> {
        let (Candidate { id, test, shape, bounds, .. }, families) = (&results.pool[index], self.problem.families());
        let wrong = results.wrong.iter().filter(|one| one.indices.contains(&index)).map(|one| one.name.to_owned());
        let is_rare = |(_, outcome): &&(usize, MutantOutcome)| !outcome.is_easy && outcome.rejected_by.contains(&index);
        let mutants = Some(results.outcomes.iter().filter(is_rare).count() as u64).filter(|&count| count > 0);
        let rejects = wrong.chain(mutants.map(|count| counted(count, "mutant"))).join(", ");
        let reaches = bounds.iter().filter(|&bound| reached.insert(bound.clone())).collect_vec();
        let family = families.iter().find(|family| family.name == id.family).map(|family| family.description.clone());
        let effects = [("rejects", rejects), ("reaches", reaches.iter().take(MAX_BOUNDS_NAMED).join(", "))];
        let effects = effects.iter().filter(|(_, what)| !what.is_empty()).map(|(verb, what)| format!("{verb} {what}"));
        let purpose = shape.clone().or(family).into_iter().chain(effects).join("; ");
        tracing::debug!(id = ?id.to_string(), ?purpose, "chose a test");
        Ok(Chosen { name: id.family.clone(), purpose, cases: vec![(id.clone(), self.problem.inputs.restore(test)?)] })
    }

    /// Runs the remaining mutants on the finished set. The runs on the pool skipped the fixed tests, and stopped early
    /// for easy mutants.
    fn try_on_set(&mut self, set: &Set<'_>) -> Result<()> {
        let Some(mutant_set) = self.mutant_set.as_ref() else { return Ok(()) };
        let is_left = |number: &usize| self.tried.contains(number) && !self.killed.contains(number);
        let left = mutant_set.list.iter().filter(|mutant| is_left(&mutant.number)).collect_vec();
        if let Some(runner) = MutantRunner::new(self.problem, mutant_set, set.tests_in(None).collect())? {
            let outcomes = left.iter().zip(runner.run(&left, self.options.budget.final_mutant_time())?);
            self.killed
                .extend(outcomes.filter(|(_, outcome)| !outcome.rejected_by.is_empty()).map(|(one, _)| one.number));
            self.killable.extend(&self.killed);
        }
        Ok(())
    }

    pub fn strength(mut self, set: &Set<'_>) -> Result<Strength> {
        self.try_on_set(set)?;
        let listed = |is_meant: &dyn Fn(&usize) -> bool| {
            let mutants = self.mutant_set.iter().flat_map(|mutant_set| &mutant_set.list);
            mutants.filter(|mutant| is_meant(&mutant.number)).map(MutantRecord::from).collect()
        };
        Ok(Strength {
            mutants: self.tried.len(),
            surviving_mutants: listed(&|number| self.killable.contains(number) && !self.killed.contains(number)),
            perhaps_equivalent: listed(&|number| self.tried.contains(number) && !self.killable.contains(number)),
            ..self.strength.clone()
        })
    }
}
