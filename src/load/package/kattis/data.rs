//! Reads a package's tests, each with the validator arguments that it inherits from its groups.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::settings::YamlSettings;
use super::{Reader, VALIDATOR_FOLDERS, keys, layout};
use crate::load::yaml::{self, scalar};
use crate::model::{Comparison, PackageFlags, Result, Rule, SAMPLE_FAMILY};
use crate::problem::{Arguments, Content, FixedTest, ProgramFile, Supplier, TestFolder};
use crate::support::files::{self, name_of};
use crate::testset::MAX_TESTS;

/// The walk is bounded, since links to folders could otherwise form an endless loop.
const MAX_FOLDERS: usize = 2_000;
const MAX_DEPTH: usize = 16;
const INPUT_KEYS: [&str; 2] = ["input_validator_flags", "input_validator_args"];
const OUTPUT_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];
const LEGACY_RULES: [&str; 5] = ["on_reject", "grading", "grader_flags", "accept_score", "reject_score"];
const CURRENT_RULES: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

#[derive(Default)]
pub struct Data {
    /// The tests, in the order in which a judge runs them.
    pub tests: Vec<FixedTest>,
    /// The validator arguments of each secret group that has no tests yet.
    pub empty_groups: Vec<Arc<Arguments>>,
    /// All groups, starting with `data` itself. Each comes before the groups inside it.
    pub groups: Vec<Group>,
    /// Whether the groups are graded as in the legacy format. Packages of the drafts of the newer one often are.
    pub has_legacy_rules: bool,
}

pub struct Group {
    /// The group's path, relative to `data`.
    pub name: String,
    pub settings: YamlSettings,
    pub arguments: Arc<Arguments>,
}

struct Walk<'a> {
    reader: &'a Reader<'a>,
    validators: &'a [ProgramFile],
    /// The paths of all input validators, including those that cannot run here.
    validator_paths: Vec<PathBuf>,
    has_checker: bool,
    folders: usize,
    data: Data,
}

pub fn read(reader: &Reader<'_>, validators: &[ProgramFile], has_checker: bool) -> Result<Data> {
    let (root, checker) = (reader.root, reader.problem.words("validator_flags"));
    let validator_paths =
        VALIDATOR_FOLDERS.iter().map(|name| root.entries(&root.real.join(name))).flatten_ok().try_collect()?;
    let mut walk = Walk { reader, validators, validator_paths, has_checker, folders: 0, data: Data::default() };
    let rule = walk.rule(&checker).map_err(|message| reader.problem.fault("validator_flags", message))?;
    let folder = root.real.join("data");
    let settings = walk.group_settings(&folder)?;
    let arguments = walk.arguments_for(&settings, &Arc::new(Arguments { checker, rule, ..<_>::default() }))?;
    walk.data.groups.push(Group { name: String::new(), settings, arguments: Arc::clone(&arguments) });
    for group in [SAMPLE_FAMILY, "secret"] {
        walk.group(&folder.join(group), group, &arguments)?;
    }
    let stating = |keys: &'static [&str]| {
        let all = walk.data.groups.iter().map(|group| &group.settings).cartesian_product(keys);
        all.into_iter().find(|(settings, key)| settings.get(&[key]).is_some())
    };
    let has_legacy_rules = reader.is_legacy || stating(&LEGACY_RULES).is_some();
    if let Some((settings, key)) = stating(&CURRENT_RULES).filter(|_| has_legacy_rules) {
        return Err(settings
            .fault(key, format!("`{key}` is of the 2025-09 format, but the groups are graded as in the legacy one")));
    }
    walk.data.has_legacy_rules = has_legacy_rules;
    if walk.data.tests.is_empty() {
        let is_script = |path: &PathBuf| name_of(path).starts_with("gen");
        let is_generated = root.real.join("generators").exists() || root.entries(&folder)?.iter().any(is_script);
        let advice = if is_generated { "; run the package's generators first" } else { "" };
        return Err(root.fault(&folder, format!("there is no test in sample/ or secret/{advice}")));
    }
    Ok(walk.data)
}

impl Data {
    /// Names a secret group that has settings and no test, if other groups have tests.
    pub fn empty_group(&self) -> Option<&str> {
        let has_tests = |name: &str| self.tests.iter().any(|test| test.name.starts_with(&format!("{name}/")));
        let groups = self.groups.iter().filter(|group| group.name.starts_with("secret/") && group.settings.exists());
        groups.map(|group| &*group.name).find(|name| has_tests("secret") && !has_tests(name))
    }

    /// Lists the secret groups that hold tests and no other groups, or that hold nothing yet.
    pub fn test_folders(&self, package: &Path) -> Vec<TestFolder> {
        let is_within =
            |name: &str, group: &Group| name.rsplit_once('/').is_some_and(|(parent, _)| parent == group.name);
        let takes_tests = |group: &&Group| {
            self.tests.iter().any(|test| is_within(&test.name, group))
                || !self.groups.iter().any(|other| is_within(&other.name, group))
        };
        let folder = |group: &Group| {
            let (path, arguments) = (package.join("data").join(&group.name), Arc::clone(&group.arguments));
            let group = Path::new(&group.name).strip_prefix("secret").ok()?.to_owned();
            Some(TestFolder { path: Some(path), group, arguments, answer_extension: "ans" })
        };
        self.groups.iter().filter(takes_tests).filter_map(folder).collect()
    }
}

impl Walk<'_> {
    fn group_settings(&self, folder: &Path) -> Result<YamlSettings> {
        let root = self.reader.root;
        let within = folder.strip_prefix(&root.real).unwrap_or(folder);
        let file = root.only(&["testdata.yaml", "test_group.yaml"].map(|name| within.join(name)))?;
        file.map_or_else(|| Ok(YamlSettings::default()), |path| YamlSettings::read(root, &path, &self.reader.constants))
    }

    fn group(&mut self, folder: &Path, name: &str, inherited: &Arc<Arguments>) -> Result<()> {
        let root = self.reader.root;
        self.folders += 1;
        if self.folders > MAX_FOLDERS || name.matches('/').count() > MAX_DEPTH {
            let message = format!("there are more than {MAX_FOLDERS} groups, or more than {MAX_DEPTH} levels");
            return Err(root.fault(folder, message));
        }
        let settings = self.group_settings(folder)?;
        let arguments = self.arguments_for(&settings, inherited)?;
        self.data.groups.push(Group { name: name.to_owned(), settings, arguments: Arc::clone(&arguments) });
        let mut entries = root.entries(folder)?;
        // The newer format treats such a file as removed.
        entries.retain(|path| self.reader.is_legacy || !name_of(path).starts_with('-'));
        // The legacy format's judges sort by the whole name of the answer, so that `a-b` comes before `a`.
        let ending = if self.reader.is_legacy { "ans" } else { "" };
        entries.sort_by_cached_key(|path| if path.is_dir() { path.clone() } else { path.with_extension(ending) });
        let is_secret = name.starts_with("secret/") || name == "secret" && arguments != *inherited;
        if is_secret && !entries.iter().any(|path| path.is_dir() || files::has_extension(path, "in")) {
            self.data.empty_groups.push(Arc::clone(&arguments));
        }
        for path in entries {
            layout::check_in_group(root, &path)?;
            match ["in", "ans"].into_iter().find(|ending| files::has_extension(&path, ending)) {
                _ if path.is_dir() => self.group(&path, &format!("{name}/{}", name_of(&path)), &arguments)?,
                Some("in") => self.test(&path, name, &arguments)?,
                Some(_) if ["in", "IN"].iter().all(|other| path.with_extension(other).symlink_metadata().is_err()) => {
                    return Err(root.fault(&path, "is an answer with no .in file"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn test(&mut self, input: &Path, group: &str, inherited: &Arc<Arguments>) -> Result<()> {
        let root = self.reader.root;
        if self.data.tests.len() as u64 == MAX_TESTS {
            return Err(root.fault(input, format!("there are more than {MAX_TESTS} tests")));
        }
        let answer = ["ans", "ANS"].map(|ending| input.with_extension(ending)).into_iter().find(|path| path.is_file());
        if answer.is_none() && !self.reader.is("interactive") {
            return Err(root.fault(input, "has no .ans file"));
        }
        let settings = YamlSettings::read(root, &input.with_extension("yaml"), &self.reader.constants)?;
        if let Some(key) = LEGACY_RULES.iter().chain(&CURRENT_RULES).find(|key| settings.get(&[key]).is_some()) {
            return Err(settings.fault(key, format!("`{key}` is for a group, and not for one test")));
        }
        let test = FixedTest {
            supplier: Supplier::Judge,
            name: format!("{group}/{}", name_of(&input.with_extension(""))),
            shown: root.shown(input),
            family: if group.starts_with(SAMPLE_FAMILY) { SAMPLE_FAMILY.to_owned() } else { group.replace(':', "-") },
            subtask: None,
            content: Content::File(input.to_owned()),
            answer: answer.map(|answer| (answer.clone(), root.shown(&answer))),
            arguments: self.arguments_for(&settings, inherited)?,
        };
        self.data.tests.push(test);
        Ok(())
    }

    /// Returns the arguments of a group or a test. Those that its settings state replace the inherited ones.
    fn arguments_for(&self, settings: &YamlSettings, inherited: &Arc<Arguments>) -> Result<Arc<Arguments>> {
        keys::OF_TESTS.check(settings)?;
        let stated = |keys: [&'static str; 2]| match keys.map(|key| settings.get(&[key])) {
            [Some(_), Some(_)] => Err(settings.fault(keys[1], format!("`{}` says the same; keep one", keys[0]))),
            [first, second] => Ok(first.map(|node| (keys[0], node)).or(second.map(|node| (keys[1], node)))),
        };
        let mut arguments = Arc::clone(inherited);
        if let Some((key, node)) = stated(INPUT_KEYS)? {
            Arc::make_mut(&mut arguments).validators =
                self.by_validator(node).map_err(|message| settings.fault(key, message))?;
        }
        if let Some((key, node)) = stated(OUTPUT_KEYS)? {
            // There is one output validator, so the flags that a mapping gives for a name are its own.
            let node = if node.is_hash() { &node["flags"] } else { node };
            if node.is_badvalue() || node.is_hash() {
                return Err(settings.fault(key, format!("`{key}` takes words, or `name` and `flags`")));
            }
            let arguments = Arc::make_mut(&mut arguments);
            arguments.checker = [self.reader.problem.words("validator_flags"), yaml::words(node)].concat();
            arguments.rule = self.rule(&arguments.checker).map_err(|message| settings.fault(key, message))?;
        }
        Ok(arguments)
    }

    /// Returns the arguments of each input validator. `node` holds either the same words for all, or a mapping from
    /// validator names to words.
    fn by_validator(&self, node: &Yaml) -> Result<Vec<Vec<String>>, String> {
        let named: Vec<(String, &Yaml)> = match node.as_hash() {
            Some(_) if !node["name"].is_badvalue() => vec![(scalar(&node["name"]), &node["flags"])],
            mapping => mapping.into_iter().flatten().map(|(name, words)| (scalar(name), words)).collect(),
        };
        let is_called = |path: &Path, name: &str| name_of(path) == name || name_of(&path.with_extension("")) == name;
        let exists = |name: &str| self.validator_paths.iter().any(|path| is_called(path, name));
        if let Some((name, _)) = named.iter().find(|(name, _)| !exists(name)) {
            return Err(format!("there is no input validator `{name}`"));
        }
        let words = |file: &ProgramFile| match named.iter().find(|(name, _)| is_called(&file.path, name)) {
            _ if files::has_extension(&file.path, "ctd") => Vec::new(),
            entry => yaml::words(entry.map_or(node, |(_, words)| words)),
        };
        Ok(self.validators.iter().map(words).collect())
    }

    /// Turns the flags of the default output validator into a comparison rule. It returns `None` if the package has its
    /// own checker.
    fn rule(&self, words: &[String]) -> Result<Option<Rule>, String> {
        let (mut comparison, mut flags) = (Comparison::IgnoreCase, PackageFlags::default());
        let mut words = words.iter().filter(|_| !self.has_checker);
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let number = words.next().and_then(|word| word.parse::<f64>().ok());
                let number = number.filter(|number| (0.0..1e300).contains(number));
                number.map(Some).ok_or(format!("`{flag}` needs a number after it, such as 1e-6"))
            };
            match flag.as_str() {
                "case_sensitive" => comparison = Comparison::Tokens,
                "space_change_sensitive" => flags.minds_spacing = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => [flags.absolute, flags.relative] = [tolerance()?; 2],
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            }
        }
        Ok((!self.has_checker).then_some(Rule { comparison, tolerance: None, package_flags: Some(flags) }))
    }
}
