//! Writes a new plan: another plan's samples and fixed cases, and generated cases chosen afresh.

use std::collections::HashSet;

use super::{Group, Plan, Source, VERSION};
use crate::engine::choose::choose;
use crate::files::{self, Hash};
use crate::judge_data::replay;
use crate::judge_data::toml_file::quoted;
use crate::model::{Error, Problem, Result};

/// The most that some judges take.
const SET_SIZE: usize = 100;

impl Plan {
    /// The new plan names no other files, so it can be saved anywhere. `name` names it in errors.
    pub fn chosen_afresh(mut self, problem: &dyn Problem, seed: u64, name: &str) -> Result<Self> {
        let mut text = format!(
            "# Judge data chosen by `gridstress gen --seed {seed}`. `gridstress gen --plan FILE` writes it again.\n\
             version = {VERSION}\nproblem = {}\n",
            quoted(problem.name())
        );
        for group in self.groups.iter_mut().filter(|group| !group.is_sample) {
            group.entries.retain(|entry| matches!(entry.source, Source::Fixed(_)));
        }
        self.groups.retain(|group| !group.entries.is_empty());
        let kept = replay(problem, &self)?;
        if kept.len() >= SET_SIZE {
            return Err(Error::Usage(format!(
                "{} has {} samples and fixed cases, which leave no room to choose in a set of {SET_SIZE}",
                self.file.name,
                kept.len()
            )));
        }
        let inputs = kept.iter().map(|test| Ok(block(&test.input.bytes()?)));
        let mut inputs = inputs.collect::<Result<Vec<String>>>()?.into_iter();
        for group in &self.groups {
            let key = if group.is_sample { "sample = true\ninputs" } else { "inputs" };
            text += &table(&group.name, &group.purpose, key, inputs.by_ref().take(group.size() as usize));
        }
        let mut seen: HashSet<Hash> = kept.iter().map(|test| test.input.hash).collect();
        let mut chosen = Vec::new();
        for candidate in choose(problem, seed, SET_SIZE - kept.len())? {
            if seen.insert(files::hash(&problem.case(&candidate.id)?.text())) {
                chosen.push(candidate);
            }
        }
        let mut names: HashSet<String> = self.groups.into_iter().map(|group| group.name).collect();
        for members in chosen.chunk_by(|a, b| a.group == b.group) {
            let ids = members.iter().map(|member| format!("  {}", quoted(&member.id.to_string())));
            text += &table(&unused_name(&mut names, &members[0].group), &members[0].purpose, "cases", ids);
        }
        Self::parse(problem, name, &text)
    }
}

fn table(name: &str, purpose: &str, key: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| item + ",\n").collect();
    format!("\n[[group]]\nname = {}\npurpose = {}\n{key} = [\n{items}]\n", quoted(name), quoted(purpose))
}

/// An input as it looks in a file, where TOML allows that.
fn block(input: &[u8]) -> String {
    let text = String::from_utf8_lossy(input);
    let needs_escapes =
        text.contains(|character: char| character == '\'' || character.is_control() && character != '\n');
    if needs_escapes { quoted(&text) } else { format!("'''\n{text}'''") }
}

fn unused_name(used: &mut HashSet<String>, wanted: &str) -> String {
    let mut name = Group::usable_name(wanted);
    for number in 2_u32.. {
        if used.insert(name.clone()) {
            break;
        }
        name = Group::usable_name(&format!("{number}-{wanted}"));
    }
    name
}
