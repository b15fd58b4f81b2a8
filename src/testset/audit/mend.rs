//! Adds the tests that an audit offers to the audited ones. It only ever creates files.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::model::{Case, Output, Result, TestCase};
use crate::problem::{Problem, TestFolder};
use crate::support::files::{self, name_of};
use crate::testset::{Results, listing};

/// The word in the name of an added test.
const MARK: &str = "audit";

/// Fails if there is no folder that tests could be added to. `tests` is the folder that the user named.
pub fn require_mendable(problem: &Problem, tests: Option<&Path>) -> Result<()> {
    let label = &problem.label;
    match tests {
        Some(folder) if folder.is_dir() => Ok(()),
        Some(path) => Err(usage!("--add needs a folder of tests, and {} is none", path.display())),
        None if problem.test_folders.iter().all(|folder| folder.path.is_none()) => Err(usage!(
            "--add needs a problem folder, an unpacked Kattis package or --tests DIR; {label} is none of these"
        )),
        None if problem.subtasks.iter().any(|subtask| !subtask.shares.is_empty()) => {
            Err(usage!("{label} gives points for single tests, so --add would change what each is worth"))
        }
        None => Ok(()),
    }
}

/// Adds each case that the right solutions pass, and returns the paths of the new inputs.
pub fn add_tests(problem: &Problem, tests: Option<&Path>, offered: &[(Case, Output)]) -> Result<Vec<PathBuf>> {
    let (results, mut added) = (Results::new(problem), Vec::new());
    for (number, (case, answer)) in (1..).zip(offered) {
        let test = TestCase::for_export(format!("offered-{number:02}"), case, answer.clone())?;
        if !results.is_agreed(&test)? {
            problem.notes.add(format!("warning: {} is not added, since a right solution fails it", test.name));
            continue;
        }
        let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
        if let Some(folder) = tests {
            let new = listing::add(Some(folder), (Path::new(MARK), false), [&input, &answer])?;
            added.extend(new.is_new.then_some(new.path));
            continue;
        }
        for TestFolder { path, answer_extension, .. } in problem.folders_for(case)? {
            let Some(folder) = path else { continue };
            let names = files::entries_in(folder)?.iter().map(|path| name_of(path)).collect_vec();
            let stem = next_stem(&names);
            // The answer comes first, since an input without one would break the package.
            files::write_new(&folder.join(format!("{stem}.{answer_extension}")), &answer)?;
            added.push(folder.join(format!("{stem}.in")));
            files::write_new(&added[added.len() - 1], &input)?;
        }
    }
    Ok(added)
}

/// Names a new test among files with these names. Where all tests are numbered, it takes the next number.
fn next_stem(names: &[String]) -> String {
    let stems = names.iter().filter_map(|name| name.strip_suffix(".in")).collect_vec();
    let digits = |stem: &str| stem.len() - stem.trim_start_matches(|letter: char| letter.is_ascii_digit()).len();
    let numbered =
        stems.iter().map(|stem| Some((stem[..digits(stem)].parse::<u32>().ok()?, stem.split_at(digits(stem)))));
    let last = numbered.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
    let stem = |step: u64| match last {
        Some((number, (written, rest))) => {
            let separator = rest.chars().next().filter(|letter| "-_.".contains(*letter)).unwrap_or('-');
            let suffix = if rest.is_empty() { String::new() } else { format!("{separator}{MARK}") };
            format!("{:0width$}{suffix}", u64::from(number) + step, width = written.len())
        }
        None => format!("{MARK}-{step:02}"),
    };
    let is_free = |stem: &String| names.iter().all(|name| !name.to_lowercase().starts_with(&format!("{stem}.")));
    (1..).map(stem).find(is_free).expect("the numbers do not run out")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_test_continues_the_numbering_and_takes_no_name_that_is_in_use() {
        for (names, stem) in [
            ("1.in 1.ans 9.in 10.in testdata.yaml", "11"),
            ("008-small.in 009-n1000.in", "010-audit"),
            ("01_a.in 02_b.in 03_audit.desc", "04_audit"),
            ("big.in 3.in audit-01.in", "audit-02"),
            ("", "audit-01"),
        ] {
            assert_eq!(next_stem(&names.split_whitespace().map(String::from).collect_vec()), stem);
        }
    }
}
