//! Exports the formats that hold tests and nothing else.

use super::{Destination, Format, Package, Tree, add_test};
use crate::model::{Comparison, PackageFlags, Result};

pub const PLAIN: Format = Format {
    name: "plain",
    description: "NAME.in and NAME.out pairs",
    is_problem_package: false,
    has_statement: false,
    holds_points: false,
    zips_a_folder: false,
    lay_out: plain,
    advise: plain_advice,
};

pub const QDUOJ: Format = Format {
    name: "qduoj",
    description: "1.in, 1.out and so on, for QDUOJ",
    lay_out: qduoj,
    advise: qduoj_advice,
    ..PLAIN
};

fn plain(package: &Package) -> Result<Tree> {
    let mut tree = Tree::default();
    package.tests().for_each(|test| add_test(&mut tree, &test.name, "out", test));
    Ok(tree)
}

fn plain_advice(package: &Package, _: &Destination) -> Result<Vec<String>> {
    let need = match package.comparison_in_effect()? {
        _ if package.is_interactive => "the problem's interactor",
        _ if package.checker.is_some() || package.tolerance.is_some() => "the problem's checker or tolerance",
        _ if package.flags != PackageFlags::default() => "the package's validator flags",
        Comparison::Tokens => return Ok(Vec::new()),
        Comparison::IgnoreCase => "a comparison that ignores letter case",
        Comparison::Lines | Comparison::SpacedLines => "a comparison in which blanks count",
    };
    Ok(vec![format!("these tests need {need}, which `plain` does not hold")])
}

/// Numbers the tests from 1 without padding, since QDUOJ's importer counts so and stops at the first gap.
fn qduoj(package: &Package) -> Result<Tree> {
    if package.tolerance.is_some() || package.comparison == Comparison::IgnoreCase {
        let leniency = if package.tolerance.is_some() { "has a tolerance" } else { "ignores letter case" };
        bail!("`{}` {leniency}, which format `qduoj` cannot hold; use kattis, icpc, domjudge or dmoj", package.name);
    }
    let ends_line_in_blank =
        |answer: &[u8]| answer.trim_ascii_end().windows(2).any(|pair| matches!(pair, [b' ' | b'\t', b'\r' | b'\n']));
    if package.has_answer(ends_line_in_blank)? {
        bail!(
            "an answer has a line that ends in a blank, which QDUOJ would demand of every solution; mend the reference"
        );
    }
    let mut tree = Tree::default();
    for (number, test) in (1..).zip(package.tests()) {
        add_test(&mut tree, &format!("{number}"), "out", test);
    }
    Ok(tree)
}

fn qduoj_advice(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    let (seconds, mebibytes) = (package.seconds(), package.mebibytes());
    let mut advice = vec![
        format!("QDUOJ takes the statement and the limits ({seconds} s, {mebibytes} MiB) in its own form"),
        "QDUOJ is stricter than tokens: every blank and line break counts, but for those at the very end".to_owned(),
    ];
    if !destination.is_archive() {
        advice.push("QDUOJ imports an archive; end --out in .zip to get one".to_owned());
    }
    Ok(advice)
}
