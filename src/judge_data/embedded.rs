//! The files of `gen/`, built into the binary.

use std::path::Path;

use super::{Lock, Plan};
use crate::export::{Package, Program, Rights, Statement};
use crate::model::{Comparison, Error, Problem, Result};

/// Pairs each path under `gen/` with its text.
macro_rules! embed {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../gen/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "castle/plan.toml",
    "castle/plan.lock",
    "castle/statement.md",
    "castle/validate_input.cpp",
    "castle/validate_answer.cpp",
    "castle/accepted/two_routes.py",
    "castle/accepted/two_states.cpp",
    "castle/wrong/only_forward.py",
    "castle/wrong/shared_visited.py",
    "castle/wrong/strict_deadline.cpp",
    "corridor/plan.toml",
    "corridor/plan.lock",
    "corridor/statement.md",
    "corridor/validate_input.cpp",
    "corridor/validate_answer.cpp",
    "corridor/accepted/every_triple.cpp",
    "corridor/accepted/hitting_set.py",
    "corridor/wrong/counts_lines.py",
    "corridor/wrong/overlooks_neighbours.py",
    "corridor/wrong/skips_first_cell.cpp",
];

const VALIDATOR_HEADER: (&str, &str) = ("strict_reader.h", include_str!("../../gen/strict_reader.h"));

pub fn default_plan(problem: &dyn Problem) -> Result<Plan> {
    Plan::parse(problem, &format!("gen/{}/plan.toml", problem.name()), text(problem, "plan.toml")?)
}

pub fn default_lock(problem: &dyn Problem) -> Result<Lock> {
    Lock::parse(problem, &format!("gen/{}/plan.lock", problem.name()), text(problem, "plan.lock")?.as_bytes())
}

/// The problem's statement and programs, without tests.
pub fn package(problem: &dyn Problem) -> Result<Package> {
    Ok(Package {
        name: problem.name().to_owned(),
        uuid: None,
        statement: Statement::new(text(problem, "statement.md")?, problem.name(), Path::new(""))?,
        limits: problem.limits(),
        samples: Vec::new(),
        secret: Vec::new(),
        input_validator: Some(validator(problem, "validate_input.cpp")?),
        answer_validator: Some(validator(problem, "validate_answer.cpp")?),
        checker: None,
        comparison: Comparison::Tokens,
        tolerance: None,
        accepted: programs_in(problem, "accepted"),
        wrong: programs_in(problem, "wrong"),
        rights: Rights::default(),
        notes: Vec::new(),
    })
}

fn text(problem: &dyn Problem, file: &str) -> Result<&'static str> {
    let path = format!("{}/{file}", problem.name());
    let found = FILES.iter().find(|(name, _)| *name == path);
    found.map(|(_, text)| *text).ok_or_else(|| Error::Usage(format!("`{}` has no built-in {file}", problem.name())))
}

fn validator(problem: &dyn Problem, file: &str) -> Result<Program> {
    let (header, contents) = VALIDATOR_HEADER;
    Ok(Program { headers: vec![(header.to_owned(), contents.into())], ..Program::new(file, text(problem, file)?) })
}

fn programs_in(problem: &dyn Problem, folder: &str) -> Vec<Program> {
    let prefix = format!("{}/{folder}/", problem.name());
    FILES.iter().filter_map(|(path, source)| Some(Program::new(path.strip_prefix(&prefix)?, *source))).collect()
}
