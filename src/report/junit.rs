//! Writes JUnit XML, with a suite for each solution. A whole search is one test case, while `judge` gives one for each
//! test.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{audit, failure, overview};
use crate::model::{Report, Result, SolutionResult, Verdict};
use crate::support::files;
use crate::support::text::{printable, printable_lines};

pub fn require_usable(path: &Path) -> Result<()> {
    require_replaceable(path)?;
    if is_special(path) { Ok(()) } else { Ok(files::require_writable(path)?) }
}

/// Whether `path` is a link, a pipe or a device such as /dev/stdout. It must be written directly, since a rename would
/// replace it.
fn is_special(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file())
}

/// Fails if `path` holds anything but an earlier JUnit report, so that a mistake such as `--junit solution.py` destroys
/// nothing.
fn require_replaceable(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        fs_err::File::open(path)?.take(256).read_to_end(&mut start)?;
    }
    let start = String::from_utf8_lossy(&start);
    let declaration = start.trim_start_matches('\u{feff}').trim_start();
    let root =
        declaration.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(declaration, |(_, root)| root);
    if path.is_dir() || !(start.is_empty() || root.trim_start().starts_with("<testsuite")) {
        let message = "exists and is not a JUnit report, so it is not overwritten";
        bail!("--junit {}: {message}", path.display());
    }
    Ok(())
}

/// Writes the report to `path` as JUnit XML. `folder` is where the report's repros are saved.
pub fn save(report: &Report, folder: Option<&Path>, path: &Path) -> Result<()> {
    require_replaceable(path)?;
    let checks = report.audit.as_ref().map(|found| audit::as_checks(report, found));
    let xml = render(checks.as_ref().unwrap_or(report), folder).to_string().map_err(io::Error::other)?;
    if is_special(path) {
        return Ok(fs_err::write(path, xml)?);
    }
    fs_err::create_dir_all(files::parent_of(path))?;
    Ok(files::write_atomically(path, xml.as_bytes())?)
}

fn render(report: &Report, folder: Option<&Path>) -> quick_junit::Report {
    let mut xml = quick_junit::Report::new(printable(&format!("gridstress {}", report.command)));
    xml.add_test_suites(report.results.iter().map(|result| suite(report, result, folder)));
    // A run that was cut short gets an extra failing test case, so that CI does not show it as passed.
    if let Some(warning) = overview::warning(report) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(warning);
        let mut case = TestCase::new("the run finishes", status);
        case.set_classname("gridstress");
        let mut suite = TestSuite::new("gridstress");
        suite.add_test_case(case);
        xml.add_test_suite(suite);
    }
    xml
}

fn suite(report: &Report, result: &SolutionResult, folder: Option<&Path>) -> TestSuite {
    let (problem, solution) = (printable(result.label()), printable(&result.solution));
    let mut suite = TestSuite::new(format!("{problem} {solution}"));
    suite.set_time(time(result.seconds));
    suite.add_properties(overview::settings(report).iter().map(|(name, value)| (*name, value.as_str())));
    let message = result.message.iter().map(|message| printable_lines(message).join("\n"));
    let failures = result.failures.iter().map(|failure| {
        format!("{} {}\n\n{}", failure.verdict, printable(&failure.cause), failure::plain(result, failure, folder))
    });
    let mut details = Some(message.chain(failures).collect::<Vec<String>>().join("\n\n"));
    let mut case = |name: &str, class: &str, verdict: Verdict, seconds: f64| {
        let mut status = match verdict {
            Verdict::Accepted if result.hardly_tried => TestCaseStatus::skipped(),
            Verdict::Accepted => TestCaseStatus::success(),
            Verdict::Unchecked => TestCaseStatus::skipped(),
            // `judge` skips the remaining tests after several time-outs, when the solution has failed already.
            Verdict::Skipped if result.verdict.is_failure() => TestCaseStatus::skipped(),
            // A solution that could not be run is an error and not a pass, just as it is for the exit code.
            Verdict::Skipped => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        status.set_type(verdict.to_string()).set_message(verdict.to_string());
        if let Some(details) = details.take_if(|_| verdict != Verdict::Accepted) {
            let remark = if verdict == Verdict::Unchecked { overview::tried(result) } else { overview::remark(result) };
            status.set_message(format!("{verdict} {remark}").trim_end()).set_description(details);
        }
        let mut case = TestCase::new(name, status);
        case.set_classname(class).set_time(time(seconds));
        case
    };
    if result.tests.is_empty() {
        let mut whole = case(&solution, &problem, result.verdict, result.seconds);
        let tried = [Some(overview::tried(result)), overview::covered(report, result), overview::compared(result)]
            .into_iter()
            .flatten();
        whole.set_system_out(tried.collect::<Vec<String>>().join(", "));
        suite.add_test_case(whole);
    }
    for test in &result.tests {
        let seconds = test.usage.map_or(0.0, |usage| usage.cpu_seconds);
        suite.add_test_case(case(&printable(&test.name), &format!("{problem}.{solution}"), test.verdict, seconds));
    }
    suite
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
