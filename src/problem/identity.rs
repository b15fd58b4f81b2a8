//! A problem's identity: a hash of everything that decides its cases and verdicts.
//!
//! Reports store it as `problem_sha256`, and `merge` refuses reports in which it differs. The hashed text must
//! therefore stay the same in every release, so it is spelled out here and never derived from our type names.

use std::path::PathBuf;

use super::{Arguments, Description, FixedTest, text_hash};
use crate::model::{Comparison, PackageFlags, Rule};
use crate::support::files;

/// Hashes the contents of the problem's files and none of their paths, so a copy elsewhere has the same identity.
/// `spec_meaning` is `Spec::meaning`, or empty for a problem without a spec.
pub fn identity(description: &Description, spec_meaning: &str) -> String {
    let Description { references, rejected, generators, validators, checker, interactor, tests, .. } = description;
    let timed = rejected.iter().filter(|file| file.expectation.as_ref().is_some_and(|it| it.bounds_time_limit));
    let programs = references.iter().chain(generators).chain(validators).chain(checker).chain(interactor).chain(timed);
    let included = description.conditions.included.iter().map(|(_, folder)| &**folder);
    let data = tests.iter().flat_map(FixedTest::files);
    let paths = programs.map(|file| &*file.path).chain(included).chain(data).flat_map(|path| match path.is_dir() {
        true => files::files_under(path).unwrap_or_default(),
        false => vec![PathBuf::from(path)],
    });
    let hashes = Vec::from_iter(paths.map(|path| text_hash(&path)));
    let (rule, tests) = (rule_text(&description.rule), Vec::from_iter(tests.iter().map(test_text)).join(", "));
    let typed: String = generators.iter().flat_map(|file| &file.arguments).map(|word| format!(" {word:?}")).collect();
    files::sha256(format!("{rule} [{tests}] {hashes:?}{spec_meaning}{typed}").as_bytes())
}

fn test_text(test: &FixedTest) -> String {
    let Arguments { validators, checker, rule, .. } = &*test.arguments;
    let rule = rule.as_ref().map_or("None".to_owned(), |rule| format!("Some({})", rule_text(rule)));
    let command = test.content.arguments();
    format!("(Arguments {{ validators: {validators:?}, checker: {checker:?}, rule: {rule} }}, {command:?})")
}

fn rule_text(Rule { comparison, tolerance, package_flags }: &Rule) -> String {
    let comparison = match comparison {
        Comparison::Tokens => "Tokens",
        Comparison::IgnoreCase => "IgnoreCase",
        Comparison::Lines => "Lines",
        Comparison::SpacedLines => "SpacedLines",
    };
    let flags =
        package_flags.map_or("None".to_owned(), |PackageFlags { minds_spacing: spacing, absolute, relative }| {
            format!("Some(PackageFlags {{ minds_spacing: {spacing}, absolute: {absolute:?}, relative: {relative:?} }})")
        });
    format!("Rule {{ comparison: {comparison}, tolerance: {tolerance:?}, package_flags: {flags} }}")
}
