//! Opens an export as its judge would, and makes sure that its solutions fare there as they do in its source.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use crate::commands::time_limit;
use crate::export::{Destination, Format, Package, SolutionVerdicts, Tree};
use crate::load::{self, Recipe};
use crate::model::{
    Error, Graded, Origin, Result, Role, SCORE_TOLERANCE, SolutionResult, SolverEntry, SubtaskResult, TestCase,
    TestResult, Verdict,
};
use crate::problem::{Problem, Settings};
use crate::support::files::{self, hex};
use crate::support::text::duration;
use crate::testset::{self, Results};

/// How a solution's result on an export departs from that in its source.
#[derive(Debug, PartialEq)]
enum Departure {
    /// It is still rejected with the same points, and only a time limit that is the judge's own makes the difference.
    ByTime(String),
    Real(String),
}

/// Fails if a solution departs from its verdict or its points. It gives warnings for lesser differences.
pub fn rehearse(source: &Problem, package: &Package, format: &Format, tree: &Tree) -> Result<Vec<String>> {
    let judged = package.judged.iter().map(|(name, verdicts)| format!("{name} {verdicts:?}"));
    let key =
        (format.name, tree.iter().map(|(path, blob)| (path, hex(&blob.hash))).collect_vec(), judged.collect_vec());
    if let Some(warnings) = source.cache.get(&key) {
        return Ok(warnings);
    }
    let staged = files::staging_folder(&std::env::temp_dir().join("export"))?;
    let folder = staged.path().join(package.short_name());
    Destination::new(&folder).write(tree, None)?;
    let warnings = compare(source, package, format, &folder).map_err(|error| match error {
        Error::Interrupted => error,
        error => {
            let cause = error.to_string().replace(&format!("{}/", folder.display()), "");
            usage!("nothing was written, since in format `{}` {cause}", format.name)
        }
    })?;
    source.cache.put(&key, &warnings);
    Ok(warnings)
}

fn compare(source: &Problem, package: &Package, format: &Format, folder: &Path) -> Result<Vec<String>> {
    let mut settings = Settings { budgets: source.budgets, cache: source.cache.clone(), ..Settings::default() };
    settings.options.unconfined = source.conditions.options.unconfined;
    let provisional = load::open_recipe(Recipe { folder: Some(folder.to_owned()), ..Recipe::default() }, &settings)?;
    let tests = testset::given_tests(&provisional)?;
    let expected = |entry: &SolverEntry| {
        let own_name = entry.name.rsplit('/').next().unwrap_or_default();
        package.judged.get(&entry.name).or(package.judged.get(own_name)).filter(|_| entry.role != Role::Reference)
    };
    let entries = provisional.solvers.iter().filter(|entry| expected(entry).is_some()).collect_vec();
    entries.par_iter().with_max_len(1).for_each(|entry| entry.solver.prepare());
    let is_timed =
        |entry: &SolverEntry| provisional.conditions.derivation.is_some() && time_limit::bounds_time_limit(entry);
    let mut results = judge_all(&provisional, &tests, |entry| expected(entry).is_some() && is_timed(entry))?;
    let export = time_limit::resolve_by(&provisional, &results)?;
    results.extend(judge_all(&export, &tests, |entry| expected(entry).is_some() && !is_timed(entry))?);
    let limit = duration(export.conditions.limits().time.as_secs_f64());
    let limit = match provisional.conditions.derivation {
        Some(_) => format!("The judge derives its time limit from the accepted solutions, which gives {limit} here"),
        None => format!("The judge gives every language the same {limit}"),
    };
    let mut warnings = Vec::new();
    for result in &results {
        let (name, before) = (&result.solution, expected(export.solver(&result.solution)?).expect("it was picked so"));
        let involves_time = involves_time(before, result);
        match departure(before, result, format.holds_points) {
            Some(Departure::Real(what)) if involves_time => {
                bail!("{name} {what}.\n{limit}. Change the limit, or the verdict that this solution is listed with")
            }
            Some(Departure::Real(what)) => {
                bail!("{name} {what}.\nThe judge builds, runs and compares by its own rules")
            }
            Some(Departure::ByTime(what)) => warnings.push(format!("warning: in the export, {name} {what}. {limit}")),
            None => {}
        }
    }
    Ok(warnings)
}

/// Judges the chosen solutions on the tests that the export's judge would run.
fn judge_all(
    export: &Problem,
    tests: &[TestCase],
    is_chosen: impl Fn(&SolverEntry) -> bool,
) -> Result<Vec<SolutionResult>> {
    let (results, grading) = (Results::new(export), export.grading.as_ref().ok_or_else(|| export.lacks("groups"))?);
    let by_name: HashMap<&str, &TestCase> = tests.iter().map(|test| (&*test.name, test)).collect();
    let judge = |entry: &SolverEntry| {
        let mut known: HashMap<String, TestResult> = HashMap::new();
        loop {
            match grading.grade(&|name| known.get(name).map(|it| (it.verdict, it.score)), export.grader.as_deref())? {
                Graded::Needs(names, stops) => {
                    let row = results.row_until(
                        entry,
                        &names.iter().map(|name| by_name[name].clone()).collect_vec(),
                        stops,
                    )?;
                    known.extend(
                        row.into_iter().filter(|it| it.verdict != Verdict::Skipped).map(|it| (it.name.clone(), it)),
                    );
                }
                Graded::Whole(_, subtasks) => {
                    let tests = tests.iter().filter_map(|test| known.remove(&test.name)).collect();
                    return Ok(SolutionResult { tests, subtasks, ..export.result(&entry.name, Origin::Solver) });
                }
            }
        }
    };
    let all = export.solvers.iter().filter(|entry| is_chosen(entry)).map(judge).collect::<Result<_>>()?;
    results.save().map(|()| all)
}

fn involves_time(before: &SolutionVerdicts, after: &SolutionResult) -> bool {
    before.failures.contains(&Verdict::TimeLimit) || after.tests.iter().any(|test| test.verdict == Verdict::TimeLimit)
}

fn departure(before: &SolutionVerdicts, after: &SolutionResult, holds_points: bool) -> Option<Departure> {
    // The format files a broken memory or output limit with the crashes.
    let kind = |verdict: Verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::TimeLimit).then_some(verdict);
    let points = before.points.zip(SubtaskResult::total(&after.subtasks)).filter(|_| holds_points);
    let what = match (before.failures.first(), after.tests.iter().find(|test| test.verdict.is_failure()), points) {
        (None, Some(test), _) => {
            return Some(Departure::Real(format!("gets {} on {}, but passes in the source", test.verdict, test.name)));
        }
        (Some(verdict), None, _) => return Some(Departure::Real(format!("passes, but gets {verdict} in the source"))),
        (.., Some((old, (new, _)))) if (old - new).abs() > SCORE_TOLERANCE => {
            return Some(Departure::Real(format!("earns {new} points, but {old} in the source")));
        }
        (Some(&verdict), Some(test), _) if kind(verdict) != kind(test.verdict) => {
            format!("gets {} on {}, but {verdict} in the source", test.verdict, test.name)
        }
        _ => return None,
    };
    Some(if involves_time(before, after) { Departure::ByTime(what) } else { Departure::Real(what) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn only_a_difference_of_time_between_two_rejections_is_let_through() {
        let weigh = |failures: &[Verdict], verdict: Verdict, earned: f64| {
            let before = SolutionVerdicts { failures: failures.to_vec(), points: Some(30.0), passed: Vec::new() };
            let subtasks = vec![SubtaskResult { name: "a".into(), points: Some(30.0), earned, verdict }];
            let after =
                SolutionResult { tests: vec![TestResult { verdict, ..<_>::default() }], subtasks, ..<_>::default() };
            departure(&before, &after, true).map(|departure| matches!(departure, Departure::Real(_)))
        };
        assert_eq!(weigh(&[], Accepted, 30.0), None);
        assert_eq!(weigh(&[MemoryLimit], RuntimeError, 30.0), None);
        assert_eq!(weigh(&[], TimeLimit, 30.0), Some(true));
        assert_eq!(weigh(&[TimeLimit], Accepted, 30.0), Some(true));
        assert_eq!(weigh(&[WrongAnswer], RuntimeError, 30.0), Some(true));
        assert_eq!(weigh(&[WrongAnswer], WrongAnswer, 0.0), Some(true));
        assert_eq!(weigh(&[WrongAnswer], TimeLimit, 30.0), Some(false));
        assert_eq!(weigh(&[TimeLimit], TimeLimit, 0.0), Some(true));
    }
}
