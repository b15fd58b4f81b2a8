//! Holds a set of tests while it is built.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::kept::KeptTests;
use super::plan::{Group, Kind, Place};
use super::results::Results;
use crate::model::{Case, CaseId, Error, InputProfile, Output, Result, Selection, TestCase};
use crate::problem::Problem;
use crate::spec::InputSpec;
use crate::support::files::{self, Hash, hex};
use crate::support::interrupt;

/// A smaller input is measured faster than its profile is found in the cache.
const MIN_CACHED_BYTES: u64 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The set is only run. The setter's tests keep their own names, and may repeat.
    Judging,
    /// The set is written out. Names sort in the tests' order, nothing repeats, and every answer is confirmed.
    Export,
}

pub struct Set<'a> {
    pub problem: &'a Problem,
    pub purpose: Purpose,
    members: Vec<Member>,
    /// The indices of the members, by the hashes of their inputs.
    indices: HashMap<Hash, Vec<usize>>,
    /// Specs that the problem no longer has, from which some members were made.
    pub(super) earlier_specs: Vec<InputSpec>,
    pub(super) kept: KeptTests<'a>,
    pub results: Results<'a>,
}

pub struct Member {
    /// Its `name` is that of its group.
    pub test: TestCase,
    /// The name that its setter gave it, if any.
    pub given_name: Option<String>,
    pub item: Item,
    /// Why `gen` chose it. It is `None` for the setter's own tests.
    pub kind: Option<Kind>,
    /// Where the plan that the set was made from lists it.
    pub place: Option<Place>,
    pub profile: Option<InputProfile>,
    /// Whether its answer is yet to be confirmed, by the solutions' runs on it.
    pub needs_agreement: bool,
}

/// How a plan names a test.
#[derive(Clone)]
pub enum Item {
    Id(CaseId),
    /// By its input.
    Text,
    Command(Vec<String>),
}

pub struct MissingTest {
    pub name: String,
    pub id: CaseId,
    pub subtask: Option<String>,
    pub case: Case,
}

impl Item {
    /// Gives the text under which the cache knows the test. A command has none, since the cache does not know its
    /// program.
    pub fn recipe(&self, input: impl FnOnce() -> Option<Hash>) -> Option<String> {
        match self {
            Self::Id(id) => Some(CaseId { problem: String::new(), ..id.clone() }.to_string()),
            Self::Text => input().map(|hash| hex(&hash)),
            Self::Command(_) => None,
        }
    }
}

impl Member {
    pub fn bytes(&self) -> u64 {
        self.test.input.length + self.test.answer.length
    }
}

impl<'a> Set<'a> {
    pub fn new(problem: &'a Problem, purpose: Purpose) -> Self {
        let (kept, results) = (KeptTests::new(problem), Results::new(problem));
        Self {
            problem,
            purpose,
            members: Vec::new(),
            indices: HashMap::new(),
            earlier_specs: Vec::new(),
            kept,
            results,
        }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn push(&mut self, member: Member) {
        self.indices.entry(member.test.input.hash).or_default().push(self.members.len());
        self.members.push(member);
    }

    /// Lets `change` reorder, edit or remove members.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<Member>) -> T) -> T {
        let result = change(&mut self.members);
        self.indices = self.members.iter().map(|member| member.test.input.hash).zip(0..).into_group_map();
        result
    }

    /// Returns the problem's fixed tests that are not in the set.
    pub fn missing_tests(&self) -> Result<Vec<MissingTest>> {
        let recipes: HashSet<_> = self.members.iter().filter_map(|member| member.item.recipe(|| None)).collect();
        let mut missing_tests = Vec::new();
        for family in self.problem.families().into_iter().filter(|it| it.is_fixed && self.problem.features.is_none()) {
            let stream = self.problem.stream(&Selection { family: Some(family.name), ..Selection::default() })?;
            for (index, id) in (0..stream.end().unwrap_or(0)).map(|index| (index, stream.id(index))) {
                if Item::Id(id.clone()).recipe(|| None).is_some_and(|recipe| recipes.contains(&recipe)) {
                    continue;
                }
                let test = stream.test_name(index).zip(stream.case(index)?);
                let test = test.filter(|(_, case)| !self.indices.contains_key(&files::hash(&case.text())));
                let subtask = stream.test_subtask(index);
                missing_tests.extend(test.map(|(name, case)| MissingTest { name, id, subtask, case }));
            }
        }
        Ok(missing_tests)
    }

    /// Finds the first test with this input that is a sample or that counts in `subtask`.
    pub fn index_of(&self, input: Hash, subtask: Option<&str>) -> Option<usize> {
        let is_there =
            |&index: &usize| self.members[index].test.is_sample || self.counts_in(subtask, &self.members[index].test);
        self.indices.get(&input)?.iter().copied().find(is_there)
    }

    pub fn members_in(&self, subtask: Option<&str>) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(move |member| self.counts_in(subtask, &member.test))
    }

    fn counts_in(&self, subtask: Option<&str>, test: &TestCase) -> bool {
        let subtask = self.problem.subtasks.iter().find(|known| Some(&*known.name) == subtask);
        subtask.is_none_or(|subtask| subtask.counts(test.subtask.as_deref()))
    }

    /// Returns the subtask of a case. That is the group's subtask, which must allow the case, or else the first one
    /// that does.
    pub fn subtask_of(&self, group: &Group, case: &Case) -> Result<Option<String>> {
        let is_meant = |name: &&String| group.subtask.as_ref().is_none_or(|known| known == *name) && !group.is_sample;
        let mut outcome = Ok(None);
        for name in self.problem.subtasks.iter().map(|subtask| &subtask.name).filter(is_meant) {
            outcome = self.problem.inputs.require_in(name, case).map(|()| Some(name.clone()));
            if !matches!(outcome, Err(Error::Input { .. })) {
                break;
            }
        }
        outcome
    }

    /// Makes a member of a case of `subtask`. `number` is the place that it will have, for messages.
    pub fn member(
        &self,
        group: &Group,
        number: usize,
        subtask: Option<String>,
        item: Item,
        case: &Case,
    ) -> Result<Member> {
        interrupt::check()?;
        let (answers, name) = (&self.problem.answers, group.name.clone());
        let needs_agreement = self.purpose == Purpose::Export && answers.is_confirmed_by_solutions(case);
        let test = match self.purpose {
            Purpose::Judging => TestCase::new(name, case, answers.answer(case)?)?,
            Purpose::Export if needs_agreement => match self.kept.answer(&files::hash(&case.text())) {
                Some(answer) => TestCase { answer, ..TestCase::new(name, case, Output::Word(""))? },
                None => TestCase::for_export(name, case, answers.answer(case)?)?,
            },
            Purpose::Export => TestCase::for_export(
                name,
                case,
                answers.confirmed_answer(case, &format!("{number:03}-{}", group.name))?,
            )?,
        };
        let test = TestCase { subtask, ..test };
        if needs_agreement {
            self.kept.keep(item.recipe(|| Some(test.input.hash)).as_deref(), group.subtask.as_deref(), &test);
        }
        Ok(Member { needs_agreement, ..in_group(group, item, test) })
    }

    /// Gives the member that the cache holds for an item. `input` is the hash of an item that is named by its input.
    pub fn kept_member(&self, group: &Group, item: &Item, input: Option<Hash>) -> Option<Member> {
        let recipe = item.recipe(|| input).filter(|_| self.purpose == Purpose::Export && !group.is_sample)?;
        Some(in_group(group, item.clone(), self.kept.test(&recipe, group.subtask.as_deref())?))
    }

    /// Measures each input that has no profile yet, under the spec of its subtask.
    pub fn measure_inputs(&mut self) -> Result<()> {
        let problem = self.problem;
        self.members.par_iter_mut().with_max_len(1).try_for_each(|Member { test, profile, .. }| {
            interrupt::check()?;
            let Some(spec) = problem.inputs.spec(test.subtask.as_deref()) else { return Ok(()) };
            let key = (test.input.length >= MIN_CACHED_BYTES).then(|| (spec.spec.text(), hex(&test.input.hash)));
            if profile.is_none() {
                *profile = key.as_ref().and_then(|key| problem.cache.get(key));
                if profile.is_some() {
                    return Ok(());
                }
                *profile = Some(spec.profile(&test.input.bytes()?).unwrap_or_default());
            }
            key.iter().for_each(|key| problem.cache.put(key, profile));
            Ok(())
        })
    }

    /// Gives the members' indices with the samples first and the rest by subtask, and the tests with their final names.
    pub fn in_order(&self) -> (Vec<usize>, Vec<TestCase>) {
        let (subtasks, keeps_order) = (&self.problem.subtasks, self.members.len() == self.problem.given_tests.len());
        let turn = |test: &TestCase| subtasks.iter().position(|known| Some(&known.name) == test.subtask.as_ref());
        let tests = self.members.iter().map(|member| &member.test).enumerate();
        let order = tests.sorted_by_key(|(_, test)| (!test.is_sample, turn(test).filter(|_| !keeps_order)));
        // The numbers are padded with zeros, since judges sort names as strings.
        let digits = self.members.len().to_string().len().max(3);
        let named = |(number, (index, test)): (usize, (usize, &TestCase))| {
            let given_name = self.members[index].given_name.clone().filter(|_| self.purpose == Purpose::Judging);
            let name = given_name.unwrap_or_else(|| format!("{number:0digits$}-{}", test.name));
            (index, TestCase { name, ..test.clone() })
        };
        (1..).zip(order).map(named).unzip()
    }

    /// Returns the tests in order, once every answer is confirmed.
    pub fn finish(&self) -> Result<Vec<TestCase>> {
        let (order, tests) = self.in_order();
        self.results
            .confirm(&tests, &order.iter().positions(|&index| self.members[index].needs_agreement).collect_vec())?;
        Ok(tests)
    }
}

fn in_group(group: &Group, item: Item, test: TestCase) -> Member {
    let test =
        TestCase { name: group.name.clone(), is_sample: group.is_sample, purpose: group.purpose.clone(), ..test };
    Member { test, given_name: None, item, kind: group.kind, place: None, profile: None, needs_agreement: true }
}
