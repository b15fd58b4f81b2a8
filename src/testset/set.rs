//! Holds a set of tests while it is built, and rebuilds the set of a plan. A stored plan always gives the same tests.

use std::collections::HashMap;

use super::plan::{Entry, Group, Plan, Source};
use crate::model::{Case, CaseId, Error, Result, Selection, TestCase};
use crate::problem::Problem;
use crate::support::files::{self, Hash};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// A family that repeats itself this many times in a row has no more cases to give.
const MAX_REPEATS: u32 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The set is only run. The setter's tests keep their own names, and may repeat.
    Judging,
    /// The set is written out. Names sort in the tests' order, nothing repeats, and every answer is confirmed.
    Export,
}

#[derive(Clone)]
pub struct Set<'a> {
    pub problem: &'a Problem,
    pub purpose: Purpose,
    /// Each test, with the name that its setter gave it, if any. Until `finish`, a test's `name` is that of its group.
    pub tests: Vec<(TestCase, Option<String>)>,
    indices: HashMap<Hash, Vec<usize>>,
}

impl<'a> Set<'a> {
    pub fn new(problem: &'a Problem, purpose: Purpose) -> Self {
        Self { problem, purpose, tests: Vec::new(), indices: HashMap::new() }
    }

    pub fn replay(problem: &'a Problem, plan: &Plan, purpose: Purpose) -> Result<Self> {
        let mut set = Self::new(problem, purpose);
        // This holds each test's offset in the plan's text, for the error about a repeated case.
        let mut offsets: Vec<usize> = Vec::new();
        let progress = Progress::counting("test", &plan.file.name, plan.groups.iter().map(Group::size).sum(), None);
        for group in &plan.groups {
            for entry in &group.entries {
                let case = match &entry.source {
                    Source::Fixed(case) => Some(case.clone()),
                    Source::Command(words) => Some(set.printed(plan, entry, words)?),
                    Source::Id(id) => Some(set.generate(plan, entry, id)?),
                    Source::Family { first, count } => {
                        set.add_family(plan, group, entry, first.clone(), *count).map(|()| None)?
                    }
                };
                if let Some(case) = case {
                    let subtask = set.subtask_of(group, &case).map_err(|error| plan.blame(entry, error))?;
                    if let Some(earlier) = set.index_of(files::hash(&case.text()), subtask.as_deref()) {
                        let line = plan.file.line_at(offsets[earlier]);
                        let message = format!("this case repeats one from line {line}; remove it");
                        return Err(plan.file.error_at(entry.offset, message));
                    }
                    set.add(group, subtask, &case, None)?;
                }
                offsets.resize(set.tests.len(), entry.offset);
                progress.reach_with(offsets.len() as u64, offsets.len() as u64);
            }
        }
        Ok(set)
    }

    /// Returns the problem's fixed tests that are not in the set, with their names.
    pub fn missing_tests(&self) -> Result<Vec<(String, Case)>> {
        let mut missing_tests = Vec::new();
        for family in self.problem.families().into_iter().filter(|it| it.is_fixed && self.problem.features.is_none()) {
            let stream = self.problem.stream(&Selection { family: Some(family.name), ..Selection::default() })?;
            for index in 0..stream.end().unwrap_or(0) {
                let test = stream.test_name(index).zip(stream.case(index)?);
                missing_tests.extend(test.filter(|(_, case)| !self.indices.contains_key(&files::hash(&case.text()))));
            }
        }
        Ok(missing_tests)
    }

    /// Finds the first test with this input that is a sample or that counts in `subtask`.
    pub fn index_of(&self, input: Hash, subtask: Option<&str>) -> Option<usize> {
        let is_there = |&index: &usize| self.tests[index].0.is_sample || self.counts_in(subtask, &self.tests[index].0);
        self.indices.get(&input)?.iter().copied().find(is_there)
    }

    pub fn tests_in(&self, subtask: Option<&str>) -> impl Iterator<Item = &TestCase> {
        self.tests.iter().map(|(test, _)| test).filter(move |test| self.counts_in(subtask, test))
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

    pub fn add(
        &mut self,
        group: &Group,
        subtask: Option<String>,
        case: &Case,
        given_name: Option<String>,
    ) -> Result<()> {
        interrupt::check()?;
        let (answers, index) = (&self.problem.answers, self.tests.len());
        let (name, numbered) = (group.name.clone(), format!("{:03}-{}", index + 1, group.name));
        let test = match self.purpose {
            Purpose::Judging => TestCase::new(name, case, answers.answer(case)?)?,
            Purpose::Export => TestCase::for_export(name, case, answers.confirmed_answer(case, &numbered)?)?,
        };
        self.indices.entry(test.input.hash).or_default().push(index);
        self.tests.push((
            TestCase { is_sample: group.is_sample, purpose: group.purpose.clone(), subtask, ..test },
            given_name,
        ));
        Ok(())
    }

    /// Returns the tests with their final names, with the samples first and the rest by subtask.
    pub fn finish(mut self) -> Vec<TestCase> {
        let (subtasks, keeps_order) = (&self.problem.subtasks, self.tests.len() == self.problem.given_tests.len());
        let turn = |test: &TestCase| subtasks.iter().position(|known| Some(&known.name) == test.subtask.as_ref());
        self.tests.sort_by_key(|(test, _)| (!test.is_sample, turn(test).filter(|_| !keeps_order)));
        // The numbers are padded with zeros, since judges sort names as strings.
        let digits = self.tests.len().to_string().len().max(3);
        let named = |(number, (test, given_name)): (usize, (TestCase, Option<String>))| {
            let given_name = given_name.filter(|_| self.purpose == Purpose::Judging);
            TestCase { name: given_name.unwrap_or_else(|| format!("{number:0digits$}-{}", test.name)), ..test }
        };
        (1..).zip(self.tests).map(named).collect()
    }

    fn add_family(&mut self, plan: &Plan, group: &Group, entry: &Entry, mut id: CaseId, count: u64) -> Result<()> {
        let (mut added, mut repeats) = (0, 0);
        while added < count {
            if repeats == MAX_REPEATS {
                let (family, cases) = (id.family, if added == 1 { "case" } else { "cases" });
                let advice = "lower `count` or raise `max_size`";
                let message = format!("family `{family}` gives only {added} new {cases} at this size; {advice}");
                return Err(plan.file.error_at(entry.offset, message));
            }
            let case = self.generate(plan, entry, &id)?;
            (added, repeats) = match self.subtask_of(group, &case) {
                Ok(subtask) if self.index_of(files::hash(&case.text()), subtask.as_deref()).is_none() => {
                    self.add(group, subtask, &case, None).map(|()| (added + 1, 0))?
                }
                Ok(_) | Err(Error::Input { .. }) => (added, repeats + 1),
                Err(error) => return Err(error),
            };
            id.index += 1;
            if let Some(designs) = self.problem.designs.as_ref().filter(|_| !id.design.0.is_empty()) {
                id.design = designs.opening(id.index);
            }
        }
        Ok(())
    }

    fn generate(&self, plan: &Plan, entry: &Entry, id: &CaseId) -> Result<Case> {
        interrupt::check()?;
        self.problem.case(id).map_err(|error| plan.blame(entry, error))
    }

    fn printed(&self, plan: &Plan, entry: &Entry, command: &[String]) -> Result<Case> {
        interrupt::check()?;
        let printed = self.problem.families.as_ref().and_then(|families| families.printed(command, &plan.folder));
        printed
            .unwrap_or_else(|| Err(self.problem.lacks("generators to run; use `family`")))
            .map_err(|error| plan.blame(entry, error))
    }
}
