//! Renders one failure as lines of coloured text: the input, its drawing, and the expected output beside the actual
//! one.

use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::abridged::abridged;
use super::drawing;
use super::growth::Curve;
use crate::model::{Difference, Failure, Minimality, Origin, SolutionResult, Verdict};
use crate::support::files;
use crate::support::text::{counted, printable, printable_lines, shell_command, table};

const MAX_INPUT_LINES: usize = 30;
const MAX_INPUT_WIDTH: usize = 60;
const MAX_OUTPUT_LINES: usize = 12;
const MAX_OUTPUT_WIDTH: usize = 40;
const LABEL: Style = Style::new().dimmed();

/// Reads the text of the shrunk input, if it was saved in the report's `folder`.
pub fn saved_input(failure: &Failure, folder: Option<&Path>) -> Option<String> {
    let bytes = files::read_large(&files::file_within(folder?, &failure.input).ok()?).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Describes a failure without colour, and with paths relative to the report's `folder`.
pub fn plain(result: &SolutionResult, failure: &Failure, folder: Option<&Path>) -> String {
    let mut lines = describe(failure, saved_input(failure, folder).as_deref());
    lines.extend(failure.case_id.iter().map(|id| format!("case    {}", printable(id))));
    if !failure.input.is_empty() {
        lines.push(format!("input   {}", printable(&failure.input)));
        lines.push(format!("replay  {}", replay_command(Some(failure.folder()), &result.solution, &result.origin)));
    }
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}

/// Describes a failure in coloured lines. `input` is the text of the shrunk input, if it is available.
pub fn describe(failure: &Failure, input: Option<&str>) -> Vec<String> {
    let drawn = failure.drawing.as_ref().filter(|drawing| drawing.rows.len() <= MAX_INPUT_LINES);
    // A character takes at most four bytes, so a longer text cannot fit and need not be split into lines.
    let whole =
        input.filter(|text| text.len() <= MAX_INPUT_LINES * (4 * MAX_INPUT_WIDTH + 2)).map(printable_lines).filter(
            |lines| lines.len() <= MAX_INPUT_LINES && lines.iter().all(|line| line.chars().count() <= MAX_INPUT_WIDTH),
        );
    // A built-in problem's input is drawn, and a designed one is described in words.
    let short = input
        .filter(|_| failure.drawing.is_none() && failure.shape.is_none())
        .map(|text| abridged(text, MAX_INPUT_WIDTH));
    let input = match (whole, short) {
        (Some(lines), _) => ("input", with_names(lines, failure)),
        (None, short) => ("input, in short", short.unwrap_or_default()),
    };
    let (expected, actual) = outputs(failure);
    // A checker that works without a reference leaves no answer to show.
    let is_judged_alone =
        expected.is_empty() && failure.difference.is_none() && failure.verdict == Verdict::WrongAnswer;
    let mut lines = side_by_side([
        input,
        ("", drawn.map(drawing::grid).map(|grid| [vec![String::new()], grid].concat()).unwrap_or_default()),
        ("dialogue (< received, > sent)", failure.dialogue.as_deref().map(dialogue).unwrap_or_default()),
        (
            "expected",
            if shows_outputs(failure) && !is_judged_alone { output(expected, AnsiColor::Green) } else { Vec::new() },
        ),
        ("actual", if shows_outputs(failure) { output(actual, AnsiColor::Red) } else { Vec::new() }),
    ]);
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines.extend(slowness(failure));
    lines.extend(first_difference(failure));
    lines.extend(drawn.map(drawing::legend));
    lines.extend(failure.drawing.iter().map(|drawing| printable(&drawing.caption)));
    if !failure.stderr.is_empty() {
        lines.push("Standard error ends:".to_owned());
        lines.extend(printable_lines(&failure.stderr).iter().map(|line| format!("{LABEL}|{LABEL:#} {line}")));
    }
    lines.extend(shrinking(failure));
    lines.extend(repeats(failure));
    lines.extend(failure.notes.iter().flat_map(|note| printable_lines(note)));
    lines
}

/// Whether the outputs are worth showing. They are not if there is no known answer, if only the input's size matters,
/// or if a check or an interactor gave the verdict.
pub fn shows_outputs(failure: &Failure) -> bool {
    !failure.unchecked
        && failure.check.is_none()
        && failure.shape.is_none()
        && (failure.dialogue.is_none() || !failure.actual.is_empty())
}

/// Describes a failure on a large input: the shape of the input, and how time or memory grew with its size.
pub fn slowness(failure: &Failure) -> impl Iterator<Item = String> {
    let shape = failure.shape.as_ref().map(|shape| format!("The input: {}.", printable(shape)));
    shape.into_iter().chain(Curve::of(failure).map(|curve| curve.sentence()))
}

/// Adds to each line of an input the names that the spec gives to its values.
fn with_names(lines: Vec<String>, failure: &Failure) -> Vec<String> {
    let Some(sketch) = failure.sketch.as_ref().filter(|sketch| sketch.names.len() == lines.len()) else { return lines };
    let named = |(line, names): (String, &String)| vec![line + " ", format!("{LABEL}{}{LABEL:#}", printable(names))];
    table(&lines.into_iter().zip(&sketch.names).map(named).collect::<Vec<Vec<String>>>())
}

/// Returns the expected and the actual output: whole if they fit on the screen, and otherwise the parts around their
/// first difference.
pub fn outputs(failure: &Failure) -> (&str, &str) {
    let fits = |text: &str| {
        text.lines().count() <= MAX_OUTPUT_LINES && text.lines().all(|line| line.len() <= MAX_OUTPUT_WIDTH)
    };
    // If the differing tokens are equal, the spacing differs. The context is shown then, since the whole outputs have
    // lost their leading blanks.
    let is_whole = |at: &Difference| fits(&failure.expected) && fits(&failure.actual) && at.expected != at.actual;
    match failure.difference.as_ref().filter(|at| !is_whole(at)) {
        Some(at) => (&at.expected_context, &at.actual_context),
        None => (&failure.expected, &failure.actual),
    }
}

/// Says where the outputs first differ. Returns `None` if each is a single short token, since the difference is then
/// obvious.
pub fn first_difference(failure: &Failure) -> Option<String> {
    let Difference { line, token, expected, actual, .. } = failure.difference.as_ref()?;
    let is_short = |text: &str| text.len() <= MAX_OUTPUT_WIDTH && !text.contains(char::is_whitespace);
    let what = match (expected, actual) {
        (Some(expected), Some(actual)) if expected == actual && !expected.ends_with('…') => {
            format!("the spacing before `{actual}` differs")
        }
        _ if is_short(&failure.expected) && is_short(&failure.actual) || failure.actual.is_empty() => return None,
        (Some(expected), Some(actual)) => format!("expected `{expected}`, found `{actual}`"),
        (Some(expected), None) => format!("expected `{expected}`, but the output ends"),
        (None, actual) => format!("expected the end, found `{}`", actual.as_deref()?),
    };
    Some(printable(&format!("First difference at line {line}, token {token}: {what}.")))
}

/// Says how many cases failed in the same way, if more than one did.
pub fn repeats(failure: &Failure) -> Option<String> {
    (failure.occurrences > 1).then(|| format!("{} failed in this way.", counted(failure.occurrences, "case")))
}

pub fn shrinking(failure: &Failure) -> Option<String> {
    let (from, to) = (printable(&failure.original_size), printable(&failure.size));
    let calls = counted(failure.shrink_calls, "run");
    let outcome = match failure {
        Failure { interrupted: true, .. } => "interrupted",
        Failure { shape: Some(_), .. } => "the least round size at which this shape fails",
        _ => failure.minimality.describe(),
    };
    match failure.minimality {
        Minimality::NotShrunk => None,
        Minimality::Unedited if from == to => None,
        Minimality::Unedited => Some(format!("Another seed gave this input of {to}, in place of one of {from}.")),
        _ if from == to => Some(format!("Still {to} after {calls} of shrinking: {outcome}.")),
        _ => Some(format!("Shrunk from {from} to {to} in {calls}: {outcome}.")),
    }
}

fn output(text: &str, colour: AnsiColor) -> Vec<String> {
    let style = colour.on_default();
    let mut lines = printable_lines(text);
    if lines.is_empty() {
        lines.push("(nothing)".to_owned());
    } else if lines.len() > MAX_OUTPUT_LINES {
        lines.splice(MAX_OUTPUT_LINES.., ["…".to_owned()]);
    }
    lines.iter().map(|line| format!("{style}{}{style:#}", console::truncate_str(line, MAX_OUTPUT_WIDTH, "…"))).collect()
}

fn dialogue(text: &str) -> Vec<String> {
    let lines = printable_lines(if text.is_empty() { "(nothing)" } else { text });
    lines.iter().map(|line| console::truncate_str(line, MAX_OUTPUT_WIDTH, "…").into_owned()).collect()
}

fn side_by_side<const N: usize>(blocks: [(&str, Vec<String>); N]) -> Vec<String> {
    let titled = |(title, lines): (&str, Vec<String>)| [vec![format!("{LABEL}{title}{LABEL:#}")], lines].concat();
    let blocks: Vec<Vec<String>> = blocks.into_iter().filter(|(_, lines)| !lines.is_empty()).map(titled).collect();
    let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |block: &Vec<String>, row: usize| format!("{}  ", block.get(row).map_or("", String::as_str));
    let rows: Vec<Vec<String>> = (0..height).map(|row| blocks.iter().map(|block| cell(block, row)).collect()).collect();
    table(&rows)
}

/// Returns the command that replays the repro in `folder`, or the latest one. A solution given by `--cmd` is repeated
/// in it, since a stored command is never run by itself.
pub fn replay_command(folder: Option<&str>, solution: &str, origin: &Origin) -> String {
    let again: &[&str] = if matches!(origin, Origin::Command { .. }) { &["--cmd", solution] } else { &[] };
    shell_command(["gridstress", "replay"].into_iter().chain(folder).chain(again.iter().copied()))
}
