//! Judges an output, by the checker or by comparison, and tells the checker's verdicts from its failures.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::input::{Input, NONSENSE};
use super::program::{ProblemProgram, brief, last_words};
use super::{Arguments, Description, kattis_checker};
use crate::model::{Comparison, Culprit, Ending, Error, Evidence, Output, Result, Rule, Run};
use crate::runner::{Job, Program};

/// The widest that statements commonly allow.
const USUAL_TOLERANCE: f64 = 1e-4;
/// testlib's exit code for a fault of the jury's.
const FAIL: i32 = 3;
/// And for `quitp`.
const POINTS: i32 = 7;

/// What is wrong with an output.
pub struct Mistake {
    pub kind: &'static str,
    /// The checker's own words.
    pub comment: String,
}

/// How a program in testlib's convention refuses.
pub enum Signal {
    Wrong,
    BadlyFormed,
    Partial,
}

pub struct Checker {
    pub program: Option<Arc<ProblemProgram>>,
    rule: Rule,
    is_rule_chosen: bool,
    /// More than one answer may be right, and nothing can tell which.
    pub is_missing: bool,
    /// The interactor has judged, and left no output.
    is_idle: bool,
    gives_partial_scores: OnceLock<bool>,
    is_convention_known: OnceLock<()>,
}

impl Checker {
    pub fn new(program: Option<Arc<ProblemProgram>>, description: &Description) -> Self {
        let &Description { rule, is_rule_chosen, is_special_judge, .. } = description;
        let is_exact = rule.tolerance.is_none() && rule.comparison != Comparison::IgnoreCase;
        let is_idle = description.interactor_decides();
        let is_missing = is_special_judge && program.is_none() && is_exact && !is_idle;
        let (gives_partial_scores, is_convention_known) = Default::default();
        Self { program, rule, is_rule_chosen, is_missing, is_idle, gives_partial_scores, is_convention_known }
    }

    /// `None` where a program judges.
    pub fn rule(&self, arguments: &Arguments) -> Option<Rule> {
        (self.program.is_none() && !self.is_idle)
            .then(|| arguments.rule.filter(|_| !self.is_rule_chosen).unwrap_or(self.rule))
    }

    /// `None` also where the tests differ in theirs.
    pub fn common_rule(&self, description: &Description) -> Option<Rule> {
        let arguments =
            description.tests.iter().map(|test| Arc::clone(&test.arguments)).pad_using(1, |_| Arc::default());
        arguments.map(|arguments| self.rule(&arguments)).all_equal_value().ok()?
    }

    pub fn compare(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let mistake = match &self.program {
            Some(checker) if self.is_kattis(checker, input, expected)? => {
                kattis_checker::ask(checker, input, expected, actual)?
            }
            Some(checker) => self.ask(checker, input, expected, actual)?,
            None if self.rule(&input.arguments).is_none_or(|rule| rule.agree(expected, actual)) => None,
            None => Some(Mistake { kind: "prints a wrong answer", comment: String::new() }),
        };
        Ok(mistake.map(|found| if actual.is_blank() { Mistake { kind: "prints nothing", ..found } } else { found }))
    }

    /// Whether the reference's own answer is empty, or fails the checker. A lax validator lets such inputs through.
    pub fn refuses_answer(&self, input: &Input, answer: &Output) -> Result<bool> {
        match self.program.as_ref().map(|_| self.compare(input, answer, answer)) {
            None | Some(Ok(None)) => Ok(answer.is_blank() && !self.is_idle),
            Some(Ok(Some(_)) | Err(Error::Broken(_))) => Ok(true),
            Some(Err(error)) => Err(error),
        }
    }

    pub fn comment(&self, input: &Input, expected: &Output, actual: &Output) -> Option<String> {
        let Some(Rule { tolerance, package_flags, .. }) = self.rule(&input.arguments) else {
            return Some(format!("The checker says: {}", self.compare(input, expected, actual).ok()??.comment));
        };
        let agrees = |comparison: Comparison, tolerance: Option<f64>| {
            Rule { comparison, tolerance, package_flags }.agree(expected, actual)
        };
        let hint = if package_flags.is_some() {
            // Its judge is known, so no flag is in question.
            return None;
        } else if agrees(Comparison::Tokens, tolerance) {
            "Only the spacing differs. If the judge ignores it, add --compare tokens."
        } else if agrees(Comparison::IgnoreCase, tolerance) {
            "Only letter case differs. If the judge ignores it, add --compare ignore-case."
        } else if agrees(Comparison::Tokens, tolerance.or(Some(USUAL_TOLERANCE))) {
            "Only decimals differ. If the statement allows an error, give it as --tolerance."
        } else {
            return None;
        };
        Some(hint.to_owned())
    }

    /// Completes a sentence that quotes only the start of two outputs.
    pub fn reason(&self, input: &Input, expected: &Output, actual: &Output, mistake: &Mistake) -> String {
        if let Some(checker) = &self.program {
            return format!("; the checker {} says: {}", checker.name(), mistake.comment);
        }
        let difference = self
            .rule(&input.arguments)
            .and_then(|rule| rule.difference(expected, actual))
            .filter(|at| at.line + at.token > 2);
        let place = difference.map(|at| format!("; they part at line {}, token {}", at.line, at.token));
        place.into_iter().chain(self.comment(input, expected, actual).map(|hint| format!("\n{hint}"))).collect()
    }

    fn is_kattis(&self, checker: &ProblemProgram, input: &Input, answer: &Output) -> Result<bool> {
        if checker.file().convention.is_none() && self.is_convention_known.get().is_none() {
            kattis_checker::try_out(checker, input, answer)?;
            self.is_convention_known.get_or_init(|| ());
        }
        Ok(checker.is_kattis())
    }

    fn ask(
        &self,
        checker: &ProblemProgram,
        input: &Input,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Mistake>> {
        let is_packaged = checker.file().convention.is_some();
        let [output, answer] = [actual, expected]
            .map(|text| if is_packaged { text.bytes() } else { without_trailing_blanks(text).into() });
        let files: [(&str, &[u8]); 3] = [("input.txt", &input.bytes), ("output.txt", &output), ("answer.txt", &answer)];
        let arguments = files.map(|(name, _)| name.to_owned());
        let (program, job) = (checker.program()?, Job { arguments: &arguments, files: &files, ..Job::default() });
        let is_cold = *self.gives_partial_scores.get_or_init(|| may_give_partial_scores(&program));
        let (run, code) = if is_cold { program.run_cold(&job) } else { program.run_with_code(&job) }?;
        let is_unreadable = || run.stderr.contains("UnicodeDecodeError") && str::from_utf8(&output).is_err();
        let kind = match testlib_signal(&run, code) {
            Some(Signal::Partial) => "prints an answer that gets a partial score",
            Some(Signal::Wrong) => "prints an answer that the checker rejects",
            Some(Signal::BadlyFormed) => "prints a badly formed answer",
            None if run.ending == Ending::Finished => return Ok(None),
            None if is_unreadable() => "prints a badly formed answer",
            _ => {
                let failure = checker.failure(&run, &format!("on {} and the output `{}`", input.source, brief(actual)));
                let (culprit, advice) = match code {
                    Some(FAIL) if !expected.same_tokens(actual) => (
                        Culprit::ReferenceByChecker,
                        "That is how a checker says that an output beats the answer, so the reference may be wrong.",
                    ),
                    _ => (Culprit::Checker, "A checker rejects an output by exiting with 1, or with 2."),
                };
                let error = Error::broken(culprit, format!("{failure}\n{advice}"));
                return Err(error.shown_by(|| evidence(input, expected, actual)));
            }
        };
        Ok(Some(Mistake { kind, comment: last_words(&run) }))
    }

    /// Gives a warning if it accepts anything at all.
    pub fn test(&self, input: &Input, expected: &Output) -> Result<Option<String>> {
        let Some(checker) = &self.program else { return Ok(None) };
        for output in [NONSENSE, b""] {
            match self.compare(input, expected, &Output::Bytes(output.to_vec())) {
                Ok(None) => {}
                Ok(Some(_)) | Err(Error::Broken(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        Ok(Some(format!(
            "warning: the checker {} accepts nonsense and an empty output, so a pass means little; it must exit with {} to reject",
            checker.name(),
            checker.refusal_code()
        )))
    }
}

pub fn evidence(input: &Input, expected: &Output, actual: &Output) -> Evidence {
    let [expected, actual] = [expected, actual].map(|output| Some(output.bytes().into_owned()));
    Evidence { input: input.bytes.clone(), expected, actual }
}

/// `None` where it accepts, or gives no verdict.
pub fn testlib_signal(run: &Run, code: Option<i32>) -> Option<Signal> {
    let says = |opening: &str| run.stderr.lines().any(|line| line.starts_with(opening));
    let is_partial = says("partially correct (") || code == Some(POINTS) && says("points ");
    match (&run.ending, code) {
        (Ending::Finished | Ending::Crashed(_), _) if is_partial => Some(Signal::Partial),
        // As with validators, an assertion is one way to refuse. Any other exception is no verdict.
        (Ending::Crashed(cause), _) if is_assertion(cause, run) => Some(Signal::Wrong),
        (Ending::Crashed(_), Some(1)) if !threw(run) => Some(Signal::Wrong),
        // testlib's codes for a presentation error, for text after the answer, and for an early end.
        (Ending::Crashed(_), Some(2 | 4 | 8)) if !threw(run) => Some(Signal::BadlyFormed),
        _ => None,
    }
}

/// `_pc(0)` exits with 0, so only standard error tells it from a pass, and a warm run keeps none.
pub fn may_give_partial_scores(program: &Program) -> bool {
    let Some(source) = program.executable.built().map(|built| &built.source) else { return false };
    let own = source.headers.iter().filter(|(path, _)| !path.ends_with("testlib.h")).map(|(_, bytes)| bytes);
    let mut texts = own.chain([&source.bytes]).map(|bytes| String::from_utf8_lossy(bytes));
    texts.any(|text| ["_pc", "partially"].iter().any(|word| text.contains(word)))
}

/// As testcase-ac hands outputs over. Its checkers rely on that, and would reject `1 2 ` for `1 2`.
fn without_trailing_blanks(output: &Output) -> Vec<u8> {
    let bytes = output.bytes();
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    lines.join(&b'\n')
}

fn is_assertion(cause: &str, run: &Run) -> bool {
    cause.contains("AssertionError") || cause.contains("SIGABRT") && run.stderr.contains("Assertion `")
}

fn threw(run: &Run) -> bool {
    let traces = [
        "Traceback (most recent call last)",
        "Exception in thread \"",
        "\n    at ",
        "\n  at ",
        "\ngoroutine ",
        "\n  File \"",
    ];
    traces.iter().any(|trace| run.stderr.contains(trace))
}
