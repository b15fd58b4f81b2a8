//! A second build of a C or C++ program, under the sanitizers, for faults that its runs do not show.

use std::sync::Arc;

use itertools::Itertools;

use super::build::{self, BuildOptions};
use super::warm::Served;
use super::{Executable, Job, Program, RunConfig};
use crate::budgets::DIAGNOSIS_TIME;
use crate::model::{Case, Ending, Mode, Output, Result, Run, Solver, Usage};

const OVERFLOW: &str = "signed integer overflow";
const RUNNING_PRODUCT: &str = "a running product has a signed integer overflow";
const WIDE_SHIFT: &str = "a shift by too many bits";

/// As a solver, it crashes if the sanitizers find a fault, and otherwise finishes with no output.
pub struct Sanitized(Program);

pub struct Finding {
    /// The file and the line, such as `a.cpp, line 7`.
    pub location: String,
    /// The sanitizer's words, which may hold values that vary from case to case.
    pub fault: String,
    is_running_product: bool,
}

/// Whether the cause of a sanitized run's crash is arithmetic that an ordinary build lets wrap around.
pub fn is_arithmetic_fault(cause: &str) -> bool {
    cause.ends_with(OVERFLOW) || cause.ends_with(WIDE_SHIFT)
}

/// Whether that cause is the overflow of a 64-bit product like `h = h * 31 + c`, which may be a hash that is meant to wrap.
pub fn may_be_a_hash(cause: &str) -> bool {
    cause.ends_with(RUNNING_PRODUCT)
}

/// Whether a line of source multiplies a variable into itself, and takes no remainder.
fn is_running_product(line: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let repeats_target = |(at, _): (usize, &str)| {
        let (left, right) = (line[..at].trim_end(), line[at + 1..].split(';').next().unwrap_or_default());
        let left = if left.ends_with(']') { left.rsplit_once('[').map_or(left, |(array, _)| array) } else { left };
        let target = left.rsplit(|letter: char| !is_in_name(letter)).next().unwrap_or_default();
        !target.is_empty()
            && right.contains('*')
            && right.split(|letter: char| !is_in_name(letter)).any(|word| word == target)
    };
    !line.contains('%') && (line.contains("*=") || line.match_indices('=').any(repeats_target))
}

impl Finding {
    /// Names the fault without its values, so that shrinking can tell it from others.
    fn kind(&self) -> &str {
        match self.fault.split([' ', ':']).next() {
            Some("signed") if self.is_running_product => RUNNING_PRODUCT,
            Some("signed" | "negation") => OVERFLOW,
            Some("shift") => WIDE_SHIFT,
            Some("index") => "an index out of bounds",
            _ => self
                .fault
                .split(|letter: char| letter == ':' || letter.is_ascii_digit())
                .next()
                .unwrap_or_default()
                .trim(),
        }
    }
}

impl Solver for Sanitized {
    /// The first run is warm, since the sanitizers take far longer to start than a small case takes to run. A run that
    /// breaks a limit is marked borderline, as the sanitizers may be the cause.
    fn run(&self, case: &Case, _: Mode<'_>) -> Result<Run> {
        let (text, passed) = (case.text(), Run::answered(Output::Word("")));
        let job = Job::on(case, &text);
        if let Served::Clean(_) = self.0.run_warm(&job)? {
            return Ok(passed);
        }
        let inspection = self.0.inspect(&job, &self.0.data)?;
        let usage = Some(Usage { is_borderline: !inspection.run.ending.is_within_limits(), ..Usage::default() });
        Ok(match self.read(&inspection.process.stderr) {
            Some(found) => {
                let ending =
                    Ending::Crashed(format!("has undefined behaviour at {}: {}", found.location, found.kind()));
                Run { ending, ..passed }
            }
            None => Run { usage, ..passed },
        })
    }

    fn is_program(&self) -> bool {
        true
    }

    fn likely_cause(&self, case: &Case, _: &Run) -> Option<String> {
        Some(format!("The sanitizers say: {}. An ordinary build may pass by luck.", self.finding(case)?.fault))
    }
}

impl Sanitized {
    /// Gives `None` if the language or this machine has no sanitizers, or the program was built with them already.
    pub fn of(program: &Program) -> Option<Self> {
        let built =
            program.executable.built().filter(|built| built.setup.language.has_sanitizers() && !built.is_sanitized)?;
        let options = BuildOptions { sanitize: true, unconfined: !built.setup.is_confined, ..BuildOptions::default() };
        let copy = build::build_source(built.source.clone(), built.setup.language, &options).ok()?.ok()?;
        let config =
            RunConfig { limits: program.config.limits.sanitized(2), survives_overflow: true, ..program.config };
        let config = config.within(config.limits.time.min(DIAGNOSIS_TIME));
        Some(Self(program.with_code(Arc::new(Executable::Source(Box::new(copy))), config)))
    }

    pub fn finding(&self, case: &Case) -> Option<Finding> {
        self.read(&self.0.inspect(&Job::on(case, &case.text()), &self.0.data).ok()?.process.stderr)
    }

    /// Gives the first of the gravest reports, since an overflow may be harmless.
    fn read(&self, stderr: &str) -> Option<Finding> {
        let signs = [": runtime error: ", "ERROR: AddressSanitizer: "];
        let starts = stderr.lines().positions(|line| signs.iter().any(|sign| line.contains(sign)));
        let findings = starts.filter_map(|start| self.report_at(stderr, start));
        findings.min_by_key(|found| (is_arithmetic_fault(found.kind()), may_be_a_hash(found.kind())))
    }

    /// Reads the report that starts on this line.
    fn report_at(&self, stderr: &str, start: usize) -> Option<Finding> {
        let source = &self.0.executable.built()?.source;
        let mut lines = stderr.lines().skip(start).peekable();
        let first = *lines.peek()?;
        let fault = match first.split_once(": runtime error: ") {
            Some((_, fault)) => fault,
            // The summary names the kind in one word, where the first line may hold a sentence.
            None => match stderr
                .rsplit_once("SUMMARY: AddressSanitizer: ")
                .or(first.split_once("Sanitizer: "))?
                .1
                .split([' ', ':', '\n'])
                .next()?
            {
                "allocation-size-too-big" | "calloc-overflow" | "out-of-memory" => {
                    "it asks for more memory than any judge has"
                }
                // The sanitizers enlarge stack frames, so the program may have enough stack without them.
                "stack-overflow" => return None,
                "ABRT" if stderr.contains("__n < this->size()") || stderr.contains("__pos <= size()") => {
                    "index out of range"
                }
                "ABRT" if stderr.contains("!this->empty()") || stderr.contains("!empty()") => {
                    "it takes from an empty container"
                }
                "ABRT" if stderr.contains("/include/c++/") && stderr.contains("Assertion '") => {
                    "it breaks a precondition of the standard library"
                }
                // The program's own assertions and exceptions show in an ordinary build too.
                "ABRT" => return None,
                fault => fault,
            },
        };
        let others = source.headers.keys().filter_map(|path| path.file_name()?.to_str());
        let names: Vec<&str> = others.chain([source.name.as_str()]).collect();
        let place = lines.flat_map(|line| line.split([' ', '/'])).find_map(|word| {
            let mut pieces = word.split(':');
            let (name, number) =
                (pieces.next().filter(|name| names.contains(name))?, pieces.next()?.parse::<usize>().ok()?);
            Some((name, number))
        });
        let text = String::from_utf8_lossy(&source.bytes);
        let line = place
            .filter(|(name, _)| *name == source.name)
            .and_then(|(_, number)| text.lines().nth(number.checked_sub(1)?));
        let location = place.map(|(name, number)| format!("{}, line {number}", source.in_authors_terms(name)));
        Some(Finding {
            location: location.unwrap_or_else(|| "a library function that it calls".to_owned()),
            fault: fault[..fault.floor_char_boundary(200)].to_owned(),
            is_running_product: fault.contains("'long") && line.is_some_and(is_running_product),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_product_has_its_target_on_both_sides_and_no_remainder() {
        for line in ["h = h * 131 + s[i];", "for (int i = 1; i < n; i++) pw[i] = pw[i - 1] * B;", "hash *= 31;"] {
            assert!(is_running_product(line), "{line}");
        }
        for line in ["r = r * a % mod;", "area = w * h;", "sum = sum + x;", "if (a * a == b) {"] {
            assert!(!is_running_product(line), "{line}");
        }
    }
}
