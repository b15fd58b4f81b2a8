//! Judges an output, by the checker or by comparison, and tells the checker's verdicts from its failures.

mod kattis;
mod testlib;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::program::ProblemProgram;
use crate::model::{Comparison, Error, Mode, Output, Result, Rule};
use crate::problem::{Arguments, Description, Input, NONSENSE};
use crate::programs::conventions::may_give_partial_scores;

/// The widest tolerance that statements commonly allow.
const USUAL_TOLERANCE: f64 = 1e-4;

/// What is wrong with an output.
pub struct Mistake {
    pub kind: &'static str,
    /// The message that the checker gave, if there is a checker.
    pub comment: String,
}
pub struct Checker {
    pub program: Option<Arc<ProblemProgram>>,
    rule: Rule,
    is_rule_chosen: bool,
    /// Whether the problem allows several right answers, but has no checker to recognise them.
    pub is_missing: bool,
    /// Whether an interactor gives the verdict, so that there is no output to check.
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

    /// How outputs are compared on a test with these arguments. `None` where a checker or an interactor judges.
    pub fn rule(&self, arguments: &Arguments) -> Option<Rule> {
        (self.program.is_none() && !self.is_idle)
            .then(|| arguments.rule.filter(|_| !self.is_rule_chosen).unwrap_or(self.rule))
    }

    /// The rule that all tests share, if there is one.
    pub fn common_rule(&self, description: &Description) -> Option<Rule> {
        let arguments =
            description.tests.iter().map(|test| Arc::clone(&test.arguments)).pad_using(1, |_| Arc::default());
        arguments.map(|arguments| self.rule(&arguments)).all_equal_value().ok()?
    }

    pub fn compare(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let mistake = match &self.program {
            Some(checker) => self.ask(checker, input, [expected, actual])?,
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
            // A package defines how its judge compares, so no flag is suggested.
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

    /// Explains a mistake, as the end of a message that has quoted only the starts of the two outputs.
    pub fn reason(&self, input: &Input, expected: &Output, actual: &Output, mistake: &Mistake) -> String {
        if let Some(checker) = &self.program {
            return format!("; the checker {} says: {}", checker.name(), mistake.comment);
        }
        let difference = self.rule(&input.arguments).and_then(|rule| rule.difference(expected, actual));
        let difference = difference.filter(|at| at.line + at.token > 2);
        let position = difference.map(|at| format!("; they part at line {}, token {}", at.line, at.token));
        position.into_iter().chain(self.comment(input, expected, actual).map(|hint| format!("\n{hint}"))).collect()
    }

    fn ask(&self, checker: &ProblemProgram, input: &Input, outputs: [&Output; 2]) -> Result<Option<Mistake>> {
        if checker.file.convention.is_none() && self.is_convention_known.get().is_none() {
            kattis::try_out(checker, input, outputs[0])?;
            self.is_convention_known.get_or_init(|| ());
        }
        if checker.is_kattis() {
            return kattis::ask(checker, input, outputs);
        }
        let program = checker.program()?;
        let needs_stderr = *self.gives_partial_scores.get_or_init(|| may_give_partial_scores(&program));
        testlib::ask(checker, input, outputs, if needs_stderr { Mode::Cold } else { Mode::Warm })
    }

    /// Tries the checker on nonsense and on an empty output, and gives a warning if it accepts both.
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
