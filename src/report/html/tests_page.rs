//! Renders the page on which a setter sees a set of judge data.

use std::io;
use std::time::Duration;

use askama::Template;

use crate::model::{Strength, TestResult, TestRow, Verdict};
use crate::report::strength;
use crate::support::text::{counted, duration, printable};

#[derive(Template)]
#[template(path = "tests.html")]
struct Page {
    problem: String,
    headline: String,
    warnings: Vec<String>,
    summary: String,
    notes: Vec<String>,
    solutions: Vec<String>,
    /// Each subtask's name with its tests. Samples, and the tests of a problem with no subtasks, have no name.
    parts: Vec<(Option<String>, Vec<Row>)>,
}

struct Row {
    /// The name, the sizes, the shape, the answer and the purpose.
    texts: [String; 5],
    bytes: String,
    cells: Vec<(Verdict, String)>,
}

pub fn render(problem: &str, strength: &Strength, time_limit: Duration, notes: &[String]) -> io::Result<String> {
    let Strength { tests, solutions, .. } = strength;
    let row = |(index, test): &(usize, &TestRow)| Row {
        texts: [&test.name, &test.sizes, &test.shape, &test.answer, &test.purpose].map(|text| printable(text)),
        bytes: bytesize::ByteSize(test.bytes).to_string(),
        cells: solutions.iter().map(|one| cell(&one.tests[*index])).collect(),
    };
    let numbered = Vec::from_iter(tests.iter().enumerate());
    let parts = numbered.chunk_by(|a, b| a.1.subtask == b.1.subtask);
    let printed = |lines: Vec<String>| Vec::from_iter(lines.iter().map(|line| printable(line)));
    let bytes = bytesize::ByteSize(tests.iter().map(|test| test.bytes).sum());
    let page = Page {
        problem: printable(problem),
        headline: format!("{}, with {bytes} of input", counted(tests.len() as u64, "test")),
        warnings: printed(strength::warnings(strength, Some(time_limit))),
        summary: printed(strength::describe(strength, time_limit)).join("\n"),
        notes: printed(notes.to_vec()),
        solutions: solutions.iter().map(|one| printable(&one.solution)).collect(),
        parts: parts
            .map(|part| (part[0].1.subtask.as_deref().map(printable), part.iter().map(row).collect()))
            .collect(),
    };
    page.render().map_err(io::Error::other)
}

fn cell(result: &TestResult) -> (Verdict, String) {
    let time = result.usage.map(|usage| duration(usage.cpu_seconds));
    (result.verdict, time.map_or_else(|| "not run".to_owned(), |time| format!("{} {time}", result.verdict)))
}
