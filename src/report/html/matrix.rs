//! The table of solutions against tests.

use std::collections::HashMap;

use itertools::Itertools;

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

pub struct Cell {
    pub verdict: Verdict,
    pub tooltip: String,
}

impl Matrix {
    pub fn of(report: &Report) -> Option<Self> {
        let tests = report.results.iter().flat_map(|result| &result.tests);
        let names = tests.clone().map(|test| &test.name).unique().collect_vec();
        let catches = tests.filter(|test| test.verdict.is_failure()).counts_by(|test| &test.name);
        let column = |name: &String| Column { name: printable(name), catches: *catches.get(name).unwrap_or(&0) };
        let row = |result: &SolutionResult| {
            let own: HashMap<_, _> = result.tests.iter().map(|test| (&test.name, test)).collect();
            let cells = names.iter().map(|name| own.get(name).copied().map(Cell::of)).collect();
            Row { solution: printable(&result.solution), verdict: result.verdict, cells }
        };
        let rows = report.results.iter().map(row).collect();
        (!names.is_empty()).then(|| Self { columns: names.into_iter().map(column).collect(), rows })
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
