//! Writes a set of tests as a plan: afresh, or into the plan that it came from, whose comments and order then stay.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use toml_edit::{ArrayOfTables, DocumentMut, Table};

use super::{Heading, Place, Plan, VERSION};
use crate::model::{CaseId, Result};
use crate::support::files::{self, Blob, hex};
use crate::testset::set::{Item, Member, Set};
use crate::testset::toml_file::quoted;

/// A chosen input that is longer and has no id goes into a file beside the plan.
const MAX_INLINE_BYTES: u64 = 4_000;
/// The version of a built-in problem's plans, which use nothing newer.
const BUILT_IN_VERSION: u64 = 2;
const LISTS: [&str; 4] = ["inputs", "files", "commands", "cases"];

/// A plan's text, and the inputs that belong beside it.
#[derive(Default)]
pub struct PlanFiles {
    pub text: String,
    /// The inputs, by their paths from the plan's folder.
    pub inputs: BTreeMap<String, Blob>,
}

/// Writes the plan that is to lie at `path`. `base` is the plan that the set's members with a place came from.
pub fn files(set: &Set<'_>, base: Option<&Plan>, heading: &Heading, path: &Path) -> Result<PlanFiles> {
    let mut plan = PlanFiles { text: head(set, heading), ..PlanFiles::default() };
    let mut comments = HashMap::new();
    if let Some(base) = base {
        (plan.text, comments) = edited(set, base, heading)?;
    }
    let folder = files::name_of(&Plan::inputs_path(path));
    let new = set.members().iter().filter(|member| member.place.is_none()).collect_vec();
    for group in new.chunk_by(|a, b| a.test.name == b.test.name) {
        let items: Vec<_> = group.iter().map(|member| plan.item(set, member, &folder)).try_collect()?;
        plan.text += comments.get(&group[0].test.name).filter(|_| group[0].kind.is_none()).map_or("\n", String::as_str);
        plan.text += &table(group, &items);
    }
    let versions: HashSet<u32> = set
        .members()
        .iter()
        .filter_map(|member| if let Item::Id(id) = &member.item { Some(id.version) } else { None })
        .collect();
    let specs = set.problem.specs().chain(&set.earlier_specs).chain(base.iter().flat_map(|base| &base.specs));
    for spec in specs.filter(|spec| versions.contains(&spec.version)).unique_by(|spec| spec.version) {
        plan.text += &format!("\n[[spec]]\ntext = {}\n", block(spec.spec.text().as_bytes()));
    }
    Ok(plan)
}

fn settings(heading: &Heading) -> impl Iterator<Item = (&'static str, toml_edit::Value)> {
    let Heading { format, credits, seed, max_tests, max_bytes } = heading;
    let texts = [
        ("format", format.map(|it| it.name)),
        ("license", credits.licence.as_deref()),
        ("rights_owner", credits.owner.as_deref()),
    ];
    let numbers = [("seed", seed), ("max_tests", max_tests), ("max_bytes", max_bytes)];
    let numbers = numbers.into_iter().filter_map(|(key, number)| Some((key, i64::try_from((*number)?).ok()?.into())));
    texts.into_iter().filter_map(|(key, text)| Some((key, text?.into()))).chain(numbers)
}

fn head(set: &Set<'_>, heading: &Heading) -> String {
    let (is_built_in, seed) = (set.problem.features.is_some(), heading.seed.unwrap_or(crate::testset::DEFAULT_SEED));
    let settings = settings(heading).filter(|(_, value)| value.is_str() || !is_built_in);
    format!(
        "# Judge data chosen by `gridstress gen --seed {seed}`. `gridstress gen --plan FILE` writes it again.\n\
         version = {}\nproblem = {}\n{}",
        if is_built_in { BUILT_IN_VERSION } else { VERSION },
        quoted(&set.problem.label),
        settings.map(|(key, value)| format!("{key} = {value}\n")).join("")
    )
}

/// Gives the text of `base` without the tests that the set has lost, and without its specs. Also gives the comments
/// above the lost groups, by their names.
fn edited(set: &Set<'_>, base: &Plan, heading: &Heading) -> Result<(String, HashMap<String, String>)> {
    let mut document: DocumentMut = base.file.text.parse().map_err(|error| usage!("{}: {error}", base.file.name))?;
    let assign = |table: &mut Table, key: &str, mut value: toml_edit::Value| {
        if let Some(old) = table.get(key).and_then(|item| item.as_value()) {
            *value.decor_mut() = old.decor().clone();
        }
        table[key] = value.into();
    };
    for (key, value) in settings(heading).chain([("version", (VERSION as i64).into())]) {
        assign(&mut document, key, value);
    }
    let above = |table: &Table| table.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default().to_owned();
    let specs = document.remove("spec").and_then(|specs| specs.into_array_of_tables().ok()).unwrap_or_default();
    let (loose, mut comments) = (specs.iter().map(above).join(""), HashMap::new());
    // Groups may be written as one inline list, to which no `[[group]]` can be added.
    let groups = document.remove("group").and_then(|groups| groups.into_array_of_tables().ok()).unwrap_or_default();
    let places: HashSet<Place> = set.members().iter().filter_map(|member| member.place).collect();
    let mut kept = ArrayOfTables::new();
    for (group, mut table) in groups.into_iter().enumerate() {
        for key in LISTS {
            let mut indices = 0..;
            if let Some(list) = table.get_mut(key).and_then(|item| item.as_array_mut()) {
                list.retain(|_| indices.next().is_some_and(|index| places.contains(&Place { group, key, index })));
            }
        }
        if let Some(member) = set.members().iter().find(|member| member.place.is_some_and(|place| place.group == group))
        {
            assign(&mut table, "name", member.test.name.as_str().into());
            member.kind.into_iter().for_each(|kind| assign(&mut table, "chosen", kind.name().into()));
            kept.push(table);
        } else if let Some(name) = table.get("name").and_then(|name| name.as_str()) {
            comments.insert(name.to_owned(), above(&table));
        }
    }
    document.insert("group", kept.into());
    Ok(((document.to_string() + &loose).trim_end().to_owned() + "\n", comments))
}

impl PlanFiles {
    /// Gives the key under which a member is listed, and its text there.
    fn item(&mut self, set: &Set<'_>, member: &Member, folder: &str) -> Result<(&'static str, String)> {
        let input = &member.test.input;
        Ok(match &member.item {
            Item::Id(id) => (
                "cases",
                format!("  {}", quoted(&CaseId { problem: set.problem.label.clone(), ..id.clone() }.to_string())),
            ),
            Item::Command(words) => (
                "commands",
                format!("  {}", quoted(&shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())),
            ),
            Item::Text if member.kind.is_some() && input.length > MAX_INLINE_BYTES => {
                let path = format!("{folder}/{}.in", &hex(&input.hash)[..16]);
                self.inputs.insert(path.clone(), input.clone());
                ("files", format!("  {}", quoted(&path)))
            }
            Item::Text => ("inputs", block(&input.bytes()?)),
        })
    }
}

fn table(group: &[&Member], items: &[(&str, String)]) -> String {
    let (test, mut text) = (&group[0].test, String::new());
    text += &format!("[[group]]\nname = {}\npurpose = {}\n", quoted(&test.name), quoted(&test.purpose));
    text += if test.is_sample { "sample = true\n" } else { "" };
    let subtask = group.iter().map(|member| member.test.subtask.as_deref()).all_equal_value().ok().flatten();
    text.extend(subtask.map(|name| format!("subtask = {}\n", quoted(name))));
    text.extend(group[0].kind.map(|kind| format!("chosen = {}\n", quoted(kind.name()))));
    for list in LISTS {
        let own = items.iter().filter(|(key, _)| *key == list).map(|(_, item)| item).join(",\n");
        text.extend((!own.is_empty()).then(|| format!("{list} = [\n{own},\n]\n")));
    }
    text
}

/// Quotes a text for TOML, as a multi-line block unless it needs escapes.
fn block(input: &[u8]) -> String {
    let text = String::from_utf8_lossy(input);
    let needs_escapes = text.contains("'''")
        || text.ends_with('\'')
        || text.contains(|character: char| character.is_control() && character != '\n');
    if needs_escapes { quoted(&text) } else { format!("'''\n{text}'''") }
}
