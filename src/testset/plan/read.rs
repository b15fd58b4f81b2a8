//! Reads a plan's TOML, and makes every check that does not need a generator to run.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::{Entry, Group, Heading, Kind, MAX_NAME_LENGTH, MAX_TESTS, Place, Plan, Source, VERSION};
use crate::export::{Credits, Format, Licence};
use crate::model::{CaseId, Error, Result, Selection};
use crate::problem::{Problem, command_words};
use crate::spec::InputSpec;
use crate::support::files::{self, Blob};
use crate::testset::toml_file::{Table, TomlFile};

const KEYS: [&str; 13] = [
    "name", "purpose", "sample", "subtask", "chosen", "inputs", "files", "commands", "cases", "family", "max_size",
    "seed", "count",
];

struct Reader<'a> {
    problem: &'a Problem,
    file: &'a TomlFile,
    /// The folder from which the paths under `files` start.
    folder: &'a Path,
}

pub fn plan(problem: &Problem, file: TomlFile, folder: &Path) -> Result<Plan> {
    let top = file.parse(VERSION, problem)?;
    top.allow_only(&[
        "version",
        "problem",
        "format",
        "license",
        "rights_owner",
        "seed",
        "max_tests",
        "max_bytes",
        "group",
        "spec",
    ])?;
    let reader = Reader { problem, file: &file, folder };
    let heading = reader.heading(&top)?;
    let mut groups: Vec<Group> = Vec::new();
    let mut tests: u64 = 0;
    for table in top.tables("group")? {
        let group = reader.group(&table, &groups)?;
        tests = tests.saturating_add(group.size());
        if tests > MAX_TESTS {
            let message = format!("a plan holds at most {MAX_TESTS} tests; for more, use `gen --cases`");
            return Err(file.error_at(table.number("count")?.map_or(table.start, |count| count.span().start), message));
        }
        groups.push(group);
    }
    if groups.is_empty() {
        return Err(file.error_at(0, "the plan has no cases; add a `[[group]]`"));
    }
    groups.sort_by_key(|group| !group.is_sample);
    let specs = top.tables("spec")?.iter().map(|table| reader.spec(table)).collect::<Result<_>>()?;
    let version = top.number("version")?.map_or(VERSION, Spanned::into_inner);
    drop(top);
    Ok(Plan { file, version, heading, folder: folder.to_owned(), groups, specs })
}

impl Reader<'_> {
    fn heading(&self, top: &Table<'_>) -> Result<Heading> {
        let [format, licence, owner] = ["format", "license", "rights_owner"].map(|key| top.text(key));
        let (format, licence, owner) = (format?, licence?, owner?.map(Spanned::into_inner));
        let format =
            format.map(|name| Format::named(name.get_ref()).map_err(|error| self.error(&name, error.to_string())));
        if let Some((name, Err(error))) = licence.as_ref().map(|name| (name, name.get_ref().parse::<Licence>())) {
            return Err(self.error(name, error.to_string()));
        }
        let credits = Credits { licence: licence.map(Spanned::into_inner), owner, ..Credits::default() };
        let [seed, max_tests, max_bytes] =
            ["seed", "max_tests", "max_bytes"].map(|key| top.number(key).map(|number| number.map(Spanned::into_inner)));
        let max_tests = max_tests?.map(|tests| tests.min(MAX_TESTS));
        Ok(Heading { format: format.transpose()?, credits, seed: seed?, max_tests, max_bytes: max_bytes? })
    }

    fn spec(&self, table: &Table<'_>) -> Result<InputSpec> {
        table.allow_only(&["text"])?;
        let text =
            table.text("text")?.ok_or_else(|| self.file.error_at(table.start, "this table has no `text`; add it"))?;
        InputSpec::parse("the plan's spec", text.get_ref()).map_err(|error| self.error(&text, error.to_string()))
    }

    fn kind(&self, name: Spanned<String>) -> Result<Kind> {
        let found = Kind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.get_ref()));
        found.ok_or_else(|| {
            self.error(&name, Error::unknown("kind", name.get_ref(), Kind::ALL.map(Kind::name)).to_string())
        })
    }

    /// A group that `gen` wrote may name a subtask that is gone, so that the plan can still be updated.
    fn subtask(&self, name: Spanned<String>, may_be_gone: bool) -> Result<String> {
        let known = || self.problem.subtasks.iter().map(|subtask| subtask.name.as_str());
        let found = known().find(|known| known.eq_ignore_ascii_case(name.get_ref())).map(str::to_owned);
        found.or(may_be_gone.then(|| name.get_ref().clone())).ok_or_else(|| match known().next() {
            Some(_) => self.error(&name, Error::unknown("subtask", name.get_ref(), known()).to_string()),
            None => self.error(&name, self.problem.lacks("subtasks").to_string()),
        })
    }

    fn command(&self, line: &Spanned<String>) -> Result<Entry> {
        let words = command_words(line.get_ref()).map_err(|message| self.error(line, message))?;
        Ok(Entry { offset: line.span().start, place: Place::default(), source: Source::Command(words) })
    }

    fn group(&self, table: &Table<'_>, earlier: &[Group]) -> Result<Group> {
        table.allow_only(&KEYS)?;
        let missing = |key: &str| self.file.error_at(table.start, format!("this table has no `{key}`; add it"));
        let required = |key: &str| table.text(key)?.ok_or_else(|| missing(key));
        let (written, stated) = (required("name")?, required("purpose")?);
        let name = written.get_ref();
        let usable = Group::usable_name(name);
        if *name != usable {
            let message = format!(
                "a group's name goes into file names, so it is 1 to {MAX_NAME_LENGTH} lower-case letters, digits, `-` \
                 and `_`; try `{usable}`"
            );
            return Err(self.error(&written, message));
        } else if earlier.iter().any(|earlier| earlier.name == *name) {
            return Err(self.error(&written, format!("an earlier group is named `{name}` too; rename one of them")));
        }
        let purpose = stated.get_ref().split_whitespace().collect::<Vec<_>>().join(" ");
        if purpose.is_empty() {
            return Err(self.error(&stated, "say in a few words what the group tests"));
        }
        let (kind, mut entries) = (table.text("chosen")?.map(|name| self.kind(name)).transpose()?, Vec::new());
        for key in ["inputs", "files", "commands", "cases"] {
            for (index, text) in table.texts(key)?.iter().enumerate() {
                let entry = match key {
                    "inputs" | "files" if kind.is_some() => self.chosen_input(key, text),
                    "inputs" => self.input(text),
                    "files" => self.input_file(text),
                    "commands" => self.command(text),
                    _ => self.case_id(text),
                };
                entries.push(Entry { place: Place { group: earlier.len(), key, index }, ..entry? });
            }
        }
        let has_only_ids = !entries.is_empty() && entries.iter().all(|entry| matches!(entry.source, Source::Id(_)));
        let subtask =
            table.text("subtask")?.map(|name| self.subtask(name, kind.is_some() || has_only_ids)).transpose()?;
        let place = Place { group: earlier.len(), key: "family", index: 0 };
        entries.extend(self.family(table, &subtask)?.map(|entry| Entry { place, ..entry }));
        if entries.is_empty() {
            let message =
                format!("group `{name}` has no cases; give it `inputs`, `files`, `commands`, `cases` or a `family`");
            return Err(self.file.error_at(table.start, message));
        }
        Ok(Group { name: usable, purpose, is_sample: table.flag("sample")?, subtask, kind, entries })
    }

    fn input(&self, input: &Spanned<String>) -> Result<Entry> {
        let offset = input.span().start;
        match self.problem.inputs.read(&self.file.name, input.get_ref().as_bytes()) {
            Ok(case) => Ok(Entry { offset, place: Place::default(), source: Source::Fixed(case) }),
            Err(Error::Input { file, mut error }) => {
                // In a block between triple quotes, each line of the input is a line of the plan, so the error can
                // point at it.
                let written = &self.file.text[input.span()];
                if written.get(3..).is_some_and(|rest| rest.starts_with('\n')) {
                    error.line += self.file.line_at(offset);
                    return Err(error.in_file(&file));
                }
                Err(self.error(input, format!("in line {} of this input, {}", error.line, error.message)))
            }
            Err(error) => Err(error),
        }
    }

    fn chosen_input(&self, key: &str, text: &Spanned<String>) -> Result<Entry> {
        let bytes = if key == "files" { self.read_file(text)?.1 } else { text.get_ref().as_bytes().to_vec() };
        Ok(Entry { offset: text.span().start, place: Place::default(), source: Source::Text(Blob::keep(&bytes)?) })
    }

    fn read_file(&self, name: &Spanned<String>) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.folder.join(name.get_ref().replace('\\', "/"));
        let unreadable = |error: Error| self.error(name, format!("{error}; paths start from the plan's folder"));
        let bytes = files::read_up_to(self.problem.largest_input, &path).map_err(unreadable)?;
        Ok((path, bytes))
    }

    fn input_file(&self, name: &Spanned<String>) -> Result<Entry> {
        let (path, bytes) = self.read_file(name)?;
        let case = self.problem.inputs.read(&path.display().to_string(), &bytes)?;
        Ok(Entry { offset: name.span().start, place: Place::default(), source: Source::Fixed(case) })
    }

    fn case_id(&self, text: &Spanned<String>) -> Result<Entry> {
        let id: CaseId = text.get_ref().trim().parse().map_err(|message: String| self.error(text, message))?;
        if !self.problem.is_called(&id.problem) {
            let message = format!("this is a case of `{}`, but the plan is for `{}`", id.problem, self.problem.label);
            return Err(self.error(text, message));
        }
        Ok(Entry { offset: text.span().start, place: Place::default(), source: Source::Id(id) })
    }

    fn family(&self, table: &Table<'_>, subtask: &Option<String>) -> Result<Option<Entry>> {
        let (max_size, seed, count) = (table.number("max_size")?, table.number("seed")?, table.number("count")?);
        let Some(family) = &table.text("family")? else {
            return match max_size.is_some() || seed.is_some() || count.is_some() {
                true => Err(self.file.error_at(table.start, "`max_size`, `seed` and `count` need a `family`; add one")),
                false => Ok(None),
            };
        };
        // The default version is never simply the newest, or a later release would change the set.
        let versioned = family.get_ref().rsplit_once(".v").and_then(|(name, end)| Some((name, end.parse().ok()?)));
        let (name, version) = versioned.map_or((&**family.get_ref(), None), |(name, version)| (name, Some(version)));
        let families = self.problem.families();
        let Some(known) = families.iter().find(|known| known.name == name) else {
            let names = families.iter().map(|known| known.name.as_str());
            return Err(self.error(family, Error::unknown("family", name, names).to_string()));
        };
        let missing = |key: &str, example: usize| {
            self.error(family, format!("a family needs `{key}` too; add a line such as `{key} = {example}`"))
        };
        let (max_size, seed) = (max_size.map(|size| size.into_inner() as usize), seed.map(Spanned::into_inner));
        let first = if self.problem.public_set.is_some() {
            CaseId {
                problem: self.problem.label.clone(),
                family: name.to_owned(),
                version: version.unwrap_or(1),
                design: <_>::default(),
                max_size: max_size.ok_or_else(|| missing("max_size", known.min_size))?,
                seed: seed.ok_or_else(|| missing("seed", 1))?,
                index: 0,
            }
        } else {
            // In a user's problem the version is a hash of the setter's file, and the lock shows any change, so the
            // current one is the default.
            let selection =
                Selection { family: Some(name.to_owned()), subtask: subtask.clone(), ..Selection::default() };
            let first = self.problem.stream(&selection)?.id(0);
            let version = version.unwrap_or(first.version);
            CaseId { version, max_size: max_size.unwrap_or(0), seed: seed.unwrap_or(1), ..first }
        };
        let count = count.as_ref().ok_or_else(|| missing("count", 5))?;
        if *count.get_ref() == 0 {
            return Err(self.error(count, "the count is at least 1; remove the group if it is not wanted"));
        }
        Ok(Some(Entry {
            offset: family.span().start,
            place: Place::default(),
            source: Source::Family { first, count: *count.get_ref() },
        }))
    }

    fn error<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Error {
        self.file.error_at(value.span().start, message)
    }
}
