//! The table of solutions against tests.

use std::collections::HashMap;

use crate::model::{Report, SolutionResult, TestResult, Verdict};
use crate::support::text::printable;

pub struct Matrix {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub struct Column {
    pub name: String,
    /// How many solutions fail this test.
    pub catches: usize,
}

pub struct Row {
    pub solution: String,
    pub verdict: Verdict,
    /// One cell for each column, which is `None` if the solution was not run on that test.
    pub cells: Vec<Option<Cell>>,
}

#[derive(Clone)]
pub struct Cell {
    pub verdict: Verdict,
    pub tooltip: String,
}

impl Matrix {
    pub fn of(report: &Report) -> Option<Self> {
        let mut columns: Vec<Column> = Vec::new();
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for test in report.results.iter().flat_map(|result| &result.tests) {
            let position = *positions.entry(&test.name).or_insert_with(|| {
                columns.push(Column { name: printable(&test.name), catches: 0 });
                columns.len() - 1
            });
            columns[position].catches += usize::from(test.verdict.is_failure());
        }
        let row = |result: &SolutionResult| {
            let mut cells = vec![None; columns.len()];
            for test in &result.tests {
                cells[positions[test.name.as_str()]] = Some(Cell::of(test));
            }
            Row { solution: printable(&result.solution), verdict: result.verdict, cells }
        };
        let rows = report.results.iter().map(row).collect();
        (!columns.is_empty()).then_some(Self { columns, rows })
    }
}

impl Cell {
    fn of(test: &TestResult) -> Self {
        let usage = test.usage.map(|usage| format!(", {usage}")).unwrap_or_default();
        Self { verdict: test.verdict, tooltip: format!("{}: {}{usage}", printable(&test.name), test.verdict) }
    }

    /// Returns the first letter of a failing verdict, so that a failure is not marked by colour alone.
    pub fn letter(&self) -> String {
        if self.verdict.is_failure() { format!("{:.1}", self.verdict) } else { String::new() }
    }
}
