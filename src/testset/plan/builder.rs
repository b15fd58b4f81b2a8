//! Builds a new plan from another plan's fixed cases, the problem's fixed tests, and newly chosen generated cases.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Group, Heading, MAX_NAME_LENGTH, Plan, Source, VERSION};
use crate::model::{CaseId, Result, SAMPLE_FAMILY, Selection, Strength};
use crate::problem::Problem;
use crate::search::CorpusEntry;
use crate::support::files;
use crate::support::progress::Progress;
use crate::testset::choose::{self, Capacity, Chooser, Chosen};
use crate::testset::toml_file::quoted;
use crate::testset::{Purpose, SelectionOptions, Set};

const DEFAULT_TESTS: usize = 60;
/// The default number of tests for a built-in problem. It matches the published sets, and is the most that some judges
/// take.
const DEFAULT_TESTS_BY_FEATURES: usize = 100;

/// Builds a plan's text together with its tests, so that no case is generated twice.
pub struct PlanBuilder<'a> {
    pub set: Set<'a>,
    /// Notes for the user, such as why a fixed test is left out.
    pub notes: Vec<String>,
    pub strength: Strength,
    /// The TOML text of the groups so far. Inputs are written inline, so the plan depends on no file but its
    /// generators.
    tables: String,
    names: HashSet<String>,
}

impl<'a> PlanBuilder<'a> {
    pub fn of(set: Set<'a>) -> Self {
        let (notes, strength, tables, names) = Default::default();
        Self { set, notes, strength, tables, names }
    }

    pub fn choose(
        problem: &'a Problem,
        base: Option<Plan>,
        options: &SelectionOptions,
        purpose: Purpose,
    ) -> Result<Self> {
        let usual = if problem.features.is_some() { DEFAULT_TESTS_BY_FEATURES } else { DEFAULT_TESTS };
        let (mut builder, max_tests) = (Self::of(Set::new(problem, purpose)), options.max_tests.unwrap_or(usual));
        base.map_or(Ok(()), |base| builder.keep_from(base, max_tests))?;
        builder.add_fixed_tests()?;
        builder.add_corpus(&options.corpus)?;
        let capacity = |set: &Set<'_>| {
            let used = set.tests.iter().map(|(test, _)| test.input.length + test.answer.length).sum();
            Capacity { tests: max_tests.saturating_sub(set.tests.len()), bytes: options.max_bytes.saturating_sub(used) }
        };
        if problem.features.is_some() {
            builder.take(choose::by_features(problem, options.seed, capacity(&builder.set))?, None)?;
            return Ok(builder);
        } else if problem.families().is_empty() && builder.set.tests.is_empty() {
            // Opening the stream fails here, with an error that says what the problem is missing.
            problem.stream(&Selection::default())?;
        }
        // No tests are added when a package with secret tests is judged, or it would seem to reject programs that its
        // judge accepts.
        if !problem.makes_cases() || purpose == Purpose::Judging && problem.has_secret_tests() {
            return Ok(builder);
        } else if capacity(&builder.set).tests == 0 || capacity(&builder.set).bytes == 0 {
            builder.notes.push("the fixed tests leave no room for others; see --max-tests and --max-bytes".to_owned());
            return Ok(builder);
        }
        let mut chooser = Chooser::new(problem, options)?;
        let subtasks = problem.subtasks.iter().map(|subtask| Some(&*subtask.name)).pad_using(1, |_| None).collect_vec();
        for (done, &subtask) in subtasks.iter().enumerate() {
            // The last subtask is usually the least constrained, so it gets twice the share of each other one.
            let (left, later) = (capacity(&builder.set), subtasks.len() - done - 1);
            let shares = if later == 0 { 1 } else { later + 2 };
            let share = Capacity { tests: left.tests.div_ceil(shares), bytes: left.bytes / shares as u64 };
            let chosen = chooser.choose(&builder.set, subtask, share)?;
            builder.take(chosen, subtask)?;
        }
        Ok(Self { strength: chooser.strength(&builder.set)?, ..builder })
    }

    pub fn text(&self, seed: u64, Heading { format, credits }: &Heading) -> String {
        let keys = [
            ("problem", Some(&*self.set.problem.label)),
            ("format", format.map(|format| format.name)),
            ("license", credits.licence.as_deref()),
            ("rights_owner", credits.owner.as_deref()),
        ];
        let keys = keys.iter().filter_map(|&(key, value)| Some(format!("{key} = {}\n", quoted(value?)))).join("");
        format!(
            "# Judge data chosen by `gridstress gen --seed {seed}`. `gridstress gen --plan FILE` writes it again.\n\
             version = {VERSION}\n{keys}{}",
            self.tables
        )
    }

    fn take(&mut self, chosen: Vec<Chosen>, subtask: Option<&str>) -> Result<()> {
        let total = chosen.iter().map(|one| one.cases.len() as u64).sum();
        let progress = Progress::counting("test", "confirming answers", total, None);
        for Chosen { name, purpose, mut cases } in chosen {
            cases.retain(|(_, case)| self.set.index_of(files::hash(&case.text()), subtask).is_none());
            let name = subtask.map_or_else(|| name.clone(), |subtask| format!("{subtask}-{name}"));
            let group = Group { subtask: subtask.map(str::to_owned), ..self.group(&name, &purpose, false) };
            for (_, case) in cases.iter().inspect(|_| progress.advance()) {
                self.set.add(&group, group.subtask.clone(), case, None)?;
            }
            self.write_ids(&group, cases.into_iter().map(|(id, _)| id).collect());
        }
        Ok(())
    }

    /// Copies the samples, the fixed cases and the generator commands of `base` into the new plan.
    fn keep_from(&mut self, mut base: Plan, max_tests: usize) -> Result<()> {
        for group in base.groups.iter_mut().filter(|group| !group.is_sample) {
            group.entries.retain(|entry| matches!(entry.source, Source::Fixed(_) | Source::Command(_)));
        }
        base.groups.retain(|group| !group.entries.is_empty());
        self.set = Set::replay(self.set.problem, &base, self.set.purpose)?;
        let (name, kept) = (&base.file.name, self.set.tests.len());
        if kept >= max_tests {
            let fault = format!("which leave no room to choose in a set of {max_tests}");
            bail!("{name} has {kept} samples and fixed cases, {fault}");
        }
        let mut tests = self.set.tests.iter().map(|(test, _)| test);
        for group in base.groups {
            let (mut inputs, mut commands) = (Vec::new(), Vec::new());
            for entry in &group.entries {
                let entry_tests = tests.by_ref().take(entry.size() as usize).collect_vec();
                if !group.is_sample
                    && let Source::Command(words) = &entry.source
                {
                    let line = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
                    commands.push(format!("  {}", quoted(&line)));
                    continue;
                }
                for test in entry_tests {
                    inputs.push(block(&test.input.bytes()?));
                }
            }
            self.tables += &table(&group, &[("inputs", inputs), ("commands", commands)]);
            self.names.insert(group.name);
        }
        Ok(())
    }

    /// Adds the problem's fixed tests. Each becomes a group of its own, so that it keeps its name.
    fn add_fixed_tests(&mut self) -> Result<()> {
        let (problem, is_export) = (self.set.problem, self.set.purpose == Purpose::Export);
        for family in problem.families().into_iter().filter(|family| family.is_fixed) {
            let stream = problem.stream(&Selection { family: Some(family.name.clone()), ..Selection::default() })?;
            let end = stream.end().unwrap_or(0);
            let progress = Progress::counting("test", &family.name, end, None);
            for index in (0..end).inspect(|_| progress.advance()) {
                let (Some(case), Some(name)) = (stream.case(index)?, stream.test_name(index)) else { continue };
                let mut group = self.group(&name, "a fixed test", family.name == SAMPLE_FAMILY);
                group.subtask = match problem.given_tests.get(&name) {
                    Some(given) => given.subtask.clone(),
                    None => self.set.subtask_of(&group, &case)?,
                };
                if is_export && let Some(first) = self.set.index_of(files::hash(&case.text()), group.subtask.as_deref())
                {
                    let note = |earlier| format!("test {name} is left out, since it repeats {earlier}");
                    self.notes.extend(self.set.tests[first].1.as_ref().map(note));
                    continue;
                }
                self.set.add(&group, group.subtask.clone(), &case, Some(name))?;
                // Making an id reads the file again, so it is done only for an export, whose plan may be saved.
                if is_export {
                    self.write_ids(&group, vec![stream.id(index)]);
                }
            }
        }
        Ok(())
    }

    /// Adds the fixed tests that the plan lacks, so that a test which was written after the plan still counts.
    pub fn with_missing_tests(mut self) -> Result<Set<'a>> {
        for (name, case) in self.set.missing_tests()? {
            let group = self.group(&name, "a fixed test", false);
            self.set.add(&group, self.set.subtask_of(&group, &case)?, &case, Some(name))?;
        }
        Ok(self.set)
    }

    pub fn add_corpus(&mut self, entries: &[CorpusEntry]) -> Result<()> {
        let (group, mut inputs) = (self.group("corpus", "some program once failed on it", false), Vec::new());
        for CorpusEntry { name, case } in entries {
            let (subtask, text) = (self.set.subtask_of(&group, case)?, case.text());
            if self.set.index_of(files::hash(&text), subtask.as_deref()).is_some() {
                continue;
            } else if self.set.problem.answers.try_answer(case, <_>::default())?.is_none() {
                self.notes.push(format!(
                    "warning: {name} of the corpus is left out, since the reference gives no answer to it"
                ));
                continue;
            }
            self.set.add(&group, subtask, case, None)?;
            inputs.push(block(&text));
        }
        self.tables += &table(&group, &[("inputs", inputs)]);
        Ok(())
    }

    fn group(&mut self, wanted: &str, purpose: &str, is_sample: bool) -> Group {
        let usable = Group::usable_name(wanted);
        let numbered = (2_u32..).map(|number| format!("{}-{number}", &usable[..usable.len().min(MAX_NAME_LENGTH - 6)]));
        let mut names = [usable.clone()].into_iter().chain(numbered);
        let name = names.find(|name| self.names.insert(name.clone())).unwrap_or_default();
        Group { name, purpose: purpose.to_owned(), is_sample, subtask: None, entries: Vec::new() }
    }

    fn write_ids(&mut self, group: &Group, ids: Vec<CaseId>) {
        let item =
            |id: CaseId| format!("  {}", quoted(&CaseId { problem: self.set.problem.label.clone(), ..id }.to_string()));
        self.tables += &table(group, &[("cases", ids.into_iter().map(item).collect())]);
    }
}

/// Formats a group as a TOML table. It returns an empty string if all of `lists` are empty.
fn table(group: &Group, lists: &[(&str, Vec<String>)]) -> String {
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    let lists = lists.map(|(key, items)| format!("{key} = [\n{},\n]\n", items.join(",\n"))).join("");
    let (name, purpose) = (quoted(&group.name), quoted(&group.purpose));
    let sample = if group.is_sample { "sample = true\n" } else { "" };
    let subtask = group.subtask.iter().map(|name| format!("subtask = {}\n", quoted(name))).join("");
    let table = format!("\n[[group]]\nname = {name}\npurpose = {purpose}\n{sample}{subtask}{lists}");
    if lists.is_empty() { String::new() } else { table }
}

/// Quotes an input for TOML, as a multi-line block unless it needs escapes.
fn block(input: &[u8]) -> String {
    let text = String::from_utf8_lossy(input);
    let needs_escapes =
        text.contains(|character: char| character == '\'' || character.is_control() && character != '\n');
    if needs_escapes { quoted(&text) } else { format!("'''\n{text}'''") }
}
