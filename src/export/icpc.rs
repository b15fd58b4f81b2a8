//! Exports version 2025-09 of the problem package format, which BAPCtools reads.

use itertools::Itertools;

use super::problem_package::{Layout, add_program, add_sources, add_statement, group_folder, identity, size_limits};
use super::yaml::yaml_string;
use super::{Destination, Format, Package, Tree, kattis, problem_package};
use crate::model::Result;

pub const FORMAT: Format = Format {
    name: "icpc",
    description: "a 2025-09 problem package, for BAPCtools",
    holds_points: false,
    lay_out,
    advise,
    ..kattis::FORMAT
};

/// The format has points, but BAPCtools refuses a package that uses them.
const LAYOUT: Layout = Layout { has_groups: true, has_points: false, is_legacy: false };

fn lay_out(package: &Package) -> Result<Tree> {
    let mut tree = LAYOUT.common_files(package)?;
    for (index, (subtask, arguments)) in package.subtasks.iter().enumerate() {
        let yaml = format!("input_validator_args: [{}]\n", arguments.iter().map(|word| yaml_string(word)).join(", "));
        tree.insert(format!("{}/test_group.yaml", group_folder(index, subtask)), yaml.into());
    }
    let mut yaml = format!(
        "problem_format_version: 2025-09\ntype: {}\n{}limits:\n  time_limit: {:?}\n{}",
        if package.is_interactive { "interactive" } else { "pass-fail" },
        identity(package, "credits"),
        package.seconds(),
        size_limits(package)
    );
    // The limit must be a multiple of the resolution, which is one second by default.
    if package.limits.time.subsec_nanos() != 0 {
        yaml += &format!("  time_resolution: {:?}\n", package.seconds());
    }
    tree.insert("problem.yaml".to_owned(), yaml.into());
    add_statement(&mut tree, "statement/", package)?;
    if let Some(validator) = &package.answer_validator {
        add_program(&mut tree, "answer_validators", validator);
    }
    let checker = package.output_validator()?;
    if let Some(checker) = &checker {
        add_sources(&mut tree, "output_validator", checker);
    }
    let flags = package.validator_flags();
    // The format wants every argument to be a string, so a number is quoted.
    let quoted = |word: &String| if word.starts_with(char::is_numeric) { yaml_string(word) } else { word.clone() };
    let arguments = format!("output_validator_args: [{}]\n", flags.iter().map(quoted).join(", "));
    for (folder, tests) in [("sample", &package.samples), ("secret", &package.secret)] {
        if checker.is_none() && !flags.is_empty() && !tests.is_empty() {
            tree.insert(format!("data/{folder}/test_group.yaml"), arguments.clone().into());
        }
    }
    for (stem, test) in LAYOUT.secret(package).into_iter().filter(|(_, test)| !test.purpose.is_empty()) {
        let yaml = format!("description: {}\n", yaml_string(&test.purpose));
        tree.insert(format!("{stem}.yaml"), yaml.into());
    }
    Ok(tree)
}

fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    let mut advice = problem_package::advise(package, destination)?;
    // BAPCtools pastes the name from problem.yaml into its LaTeX without escaping it.
    if let Some(mark) = package.statement.title().chars().find(|character| "#%{}\\".contains(*character)) {
        advice.push(format!("the title has `{mark}`, on which `bt pdf` may fail"));
    }
    Ok(advice)
}
