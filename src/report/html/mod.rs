//! Renders `report.html`, a single file with no scripts and nothing to fetch. The templates escape all that they are
//! given.

mod counts;
mod figure;
mod matrix;
mod picture;
mod plot;
pub mod student;
pub mod tests_page;

use std::io;
use std::path::Path;

use askama::Template;

use super::growth::Curve;
use super::headline::{RunStatus, headline};
use super::{audit, class, failure, overview};
use crate::model::{Failure, Report, SolutionResult, Verdict};
use crate::support::text::{printable, printable_lines};
use counts::Counts;
use figure::Figure;
use matrix::Matrix;
use picture::Picture;
use plot::Plot;

/// An input is cut off after this many characters, which is enough for the largest built-in grid.
const MAX_INPUT_CHARACTERS: usize = 24_000;
/// If there are more failures than this, only the first starts unfolded.
const MAX_UNFOLDED: usize = 4;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    command: String,
    headline: String,
    standing: &'static str,
    warning: Option<String>,
    settings: Vec<(&'static str, String)>,
    /// An audit's findings, as lists under headings. If there are any, they replace the results and the notes.
    findings: Vec<(&'static str, Vec<String>)>,
    notes: Vec<String>,
    /// The students of a class. If there are any, their table replaces the table of `rows`.
    students: Vec<class::Entry<'a>>,
    rows: Vec<Row>,
    matrix: Option<Matrix>,
    counts: Vec<Counts>,
}

struct Row {
    verdict: Verdict,
    problem: String,
    solution: String,
    tried: String,
    remark: String,
    message: Option<String>,
    cards: Vec<Card>,
}

/// The collapsible section of the page that shows one failure.
struct Card {
    verdict: Verdict,
    cause: String,
    size: String,
    is_open: bool,
    input: Option<String>,
    /// The names that the spec gives to the values on each line of the input.
    names: Option<String>,
    picture: Option<Picture>,
    figure: Option<Figure>,
    plot: Option<Plot>,
    slowness: Vec<String>,
    /// The expected output and the actual output, if they are worth showing.
    outputs: Option<(String, String)>,
    dialogue: Option<String>,
    stderr: String,
    remarks: Vec<String>,
    case_id: Option<String>,
    /// The input's path and the replay command, if the input was saved.
    saved: Option<(String, String)>,
}

pub fn render(report: &Report, folder: &Path) -> io::Result<String> {
    let (standing, headline) = headline(report);
    let mut rows: Vec<Row> = report.results.iter().map(|result| row(result, folder)).collect();
    let cards = rows.iter().map(|row| row.cards.len()).sum::<usize>();
    let unfolded = if cards <= MAX_UNFOLDED { cards } else { usize::from(report.audit.is_none()) };
    rows.iter_mut().flat_map(|row| &mut row.cards).take(unfolded).for_each(|card| card.is_open = true);
    let page = Page {
        command: printable(&report.command),
        headline,
        standing: match standing {
            RunStatus::Passed => "pass",
            RunStatus::Failed => "fail",
            RunStatus::Incomplete => "skip",
        },
        warning: overview::warning(report),
        settings: overview::settings(report),
        findings: audit::findings(report),
        notes: overview::notes(report),
        students: class::entries(report),
        rows,
        matrix: Matrix::of(report),
        counts: Counts::of(report),
    };
    page.render().map_err(io::Error::other)
}

impl Row {
    fn has_details(&self) -> bool {
        self.message.is_some() || !self.cards.is_empty()
    }
}

fn row(result: &SolutionResult, folder: &Path) -> Row {
    Row {
        verdict: result.verdict,
        problem: printable(result.label()),
        solution: printable(&result.solution),
        tried: overview::tried(result),
        remark: overview::remark(result),
        message: result.message.as_deref().map(block),
        cards: result.failures.iter().map(|failure| card(result, failure, folder)).collect(),
    }
}

fn card(result: &SolutionResult, failure: &Failure, folder: &Path) -> Card {
    let start = |input: String| match input.char_indices().nth(MAX_INPUT_CHARACTERS) {
        Some((cut, _)) => block(&input[..cut]) + "…",
        None => block(&input),
    };

    let notes = failure.notes.iter().map(|note| block(note));
    let replay = failure::replay_command(Some(failure.folder()), &result.solution, &result.origin);
    let (expected, actual) = failure::outputs(failure);
    let remarks = [failure::first_difference(failure), failure::shrinking(failure), failure::repeats(failure)];
    Card {
        verdict: failure.verdict,
        cause: printable(&failure.cause),
        size: printable(&failure.size),
        is_open: false,
        input: failure::saved_input(failure, Some(folder)).map(start),
        names: failure.sketch.as_ref().map(|sketch| block(&sketch.names.join("\n"))),
        figure: failure.sketch.as_ref().and_then(Figure::of),
        picture: failure.drawing.as_ref().map(Picture::of),
        plot: Curve::of(failure).as_ref().map(Plot::of),
        slowness: failure::slowness(failure).collect(),
        outputs: failure::shows_outputs(failure).then(|| (block(expected), block(actual))),
        dialogue: failure.dialogue.as_deref().map(block),
        stderr: block(&failure.stderr),
        remarks: remarks.into_iter().flatten().chain(notes).collect(),
        case_id: failure.case_id.as_deref().map(printable),
        saved: (!failure.input.is_empty()).then(|| (printable(&failure.input), replay)),
    }
}

fn block(text: &str) -> String {
    printable_lines(text).join("\n")
}
