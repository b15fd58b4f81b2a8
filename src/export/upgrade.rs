//! Rewrites the files of a legacy package in the 2025-09 format.

use std::collections::BTreeSet;

use itertools::Itertools;
use yaml_rust2::Yaml;
use yaml_rust2::yaml::Hash;

use super::yaml::{emitted, mapping, text};
use super::{Package, SourcePackage, Tree, problem_package};
use crate::model::{Error, Result};

const OLD_SETTINGS: &str = "testdata.yaml";
/// The legacy format goes by a submission's first failure, so any verdict may follow that one.
const SUBMISSIONS: &str = "\
wrong_answer: {permitted: [AC, WA, TLE, RTE]}
time_limit_exceeded: {permitted: [AC, WA, TLE, RTE]}
run_time_error: {permitted: [AC, WA, TLE, RTE]}
";

pub fn upgraded(mut tree: Tree, package: &Package, source: &SourcePackage) -> Result<Tree> {
    let old = mapping(&tree, "problem.yaml")?;
    let validation = ["type", "validation"].iter().flat_map(|key| old.get(&text(key))).flat_map(words);
    let validation = validation.map(|word| text(&word.as_str().unwrap_or_default().to_lowercase())).collect_vec();
    let is_newer =
        |path: &&String| path.starts_with("data/") && path.ends_with(".yaml") && !path.ends_with(OLD_SETTINGS);
    let is_settings =
        |path: &&String| path.ends_with("test_group.yaml") || tree.contains_key(&path.replace(".yaml", ".in"));
    if let Some(path) = tree.keys().filter(is_newer).find(is_settings) {
        return Err(unfit(path));
    }
    tree.insert("problem.yaml".to_owned(), emitted(problem(old.clone(), &validation, package, source)).into());
    upgrade_groups(&mut tree, &old.get(&text("validator_flags")).map(words).unwrap_or_default())?;
    fold_notes(&mut tree)?;
    tree.entry("submissions/submissions.yaml".to_owned()).or_insert(SUBMISSIONS.into());
    Ok(tree.renamed(|path| match path.split_once('/') {
        Some(("problem_statement", "problem.tex")) => "statement/problem.en.tex".to_owned(),
        Some(("problem_statement", rest)) => format!("statement/{rest}"),
        Some(("input_format_validators", rest)) => format!("input_validators/{rest}"),
        Some(("output_validators", rest)) => {
            format!("output_validator/{}", rest.split_once('/').map_or(rest, |(_, within)| within))
        }
        Some(("include", "python3/main.py" | "python2/main.py")) => path.replace("main.py", "__main__.py"),
        _ => path.to_owned(),
    }))
}

fn problem(mut old: Hash, validation: &[Yaml], package: &Package, source: &SourcePackage) -> Hash {
    let mut take = |key: &str| old.remove(&text(key)).filter(|value| !value.is_null());
    let is_kind = |word: &Yaml| ["interactive", "multi-pass"].map(text).contains(word);
    let kinds = Vec::from_iter(validation.iter().filter(|it| is_kind(it)).unique().cloned());
    let mut limits = take("limits").and_then(Yaml::into_hash).unwrap_or_default();
    let multipliers = [("time_multiplier", "ac_to_time_limit", 5), ("time_safety_margin", "time_limit_to_tle", 2)]
        .map(|(old, new, usual)| (text(new), limits.remove(&text(old)).unwrap_or(Yaml::Integer(usual))));
    limits.insert(text("memory"), Yaml::Integer(package.mebibytes() as i64));
    match source.stated_seconds {
        Some(seconds) => {
            limits.extend(["time_limit", "time_resolution"].map(|key| (text(key), Yaml::Real(format!("{seconds:?}")))))
        }
        None => _ = limits.insert(text("time_multipliers"), Yaml::Hash(multipliers.into_iter().collect())),
    }
    let origin = match (take("source"), take("source_url")) {
        (Some(name), Some(url)) => Some(Yaml::Hash(Hash::from_iter([(text("name"), name), (text("url"), url)]))),
        (name, _) => name,
    };
    let new = [
        ("problem_format_version", Some(text("2025-09"))),
        ("type", Some(if kinds.is_empty() { text("pass-fail") } else { Yaml::Array(kinds) })),
        ("name", take("name").or(Some(text(&package.statement.title())))),
        ("uuid", take("uuid").or(Some(text(&problem_package::uuid(package))))),
        ("credits", take("author")),
        ("source", origin),
        ("keywords", take("keywords").map(|all| Yaml::Array(words(&all)))),
        ("limits", Some(Yaml::Hash(limits))),
    ];
    let outdated =
        ["problem_format_version", "type", "validation", "validator_flags", "grading", "scoring", "libraries"];
    let kept = old.into_iter().filter(|(key, _)| !outdated.map(text).contains(key));
    new.into_iter().filter_map(|(key, value)| Some((text(key), value?))).chain(kept).collect()
}

/// Writes the validators' arguments of each group in full, since the newer format has no settings for all of `data`.
fn upgrade_groups(tree: &mut Tree, common_flags: &[Yaml]) -> Result<()> {
    let stated = tree.keys().filter_map(|path| path.strip_suffix(&format!("/{OLD_SETTINGS}")));
    let tops = ["data/sample", "data/secret"].into_iter().filter(|top| tree.keys().any(|path| path.starts_with(top)));
    let folders: BTreeSet<String> = stated.filter(|it| it.starts_with("data")).chain(tops).map(str::to_owned).collect();
    let mut written = Vec::new();
    for folder in folders.iter().filter(|folder| *folder != "data") {
        let mut settings = Hash::new();
        for outer in folders.iter().filter(|outer| format!("{folder}/").starts_with(&format!("{outer}/"))) {
            settings.extend(mapping(tree, &format!("{outer}/{OLD_SETTINGS}"))?);
        }
        let stated = |key: &str| settings.get(&text(key));
        let is_graded = ["grader_flags", "grading"]
            .iter()
            .flat_map(|key| stated(key))
            .flat_map(words)
            .any(|word| !["default", "first_error", "worst_error"].map(text).contains(&word));
        let is_unusual =
            ["input_validator_flags", "output_validator_flags"].iter().flat_map(|key| stated(key)).any(Yaml::is_hash)
                || ["input_validator_args", "output_validator_args"].iter().any(|key| stated(key).is_some());
        if is_graded || is_unusual || folder.matches('/').count() > 2 {
            return Err(unfit(folder));
        }
        let own = |key: &str| stated(key).map(words).unwrap_or_default();
        let arguments = [
            ("input_validator_args", own("input_validator_flags")),
            ("output_validator_args", [common_flags, &own("output_validator_flags")].concat()),
        ];
        let arguments = arguments.into_iter().filter(|(_, all)| !all.is_empty() || folder.matches('/').count() == 2);
        let new = Hash::from_iter(arguments.map(|(key, all)| (text(key), Yaml::Array(all))));
        written.extend((!new.is_empty()).then(|| (format!("{folder}/test_group.yaml"), emitted(new).into())));
    }
    tree.retain(|path, _| !path.starts_with("data/") || !path.ends_with(&format!("/{OLD_SETTINGS}")));
    tree.extend(written);
    Ok(())
}

/// Moves each test's `.hint` and `.desc` into its own YAML file.
fn fold_notes(tree: &mut Tree) -> Result<()> {
    for path in tree.keys().filter(|path| path.starts_with("data/")).cloned().collect_vec() {
        let (stem, key) = match path.rsplit_once('.') {
            Some((stem, "hint")) => (stem, "hint"),
            Some((stem, "desc")) => (stem, "description"),
            _ => continue,
        };
        let mut settings = mapping(tree, &format!("{stem}.yaml"))?;
        settings.insert(text(key), text(tree.text(&path)?.trim()));
        tree.remove(&path);
        tree.insert(format!("{stem}.yaml"), emitted(settings).into());
    }
    Ok(())
}

fn unfit(place: &str) -> Error {
    usage!("the settings of {place} cannot be rewritten as 2025-09; use kattis, which keeps the package as it is")
}

fn words(node: &Yaml) -> Vec<Yaml> {
    match node {
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        Yaml::String(all) | Yaml::Real(all) => all.split_whitespace().map(text).collect(),
        Yaml::Integer(number) => vec![text(&number.to_string())],
        _ => Vec::new(),
    }
}
