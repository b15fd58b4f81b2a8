//! Renders the page that a student gets back. It holds their own result, and no other student's name, path or work.
//! It shows no secret test, unless the teacher asks for that.

use std::io;
use std::path::Path;

use askama::Template;

use super::{Card, Row, block, card, row};
use crate::model::{Failure, Minimality, Report, Resources, SolutionResult, Verdict};
use crate::report::class::Entry;
use crate::report::overview;
use crate::support::text::printable;

const UNFINISHED: &str = "Judging did not finish. The teacher's report says why.";

#[derive(Template)]
#[template(path = "student.html")]
struct Page {
    name: String,
    problem: String,
    verdict: Option<Verdict>,
    headline: String,
    /// The student's result, which shows only their smallest failure.
    row: Option<Row>,
    notes: Vec<String>,
    lists: Vec<List>,
}

/// A heading and its lines, each of which has a verdict, a name and a detail.
type List = (&'static str, Vec<(Verdict, String, String)>);

pub fn render(report: &Report, entry: &Entry<'_>, folder: &Path) -> io::Result<String> {
    let result = entry.result.map(|(_, result)| result);
    let headline = Some(entry.tried()).filter(|_| result.is_some_and(|result| result.cases > 0));
    let page = Page {
        name: entry.name(),
        problem: report.results.first().map(|result| printable(result.label())).unwrap_or_default(),
        verdict: entry.verdict(),
        headline: headline.unwrap_or_else(|| entry.remark()),
        row: result.map(|result| own_row(result, folder, report.shows_secret_tests)),
        notes: result.iter().flat_map(|result| notes(result, report.shows_secret_tests)).collect(),
        lists: result.map(lists).unwrap_or_default(),
    };
    page.render().map_err(io::Error::other)
}

fn own_row(result: &SolutionResult, folder: &Path, shows_secrets: bool) -> Row {
    let length = |failure: &Failure| folder.join(&failure.input).metadata().map_or(u64::MAX, |file| file.len());
    let shown = result.failures.iter().filter(|failure| shows_secrets || !failure.secret);
    let smallest = shown.min_by_key(|failure| (failure.minimality == Minimality::NotShrunk, length(failure)));
    let alone = |failure: &Failure| Card { is_open: true, case_id: None, saved: None, ..card(result, failure, folder) };
    let whole = row(result, folder);
    // The message of an error may quote the test on which it came, and that test's answer.
    let message =
        if result.unfinished && !shows_secrets { whole.message.map(|_| UNFINISHED.to_owned()) } else { whole.message };
    Row { cards: smallest.map(alone).into_iter().collect(), message, ..whole }
}

fn notes(result: &SolutionResult, shows_secrets: bool) -> Vec<String> {
    let secret =
        result.failures.first().filter(|_| !shows_secrets && result.failures.iter().all(|failure| failure.secret));
    let secret = secret.map(|failure| format!("the program {} on a secret test, which is not shown", failure.cause));
    secret.iter().chain(&result.notes).map(|note| block(note)).collect()
}

fn lists(result: &SolutionResult) -> Vec<List> {
    let subtasks = result.subtasks.iter();
    let subtasks = subtasks.map(|one| (one.verdict, printable(&one.name), overview::points(std::slice::from_ref(one))));
    let usage = |usage: Option<Resources>| usage.map(|usage| usage.to_string()).unwrap_or_default();
    let tests = result.tests.iter().map(|test| (test.verdict, printable(&test.name), usage(test.usage)));
    let mut lists = vec![("Subtasks", Vec::from_iter(subtasks)), ("Tests", tests.collect())];
    lists.retain(|(_, lines)| !lines.is_empty());
    lists
}
