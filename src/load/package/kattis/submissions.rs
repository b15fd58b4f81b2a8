//! Reads a package's submissions, and the verdicts that their folders and `submissions.yaml` expect of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::annotations::annotated;
use super::data::Data;
use super::keys::OF_A_SUBMISSION;
use super::settings::YamlSettings;
use super::verdicts::verdicts;
use super::{Reader, may_be_program};
use crate::load::package::{left_out, order_by_speed};
use crate::load::yaml::{self, scalar};
use crate::model::Verdict::*;
use crate::model::{ExpectedVerdict, Requirement, Result, ScoreRange};
use crate::problem::ProgramFile;
use crate::support::files::{self, name_of};

/// Each row holds a folder's name, the verdicts that it permits, and the verdicts of which some test must get one.
const FOLDERS: [(&str, &str, &str); 7] = [
    ("accepted", "AC", ""),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("brute_force", "AC RTE TLE", "RTE TLE"),
    ("rejected", "", "WA RTE TLE"),
    ("partially_accepted", "", "WA RTE TLE"),
];

/// Returns the accepted submissions, and then all the others.
pub fn read(reader: &mut Reader<'_>, data: &Data) -> Result<(Vec<ProgramFile>, Vec<ProgramFile>)> {
    let (root, mut accepted, mut others) = (reader.root, Vec::new(), Vec::new());
    let settings = YamlSettings::read(root, &root.real.join("submissions/submissions.yaml"), &<_>::default())?;
    let (folders, loose): (Vec<_>, Vec<_>) =
        root.entries(&root.real.join("submissions"))?.into_iter().partition(|path| path.is_dir());
    for path in loose.iter().filter(|path| may_be_program(path)) {
        reader.warnings.push(left_out(&root.shown(path), "it is in no verdict's folder"));
    }
    if let Some((pattern, _)) = settings.entries.iter().find(|(_, entry)| !entry.is_hash() && !entry.is_null()) {
        return Err(settings.fault(pattern, format!("`{pattern}` takes indented lines of the form `key: value`")));
    }
    let mut unmatched = settings.entries.iter().map(|(pattern, _)| pattern).collect_vec();
    for folder in folders {
        for path in root.entries(&folder)? {
            unmatched.retain(|pattern| !matches(pattern, &format!("{}/{}", name_of(&folder), name_of(&path))));
        }
        for mut program in reader.programs_in(&folder)? {
            let kind = name_of(&folder);
            let path = format!("{kind}/{}", name_of(&program.path));
            let entries = settings.entries.iter().filter(|(pattern, _)| matches(pattern, &path)).collect_vec();
            let tag = entries.iter().map(|(_, entry)| scalar(&entry["language"])).find(|tag| !tag.is_empty());
            program.language = tag.filter(|tag| tag != "python3").or(program.language);
            let entry_point = entries.iter().map(|(_, entry)| scalar(&entry["entrypoint"])).find(|it| !it.is_empty());
            program.entry_point = entry_point.map(|name| main_file(&program, &settings, &name)).transpose()?.flatten();
            let filed = expectation(reader, data, &settings, &kind, &entries)?;
            match annotated(&program.path, &kind, filed).map_err(|message| root.fault(&program.path, message))? {
                expectation @ Some(_) if kind == "accepted" => accepted.push(ProgramFile { expectation, ..program }),
                expectation @ Some(_) => others.push(ProgramFile { expectation, ..program }),
                None => reader.warnings.push(left_out(&program.shown, "its folder names no verdict")),
            }
        }
    }
    // An entry for a standard folder gets no warning, since templates list those before the folders exist.
    for pattern in unmatched.into_iter().filter(|pattern| FOLDERS.iter().all(|(name, ..)| name != pattern)) {
        let fault = settings.fault(pattern, format!("`{pattern}` matches no submission"));
        reader.warnings.push(format!("warning: {fault}"));
    }
    order_by_speed(&mut accepted);
    Ok((accepted, others))
}

fn expectation(
    reader: &mut Reader<'_>,
    data: &Data,
    settings: &YamlSettings,
    folder: &str,
    entries: &[&(String, Yaml)],
) -> Result<Option<ExpectedVerdict>> {
    let usual = FOLDERS.iter().find(|(name, ..)| *name == folder);
    let mut requirements = Vec::from_iter(usual.map(|(_, permitted, required)| {
        let [permitted, required] = [permitted, required]
            .map(|words| words.split_whitespace().filter_map(verdicts).flatten().copied().collect());
        Requirement { tests: None, permitted, required }
    }));
    let mut expected = ExpectedVerdict { name: folder.to_owned(), ..ExpectedVerdict::default() };
    let mut is_timed = None;
    for (pattern, entry) in entries {
        // An entry for the folder itself changes the folder's requirement. Any other entry adds a new requirement.
        match requirements.first_mut().filter(|_| pattern == folder && usual.is_some()) {
            Some(usual) => *usual = requirement(settings, entry, usual.clone())?,
            None => requirements.push(requirement(settings, entry, Requirement::default())?),
        }
        is_timed = use_for_time_limit(settings, entry, None, &mut requirements)?.or(is_timed);
        expected.scores.extend(score_range(settings, entry)?);
        for (key, inner) in entry.as_hash().into_iter().flatten().map(|(key, inner)| (scalar(key), inner)) {
            let names: BTreeSet<String> =
                data.tests.iter().map(|test| test.name.clone()).filter(|name| matches(&key, name)).collect();
            if OF_A_SUBMISSION.has(&key) || !inner.is_hash() {
                OF_A_SUBMISSION.check_one(settings, &key, inner)?;
            } else if names.is_empty() {
                reader.warnings.push(format!("warning: {}", settings.fault(&key, format!("`{key}` matches no test"))));
            } else {
                let mut keys = inner.as_hash().into_iter().flatten();
                keys.try_for_each(|(key, node)| OF_A_SUBMISSION.check_one(settings, &scalar(key), node))?;
                let part = requirement(settings, inner, Requirement { tests: Some(names.clone()), ..<_>::default() })?;
                if use_for_time_limit(settings, inner, Some(&names), &mut requirements)?
                    .unwrap_or(part.forbids(TimeLimit))
                {
                    expected.timed_tests.extend(names);
                }
                if let Some(range) = score_range(settings, inner)? {
                    let scored = scored_groups(data, &key).ok_or_else(|| {
                        settings.fault(&key, "a `score` is for `secret`, or for the groups directly within it")
                    })?;
                    expected.scores.extend(scored.into_iter().map(|subtask| ScoreRange { subtask, ..range }));
                }
                requirements.push(part);
            }
        }
    }
    if requirements.is_empty() {
        return Ok(None);
    }
    let forbids_time_outs = |one: &Requirement| one.tests.is_none() && one.forbids(TimeLimit);
    expected.bounds_time_limit = is_timed.unwrap_or_else(|| requirements.iter().any(forbids_time_outs));
    expected.requirements = requirements;
    let is_graded_whole = entries.is_empty() && (reader.is_legacy || data.has_legacy_rules && reader.is("scoring"));
    Ok(Some(if is_graded_whole { as_legacy(expected, reader) } else { expected }))
}

/// The legacy format gives a submission one verdict, which its groups' graders decide.
fn as_legacy(mut expected: ExpectedVerdict, reader: &Reader<'_>) -> ExpectedVerdict {
    let (is_accepted, requirement) = (expected.name == "accepted", &mut expected.requirements[0]);
    expected.must_lose_points = expected.name == "partially_accepted" && reader.is("scoring");
    expected.grade =
        if is_accepted || expected.must_lose_points { vec![Accepted] } else { requirement.required.clone() };
    expected.bounds_time_limit = is_accepted;
    if !is_accepted {
        requirement.permitted.clear();
    }
    expected
}

/// Finds the file of a folder that `entrypoint` names, by its path or by its class.
fn main_file(program: &ProgramFile, settings: &YamlSettings, name: &str) -> Result<Option<PathBuf>> {
    if !program.path.is_dir() {
        return Ok(None);
    }
    let class = name.rsplit('.').next().unwrap_or_default().trim_end_matches("Kt");
    let paths = files::files_under(&program.path)?;
    let within = paths.iter().filter_map(|path| path.strip_prefix(&program.path).ok());
    let is_class = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(class));
    let found = within.clone().find(|path| *path == Path::new(name)).or(within.clone().find(|path| is_class(path)));
    found
        .map(|path| Some(path.to_owned()))
        .ok_or_else(|| settings.fault("entrypoint", format!("{} has no `{name}`", program.shown)))
}

/// Says whether an entry's runs must fit within the time limit, if it decides that itself. One that bounds the limit
/// adds a requirement too.
fn use_for_time_limit(
    settings: &YamlSettings,
    entry: &Yaml,
    tests: Option<&BTreeSet<String>>,
    requirements: &mut Vec<Requirement>,
) -> Result<Option<bool>> {
    let (word, mut bound) =
        (scalar(&entry["use_for_time_limit"]).to_lowercase(), Requirement { tests: tests.cloned(), ..<_>::default() });
    match &*word {
        "" | "true" => return Ok(None),
        "false" => return Ok(Some(false)),
        "lower" => bound.permitted = vec![Accepted, WrongAnswer, RuntimeError, MemoryLimit, OutputLimit],
        "upper" => bound.required = vec![TimeLimit],
        _ => {
            return Err(
                settings.fault("use_for_time_limit", format!("expected true, false, lower or upper, and not `{word}`"))
            );
        }
    }
    requirements.push(bound);
    Ok(Some(word == "lower"))
}

fn score_range(settings: &YamlSettings, entry: &Yaml) -> Result<Option<ScoreRange>> {
    match yaml::words(&entry["score"]).iter().map(|word| word.parse()).collect::<Result<Vec<f64>, _>>().as_deref() {
        Ok([]) => Ok(None),
        Ok(&([min @ max] | [min, max])) => Ok(Some(ScoreRange { subtask: None, min, max })),
        _ => Err(settings.fault("score", "`score` takes a number, or a list of two")),
    }
}

/// Names the groups that a glob matches, with `None` for all of `secret`. It fails unless a result has each one's score.
fn scored_groups(data: &Data, pattern: &str) -> Option<Vec<Option<String>>> {
    let matched = data.groups.iter().filter(|group| fast_glob::glob_match(pattern.trim_end_matches('/'), &group.name));
    let names = matched.map(|group| match group.name.split('/').collect_vec()[..] {
        ["secret"] => Some(None),
        ["secret", name] if data.has_legacy_rules || group.settings.exists() => Some(Some(name.to_owned())),
        _ => None,
    });
    names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
}

/// Returns `base` with the verdict lists that the entry states put in.
fn requirement(settings: &YamlSettings, entry: &Yaml, mut base: Requirement) -> Result<Requirement> {
    for (key, list) in [("permitted", &mut base.permitted), ("required", &mut base.required)] {
        let words = yaml::words(&entry[key]);
        let known = |word: &String| {
            verdicts(word)
                .ok_or_else(|| settings.fault(key, format!("the verdicts are AC, WA, TLE and RTE, and not `{word}`")))
        };
        if !words.is_empty() {
            *list = words.iter().map(known).flatten_ok().map_ok(|verdict| *verdict).try_collect()?;
        }
    }
    Ok(base)
}

/// Whether the glob `pattern` matches `path` or any folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    Path::new(path).ancestors().any(|start| fast_glob::glob_match(pattern, start.as_os_str().as_encoded_bytes()))
}
