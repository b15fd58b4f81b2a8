//! Summarises a class of students for every report format, with one entry for each student. All text is safe to print.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::overview;

use crate::model::{Report, SolutionResult, Student, Verdict};
use crate::support::files::{self, slug};
use crate::support::text::{counted, printable};

/// The subfolder of a report that holds the students' pages.
pub const PAGES: &str = "students";

pub struct Entry<'a> {
    pub student: &'a Student,
    /// The result of the student's program that counts, with its index in the report's results.
    pub result: Option<(usize, &'a SolutionResult)>,
    /// The path of the student's page, relative to the report's folder.
    pub page: String,
    /// Whether all of the student's programs were judged to the end, so that a mark would be right.
    pub is_settled: bool,
}

/// Makes an entry for each student. If one handed in several programs, the one named `main` counts; failing that,
/// `judge` takes the best and a search takes the worst.
pub fn entries(report: &Report) -> Vec<Entry<'_>> {
    let results: HashMap<&str, (usize, &SolutionResult)> =
        report.results.iter().enumerate().map(|(index, result)| (&*result.solution, (index, result))).collect();
    let merit = |(_, result): &(usize, &SolutionResult)| {
        let is_main = files::is_main(Path::new(&result.solution));
        let earned = score(result).map_or(0, |(earned, _)| (earned * 1e3) as u64);
        (is_main, earned, result.verdict.is_failure() == report.search.is_some(), result.cases > 0)
    };
    // Page names must differ even in lower case, since some file systems ignore letter case.
    let mut taken: HashSet<String> = HashSet::new();
    let entries = report.students.iter().map(|student| {
        let result = student.solutions.iter().rev().filter_map(|name| results.get(&**name).copied()).max_by_key(merit);
        let stem = slug(Some(student.name.as_ref()));
        let mut names = [stem.clone()].into_iter().chain((2_u64..).map(|number| format!("{stem}-{number}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not run out");
        let is_judged = |(_, result): &(usize, &SolutionResult)| {
            let lacks_tests =
                result.points().is_none() && result.tests.iter().any(|test| test.verdict == Verdict::Skipped);
            result.verdict != Verdict::Skipped && !result.unfinished && !lacks_tests
        };
        let is_main = result.is_some_and(|(_, result)| files::is_main(Path::new(&result.solution)));
        let is_settled = match result {
            Some(counted) if is_main => is_judged(&counted),
            _ => student.solutions.iter().all(|name| results.get(&**name).is_some_and(is_judged)),
        };
        Entry { student, result, page: format!("{PAGES}/{name}.html"), is_settled }
    });
    entries.collect()
}

/// Returns the score and the best score, if that is known. They count points if the problem has any, and otherwise
/// tests. A result that was cut short has none.
pub fn score(result: &SolutionResult) -> Option<(f64, Option<f64>)> {
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
    match result.points() {
        _ if result.unfinished => None,
        None => (!result.tests.is_empty()).then_some((passed as f64, Some(result.tests.len() as f64))),
        Some((earned, best)) => Some((overview::rounded(earned), best.map(overview::rounded))),
    }
}

pub fn best_score(report: &Report) -> Option<f64> {
    report.results.iter().filter_map(|result| score(result)?.1).reduce(f64::max)
}

impl Entry<'_> {
    pub fn verdict(&self) -> Option<Verdict> {
        self.result.map(|(_, result)| result.verdict)
    }

    pub fn name(&self) -> String {
        printable(&self.student.name)
    }

    pub fn file(&self) -> String {
        printable(self.result.map_or(&self.student.path, |(_, result)| &result.solution))
    }

    pub fn tried(&self) -> String {
        let Some((_, result)) = self.result else { return String::new() };
        match (result.tests.len() as u64).saturating_sub(result.cases) {
            0 => overview::tried(result),
            unrun => format!("{}, {unrun} more not run", overview::tried(result)),
        }
    }

    pub fn remark(&self) -> String {
        let Some((_, result)) = self.result else {
            let cause = self.student.message.as_deref().map(|cause| format!("nothing to run: {}", printable(cause)));
            return cause.unwrap_or_else(|| "not tried, as the run stopped early".to_owned());
        };
        let among = Some(self.student.solutions.len() as u64).filter(|&count| count > 1);
        let among = among.map(|count| format!(" (one of {})", counted(count, "program")));
        overview::short_remark(result) + &among.unwrap_or_default()
    }
}
