//! Turns a plan into tests. Nothing is chosen here, so a stored plan always gives the same set.

use std::collections::HashMap;

use super::TestCase;
use super::plan::{Entry, Group, Plan, Source};
use crate::interrupt;
use crate::model::{Case, CaseId, Culprit, Error, Problem, Result};

/// A family that repeats itself this many times in a row has no more cases to give.
const MOST_REPEATS: u32 = 1_000;

/// Every input is strictly valid and unlike the others, and all right solvers agree on its answer.
pub fn replay(problem: &dyn Problem, plan: &Plan) -> Result<Vec<TestCase>> {
    let mut set = Set { problem, plan, cases: Vec::new(), offsets: HashMap::new() };
    for group in &plan.groups {
        for entry in &group.entries {
            set.add(group, entry)?;
        }
    }
    // Judges sort names as strings.
    let digits = set.cases.len().to_string().len().max(3);
    let finish = |(number, (group, case)): (usize, (&Group, Case))| {
        interrupt::check()?;
        let name = format!("{number:0digits$}-{}", group.name);
        problem.validate(&format!("{name}.in"), &case.text()).map_err(|error| match error {
            Error::Input { .. } => {
                Error::broken(Culprit::Generator, format!("the plan gives an invalid input: {error}"))
            }
            error => error,
        })?;
        let answer = problem.confirmed_answer(&case, &name)?;
        Ok(TestCase {
            is_sample: group.is_sample,
            purpose: group.purpose.clone(),
            ..TestCase::new(name, &case, answer)?
        })
    };
    (1..).zip(set.cases).map(finish).collect()
}

struct Set<'a> {
    problem: &'a dyn Problem,
    plan: &'a Plan,
    cases: Vec<(&'a Group, Case)>,
    /// Where the plan asked for each input.
    offsets: HashMap<Vec<u8>, usize>,
}

impl<'a> Set<'a> {
    fn add(&mut self, group: &'a Group, entry: &Entry) -> Result<()> {
        let case = match &entry.source {
            Source::Fixed(case) => case.clone(),
            Source::Id(id) => self.generate(entry, id)?,
            Source::Family { first, count } => return self.add_family(group, entry, first.clone(), *count),
        };
        self.insert(group, entry, case).map_err(|earlier| {
            let line = self.plan.file.line_at(earlier);
            self.plan.file.error_at(entry.offset, format!("this case repeats one from line {line}; remove it"))
        })
    }

    fn add_family(&mut self, group: &'a Group, entry: &Entry, mut id: CaseId, count: u64) -> Result<()> {
        let (mut added, mut repeats) = (0, 0);
        while added < count {
            if repeats == MOST_REPEATS {
                let message = format!(
                    "family `{}` gives only {added} new case{} at this size; lower `count` or raise `max_size`",
                    id.family,
                    if added == 1 { "" } else { "s" }
                );
                return Err(self.plan.file.error_at(entry.offset, message));
            }
            match self.insert(group, entry, self.generate(entry, &id)?) {
                Ok(()) => (added, repeats) = (added + 1, 0),
                Err(_) => repeats += 1,
            }
            id.index += 1;
        }
        Ok(())
    }

    fn generate(&self, entry: &Entry, id: &CaseId) -> Result<Case> {
        interrupt::check()?;
        self.problem.case(id).map_err(|error| match error {
            Error::Usage(message) => self.plan.file.error_at(entry.offset, message),
            error => error,
        })
    }

    /// A repeat is refused, with the place of the first case that has its text.
    fn insert(&mut self, group: &'a Group, entry: &Entry, case: Case) -> Result<(), usize> {
        let text = case.text();
        if let Some(&earlier) = self.offsets.get(&text) {
            return Err(earlier);
        }
        self.offsets.insert(text, entry.offset);
        self.cases.push((group, case));
        Ok(())
    }
}
