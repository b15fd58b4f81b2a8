//! Removes whole tests from an input that holds several. A test ends where the validator accepts it alone, so its own
//! format need not be known.

use super::reduce::{count_gone, reduce};
use super::session::{EditResult, Session};
use super::tokenized::{MAX_RECORD_WIDTH, Text};
use super::{distinct, tiling};
use crate::model::Stop;

/// The first round looks for at most this many tests. Each further round looks for twice as many.
const FIRST_ROUND: usize = 64;
/// A regular split into fewer tests than this is not trusted, since it could fit the input by chance.
const FEW_TESTS: usize = 8;

/// Describes what surrounds the tests in an input: a count before them, or a terminator after them.
#[derive(Clone, Copy)]
struct Frame {
    /// The number of tests, if the first line states it.
    count: Option<usize>,
    start: usize,
    /// The line at which the tests end. Any lines from here on are a terminator.
    end: usize,
}

pub fn cut(session: &mut Session<'_>) -> Result<(), Stop> {
    let mut most = session.depth(FIRST_ROUND, 2_000);
    while cut_once(session, most)? {
        most = most.saturating_mul(2);
    }
    Ok(())
}

/// Looks for up to `most` tests and tries to remove them. Returns whether it removed some and there are more to look
/// at.
fn cut_once(session: &mut Session<'_>, most: usize) -> Result<bool, Stop> {
    let text = session.text();
    let height = text.height();
    let first = text.tokens(0).next().filter(|_| text.width(0) == 1);
    let count = first.and_then(|token| text.natural(token)).filter(|count| (2..height).contains(count));
    // An input with one test on each line is skipped, since the pass over counted lists handles it.
    let counted = count.filter(|count| count + 1 < height).map(|_| Frame { count, start: 1, end: height });
    let uncounted = [1, 0].into_iter().filter(|terminator| height > terminator + 2);
    let uncounted = uncounted.filter(|&terminator| terminator == 0 || is_terminator(&text, height - 1));
    let uncounted = uncounted.map(|terminator| Frame { count: None, start: 0, end: height - terminator });
    for frame in counted.into_iter().chain(uncounted) {
        let regular = tiling::bounds(&text, frame.start..frame.end, frame.count);
        for bounds in regular.filter(|bounds| bounds.len() > FEW_TESTS).take(2) {
            if remove_tests(session, &text, frame, &bounds)? != EditResult::Refused {
                return Ok(false);
            }
        }
        let bounds = find_bounds(session, &text, frame, most)?;
        if bounds.len() > 1 {
            return Ok(remove_tests(session, &text, frame, &bounds)? == EditResult::Adopted && bounds.len() > most);
        }
    }
    Ok(false)
}

/// Whether a line could mark the end of the input, as `0 0`, `-1`, `#` or `END` do.
fn is_terminator(text: &Text, line: usize) -> bool {
    text.width(line) <= MAX_RECORD_WIDTH
        && text.tokens(line).all(|token| text.integer(token).is_none_or(|value| value <= 0))
}

/// Finds up to `most` tests by asking the validator. Returns the line at which each starts, and the line at which the
/// last one ends.
fn find_bounds(session: &mut Session<'_>, text: &Text, frame: Frame, most: usize) -> Result<Vec<usize>, Stop> {
    let header = frame.count.map_or_else(String::new, |count| text.excerpt(0..1).replacen(&count.to_string(), "1", 1));
    let terminator = text.excerpt(frame.end..text.height());
    let mut bounds: Vec<usize> = vec![frame.start];
    'tests: while bounds.len() <= most {
        let start = bounds[bounds.len() - 1];
        let previous = bounds.iter().rev().nth(1).copied();
        // Once one test has been found, the frame is known to be right, so many more tries are worthwhile.
        let tries = if previous.is_some() { 200 } else { session.depth(12, 60) };
        for end in likely_ends(text, frame, previous, start, tries).filter(|&end| end - start < frame.end - frame.start)
        {
            if session.allows([&header, text.excerpt(start..end), terminator].concat())? {
                // A blank line between tests belongs to the one before it.
                bounds.push(end + usize::from(end < frame.end && text.width(end) == 0 && text.width(start) > 0));
                continue 'tests;
            }
        }
        break;
    }
    Ok(bounds)
}

/// Tries to remove the tests between `bounds`. Any tests after the last bound are kept or removed as one item.
fn remove_tests(session: &mut Session<'_>, text: &Text, frame: Frame, bounds: &[usize]) -> Result<EditResult, Stop> {
    let tests = bounds.len() - 1;
    let has_rest = bounds[tests] < frame.end;
    let without = |gone: &[bool]| {
        let mut editor = text.editor();
        for test in (0..gone.len()).filter(|&test| gone[test]) {
            editor.drop_lines(bounds[test]..bounds.get(test + 1).copied().unwrap_or(frame.end));
        }
        if let Some(count) = frame.count {
            let total = if gone.get(tests) == Some(&true) { tests } else { count };
            editor.set(0, total.saturating_sub(count_gone(&gone[..tests])));
        }
        editor.finish()
    };
    if has_rest {
        for drops_rest in [true, false] {
            let gone: Vec<bool> = (0..=tests).map(|test| (test == tests) == drops_rest).collect();
            if session.adopts(without(&gone))? {
                return Ok(EditResult::Adopted);
            }
        }
    }
    reduce(session, tests + usize::from(has_rest), without)
}

/// Lists the lines at which the test at `start` may end. First come those that the previous test's length and this
/// test's counts suggest.
fn likely_ends(
    text: &Text,
    frame: Frame,
    previous: Option<usize>,
    start: usize,
    most: usize,
) -> impl Iterator<Item = usize> {
    let header =
        (start..start + 2).filter(|&line| text.width(line) <= MAX_RECORD_WIDTH).flat_map(|line| text.tokens(line));
    let values = header.filter_map(|token| text.natural(token)).filter(|&value| value < frame.end);
    let values: Vec<usize> = values.take(3).collect();
    let sum: usize = values.iter().take(2).sum();
    let counted = values.into_iter().chain([sum]).flat_map(move |lines| [1, 0, 2, 3].map(|more| start + lines + more));
    let as_the_last = previous.map(|previous| 2 * start - previous);
    let opens_like_the_first = move |line: usize| text.alike(frame.start, line) || text.width(line) == 0;
    let is_end = move |&end: &usize| {
        let is_last = end == frame.end && previous.is_some();
        end > start && (is_last || end < frame.end && opens_like_the_first(end))
    };
    let ends = as_the_last.into_iter().chain(counted).chain(start + 1..=frame.end).filter(is_end);
    // The nearest lines are tried regardless of their shape, since a test may start with a line of any length, such as
    // a sentence.
    let nearby = (start + 1..=frame.end).take(3);
    distinct(ends.take(most).chain(nearby))
}
