//! Reads the problem package format of Kattis, DOMjudge and BAPCtools, in its legacy and its 2025 version.

mod annotations;
mod data;
mod domjudge;
mod generators;
mod grading;
mod ini;
mod keys;
mod layout;
mod limits;
mod settings;
mod submissions;
mod subtasks;
mod verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::{Root, left_out};
use crate::export::{Credits, SourcePackage};
use crate::load::yaml::scalar;
use crate::model::{Comparison, Result, Rule};
use crate::problem::{Conditions, Convention, Description, ProgramFile};
use crate::runner::{Passes, Table};
use crate::support::files;
use settings::{Constants, YamlSettings};

const LATER_VERSIONS: [&str; 4] = ["2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
const MAX_PASSES: f64 = 1000.0;
const VALIDATOR_FOLDERS: [&str; 2] = ["input_format_validators", "input_validators"];
const NO_PROGRAMS: [&str; 14] =
    ["h", "hh", "hpp", "txt", "md", "yaml", "yml", "in", "ans", "out", "o", "class", "pyc", "pdf"];

struct Reader<'a> {
    root: &'a Root,
    problem: YamlSettings,
    is_legacy: bool,
    constants: Constants,
    warnings: Vec<String>,
}

pub fn describe(root: &Root) -> Result<Description> {
    let problem = YamlSettings::read(root, &root.real.join("problem.yaml"), &Constants::default())?;
    let version = problem.get(&["problem_format_version"]).map_or_else(|| "legacy".to_owned(), scalar);
    let is_legacy = version.starts_with("legacy");
    if !is_legacy && !LATER_VERSIONS.contains(&&*version) {
        let message = format!("the versions are legacy and 2025-09, and not `{version}`");
        return Err(problem.fault("problem_format_version", message));
    }
    let mut reader = Reader { root, constants: Constants::of(&problem)?, problem, is_legacy, warnings: Vec::new() };
    keys::OF_PROBLEM.iter().try_for_each(|keys| keys.check(&reader.problem))?;
    reader.refuse_other_kinds()?;
    layout::check(root)?;
    let ((validators, unusable_validator), checker) = (reader.validators()?, reader.checker()?);
    let mut data = data::read(&reader, &validators, checker.is_some())?;
    let (references, rejected) = submissions::read(&mut reader, &data)?;
    let included = reader.included()?;
    let (grader, has_scores) = (reader.grader(&data)?, reader.is("scoring"));
    let has_own_scoring = reader.is("score") || grader.is_some();
    let builder = grading::Builder::new(&reader, &data.groups, data.has_legacy_rules, grader.is_some())?;
    let grading = builder.grading(&mut data.tests)?;
    let subtasks =
        (has_scores && !has_own_scoring).then(|| subtasks::subtasks(&builder, &data.groups, &mut data.tests));
    let subtasks = subtasks.transpose()?.flatten().unwrap_or_default();
    let (passes, conditions) = (reader.passes()?, Conditions { included, ..limits::read(&reader, &data.tests)? });
    let is_interactive = passes.is_interactive || passes.max > 1;
    let test_folders = data.test_folders(&root.real);
    let widest = test_folders.last().map(|folder| Path::new("secret").join(&folder.group)).unwrap_or("secret".into());
    let source = SourcePackage {
        root: root.real.clone(),
        is_legacy,
        has_scores,
        has_own_scoring,
        has_checker: checker.is_some(),
        misread_by_domjudge: domjudge::misread(&reader, &data, checker.as_ref()),
        limits_submissions: !conditions.languages.is_empty() || conditions.code_bytes.is_some(),
        stated_seconds: conditions.stated_time().map(|time| time.as_secs_f64()),
        tests: data.tests.iter().map(|test| test.name.clone()).collect(),
        widest_group: widest.iter().map(|part| part.to_string_lossy()).join("/"),
    };
    let empty_group = data.empty_group().filter(|_| has_scores).map(|name| {
        let group = root.shown(&root.real.join("data").join(name));
        format!("{group} has no test, so no score would be right; run the package's generators, or remove it")
    });
    let missing_tests = empty_group.or_else(|| generators::ungenerated(&reader, &data));
    let validation_time = reader.problem.number(&["limits", "validation_time"], 0.0, 3600.0)?;
    let mut credits = Credits::default();
    for key in ["credits", "author", "source", "license", "rights_owner"] {
        credits.set(key, &reader.problem.get(&[key]).map(scalar).unwrap_or_default());
    }
    // The name may be given in several languages.
    let names = reader.problem.get(&["name"]);
    let title = names.and_then(|names| {
        names.as_hash().map_or(Some(names), |all| all.get(&Yaml::from_str("en")).or(all.values().next()))
    });
    let uuid = reader.problem.get(&["uuid"]).and_then(|uuid| uuid::Uuid::try_parse(&scalar(uuid)).ok());
    Ok(Description {
        title: title.map(scalar).filter(|title| !title.is_empty()),
        uuid: uuid.map(String::from),
        conditions,
        rule: Rule { comparison: Comparison::IgnoreCase, tolerance: None, package_flags: Some(<_>::default()) },
        references,
        rejected,
        validators,
        unusable_validator,
        checker: checker.clone().filter(|_| !is_interactive),
        interactor: checker.filter(|_| is_interactive),
        passes: if is_interactive { passes } else { Passes::default() },
        grading: Some(grading),
        grader,
        missing_tests,
        source: Some(source),
        min_jury_time: validation_time.map(Duration::from_secs_f64),
        credits,
        subtasks,
        test_folders,
        tests: data.tests,
        empty_groups: data.empty_groups,
        temporary_folders: reader.constants.copies,
        warnings: reader.warnings,
        ..Description::default()
    })
}

impl Reader<'_> {
    fn is(&self, kind: &str) -> bool {
        let mut words = ["type", "validation"].iter().flat_map(|key| self.problem.words(key));
        words.any(|word| word.eq_ignore_ascii_case(kind))
    }

    fn refuse_other_kinds(&self) -> Result<()> {
        if self.is("submit-answer") {
            return Err(self.root.unsupported(&self.root.real.join("problem.yaml"), "the problem is submit-answer"));
        } else if self.is("pass-fail") && self.is("scoring") {
            return Err(self.problem.fault("type", "a problem is `pass-fail` or `scoring`, and not both"));
        }
        for key in ["type", "validation"] {
            let known = ["pass-fail", "scoring", "default", "custom", "score", "interactive", "multi-pass"];
            if let Some(word) = self.problem.words(key).iter().find(|word| !known.contains(&&*word.to_lowercase())) {
                return Err(self.problem.fault(key, format!("`{word}` has no meaning for `{key}`")));
            }
        }
        Ok(())
    }

    fn passes(&self) -> Result<Passes> {
        let stated = self.problem.number(&["limits", "validation_passes"], 1.0, MAX_PASSES)?;
        let max = if self.is("multi-pass") { stated.unwrap_or(2.0).max(2.0) as usize } else { 1 };
        Ok(Passes { max, is_interactive: self.is("interactive") })
    }

    /// Gives the grader, if some group asks for it.
    fn grader(&mut self, data: &data::Data) -> Result<Option<ProgramFile>> {
        if data.groups.iter().all(|group| group.settings.words("grading") != ["custom"]) {
            return Ok(None);
        }
        match &self.programs_in(&self.root.real.join("graders"))?[..] {
            [a, b, ..] => Err(self.root.fault(&a.path, format!("{} is the grader too; keep one", b.shown))),
            found => Ok(found.first().cloned()),
        }
    }

    /// Lists the folders of `include/` by language. `default` comes first, so that a language's own files override it.
    fn included(&mut self) -> Result<Vec<(String, PathBuf)>> {
        let folders = self.root.entries(&self.root.real.join("include"))?.into_iter().filter(|path| path.is_dir());
        let named =
            |path: PathBuf| Ok((files::name_of(&path), self.constants.fill_program(ProgramFile::at(&path))?.path));
        folders.sorted_by_key(|path| !path.ends_with("default")).map(named).collect()
    }

    /// Gives the validators, and the name of one that is left out, if any is.
    fn validators(&mut self) -> Result<(Vec<ProgramFile>, Option<String>)> {
        let (mut found, mut unusable) = (Vec::new(), None);
        for folder in VALIDATOR_FOLDERS {
            for path in self.root.entries(&self.root.real.join(folder))? {
                match self.program(&path)? {
                    Some(program) => found.push(in_kattis_convention(program)),
                    None if may_be_program(&path) => unusable = Some(self.root.shown(&path)),
                    None => {}
                }
            }
        }
        Ok((found, unusable))
    }

    fn checker(&mut self) -> Result<Option<ProgramFile>> {
        let root = self.root;
        let paths = match root.only(&["output_validator", "output_validators"])? {
            // In the newer layout, the folder `output_validator` is itself the program.
            Some(folder) if folder.ends_with("output_validator") => vec![folder],
            Some(folder) => root.entries(&folder)?,
            None => Vec::new(),
        };
        let (mut found, is_unused) = (Vec::new(), self.is_legacy && self.is("default"));
        for path in paths {
            match self.program(&path)? {
                None if may_be_program(&path) && !is_unused => {
                    return Err(root.fault(&path, "is an output validator, but is no program that runs here"));
                }
                program => found.extend(program),
            }
        }
        let fault = |message: &str| Err(self.problem.fault("validation", message));
        let kind = ["interactive", "multi-pass"].into_iter().find(|kind| self.is(kind));
        match (&found[..], self.is("custom") || kind.is_some()) {
            ([a, b, ..], _) => Err(root.fault(&a.path, format!("{} is the output validator too; keep one", b.shown))),
            ([], true) if kind.is_some() => {
                let key = if self.is_legacy { "validation" } else { "type" };
                let kind = kind.unwrap_or_default();
                Err(self
                    .problem
                    .fault(key, format!("the problem is {kind}, but has no output validator that runs here")))
            }
            ([], true) => fault("validation is custom, but output_validators/ holds no program that runs here"),
            // A contest's template may leave one behind, which its judge then does not run.
            ([unused], false) if is_unused => {
                self.warnings.push(left_out(&unused.shown, "validation is `default`"));
                Ok(None)
            }
            ([unused], false) if self.is_legacy => {
                fault(&format!("{} would not be used; add `validation: custom`, or remove it", unused.shown))
            }
            ([], false) if !root.entries(&root.real.join("output_validator"))?.is_empty() => {
                Err(root.fault(&root.real.join("output_validator"), "holds no program that runs here"))
            }
            _ => Ok(found.into_iter().next().map(in_kattis_convention)),
        }
    }

    fn programs_in(&mut self, folder: &Path) -> Result<Vec<ProgramFile>> {
        self.root.entries(folder)?.iter().filter_map(|path| self.program(path).transpose()).collect()
    }

    /// Describes the program at `path`. It returns `None` for a header, a note, or a program in an unknown language.
    fn program(&mut self, path: &Path) -> Result<Option<ProgramFile>> {
        if !path.exists() {
            return Err(self.root.fault(path, "is a link that leads nowhere"));
        }
        layout::require_no_link_as_text(self.root, path)?;
        let sources = if path.is_dir() { files::files_under(path)? } else { vec![path.to_owned()] };
        let has = |extension: &str| sources.iter().any(|source| files::has_extension(source, extension));
        let names_python_2 = |source: &PathBuf| {
            let text = String::from_utf8_lossy(&files::read(source).unwrap_or_default()).into_owned();
            text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        };
        let language = match Table::get()?.of_program(path) {
            Some(language) if language.name == "python" && sources.iter().any(names_python_2) => Some("python2"),
            Some(_) => None,
            None if has("py3") => Some("python"),
            None if path.is_file() && has("ctd") => None,
            None => {
                if may_be_program(path) {
                    self.warnings.push(left_out(&self.root.shown(path), "its language is unknown"));
                }
                return Ok(None);
            }
        };
        let program = ProgramFile { language: language.map(String::from), ..self.root.program(path) };
        self.constants.fill_program(program).map(Some)
    }
}

fn may_be_program(path: &Path) -> bool {
    match path.extension() {
        _ if path.is_dir() => files::files_under(path).is_ok_and(|all| all.iter().any(|file| may_be_program(file))),
        Some(_) => !files::has_any_extension(path, &NO_PROGRAMS),
        None => files::read(path).is_ok_and(|bytes| bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF")),
    }
}

fn in_kattis_convention(program: ProgramFile) -> ProgramFile {
    ProgramFile { convention: Some(Convention::Kattis), ..program }
}
