//! For a problem of programs: its known wrong solutions and the mutants of its reference are run on a stock of cases.

mod goals;
mod wrong;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::Chosen;
use super::cover::{self, Room};
use crate::engine::Subject;
use crate::model::{Error, MutantRecord, Result, Role, Strength, Verdict};
use crate::problem::{MutantSet, Problem};
use crate::support::files::Hash;
use crate::support::text::counted;
use crate::testset::gauntlet::{MutantOutcome, MutantRunner};
use crate::testset::stock::{Candidate, Order};
use crate::testset::{SelectionOptions, Set};
use wrong::Rejections;

/// For all mutants on small inputs, and again on large ones. The subtasks share it.
const MUTANT_TIME: Duration = Duration::from_secs(50);
const LAST_LOOK: Duration = Duration::from_secs(6);
const PATIENCE: Duration = Duration::from_secs(20);
/// Of picking again, without the cases that a right solution fails.
const MAX_PICKS: usize = 3;
const MAX_BOUNDS_NAMED: usize = 4;

pub struct Chooser<'a> {
    problem: &'a Problem,
    options: &'a SelectionOptions,
    mutant_set: Option<Box<dyn MutantSet>>,
    /// The numbers of the mutants that were run, that some case rejects, and that a test rejects.
    tried: BTreeSet<usize>,
    killable: BTreeSet<usize>,
    killed: BTreeSet<usize>,
    /// The known wrong solutions that a test rejects.
    rejected: HashSet<String>,
    strength: Strength,
}

/// What is known of one subtask's stock.
struct Evidence<'a> {
    stock: Vec<Candidate>,
    wrong: Vec<Rejections<'a>>,
    /// By the mutant's number.
    outcomes: Vec<(usize, MutantOutcome)>,
}

impl<'a> Chooser<'a> {
    pub fn new(problem: &'a Problem, options: &'a SelectionOptions) -> Result<Self> {
        let mutator = problem.mutator.as_ref().filter(|_| !options.is_hasty && problem.makes_cases());
        let prepare =
            || problem.known_wrong().filter(|_| mutator.is_some()).par_bridge().for_each(|one| one.solver.prepare());
        let (mutant_set, ()) =
            rayon::join(|| mutator.map(|mutator| mutator.mutant_set(options.mutants)).transpose(), prepare);
        let (tried, killable, killed, rejected, strength) = Default::default();
        Ok(Self { problem, options, mutant_set: mutant_set?.flatten(), tried, killable, killed, rejected, strength })
    }

    /// Small cases come first, so that a judge shows a small failure if it can.
    pub fn choose(&mut self, set: &Set<'_>, subtask: Option<&str>, room: Room) -> Result<Vec<Chosen>> {
        let SelectionOptions { seed, is_hasty, .. } = *self.options;
        let order = Order { problem: self.problem, seed, subtask, patience: PATIENCE, is_hasty };
        let mut stock = order.gather()?;
        if stock.is_empty() {
            let place = subtask.map(|name| format!(" for subtask `{name}`")).unwrap_or_default();
            self.problem.notes.add(format!("warning: no generated input{place} is both valid and answered"));
        }
        let held = set.tests_in(subtask).collect_vec();
        let mut reached: HashSet<String> = HashSet::new();
        for test in held.iter().filter(|_| !stock.is_empty()) {
            reached.extend(self.problem.inputs.bounds_reached(subtask, &test.case(self.problem)?));
        }
        stock.retain(|candidate| set.place_of(candidate.test.input.hash, subtask).is_none());
        let evidence = self.examine(&order, stock, room)?;
        let mut picked = self.pick(&evidence, &reached, room)?;
        picked.sort_by_key(|&place| evidence.stock[place].test.input.length);
        let is_met = |places: &[usize]| places.iter().any(|place| picked.contains(place));
        self.killed.extend(
            evidence.outcomes.iter().filter(|(_, outcome)| is_met(&outcome.rejected_by)).map(|&(number, _)| number),
        );
        self.rejected.extend(evidence.wrong.iter().filter(|one| is_met(&one.places)).map(|one| one.name.to_owned()));
        let chosen = picked.iter().map(|&place| self.chosen(&evidence, place, &mut reached)).try_collect()?;
        let bounds = self.problem.inputs.bounds(subtask).into_iter().filter(|_| !evidence.stock.is_empty());
        for bound in bounds.inspect(|_| self.strength.bounds += 1).filter(|bound| !reached.contains(bound)) {
            self.strength
                .missed_bounds
                .push(subtask.map_or_else(|| bound.clone(), |name| format!("{bound} in {name}")));
        }
        Ok(chosen)
    }

    fn examine(&mut self, order: &Order<'_>, mut stock: Vec<Candidate>, room: Room) -> Result<Evidence<'a>> {
        if self.options.is_hasty || stock.is_empty() || room.tests == 0 {
            return Ok(Evidence { stock, wrong: Vec::new(), outcomes: Vec::new() });
        }
        let wrong = wrong::rejections(self.problem, order, &mut stock, &self.rejected)?;
        let mut outcomes = Vec::new();
        if let Some(mutant_set) = self.mutant_set.as_deref()
            && let Some(gauntlet) =
                MutantRunner::new(self.problem, mutant_set, stock.iter().map(|one| &one.test).collect())?
        {
            let time = MUTANT_TIME / self.problem.subtasks.len().max(1) as u32;
            let all = gauntlet.run(&mutant_set.list().iter().collect_vec(), time)?;
            let numbered = mutant_set.list().iter().map(|mutant| mutant.number).zip(all);
            outcomes.extend(numbered.filter(|(_, outcome)| !outcome.is_unviable && gauntlet.is_sound()));
        }
        self.tried.extend(outcomes.iter().map(|&(number, _)| number));
        self.killable.extend(outcomes.iter().filter(|(_, outcome)| !outcome.survives()).map(|&(number, _)| number));
        Ok(Evidence { stock, wrong, outcomes })
    }

    fn pick(&self, evidence: &Evidence<'_>, reached: &HashSet<String>, room: Room) -> Result<Vec<usize>> {
        let (goals, tests) = (goals::of(evidence, reached), || evidence.stock.iter().map(|candidate| &candidate.test));
        let firsts: HashMap<Hash, usize> = tests().enumerate().map(|(place, test)| (test.answer.hash, place)).collect();
        let answers = tests().map(|test| firsts[&test.answer.hash]).collect_vec();
        let mut bytes = tests().map(|test| test.input.length + test.answer.length).collect_vec();
        let mut agreed: HashSet<usize> = HashSet::new();
        for round in 1.. {
            let mut picked = cover::pick(&goals, &answers, &bytes, room);
            let fresh = picked.iter().copied().filter(|place| !agreed.contains(place)).collect_vec();
            let verdicts: Vec<bool> =
                fresh.par_iter().map(|&place| self.is_agreed(&evidence.stock[place])).collect::<Result<_>>()?;
            for (place, is_agreed) in fresh.into_iter().zip(verdicts) {
                if is_agreed { _ = agreed.insert(place) } else { bytes[place] = u64::MAX }
            }
            if picked.extract_if(.., |place| !agreed.contains(place)).count() == 0 || round == MAX_PICKS {
                return Ok(picked);
            }
        }
        unreachable!("the last round returns")
    }

    /// A package's validator may allow more than its statement does, and then its accepted submissions part ways.
    /// In a folder that is an error, which comes when the answer is confirmed.
    fn is_agreed(&self, candidate: &Candidate) -> Result<bool> {
        let problem = self.problem;
        let others = problem.solvers.iter().filter(|entry| entry.role == Role::Optimized).skip(1);
        for entry in others.filter(|_| !problem.given_tests.is_empty() && !self.options.is_hasty) {
            let (subject, (case, expected)) =
                (Subject { problem, solver: &*entry.solver }, candidate.test.load(problem)?);
            match subject.trial_against(case, expected).map(|trial| trial.verdict()) {
                Ok(Verdict::WrongAnswer | Verdict::RuntimeError) => {
                    let name = &entry.name;
                    problem.notes.add(format!(
                        "warning: {name} fails some new inputs, which are left out; `gridstress fuzz --solver` shows one"
                    ));
                    return Ok(false);
                }
                Ok(_) | Err(Error::Unjudgeable(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// Its purpose names the bounds that it is the first to reach.
    fn chosen(&self, evidence: &Evidence<'_>, place: usize, reached: &mut HashSet<String>) -> Result<Chosen> {
        let (Candidate { id, test, shape, bounds, .. }, families) = (&evidence.stock[place], self.problem.families());
        let wrong = evidence.wrong.iter().filter(|one| one.places.contains(&place)).map(|one| one.name.to_owned());
        let is_rare = |(_, outcome): &&(usize, MutantOutcome)| !outcome.is_easy && outcome.rejected_by.contains(&place);
        let mutants = Some(evidence.outcomes.iter().filter(is_rare).count() as u64).filter(|&count| count > 0);
        let rejects = wrong.chain(mutants.map(|count| counted(count, "mutant"))).join(", ");
        let reaches = bounds.iter().filter(|&bound| reached.insert(bound.clone())).collect_vec();
        let family = families.iter().find(|family| family.name == id.family).map(|family| family.description.clone());
        let deeds = [("rejects", rejects), ("reaches", reaches.iter().take(MAX_BOUNDS_NAMED).join(", "))];
        let deeds = deeds.iter().filter(|(_, what)| !what.is_empty()).map(|(verb, what)| format!("{verb} {what}"));
        let purpose = shape.clone().or(family).into_iter().chain(deeds).join("; ");
        Ok(Chosen { name: id.family.clone(), purpose, cases: vec![(id.clone(), test.case(self.problem)?)] })
    }

    /// The stock's evidence does not cover the fixed tests, nor every test that rejects an easy mutant.
    fn try_on_set(&mut self, set: &Set<'_>) -> Result<()> {
        let Some(mutant_set) = self.mutant_set.as_deref() else { return Ok(()) };
        let is_left = |number: &usize| self.tried.contains(number) && !self.killed.contains(number);
        let left = mutant_set.list().iter().filter(|mutant| is_left(&mutant.number)).collect_vec();
        if let Some(gauntlet) = MutantRunner::new(self.problem, mutant_set, set.tests_in(None).collect())? {
            let outcomes = left.iter().zip(gauntlet.run(&left, LAST_LOOK)?);
            self.killed
                .extend(outcomes.filter(|(_, outcome)| !outcome.rejected_by.is_empty()).map(|(one, _)| one.number));
            self.killable.extend(&self.killed);
        }
        Ok(())
    }

    pub fn strength(mut self, set: &Set<'_>) -> Result<Strength> {
        self.try_on_set(set)?;
        let listed = |is_meant: &dyn Fn(&usize) -> bool| {
            let mutants = self.mutant_set.iter().flat_map(|mutant_set| mutant_set.list());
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
