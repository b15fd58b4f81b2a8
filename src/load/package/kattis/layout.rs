//! Lists the files and folders of a Kattis package, and refuses one that a judge would not find under its name.

use std::path::{Path, PathBuf};

use super::may_be_program;
use crate::load::package::Root;
use crate::load::package::links::GENERATORS_LIST;
use crate::load::treatment::Treatment::*;
use crate::load::treatment::{self, Rows};
use crate::model::Result;
use crate::runner::Table;
use crate::support::files::{self, name_of};

/// A file that stands for a link holds only a path, which is no longer than this.
const MAX_LINK_BYTES: u64 = 300;

const AT_THE_TOP: Rows = &[
    ("problem.yaml .timelimit domjudge-problem.ini input.spec data submissions include graders", Honoured),
    ("input_validators input_format_validators output_validator output_validators", Honoured),
    (GENERATORS_LIST, Honoured),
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

/// The format's codes of languages. A folder of `include` may also have the name of one of ours.
const IN_INCLUDE: &str = "default ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang \
    forth fortran fsharp gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim objectivec \
    ocaml octave odin pascal perl php prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk \
    snobol swift typescript visualbasic zig";

pub fn check(root: &Root) -> Result<()> {
    for path in root.entries(&root.real)? {
        match treatment::of(AT_THE_TOP, &name_of(&path)) {
            Some(Refused(need)) if !root.entries(&path)?.is_empty() => return Err(root.unsupported(&path, need)),
            Some(Honoured) => require_no_link_as_text(root, &path)?,
            Some(_) => {}
            None => require_no_near_miss(root, &path, AT_THE_TOP)?,
        }
    }
    for path in root.entries(&root.real.join("data"))? {
        require_no_near_miss(root, &path, IN_DATA)?;
        if treatment::of(IN_DATA, &name_of(&path)) == Some(Honoured) {
            require_no_link_as_text(root, &path)?;
        }
        let is_known = treatment::names(IN_DATA).any(|(name, _)| plain(name) == plain(&name_of(&path)));
        let is_test = |file: &Path| files::has_extension(file, "in") && file.with_extension("ans").exists();
        let holds_tests = path.is_dir() && !is_known && files::files_under(&path)?.iter().any(|file| is_test(file));
        if holds_tests || files::has_extension(&path, "in") {
            return Err(root.fault(&path, "would not be run; move it into sample/ or secret/, or out of data/"));
        }
    }
    for path in root.entries(&root.real.join("include"))? {
        let name = name_of(&path);
        let is_language = IN_INCLUDE.split(' ').any(|code| code == name) || Table::get()?.named(&name).is_ok();
        let is_unread = if path.is_dir() { !is_language } else { may_be_program(&path) };
        if is_unread {
            let message = "would be added to no submission; include/ takes folders such as `cpp` and `python3`";
            return Err(root.fault(&path, message));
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
    if path.extension().is_none() || files::has_any_extension(path, &["in", "ans"]) {
        require_no_link_as_text(root, path)?;
    }
    Ok(())
}

/// Where git cannot make a link, it writes a file that holds the link's target.
pub fn require_no_link_as_text(root: &Root, path: &Path) -> Result<()> {
    let is_short = path.metadata().is_ok_and(|file| (1..=MAX_LINK_BYTES).contains(&file.len()));
    let target = is_short.then(|| std::fs::read_to_string(path).ok()).flatten().map(PathBuf::from);
    // A shared folder may be missing, since the problem was copied out of its contest.
    let is_found = |target: &Path| {
        files::parent_of(path).join(target).exists() || path.extension().is_none() && target.starts_with("..")
    };
    if target.is_some_and(|target| target.extension() == path.extension() && is_found(&target)) {
        let advice = "check the package out with `git -c core.symlinks=true`, or use a zip of it";
        return Err(root.fault(path, format!("is a link that was saved as text; {advice}")));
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
