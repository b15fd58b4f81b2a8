//! A second build of a C or C++ program, under the sanitizers, for faults that its runs do not show.

use std::sync::Arc;

use super::build::{self, BuildOptions};
use super::warm::Served;
use super::{Executable, Job, Program, RunConfig};
use crate::budgets::DIAGNOSIS_TIME;
use crate::model::{Case, Ending, Mode, Output, Result, Run, Solver, Usage};

const OVERFLOW: &str = "signed integer overflow";
const WIDE_SHIFT: &str = "a shift by too many bits";

/// As a solver, it crashes if the sanitizers find a fault, and otherwise finishes with no output.
pub struct Sanitized(Program);

pub struct Finding {
    /// The file and the line, such as `a.cpp, line 7`.
    pub location: String,
    /// The sanitizer's words, which may hold values that vary from case to case.
    pub fault: String,
}

/// Whether the cause of a sanitized run's crash is arithmetic that an ordinary build lets wrap around.
pub fn is_arithmetic_fault(cause: &str) -> bool {
    cause.ends_with(OVERFLOW) || cause.ends_with(WIDE_SHIFT)
}

impl Finding {
    /// Names the fault without its values, so that shrinking can tell it from others.
    fn kind(&self) -> &str {
        match self.fault.split([' ', ':']).next() {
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
        let config = RunConfig { limits: program.config.limits.sanitized(2), ..program.config };
        let config = config.within(config.limits.time.min(DIAGNOSIS_TIME));
        Some(Self(program.with_code(Arc::new(Executable::Source(Box::new(copy))), config)))
    }

    pub fn finding(&self, case: &Case) -> Option<Finding> {
        self.read(&self.0.inspect(&Job::on(case, &case.text()), &self.0.data).ok()?.process.stderr)
    }

    fn read(&self, stderr: &str) -> Option<Finding> {
        let source = &self.0.executable.built()?.source;
        let signs = [": runtime error: ", "ERROR: AddressSanitizer: "];
        let mut lines = stderr.lines().skip_while(|line| !signs.iter().any(|sign| line.contains(sign))).peekable();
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
        let location = lines.flat_map(|line| line.split([' ', '/'])).find_map(|word| {
            let mut pieces = word.split(':');
            let (name, number) =
                (pieces.next().filter(|name| names.contains(name))?, pieces.next()?.parse::<u32>().ok()?);
            Some(format!("{}, line {number}", source.in_authors_terms(name)))
        });
        let location = location.unwrap_or_else(|| "a library function that it calls".to_owned());
        Some(Finding { location, fault: fault[..fault.floor_char_boundary(200)].to_owned() })
    }
}
