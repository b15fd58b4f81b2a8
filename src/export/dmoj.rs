//! Exports a problem folder for the DMOJ judge, with a statement to paste into its site.

use itertools::Itertools;

use super::problem_package::{Layout, add_program, add_sources};
use super::yaml::yaml_string;
use super::{Destination, Format, PLAIN, Package, ProgramFiles, Tree, comparison, statement};
use crate::model::{Result, TestCase};

pub const FORMAT: Format = Format {
    name: "dmoj",
    description: "init.yml and its tests, for DMOJ",
    has_statement: true,
    holds_points: true,
    lay_out,
    advise,
    ..PLAIN
};

/// DMOJ's default limit on output, in MiB.
const DEFAULT_OUTPUT_LIMIT: u64 = 24;

/// Whether DMOJ can build a checker. It puts all the files in one folder, and takes only one of Python.
pub fn can_run(checker: &ProgramFiles) -> bool {
    let is_c = [".c", ".cc", ".cpp"].iter().any(|ending| checker.file_name.ends_with(ending));
    let is_lone_script = checker.file_name.ends_with(".py") && checker.headers.is_empty();
    is_lone_script || is_c && !checker.has_subfolder()
}

fn lay_out(package: &Package) -> Result<Tree> {
    let mut tree = (PLAIN.lay_out)(package)?;
    let mut init = "checker: checker.py\n".to_owned();
    if let Some(checker) = &package.checker {
        add_sources(&mut tree, "checker", checker);
        let names = [&checker.file_name].into_iter().chain(checker.headers.iter().map(|(name, _)| name));
        let files = names.map(|name| yaml_string(&format!("checker/{name}"))).join(", ");
        // Without a language, DMOJ takes the newest C or C++ that it has.
        let language = if checker.file_name.ends_with(".py") { "PY3" } else { "null" };
        init = format!("checker:\n  name: checker.py\n  args: {{files: [{files}], lang: {language}, type: testlib}}\n");
    }
    tree.insert("checker.py".to_owned(), script(package)?.into());
    if let Some(limit) = package.output_limit(DEFAULT_OUTPUT_LIMIT) {
        init += &format!("output_limit_length: {}\n", limit << 20);
    }
    init += "test_cases:\n";
    let files = |test: &TestCase| {
        let [input, output] = ["in", "out"].map(|extension| yaml_string(&format!("{}.{extension}", test.name)));
        format!("in: {input}, out: {output}")
    };
    let has_points = !package.subtasks.is_empty();
    // DMOJ stops judging at a failure that costs no points, so such subtasks come last, and then the samples.
    for (subtask, _) in package.subtasks.iter().sorted_by_key(|(subtask, _)| subtask.points == 0.0) {
        init += &format!("- points: {}\n  batched:\n", subtask.points);
        init.extend(package.tests_of(subtask).map(|test| format!("  - {{{}}}\n", files(test))));
    }
    for test in package.tests().filter(|test| !has_points || test.is_sample) {
        init += &format!("- {{{}, points: {}}}\n", files(test), u8::from(!has_points));
    }
    tree.insert("init.yml".to_owned(), init.into());
    // DMOJ reads none of the remaining files, which are there for the problem setter.
    tree.insert("statement.md".to_owned(), statement::markdown(package, "")?.into());
    package.statement.add_images(&mut tree, "");
    for validator in &package.input_validators {
        add_program(&mut tree, "input_validators", validator);
    }
    Layout { has_groups: false, has_points, is_legacy: true }.add_submissions(&mut tree, package);
    Ok(tree)
}

/// DMOJ's own checkers all mind where lines break, so even a comparison of tokens needs a script.
fn script(package: &Package) -> Result<String> {
    Ok(match package.checker {
        Some(_) => include_str!("dmoj_checker.py").to_owned(),
        None => comparison::script(package.comparison_in_effect()?, package.tolerance),
    })
}

fn advise(package: &Package, _: &Destination) -> Result<Vec<String>> {
    let (seconds, kibibytes) = (package.seconds(), package.mebibytes() << 10);
    Ok(vec![format!(
        "DMOJ keeps the statement and the limits ({seconds} s, {kibibytes} KiB) on its site; see statement.md"
    )])
}
