//! Builds a set from another plan's tests, the problem's fixed tests, a corpus, and newly chosen generated cases.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::replay::Misfits;
use super::{Group, Plan, Source};
use crate::budgets::Clock;
use crate::model::{Result, SAMPLE_FAMILY, Selection, Strength};
use crate::problem::Problem;
use crate::search::CorpusEntry;
use crate::support::files;
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::testset::choose::{self, Capacity, Chosen};
use crate::testset::set::{Item, Member, MissingTest};
use crate::testset::{Purpose, SelectionOptions, Set};

/// The default number of tests for a built-in problem. It matches the published sets, and is the most that some judges
/// take.
const DEFAULT_TESTS_BY_FEATURES: usize = 100;
const DEFAULT_BYTES_BY_FEATURES: u64 = 50_000_000;
const FIXED_PURPOSE: &str = "a fixed test";

pub struct PlanBuilder<'a> {
    pub set: Set<'a>,
    /// Notes for the user, such as why a fixed test is left out.
    pub notes: Vec<String>,
    pub strength: Strength,
    /// The names of the groups.
    names: HashSet<String>,
    /// The purposes of the groups that an update left out, for a fixed test that comes back under its name.
    purposes: HashMap<String, String>,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(problem: &'a Problem, purpose: Purpose) -> Self {
        let (notes, strength, names, purposes) = Default::default();
        Self { set: Set::new(problem, purpose), notes, strength, names, purposes }
    }

    pub fn follow(&mut self, plan: &Plan) -> Result<()> {
        self.names.extend(plan.groups.iter().map(|group| group.name.clone()));
        plan.replay(&mut self.set, Misfits::Refuse).map(drop)
    }

    /// Takes the tests of `plan` that still fit the problem.
    pub fn keep_what_fits(&mut self, plan: &Plan) -> Result<()> {
        let left_out = plan.replay(&mut self.set, Misfits::LeaveOut)?;
        self.names.extend(self.set.members().iter().map(|member| member.test.name.clone()));
        let own = plan.groups.iter().filter(|group| group.kind.is_none());
        self.purposes.extend(own.map(|group| (group.name.clone(), group.purpose.clone())));
        if left_out > 0 {
            self.notes.push(format!(
                "{} of the earlier set changed, or no longer fit the problem",
                counted(left_out as u64, "test")
            ));
        }
        Ok(())
    }

    /// Takes the chosen tests of `plan` that still fit the problem. They will be written as a new plan.
    pub fn keep_chosen_tests(&mut self, mut plan: Plan) -> Result<()> {
        plan.groups.retain(|group| group.kind.is_some());
        self.keep_what_fits(&plan)?;
        self.names.clear();
        self.set.edit(|members| members.iter_mut().for_each(|member| member.place = None));
        self.set.earlier_specs = plan.specs;
        Ok(())
    }

    /// Takes the samples, the fixed cases and the generator commands of `base`.
    pub fn keep_setters_tests(&mut self, mut base: Plan, options: &SelectionOptions) -> Result<()> {
        for group in base.groups.iter_mut().filter(|group| !group.is_sample) {
            group.entries.retain(|entry| matches!(entry.source, Source::Fixed(_) | Source::Command(_)));
        }
        base.groups.retain(|group| !group.entries.is_empty());
        self.follow(&base)?;
        let (name, kept, max_tests) = (&base.file.name, self.set.members().len(), self.max_tests(options));
        if kept >= max_tests {
            let fault = format!("which leave no room to choose in a set of {max_tests}");
            bail!("{name} has {kept} samples and fixed cases, {fault}");
        }
        self.set.edit(|members| {
            for member in members {
                member.place = None;
                if member.test.is_sample || !matches!(member.item, Item::Command(_)) {
                    member.item = Item::Text;
                }
            }
        });
        Ok(())
    }

    fn max_tests(&self, options: &SelectionOptions) -> usize {
        match self.set.problem.features {
            Some(_) => options.max_tests.unwrap_or(DEFAULT_TESTS_BY_FEATURES),
            None => options.limits(self.set.problem).target.tests,
        }
    }

    /// Adds the problem's fixed tests and the corpus, and then chooses what the set lacks.
    pub fn complete(&mut self, options: &SelectionOptions, clock: &Clock) -> Result<()> {
        let problem = self.set.problem;
        self.add_fixed_tests()?;
        self.add_corpus(&options.corpus)?;
        if problem.features.is_some() {
            let used: u64 = self.set.members().iter().map(Member::bytes).sum();
            let tests = self.max_tests(options).saturating_sub(self.set.members().len());
            let bytes = options.max_bytes.unwrap_or(DEFAULT_BYTES_BY_FEATURES).saturating_sub(used);
            return self.take(choose::by_features(problem, options.seed, Capacity { tests, bytes })?);
        } else if problem.families().is_empty() && self.set.members().is_empty() {
            // Opening the stream fails here, with an error that says what the problem is missing.
            problem.stream(&Selection::default())?;
        }
        // No tests are added when a package with secret tests is judged, or it would seem to reject programs that its
        // judge accepts.
        if problem.makes_cases() && !(self.set.purpose == Purpose::Judging && problem.has_secret_tests()) {
            self.strength = choose::by_programs(&mut self.set, options, clock, &mut self.notes)?;
        }
        Ok(())
    }

    fn take(&mut self, chosen: Vec<Chosen>) -> Result<()> {
        for Chosen { name, purpose, cases } in chosen {
            let group = self.group(&name, &purpose, false);
            for (id, case) in cases {
                if self.set.index_of(files::hash(&case.text()), None).is_none() {
                    self.set.push(self.set.member(&group, self.set.members().len() + 1, None, Item::Id(id), &case)?);
                }
            }
        }
        Ok(())
    }

    /// Adds the problem's fixed tests that the set lacks. Each becomes a group of its own, so that it keeps its name.
    fn add_fixed_tests(&mut self) -> Result<()> {
        let (problem, is_export) = (self.set.problem, self.set.purpose == Purpose::Export);
        let listed: HashSet<_> = self.set.members().iter().filter_map(|member| member.item.recipe(|| None)).collect();
        for family in problem.families().into_iter().filter(|family| family.is_fixed) {
            let stream = problem.stream(&Selection { family: Some(family.name.clone()), ..Selection::default() })?;
            let mut waiting = Vec::new();
            for (index, name) in
                (0..stream.end().unwrap_or(0)).filter_map(|index| Some((index, stream.test_name(index)?)))
            {
                // Making an id reads the file again, so it is done only for an export, whose plan may be saved.
                let item = if is_export { Item::Id(stream.id(index)) } else { Item::Text };
                if item.recipe(|| None).is_none_or(|recipe| !listed.contains(&recipe)) {
                    let group = self.group(&name, FIXED_PURPOSE, family.name == SAMPLE_FAMILY);
                    let subtask = problem
                        .given_tests
                        .get(&name)
                        .map_or(stream.test_subtask(index), |given| given.subtask.clone());
                    waiting.push((index, name, item, Group { subtask, ..group }));
                }
            }
            let (set, progress) = (&self.set, Progress::counting("test", &family.name, waiting.len() as u64, None));
            let make = |(offset, (index, name, item, group)): (usize, (u64, String, Item, Group))| {
                progress.advance();
                let member = match set.kept_member(&group, &item, None) {
                    Some(kept) => kept,
                    None => {
                        let Some(case) = stream.case(index)? else { return Ok(None) };
                        let is_given = problem.given_tests.contains_key(&name);
                        let subtask = if is_given { group.subtask.clone() } else { set.subtask_of(&group, &case)? };
                        set.member(&group, set.members().len() + offset + 1, subtask, item, &case)?
                    }
                };
                Ok(Some(Member { given_name: Some(name), ..member }))
            };
            let made: Vec<Result<Option<Member>>> = waiting.into_par_iter().enumerate().map(make).collect();
            for member in made.into_iter().flatten_ok() {
                self.add_unless_repeated(member?, is_export);
            }
        }
        Ok(())
    }

    fn add_unless_repeated(&mut self, member: Member, is_export: bool) {
        let first = self.set.index_of(member.test.input.hash, member.test.subtask.as_deref()).filter(|_| is_export);
        match first.map(|first| (first, &self.set.members()[first])) {
            None => self.set.push(member),
            // The setter's own test takes the place of an equal one that was generated.
            Some((first, earlier)) if earlier.kind.is_some() => {
                self.set.edit(|members| members.remove(first));
                self.set.push(member);
            }
            // A Kattis package repeats inputs on purpose. With another answer, that makes another test.
            Some((_, earlier)) if self.set.problem.grading.is_some() => {
                if earlier.test.answer.hash != member.test.answer.hash {
                    self.set.push(member);
                }
            }
            Some((_, earlier)) => {
                let note = |(name, earlier)| format!("test {name} is left out, since it repeats {earlier}");
                self.notes.extend(member.given_name.zip(earlier.given_name.as_ref()).map(note));
            }
        }
    }

    /// Adds the fixed tests that the plan lacks, so that a test which was written after the plan still counts.
    pub fn add_missing_tests(&mut self) -> Result<()> {
        for MissingTest { name, id, subtask, case } in self.set.missing_tests()? {
            let (group, number) =
                (Group { subtask, ..self.group(&name, FIXED_PURPOSE, false) }, self.set.members().len() + 1);
            let member = self.set.member(&group, number, self.set.subtask_of(&group, &case)?, Item::Id(id), &case)?;
            self.set.push(Member { given_name: Some(name), ..member });
        }
        Ok(())
    }

    pub fn add_corpus(&mut self, entries: &[CorpusEntry]) -> Result<()> {
        let group = self.group("corpus", "some program once failed on it", false);
        for CorpusEntry { name, case } in entries {
            let subtask = self.set.subtask_of(&group, case)?;
            if self.set.index_of(files::hash(&case.text()), subtask.as_deref()).is_some() {
                continue;
            } else if self.set.problem.answers.try_answer(case, <_>::default())?.is_none() {
                self.notes.push(format!(
                    "warning: {name} of the corpus is left out, since the reference gives no answer to it"
                ));
                continue;
            }
            self.set.push(self.set.member(&group, self.set.members().len() + 1, subtask, Item::Text, case)?);
        }
        Ok(())
    }

    fn group(&mut self, wanted: &str, purpose: &str, is_sample: bool) -> Group {
        let name = Group::new_name(wanted, &mut self.names);
        Group {
            purpose: self.purposes.get(&name).map_or(purpose, String::as_str).to_owned(),
            name,
            is_sample,
            ..Group::default()
        }
    }
}
