//! Lists the files and folders of a Kattis package, and refuses one that a judge would not find under its name.

use std::path::Path;

use crate::load::package::Root;
use crate::load::treatment::Treatment::*;
use crate::load::treatment::{self, Rows};
use crate::model::Result;
use crate::support::files::{self, name_of};

const AT_THE_TOP: Rows = &[
    ("problem.yaml .timelimit domjudge-problem.ini input.spec data submissions include graders", Honoured),
    ("input_validators input_format_validators output_validator output_validators", Honoured),
    ("statement problem_statement solution attachments generators answer_validators", WithoutBearing),
    ("input_visualizer output_visualizer .memlimit", WithoutBearing),
    ("static_validator static_validators", Refused("the problem has a static validator")),
];

const IN_DATA: Rows = &[
    ("sample secret testdata.yaml test_group.yaml", Honoured),
    ("invalid_input invalid_answer invalid_output valid_output bad fuzz testing_tool_test", WithoutBearing),
];

const OF_A_TEST: Rows = &[
    (".in .ans .yaml", Honoured),
    (".out .interaction .statement .download .hint .desc .png .jpg .jpeg .svg", WithoutBearing),
    (".files", Refused("the test comes with files")),
];

pub fn check(root: &Root) -> Result<()> {
    for path in root.entries(&root.real)? {
        match treatment::of(AT_THE_TOP, &name_of(&path)) {
            Some(Refused(need)) if !root.entries(&path)?.is_empty() => return Err(root.unsupported(&path, need)),
            Some(_) => {}
            None => require_no_near_miss(root, &path, AT_THE_TOP)?,
        }
    }
    for path in root.entries(&root.real.join("data"))? {
        require_no_near_miss(root, &path, IN_DATA)?;
        let is_known = treatment::names(IN_DATA).any(|(name, _)| plain(name) == plain(&name_of(&path)));
        let is_test = |file: &Path| files::has_extension(file, "in") && file.with_extension("ans").exists();
        let holds_tests = path.is_dir() && !is_known && files::files_under(&path)?.iter().any(|file| is_test(file));
        if holds_tests || files::has_extension(&path, "in") {
            return Err(root.fault(&path, "would not be run; move it into sample/ or secret/, or out of data/"));
        }
    }
    Ok(())
}

/// Fails on a file in a group of tests that is refused, or whose name misses that of a file of settings.
pub fn check_in_group(root: &Root, path: &Path) -> Result<()> {
    let ending = path.extension().map(|ending| format!(".{}", ending.to_string_lossy().to_lowercase()));
    if let Some(Refused(need)) = ending.and_then(|ending| treatment::of(OF_A_TEST, &ending)) {
        return Err(root.unsupported(path, need));
    } else if files::has_extension(path, "yml") && path.with_extension("in").exists() {
        return Err(root.fault(path, "would not be read; end its name in .yaml"));
    } else if path.is_file() && !path.with_extension("in").exists() {
        require_no_near_miss(root, path, IN_DATA)?;
    }
    Ok(())
}

fn require_no_near_miss(root: &Root, path: &Path, rows: Rows) -> Result<()> {
    let name = name_of(path);
    let is_near = |&(known, treatment): &(&str, _)| treatment != WithoutBearing && plain(known) == plain(&name);
    match treatment::names(rows).find(is_near).filter(|_| treatment::of(rows, &name).is_none()) {
        Some((meant, _)) => Err(root.fault(path, format!("would not be read; did you mean `{meant}`?"))),
        None => Ok(()),
    }
}

/// Drops what people get wrong in a name: letter case, separators, a plural, and the short ending of YAML files.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "").replace(".yml", ".yaml").trim_end_matches('s').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_these_tables() {
        for (place, rows) in [("The package", AT_THE_TOP), ("`data`", IN_DATA), ("A test", OF_A_TEST)] {
            treatment::require_in_manual(place, treatment::names(rows));
        }
    }
}
