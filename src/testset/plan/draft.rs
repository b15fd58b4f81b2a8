//! Writes a new plan: another plan's fixed cases, the problem's own, and generated cases chosen afresh.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Group, Plan, Source, VERSION};
use crate::model::{CaseId, Error, Result, SAMPLE_FAMILY, Selection};
use crate::problem::Problem;
use crate::report::progress::Progress;
use crate::testset::choose::choose;
use crate::testset::toml_file::quoted;
use crate::testset::{Purpose, Set};

/// The most that some judges take. A problem with more fixed tests keeps them all.
const SET_SIZE: usize = 100;

/// A plan with the tests that it gives, so that no case is made twice.
pub struct Draft<'a> {
    /// It names no other files, so it can be saved anywhere.
    pub text: String,
    pub set: Set<'a>,
    /// On each fixed test that is left out.
    pub notes: Vec<String>,
    names: HashSet<String>,
}

impl<'a> Draft<'a> {
    pub fn choose(problem: &'a Problem, base: Option<Plan>, seed: u64, purpose: Purpose) -> Result<Self> {
        let text = format!(
            "# Judge data chosen by `gridstress gen --seed {seed}`. `gridstress gen --plan FILE` writes it again.\n\
             version = {VERSION}\nproblem = {}\n",
            quoted(&problem.label)
        );
        let mut draft = Self { text, set: Set::new(problem, purpose), notes: Vec::new(), names: HashSet::new() };
        base.map_or(Ok(()), |base| draft.keep_from(base))?;
        draft.add_fixed_tests()?;
        let mut chosen: Vec<(String, Group, Vec<CaseId>)> = Vec::new();
        let room = SET_SIZE.saturating_sub(draft.set.tests.len());
        let progress = Progress::counting("test", "choosing", room as u64, None);
        choose(problem, seed, room, &mut |family, id, case| {
            if draft.set.place_of(&case).is_some() {
                return Ok(false);
            } else if chosen.last().is_none_or(|(last, ..)| *last != family.name) {
                chosen.push((family.name.clone(), draft.group(&family.name, &family.description, false), Vec::new()));
            }
            let (_, group, ids) = chosen.last_mut().expect("the family has a group by now");
            ids.push(id);
            progress.advance();
            draft.set.add(group, &case, None).map(|()| true)
        })?;
        chosen.into_iter().for_each(|(_, group, ids)| draft.write_ids(&group, ids));
        Ok(draft)
    }

    /// Its samples and its fixed cases.
    fn keep_from(&mut self, mut base: Plan) -> Result<()> {
        for group in base.groups.iter_mut().filter(|group| !group.is_sample) {
            group.entries.retain(|entry| matches!(entry.source, Source::Fixed(_)));
        }
        base.groups.retain(|group| !group.entries.is_empty());
        self.set = Set::replay(self.set.problem, &base, self.set.purpose)?;
        let (name, kept) = (&base.file.name, self.set.tests.len());
        if kept >= SET_SIZE {
            let fault = format!("which leave no room to choose in a set of {SET_SIZE}");
            return Err(Error::Usage(format!("{name} has {kept} samples and fixed cases, {fault}")));
        }
        let mut inputs = self.set.tests.iter().map(|(test, _)| test.input.bytes().map(|bytes| block(&bytes)));
        for group in base.groups {
            self.text += &table(&group, "inputs", inputs.by_ref().take(group.size() as usize).try_collect()?);
            self.names.insert(group.name);
        }
        Ok(())
    }

    /// Each is a group, so that it keeps its name.
    fn add_fixed_tests(&mut self) -> Result<()> {
        let (problem, is_export) = (self.set.problem, self.set.purpose == Purpose::Export);
        for family in problem.families().into_iter().filter(|family| family.is_fixed) {
            let stream = problem.stream(&Selection { family: Some(family.name.clone()), ..Selection::default() })?;
            let end = stream.end().unwrap_or(0);
            let progress = Progress::counting("test", &family.name, end, None);
            for index in (0..end).inspect(|_| progress.advance()) {
                let (Some(case), Some(name)) = (stream.case(index)?, stream.test_name(index)) else { continue };
                if let Some(place) = is_export.then(|| self.set.place_of(&case)).flatten() {
                    let earlier = self.set.tests[place].1.as_deref().unwrap_or("a case of the plan");
                    self.notes.push(format!("test {name} is left out, since it repeats {earlier}"));
                    continue;
                }
                let group = self.group(&name, "a fixed test", family.name == SAMPLE_FAMILY);
                self.set.add(&group, &case, Some(name))?;
                // An id costs a second reading of the file, and only an export saves its plan.
                is_export.then(|| self.write_ids(&group, vec![stream.id(index)]));
            }
        }
        Ok(())
    }

    fn group(&mut self, wanted: &str, purpose: &str, is_sample: bool) -> Group {
        let numbered = (2_u32..).map(|number| Group::usable_name(&format!("{number}-{wanted}")));
        let name =
            [Group::usable_name(wanted)].into_iter().chain(numbered).find(|name| self.names.insert(name.clone()));
        Group { name: name.unwrap_or_default(), purpose: purpose.to_owned(), is_sample, entries: Vec::new() }
    }

    fn write_ids(&mut self, group: &Group, ids: Vec<CaseId>) {
        let item =
            |id: CaseId| format!("  {}", quoted(&CaseId { problem: self.set.problem.label.clone(), ..id }.to_string()));
        self.text += &table(group, "cases", ids.into_iter().map(item).collect());
    }
}

fn table(group: &Group, key: &str, items: Vec<String>) -> String {
    let (name, purpose, items) = (quoted(&group.name), quoted(&group.purpose), items.join(",\n"));
    let sample = if group.is_sample { "sample = true\n" } else { "" };
    format!("\n[[group]]\nname = {name}\npurpose = {purpose}\n{sample}{key} = [\n{items},\n]\n")
}

/// An input as it looks in a file, where TOML allows that.
fn block(input: &[u8]) -> String {
    let text = String::from_utf8_lossy(input);
    let needs_escapes =
        text.contains(|character: char| character == '\'' || character.is_control() && character != '\n');
    if needs_escapes { quoted(&text) } else { format!("'''\n{text}'''") }
}
