//! Renders the page that a student gets back. It holds their own result, and no other student's name, path or work.
//! It shows no secret test, unless the teacher asks for that.

use std::io;
use std::path::Path;

use askama::Template;
use itertools::Itertools;

use super::{Card, Row, block, card, row};
use crate::model::{Failure, Minimality, Report, SolutionResult, TestResult, Verdict};
use crate::report::class::Entry;
use crate::report::{failure, overview};
use crate::support::files;
use crate::support::text::{printable, printable_lines};

const UNFINISHED: &str = "Judging did not finish. The teacher's report says why.";

#[derive(Template)]
#[template(path = "student.html")]
pub struct Page {
    name: String,
    problem: String,
    verdict: Option<Verdict>,
    headline: String,
    /// What the verdict means, for someone who has never met a judge.
    meaning: &'static str,
    /// The student's result, which shows only their smallest failure.
    row: Option<Row>,
    notes: Vec<String>,
    lists: Vec<List>,
    /// The name and the lines of each of their files.
    code: Vec<(String, Vec<String>)>,
}

#[derive(Template)]
#[template(path = "student.txt")]
struct Text<'a> {
    page: &'a Page,
}

/// A heading and its lines, each of which has a verdict, a name and a detail.
type List = (&'static str, Vec<(Verdict, String, String)>);

impl Page {
    pub fn of(report: &Report, entry: &Entry<'_>, folder: &Path) -> Self {
        let result = entry.result.map(|(_, result)| result);
        let headline = Some(entry.tried()).filter(|_| result.is_some_and(|result| result.cases > 0));
        let code = result.iter().flat_map(|result| &result.code);
        Self {
            name: entry.name(),
            problem: report.results.first().map(|result| printable(result.label())).unwrap_or_default(),
            verdict: entry.verdict(),
            headline: headline.unwrap_or_else(|| entry.remark()),
            meaning: result.map_or("No program was found in what you handed in.", meaning),
            row: result.map(|result| own_row(result, folder, report.shows_secret_tests)),
            notes: result.iter().flat_map(|result| notes(result, report.shows_secret_tests)).collect(),
            lists: result.map(lists).unwrap_or_default(),
            code: code.map(|(name, text)| (printable(name), printable_lines(&text.replace('\t', "    ")))).collect(),
        }
    }

    pub fn html(&self) -> io::Result<String> {
        self.render().map_err(io::Error::other)
    }

    pub fn text(&self) -> io::Result<String> {
        Text { page: self }.render().map_err(io::Error::other)
    }

    fn message_heading(&self) -> &'static str {
        if self.verdict == Some(Verdict::CompileError) { "What the compiler says" } else { "Why it was not judged" }
    }
}

fn meaning(result: &SolutionResult) -> &'static str {
    match result.verdict {
        Verdict::Accepted if result.has_failed() => "Your answers are allowed, but better ones would earn more points.",
        Verdict::Accepted => "Your program gave the right answer every time.",
        Verdict::Unchecked => "Your program ran without an error, but its answers were not checked.",
        Verdict::WrongAnswer => "Your program runs to its end, but on some input it does not print the right answer.",
        Verdict::RuntimeError => "On some input, your program stops with an error.",
        Verdict::TimeLimit => {
            "On some input, your program takes too long. Look for a loop that never ends, or for a faster method."
        }
        Verdict::MemoryLimit => {
            "On some input, your program uses too much memory. Look for a list or a recursion that keeps growing."
        }
        Verdict::OutputLimit => "On some input, your program prints far too much. Look for a loop that never ends.",
        Verdict::CompileError => {
            "Your program could not be started, because its code has an error. If there are several, start with the first."
        }
        Verdict::Skipped => "Your program has not been judged. That is no fault of yours.",
    }
}

fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted | Verdict::Unchecked => "passed",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::RuntimeError | Verdict::CompileError => "stopped with an error",
        Verdict::TimeLimit => "too slow",
        Verdict::MemoryLimit => "too much memory",
        Verdict::OutputLimit => "too much output",
        Verdict::Skipped => "not run",
    }
}

fn own_row(result: &SolutionResult, folder: &Path, shows_secrets: bool) -> Row {
    let length = |failure: &Failure| folder.join(&failure.input).metadata().map_or(u64::MAX, |file| file.len());
    let shown = result.failures.iter().filter(|failure| shows_secrets || !failure.secret);
    let smallest = shown.min_by_key(|failure| (failure.minimality == Minimality::NotShrunk, length(failure)));
    let alone = |found: &Failure| {
        let notes = found.notes.iter().map(|note| without_flags(note)).filter(|note| !note.is_empty());
        let difference = failure::first_difference(found).map(|text| text.replacen(", token ", ", word ", 1));
        let remarks = difference.into_iter().chain(notes).collect();
        Card { is_open: true, case_id: None, saved: None, size: String::new(), remarks, ..card(result, found, folder) }
    };
    let whole = row(result, folder);
    // The message of an error may quote the test on which it came, and that test's answer.
    let message =
        if result.unfinished && !shows_secrets { whole.message.map(|_| UNFINISHED.to_owned()) } else { whole.message };
    let solution = printable(&files::name_of(Path::new(&result.solution)));
    Row { cards: smallest.map(alone).into_iter().collect(), message, solution, ..whole }
}

/// Drops the sentences that name one of our flags, since a student does not run gridstress.
fn without_flags(note: &str) -> String {
    block(note.split_inclusive(". ").filter(|sentence| !sentence.contains(" --")).join("").trim_end())
}

fn notes(result: &SolutionResult, shows_secrets: bool) -> Vec<String> {
    let secret =
        result.failures.first().filter(|_| !shows_secrets && result.failures.iter().all(|failure| failure.secret));
    // The cause of a failure may quote the test, as an exception's message or an exit code can.
    let secret =
        secret.map(|failure| format!("it fails on a secret test, which is not shown ({})", in_words(failure.verdict)));
    secret.iter().chain(&result.notes).map(|note| without_flags(note)).filter(|note| !note.is_empty()).collect()
}

fn lists(result: &SolutionResult) -> Vec<List> {
    let subtasks = result.subtasks.iter();
    let subtasks = subtasks.map(|one| (one.verdict, printable(&one.name), overview::points((one.earned, one.points))));
    let line = |test: &TestResult| (test.verdict, printable(&test.name), in_words(test.verdict).to_owned());
    let mut lists = vec![("Subtasks", Vec::from_iter(subtasks)), ("Tests", result.tests.iter().map(line).collect())];
    lists.retain(|(_, lines)| !lines.is_empty());
    lists
}
