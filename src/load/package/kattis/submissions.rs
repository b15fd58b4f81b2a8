//! Reads a package's submissions, and the verdicts that their folders and `submissions.yaml` expect of them.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::data::Data;
use super::settings::YamlSettings;
use super::{Reader, may_be_program};
use crate::load::package::{left_out, order_by_speed};
use crate::load::yaml::{self, scalar};
use crate::model::Verdict::{self, *};
use crate::model::{ExpectedVerdict, Requirement, Result, SAMPLE_FAMILY};
use crate::problem::ProgramFile;
use crate::support::files::name_of;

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
/// These are the fixed keys of an entry in `submissions.yaml`. Any other key is a pattern that selects tests.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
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
            match expectation(reader, data, &settings, &kind, &entries)? {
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
    let mut bounds_time_limit = None;
    for (pattern, entry) in entries {
        // An entry for the folder itself changes the folder's requirement. Any other entry adds a new requirement.
        match requirements.first_mut().filter(|_| pattern == folder && usual.is_some()) {
            Some(usual) => *usual = requirement(settings, entry, usual.clone())?,
            None => requirements.push(requirement(settings, entry, Requirement::default())?),
        }
        for (key, inner) in entry.as_hash().into_iter().flatten().map(|(key, inner)| (scalar(key), inner)) {
            if key == "use_for_time_limit" {
                bounds_time_limit = Some(scalar(inner) == "lower").filter(|_| scalar(inner) != "true");
            } else if !KEYS.contains(&&*key) {
                let names: BTreeSet<String> =
                    data.tests.iter().map(|test| test.name.clone()).filter(|name| matches(&key, name)).collect();
                if names.is_empty() {
                    let fault = settings.fault(&key, format!("`{key}` is no key, and matches no test"));
                    reader.warnings.push(format!("warning: {fault}"));
                    continue;
                }
                let base = Requirement { tests: Some(names), ..Requirement::default() };
                requirements.push(requirement(settings, inner, base)?);
            }
        }
    }
    if requirements.is_empty() {
        return Ok(None);
    }
    let forbids_time_outs = |one: &Requirement| one.tests.is_none() && one.forbids(TimeLimit);
    let bounds_time_limit = bounds_time_limit.unwrap_or_else(|| requirements.iter().any(forbids_time_outs));
    let expectation =
        ExpectedVerdict { name: folder.to_owned(), requirements, bounds_time_limit, ..ExpectedVerdict::default() };
    Ok(Some(if reader.is_legacy { as_legacy(expectation, reader, data) } else { expectation }))
}

/// The legacy format gives a submission one verdict: that of its first failure, unless a group goes on after it.
fn as_legacy(mut expectation: ExpectedVerdict, reader: &Reader<'_>, data: &Data) -> ExpectedVerdict {
    let is_accepted = expectation.name == "accepted";
    (expectation.bounds_time_limit, expectation.first_failure_decides) = (is_accepted, is_accepted || !data.goes_on);
    let secret = data.tests.iter().filter(|test| test.family != SAMPLE_FAMILY).map(|test| test.name.clone());
    for requirement in &mut expectation.requirements {
        requirement.tests = requirement.tests.take().or(data.ignores_samples.then(|| secret.clone().collect()));
        if !expectation.first_failure_decides {
            requirement.permitted.clear();
        }
        // With custom scores, a partially accepted submission may pass every test and just earn fewer points.
        if expectation.name == "partially_accepted" && reader.is("score") {
            (requirement.required, expectation.first_failure_decides) = (Vec::new(), true);
        }
    }
    expectation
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

/// Maps a verdict of the format to ours. RTE also covers too much memory or output, for which the format has no
/// verdict.
fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    match &*word.to_uppercase() {
        "AC" => Some(&[Accepted]),
        "WA" => Some(&[WrongAnswer]),
        "TLE" => Some(&[TimeLimit]),
        "RTE" => Some(&[RuntimeError, MemoryLimit, OutputLimit]),
        _ => None,
    }
}

/// Whether the glob `pattern` matches `path` or any folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    Path::new(path).ancestors().any(|start| fast_glob::glob_match(pattern, start.as_os_str().as_encoded_bytes()))
}
