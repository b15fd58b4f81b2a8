//! Exports the legacy problem package format, which Kattis imports.

use itertools::Itertools;

use super::problem_package::{Layout, add_sources, add_statement, folder_within, group_folder, identity, size_limits};
use super::yaml::yaml_string;
use super::{Destination, Format, Package, Tree, problem_package};
use crate::model::Result;

pub const FORMAT: Format = Format {
    name: "kattis",
    description: "a legacy problem package, for Kattis",
    is_problem_package: true,
    has_statement: true,
    holds_points: true,
    zips_a_folder: true,
    lay_out: |package| legacy_files(package, !package.subtasks.is_empty()),
    advise,
};

pub fn legacy_files(package: &Package, has_points: bool) -> Result<Tree> {
    let layout = Layout { has_groups: has_points, has_points, is_legacy: true };
    let mut tree = layout.common_files(package)?;
    if has_points {
        tree.extend(groups(package).into_iter().map(|(folder, yaml)| (folder + "/testdata.yaml", yaml.into())));
    }
    let flags = package.validator_flags();
    let comparison = match &package.output_validator()? {
        None if flags.is_empty() => "",
        None => &format!("validator_flags: {}\n", flags.join(" ")),
        Some(checker) => {
            add_sources(&mut tree, "output_validators/checker", checker);
            if package.is_interactive { "validation: custom interactive\n" } else { "validation: custom\n" }
        }
    };
    // This version has no key for the time limit: the judge derives one from the accepted submissions.
    let kind = if has_points { "type: scoring\ngrading:\n  show_test_data_groups: true\n" } else { "" };
    let yaml = format!("{}{kind}{comparison}limits:\n{}", identity(package, "author"), size_limits(package));
    tree.insert("problem.yaml".to_owned(), yaml.into());
    add_statement(&mut tree, "problem_statement/", package)?;
    for (stem, test) in layout.secret(package).into_iter().filter(|(_, test)| !test.purpose.is_empty()) {
        tree.insert(format!("{stem}.desc"), format!("{}\n", test.purpose).into());
    }
    Ok(tree)
}

/// Returns each test folder with the text of its `testdata.yaml`. These give a submission that earns no points the
/// verdict of its first failure.
fn groups(package: &Package) -> Vec<(String, String)> {
    let total: f64 = package.subtasks.iter().map(|(subtask, _)| subtask.points).sum();
    let settings = |on_reject: &str, points: f64, flags: &str| {
        format!("on_reject: {on_reject}\nrange: 0 {points}\ngrader_flags: {flags}\n")
    };
    let mut groups = vec![
        ("data".to_owned(), settings("continue", total, "ignore_sample")),
        ("data/secret".to_owned(), settings("continue", total, "first_error accept_if_any_accepted")),
    ];
    if !package.samples.is_empty() {
        groups.push(("data/sample".to_owned(), settings("continue", 0.0, "first_error") + "accept_score: 0\n"));
    }
    groups.extend(package.subtasks.iter().enumerate().map(|(index, (subtask, arguments))| {
        let (points, flags) = (subtask.points, yaml_string(&arguments.join(" ")));
        let own = format!("accept_score: {points}\ninput_validator_flags: {flags}\n");
        (group_folder(index, subtask), settings("break", points, "min") + &own)
    }));
    for (index, (subtask, _)) in package.subtasks.iter().enumerate().filter(|(_, (subtask, _))| subtask.only_depends) {
        let homes = package.tests_of(subtask).map(|test| package.home_of(test)).unique();
        groups.extend(homes.filter(|&home| home != Some(index)).map(|home| {
            let flags = yaml_string(&home.map(|home| package.subtasks[home].1.join(" ")).unwrap_or_default());
            (folder_within(index, subtask, home), format!("input_validator_flags: {flags}\n"))
        }));
    }
    groups
}

fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    let mut advice = problem_package::advise(package, destination)?;
    let seconds = package.seconds();
    advice.push(format!("Kattis derives its own time limit; `icpc` and `domjudge` keep the {seconds} s"));
    Ok(advice)
}
