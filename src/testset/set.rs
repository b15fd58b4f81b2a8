//! A set of tests as it grows, and the set that a plan gives. A stored plan always gives the same.

use std::collections::HashMap;

use super::TestCase;
use super::plan::{Entry, Group, Plan, Source};
use crate::files::{self, Hash};
use crate::interrupt;
use crate::model::{Case, CaseId, Error, Result};
use crate::problem::Problem;

/// A family that repeats itself this many times in a row has no more cases to give.
const MOST_REPEATS: u32 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The setter's tests keep their own names, and may repeat.
    Judging,
    /// Names sort in the tests' order, nothing repeats, and every answer is confirmed.
    Export,
}

pub struct Set<'a> {
    pub problem: &'a Problem,
    pub purpose: Purpose,
    /// Each with the name that its setter gave it. Until the set is whole, it bears its group's.
    pub tests: Vec<(TestCase, Option<String>)>,
    places: HashMap<Hash, usize>,
}

impl<'a> Set<'a> {
    pub fn new(problem: &'a Problem, purpose: Purpose) -> Self {
        Self { problem, purpose, tests: Vec::new(), places: HashMap::new() }
    }

    pub fn replay(problem: &'a Problem, plan: &Plan, purpose: Purpose) -> Result<Self> {
        let mut set = Self::new(problem, purpose);
        // Where the plan asked for each test.
        let mut offsets: Vec<usize> = Vec::new();
        for (group, entry) in plan.groups.iter().flat_map(|group| group.entries.iter().map(move |entry| (group, entry)))
        {
            let case = match &entry.source {
                Source::Fixed(case) => Some(case.clone()),
                Source::Id(id) => Some(set.generate(plan, entry, id)?),
                Source::Family { first, count } => {
                    set.add_family(plan, group, entry, first.clone(), *count).map(|()| None)?
                }
            };
            if let Some(earlier) = case.as_ref().and_then(|case| set.place_of(case)) {
                let line = plan.file.line_at(offsets[earlier]);
                return Err(plan
                    .file
                    .error_at(entry.offset, format!("this case repeats one from line {line}; remove it")));
            }
            case.map_or(Ok(()), |case| set.add(group, &case, None))?;
            offsets.resize(set.tests.len(), entry.offset);
        }
        Ok(set)
    }

    /// Of the first test with this text.
    pub fn place_of(&self, case: &Case) -> Option<usize> {
        self.places.get(&files::hash(&case.text())).copied()
    }

    pub fn add(&mut self, group: &Group, case: &Case, own_name: Option<String>) -> Result<()> {
        interrupt::check()?;
        let (answers, place) = (&self.problem.answers, self.tests.len());
        let (name, numbered) = (group.name.clone(), format!("{:03}-{}", place + 1, group.name));
        let test = match self.purpose {
            Purpose::Judging => TestCase::new(name, case, answers.answer(case)?)?,
            Purpose::Export => TestCase::for_export(name, case, answers.confirmed_answer(case, &numbered)?)?,
        };
        self.places.entry(test.input.hash).or_insert(place);
        self.tests.push((TestCase { is_sample: group.is_sample, purpose: group.purpose.clone(), ..test }, own_name));
        Ok(())
    }

    /// Samples first.
    pub fn finish(mut self) -> Vec<TestCase> {
        self.tests.sort_by_key(|(test, _)| !test.is_sample);
        // Judges sort names as strings.
        let digits = self.tests.len().to_string().len().max(3);
        let named = |(number, (test, own_name)): (usize, (TestCase, Option<String>))| {
            let own_name = own_name.filter(|_| self.purpose == Purpose::Judging);
            TestCase { name: own_name.unwrap_or_else(|| format!("{number:0digits$}-{}", test.name)), ..test }
        };
        (1..).zip(self.tests).map(named).collect()
    }

    fn add_family(&mut self, plan: &Plan, group: &Group, entry: &Entry, mut id: CaseId, count: u64) -> Result<()> {
        let (mut added, mut repeats) = (0, 0);
        while added < count {
            if repeats == MOST_REPEATS {
                let (family, cases) = (id.family, if added == 1 { "case" } else { "cases" });
                let advice = "lower `count` or raise `max_size`";
                let message = format!("family `{family}` gives only {added} new {cases} at this size; {advice}");
                return Err(plan.file.error_at(entry.offset, message));
            }
            let case = self.generate(plan, entry, &id)?;
            (added, repeats) = match self.place_of(&case) {
                None => self.add(group, &case, None).map(|()| (added + 1, 0))?,
                Some(_) => (added, repeats + 1),
            };
            id.index += 1;
        }
        Ok(())
    }

    fn generate(&self, plan: &Plan, entry: &Entry, id: &CaseId) -> Result<Case> {
        interrupt::check()?;
        self.problem.case(id).map_err(|error| match error {
            Error::Usage(message) => plan.file.error_at(entry.offset, message),
            error => error,
        })
    }
}
