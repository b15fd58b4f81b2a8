//! Finds the candidates that reject each mutant which the tests so far let through, and keeps the tally.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::budgets::Clock;
use crate::model::{MutantRecord, Result, Strength, TestCase};
use crate::mutants::{Mutant, MutantOutcome, MutantRunner, MutantSet};
use crate::problem::Problem;
use crate::support::files::Hash;
use crate::testset::Set;
use crate::testset::plan::Kind;
use crate::testset::pool::{Candidate, Tier};

/// A mutant runs on at most this many candidates of a subtask, at the default effort.
const MAX_RUNS: usize = 400;
/// One that passed fewer inputs than this, of more that there were, has not been tried enough to be called equivalent.
const CONVINCING_RUNS: usize = 100;
const RETRY_TIME: Duration = Duration::from_secs(3);

pub struct Mutants<'a> {
    problem: &'a Problem,
    clock: &'a Clock,
    set: Option<MutantSet>,
    /// What is known of each mutant that was run, by its number.
    records: BTreeMap<usize, Record>,
}

#[derive(Default)]
struct Record {
    /// The inputs of tests that reject it.
    killers: Vec<Hash>,
    is_killable: bool,
    runs: usize,
    has_passed_all: bool,
}

/// The candidates that reject one mutant.
pub struct Kills {
    pub mutant: usize,
    pub is_easy: bool,
    /// Their indices in the pool.
    pub by: Vec<usize>,
}

impl Kills {
    pub fn is_hard_and_by(&self, candidates: &[usize]) -> bool {
        !self.is_easy && self.by.iter().any(|index| candidates.contains(index))
    }
}

impl<'a> Mutants<'a> {
    pub fn new(problem: &'a Problem, clock: &'a Clock, max: usize) -> Result<Self> {
        Ok(Self { problem, clock, set: MutantSet::new(problem, max)?, records: BTreeMap::new() })
    }

    pub fn note_killer(&mut self, mutant: usize, input: Hash) {
        self.records.entry(mutant).or_default().killers.push(input);
    }

    /// Runs the mutants on the small tests that the subtask has, and those that pass them on the pool. A contestant
    /// tries the samples first, so a mutant that fails one needs no test.
    pub fn run(
        &mut self,
        set: &Set<'_>,
        subtask: Option<&str>,
        pool: &[Candidate],
        time: Duration,
    ) -> Result<Vec<Kills>> {
        let began = Instant::now();
        let held = set
            .members()
            .iter()
            .map(|member| &member.test)
            .filter(|test| set.index_of(test.input.hash, subtask).is_some());
        let held = held.sorted_by_key(|test| !test.is_sample).collect_vec();
        let outcomes =
            self.try_on(&held, &held, time / 3, |runner, alive| runner.stopping_at_first().run_light(alive, time / 3))?;
        for (mutant, outcome) in outcomes {
            outcome.rejected_by.iter().for_each(|&index| self.note_killer(mutant, held[index].input.hash));
        }
        let time = time.saturating_sub(began.elapsed()).max(time / 2);
        let max_runs = self.problem.budgets.selection.scaled(MAX_RUNS).max(CONVINCING_RUNS);
        let tests = pool.iter().map(|candidate| &candidate.test).collect_vec();
        // A spec's large tests come by design, but a generator's must be picked.
        let has_large = pool.iter().any(|candidate| matches!(candidate.tier, Tier::Printed(_)));
        let outcomes = self.try_on(&held, &tests, time, |runner, alive| match runner.stopping_after(max_runs) {
            runner if has_large => runner.run(alive, time / 2),
            runner => runner.run_light(alive, time),
        })?;
        for (mutant, outcome) in &outcomes {
            self.records.entry(*mutant).or_default().has_passed_all |= !outcome.is_cut_short;
        }
        let killable = outcomes.into_iter().filter(|(_, outcome)| !outcome.survives());
        Ok(killable
            .map(|(mutant, outcome)| Kills { mutant, is_easy: outcome.is_easy, by: outcome.rejected_by })
            .collect())
    }

    /// Runs on `tests` the mutants that none of `held` is known to reject, and gives their numbers and outcomes.
    fn try_on(
        &mut self,
        held: &[&TestCase],
        tests: &[&TestCase],
        time: Duration,
        run: impl FnOnce(&mut MutantRunner<'_>, &[&Mutant]) -> Result<Vec<MutantOutcome>>,
    ) -> Result<Vec<(usize, MutantOutcome)>> {
        let Some(set) = self.set.as_ref().filter(|_| !tests.is_empty()) else { return Ok(Vec::new()) };
        let Some(mut runner) = MutantRunner::new(self.problem, set, tests.to_vec())? else { return Ok(Vec::new()) };
        let inputs: BTreeSet<&Hash> = held.iter().map(|test| &test.input.hash).collect();
        let is_killed = |record: &Record| record.killers.iter().any(|killer| inputs.contains(killer));
        let alive =
            set.list.iter().filter(|mutant| !self.records.get(&mutant.number).is_some_and(is_killed)).collect_vec();
        let outcomes = alive
            .iter()
            .map(|mutant| mutant.number)
            .zip(run(runner.starting_until(self.clock.last_start(time)), &alive)?);
        let is_untried = |outcome: &MutantOutcome| outcome.is_cut_short && outcome.runs == 0;
        let outcomes =
            outcomes.filter(|(_, one)| !one.is_unviable && (runner.is_sound() || is_untried(one))).collect_vec();
        for (number, outcome) in &outcomes {
            let record = self.records.entry(*number).or_default();
            record.is_killable |= !outcome.survives();
            record.runs += outcome.runs;
        }
        Ok(outcomes)
    }

    /// Runs the remaining mutants on the finished set, with its large tests and its packs, and sums up.
    pub fn finish(mut self, set: &mut Set<'_>, time: Duration) -> Result<Strength> {
        let members = set.members().iter().sorted_by_key(|member| member.kind != Some(Kind::Evidence));
        let tests = members.map(|member| &member.test).collect_vec();
        let outcomes =
            self.try_on(&tests, &tests, time, |runner, alive| runner.stopping_at_first().run(alive, time))?;
        let killers = outcomes
            .iter()
            .filter_map(|(mutant, outcome)| Some((*mutant, tests[*outcome.rejected_by.first()?].input.hash)));
        let killers = killers.collect_vec();
        for (mutant, killer) in killers {
            self.note_killer(mutant, killer);
        }
        let inputs: BTreeSet<Hash> = set.members().iter().map(|member| member.test.input.hash).collect();
        let first_killer = |record: &Record| record.killers.iter().copied().find(|killer| inputs.contains(killer));
        let needed: BTreeSet<Hash> = self.records.values().filter_map(first_killer).collect();
        set.edit(|members| {
            let spare = members.iter_mut().filter(|member| member.kind == Some(Kind::Variety));
            spare
                .filter(|member| needed.contains(&member.test.input.hash))
                .for_each(|member| member.kind = Some(Kind::Evidence));
        });
        let mut strength = Strength { mutants: self.records.len(), ..Strength::default() };
        for mutant in self.set.iter().flat_map(|set| &set.list) {
            let list = match self.records.get(&mutant.number).filter(|record| first_killer(record).is_none()) {
                None => continue,
                Some(Record { is_killable: true, .. }) => &mut strength.surviving_mutants,
                Some(record) if record.has_passed_all || record.runs >= CONVINCING_RUNS => {
                    &mut strength.perhaps_equivalent
                }
                Some(_) => &mut strength.undecided_mutants,
            };
            list.push(MutantRecord::from(mutant));
        }
        Ok(strength)
    }
}

/// Runs the mutants that `strength` lists on tests that were added since, and takes off those that they reject.
pub fn try_again(problem: &Problem, tests: &[TestCase], strength: &mut Strength) -> Result<()> {
    let lists = [&mut strength.surviving_mutants, &mut strength.perhaps_equivalent, &mut strength.undecided_mutants];
    if tests.is_empty() || lists.iter().all(|list| list.is_empty()) {
        return Ok(());
    }
    let Some(set) = MutantSet::new(problem, problem.budgets.selection.mutants)? else { return Ok(()) };
    let Some(mut runner) = MutantRunner::new(problem, &set, tests.iter().collect())? else { return Ok(()) };
    let is_same = |mutant: &Mutant, listed: &MutantRecord| {
        let own = MutantRecord::from(mutant);
        own.line == listed.line && own.change == listed.change
    };
    let is_listed = |mutant: &&Mutant| lists.iter().any(|list| list.iter().any(|one| is_same(mutant, one)));
    let listed = set.list.iter().filter(is_listed).collect_vec();
    let outcomes = listed.iter().zip(runner.stopping_at_first().run(&listed, RETRY_TIME)?);
    let rejected = outcomes.filter(|(_, outcome)| !outcome.rejected_by.is_empty()).collect_vec();
    for list in lists {
        list.retain(|one| !rejected.iter().any(|(mutant, _)| is_same(mutant, one)));
    }
    Ok(())
}
