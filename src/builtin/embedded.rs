//! Embeds the files of `gen/` in the binary.

use std::path::Path;

use crate::export::{Package, ProgramFiles, SolutionVerdicts, Statement};
use crate::model::{Limits, Result, Verdict};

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

/// Returns a built-in problem's statement and programs as a package that has no tests yet.
pub fn package(problem: &str, limits: Limits) -> Result<Package> {
    let validator = |file: &str| ProgramFiles {
        headers: vec![(VALIDATOR_HEADER.0.to_owned(), VALIDATOR_HEADER.1.into())],
        ..ProgramFiles::new(file, text(problem, file))
    };
    let wrong = SolutionVerdicts { failures: vec![Verdict::WrongAnswer], ..<_>::default() };
    Ok(Package {
        input_validators: vec![validator("validate_input.cpp")],
        answer_validator: Some(validator("validate_answer.cpp")),
        accepted: programs_in(problem, "accepted"),
        wrong: programs_in(problem, "wrong").into_iter().map(|program| (program, wrong.clone())).collect(),
        name: problem.to_owned(),
        statement: Statement::new(text(problem, "statement.md"), problem, Path::new(""))?,
        limits,
        ..Package::default()
    })
}

pub fn text(problem: &str, file: &str) -> &'static str {
    let path = format!("{problem}/{file}");
    FILES.iter().find(|(name, _)| *name == path).expect("every built-in problem has the same files").1
}

fn programs_in(problem: &str, folder: &str) -> Vec<ProgramFiles> {
    let prefix = format!("{problem}/{folder}/");
    FILES.iter().filter_map(|(path, source)| Some(ProgramFiles::new(path.strip_prefix(&prefix)?, *source))).collect()
}
