//! Reads a package's limits from `problem.yaml`, `.timelimit` and `domjudge-problem.ini`.

use std::time::Duration;

use itertools::Itertools;

use super::{Reader, ini};
use crate::model::{Limits, Result};
use crate::problem::{Conditions, Derivation, FixedTest};
use crate::runner::Judge;

const MIB: f64 = (1 << 20) as f64;
const MAX_SECONDS: f64 = 3600.0;
/// An output is held in memory, so a greater limit is lowered to this.
const MAX_OUTPUT_MEBIBYTES: f64 = 1024.0;

pub fn read(reader: &Reader<'_>, tests: &[FixedTest]) -> Result<Conditions> {
    let limit = |key: &str, min: f64, max: f64| reader.problem.number(&["limits", key], min, max);
    let (usual_memory, usual_factor) = if reader.is_legacy { (1024.0, 5.0) } else { (2048.0, 2.0) };
    let factor = reader.problem.number(&["limits", "time_multipliers", "ac_to_time_limit"], 1.0, 1e3)?;
    let derivation = Derivation {
        factor: factor.or(limit("time_multiplier", 1.0, 1e3)?).unwrap_or(usual_factor),
        step_seconds: limit("time_resolution", 1e-3, MAX_SECONDS)?.unwrap_or(1.0),
    };
    // If no output limit is stated, the default is raised so that the package's own answers fit well within it.
    let longest_answer = tests.iter().filter_map(|test| Some(test.answer.as_ref()?.0.metadata().ok()?.len())).max();
    let usual_output = (2 * longest_answer.unwrap_or(0)).max(8 << 20);
    let (time, output) = (stated_time(reader)?, limit("output", 1.0, MIB)?);
    Ok(Conditions {
        stated: Limits {
            time: Duration::from_secs_f64(time.unwrap_or_default()),
            memory_bytes: (limit("memory", 1.0, MIB)?.unwrap_or(usual_memory) * MIB) as u64,
        },
        output_bytes: output.map_or(usual_output, |mebibytes| (mebibytes.min(MAX_OUTPUT_MEBIBYTES) * MIB) as u64),
        prefers_pypy: true,
        judge: Some(Judge::Kattis),
        languages: reader.problem.words("languages").into_iter().filter(|name| name != "all").collect(),
        code_bytes: limit("code", 1.0, MIB)?.map(|kibibytes| (kibibytes * 1024.0) as u64),
        derivation: time.is_none().then_some(derivation),
        ..Conditions::default()
    })
}

fn stated_time(Reader { root, problem, .. }: &Reader<'_>) -> Result<Option<f64>> {
    let in_yaml = problem.number(&["limits", "time_limit"], 1e-3, MAX_SECONDS)?;
    let mut stated = Vec::from_iter(in_yaml.map(|seconds| (root.real.join("problem.yaml"), seconds)));
    let hidden = root.real.join(".timelimit");
    let in_hidden = hidden.is_file().then(|| root.text(&hidden)).transpose()?;
    for (path, value) in [(hidden, in_hidden), (root.real.join(ini::FILE_NAME), ini::time_limit(root)?)] {
        let Some(value) = value.as_deref().map(str::trim) else { continue };
        let seconds = value.parse().ok().filter(|seconds| (1e-3..=MAX_SECONDS).contains(seconds));
        let seconds = seconds
            .ok_or_else(|| root.fault(&path, format!("a time limit is a number of seconds, and not `{value}`")))?;
        stated.push((path, seconds));
    }
    match stated.iter().tuple_windows().find(|(a, b)| a.1 != b.1) {
        Some(((first, a), (second, b))) => {
            Err(root.fault(second, format!("the time limit is {b} s here, but {a} s in {}", root.shown(first))))
        }
        None => Ok(stated.first().map(|&(_, seconds)| seconds)),
    }
}
