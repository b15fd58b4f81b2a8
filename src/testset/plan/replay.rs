//! Makes the tests of a plan. A stored plan always gives the same tests.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Entry, Group, Plan, Source, is_of_fixed_test};
use crate::model::{Case, CaseId, Error, Result, SAMPLE_FAMILY, Selection};
use crate::problem::Problem;
use crate::support::files;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset::set::{Item, Member, Set};

/// A family that repeats itself this many times in a row has no more cases to give.
const MAX_REPEATS: u32 = 1_000;

/// What becomes of a generated test that no longer fits the problem. One that the setter wrote is always an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Misfits {
    Refuse,
    LeaveOut,
}

impl Plan {
    /// Adds the plan's tests to an empty set, and returns how many were left out.
    pub fn replay(&self, set: &mut Set<'_>, misfits: Misfits) -> Result<usize> {
        let entries = self.groups.iter().flat_map(|group| group.entries.iter().map(move |entry| (group, entry)));
        let numbers =
            entries.clone().scan(1, |next, (_, entry)| Some(std::mem::replace(next, *next + entry.size() as usize)));
        let entries = entries.zip(numbers).collect_vec();
        let progress = Progress::counting("test", &self.file.name, entries.len() as u64, None);
        // This comes first, since it builds programs and drafts the spec, for which every thread would wait.
        if let Some(((_, entry), _)) = entries.iter().find(|((_, entry), _)| self.is_from_spec(set, entry)) {
            set.problem.draft_if_needed(crate::budgets::MAX_DRAFT_TIME).map_err(|error| self.blame(entry, error))?;
        }
        let make = |&((group, entry), number): &((&Group, &Entry), usize)| {
            self.member(set, group, entry, number).inspect(|_| progress.advance())
        };
        let made: Vec<Result<Option<Member>>> = entries.par_iter().with_max_len(1).map(make).collect();
        // This holds each test's offset in the plan's text, for the error about a repeated case.
        let (mut offsets, mut left_out): (Vec<usize>, usize) = Default::default();
        for (((group, entry), _), made) in entries.into_iter().zip(made) {
            // A fixed test is added again from its file, so its entry is as easily replaced as a chosen one.
            let is_generated = group.kind.is_some()
                || matches!(&entry.source, Source::Id(id) if self.version < 3 || is_of_fixed_test(set.problem, id));
            let earlier = |member: &Member| set.index_of(member.test.input.hash, member.test.subtask.as_deref());
            let fault = match (made, &entry.source) {
                (Ok(Some(member)), _) if earlier(&member).is_none() => {
                    set.push(Member { place: Some(entry.place), ..member });
                    None
                }
                (Ok(Some(member)), _) => {
                    let line = self.file.line_at(offsets[earlier(&member).unwrap_or(0)]);
                    Some(self.file.error_at(entry.offset, format!("this case repeats one from line {line}; remove it")))
                }
                (Ok(None), Source::Family { first, count }) => {
                    self.add_family(set, group, entry, first.clone(), *count).map(|()| None)?
                }
                (Ok(None), _) => None,
                (Err(error @ (Error::Usage(_) | Error::Input { .. })), _) => {
                    Some(self.misfit(set, entry, error, is_generated))
                }
                (Err(error), _) => return Err(error),
            };
            match fault {
                Some(_) if is_generated && misfits == Misfits::LeaveOut => left_out += 1,
                Some(error) => return Err(error),
                None => offsets.resize(set.members().len(), entry.offset),
            }
        }
        Ok(left_out)
    }

    fn is_from_spec(&self, set: &Set<'_>, entry: &Entry) -> bool {
        let is_fixed =
            |id: &CaseId| set.problem.families().iter().any(|family| family.name == id.family && !family.is_sized);
        matches!(&entry.source, Source::Id(id) if !is_fixed(id))
    }

    fn misfit(&self, set: &Set<'_>, entry: &Entry, error: Error, is_generated: bool) -> Error {
        let error = match error {
            Error::Input { file, error } if matches!(entry.source, Source::Text(_)) => {
                self.file.error_at(entry.offset, format!("line {} of {file}: {}", error.line, error.message))
            }
            error => self.blame(entry, error),
        };
        match error {
            Error::Input { file, mut error } if is_generated && set.problem.features.is_none() => {
                error.message += &format!(". {}", self.update_advice(set.problem));
                error.in_file(&file)
            }
            error => error,
        }
    }

    /// Gives `None` for a family, whose tests depend on those before them.
    fn member(&self, set: &Set<'_>, group: &Group, entry: &Entry, number: usize) -> Result<Option<Member>> {
        interrupt::check()?;
        let (item, input) = match &entry.source {
            Source::Fixed(_) => (Item::Text, None),
            Source::Text(text) => (Item::Text, Some(text.hash)),
            Source::Command(words) => (Item::Command(words.clone()), None),
            Source::Id(id) => (Item::Id(id.clone()), None),
            Source::Family { .. } => return Ok(None),
        };
        if let Some(name) =
            group.subtask.as_ref().filter(|name| set.problem.subtasks.iter().all(|known| known.name != **name))
        {
            bail!("there is no subtask `{name}` any more");
        } else if matches!(&item, Item::Id(id) if group.is_sample && is_former_sample(set.problem, id)?) {
            bail!("this test is no longer one of the problem's samples");
        } else if let Some(kept) = set.kept_member(group, &item, input) {
            return Ok(Some(kept));
        }
        let case = match &entry.source {
            Source::Fixed(case) => case.clone(),
            Source::Text(text) => set.problem.inputs.read("this input", &text.bytes()?)?,
            Source::Command(words) => {
                let printed = set.problem.families.as_ref().and_then(|families| families.printed(words, &self.folder));
                printed.unwrap_or_else(|| Err(set.problem.lacks("generators to run; use `family`")))?
            }
            Source::Id(id) | Source::Family { first: id, .. } => self.case(set, id)?,
        };
        set.member(group, number, set.subtask_of(group, &case)?, item, &case).map(Some)
    }

    /// A case of any spec but the problem's own is made from the plan's copy of that spec.
    fn case(&self, set: &Set<'_>, id: &CaseId) -> Result<Case> {
        let is_current = set.problem.inputs.spec(None).is_some_and(|spec| spec.version == id.version);
        let earlier = self.specs.iter().find(|spec| spec.version == id.version && !is_current);
        match earlier.zip(set.problem.families.as_ref()) {
            Some((spec, families)) => families.case_under(id, spec),
            None => set.problem.case(id),
        }
    }

    fn add_family(&self, set: &mut Set<'_>, group: &Group, entry: &Entry, mut id: CaseId, count: u64) -> Result<()> {
        let (mut added, mut repeats) = (0, 0);
        while added < count {
            if repeats == MAX_REPEATS {
                let (family, cases) = (id.family, if added == 1 { "case" } else { "cases" });
                let advice = "lower `count` or raise `max_size`";
                let message = format!("family `{family}` gives only {added} new {cases} at this size; {advice}");
                return Err(self.file.error_at(entry.offset, message));
            }
            interrupt::check()?;
            let case = self.case(set, &id).map_err(|error| self.blame(entry, error))?;
            (added, repeats) = match set.subtask_of(group, &case) {
                Ok(subtask) if set.index_of(files::hash(&case.text()), subtask.as_deref()).is_none() => {
                    let member = set.member(group, set.members().len() + 1, subtask, Item::Id(id.clone()), &case)?;
                    set.push(Member { place: Some(entry.place), ..member });
                    (added + 1, 0)
                }
                Ok(_) | Err(Error::Input { .. }) => (added, repeats + 1),
                Err(error) => return Err(error),
            };
            id.index += 1;
            if let Some(designs) = set.problem.designs.as_ref().filter(|_| !id.design.0.is_empty()) {
                id.design = designs.opening(id.index);
            }
        }
        Ok(())
    }
}

/// A sample that has since been renamed is a secret test, and must not be published because a plan still lists it.
fn is_former_sample(problem: &Problem, id: &CaseId) -> Result<bool> {
    if id.family != SAMPLE_FAMILY || problem.features.is_some() {
        return Ok(false);
    } else if problem.families().iter().all(|family| family.name != SAMPLE_FAMILY) {
        return Ok(true);
    }
    let samples = problem.stream(&Selection { family: Some(id.family.clone()), ..Selection::default() })?;
    Ok((0..samples.end().unwrap_or(0)).all(|index| samples.id(index).version != id.version))
}
