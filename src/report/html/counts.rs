//! Counts the cases of a search by family and by situation, for the report's bar charts.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::model::{Report, SolutionResult};
use crate::report::overview;
use crate::support::text::{counted, printable, thousands};

pub struct Counts {
    pub problem: String,
    pub scope: String,
    pub charts: Vec<(String, Vec<Bar>)>,
}

pub struct Bar {
    pub name: String,
    pub count: String,
    /// The bar's length as a percentage of the longest bar. It is zero only for a count of zero.
    pub percent: u32,
}

impl Counts {
    /// Makes the charts for each problem. All its solutions get the same stream of cases, so the longest search stands
    /// for them all.
    pub fn of(report: &Report) -> Vec<Self> {
        let reach = |result: &&SolutionResult| result.coverage.as_ref().map(|coverage| coverage.end_index);
        let of_problem = |results: &[SolutionResult]| {
            let longest = results.iter().rev().max_by_key(reach)?;
            let (coverage, covered) = (longest.coverage.as_ref()?, overview::covered(report, longest)?);
            let whose = match results.len() {
                1 => String::new(),
                _ => format!(", in the longest search, of {}", printable(&longest.solution)),
            };
            let sample = counted(coverage.situation_sample, "case");
            let charts = [
                ("By family".to_owned(), bars(&coverage.families)),
                (format!("By situation, in the first {sample}"), bars(&coverage.situations)),
            ];
            let charts = charts.into_iter().filter(|(_, bars)| !bars.is_empty()).collect();
            Some(Self { problem: printable(longest.label()), scope: format!("{covered}{whose}"), charts })
        };
        report.results.chunk_by(|a, b| a.problem == b.problem).filter_map(of_problem).collect()
    }
}

pub fn bars(counts: &BTreeMap<String, u64>) -> Vec<Bar> {
    let most = counts.values().copied().fold(1, u64::max);
    let bar = |(name, &count): (&String, &u64)| Bar {
        name: printable(name),
        count: thousands(count),
        percent: (count as f64 * 100.0 / most as f64).ceil() as u32,
    };
    counts.iter().sorted_by_key(|&(_, count)| std::cmp::Reverse(count)).map(bar).collect()
}
