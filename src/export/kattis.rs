//! The legacy problem package format, which Kattis imports.

use super::problem_package::{add_sources, add_statement, common_files, identity, size_limits};
use super::{Destination, Format, Package, Tree, problem_package};
use crate::model::Result;

pub const FORMAT: Format = Format {
    name: "kattis",
    description: "a legacy problem package, for Kattis",
    is_problem_package: true,
    has_statement: true,
    zips_a_folder: true,
    lay_out,
    advise,
};

pub fn lay_out(package: &Package) -> Result<Tree> {
    let mut tree = common_files(package)?;
    let flags = package.validator_flags();
    let comparison = match &package.output_validator()? {
        None if flags.is_empty() => "",
        None => &format!("validator_flags: {}\n", flags.join(" ")),
        Some(checker) => {
            add_sources(&mut tree, "output_validators/checker", checker);
            "validation: custom\n"
        }
    };
    // This version has no key for the time limit: the judge derives one from the accepted submissions.
    let yaml = format!("{}{comparison}limits:\n{}", identity(package), size_limits(package));
    tree.insert("problem.yaml".to_owned(), yaml.into());
    add_statement(&mut tree, "problem_statement/", package);
    for test in package.secret.iter().filter(|test| !test.purpose.is_empty()) {
        tree.insert(format!("data/secret/{}.desc", test.name), format!("{}\n", test.purpose).into());
    }
    Ok(tree)
}

fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    let mut advice = problem_package::advise(package, destination)?;
    let seconds = package.seconds();
    advice.push(format!("Kattis derives its own time limit; `icpc` and `domjudge` keep the {seconds} s"));
    Ok(advice)
}
