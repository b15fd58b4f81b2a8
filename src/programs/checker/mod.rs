//! Judges an output, by the checker or by comparison, and tells the checker's verdicts from its failures.

mod kattis;
mod style;
mod testlib;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::near_misses::{near_misses, near_misses_of_output};
use super::program::ProblemProgram;
use super::proof::Proof;
use crate::budgets::JURY_TRIAL_TIME;
use crate::model::{Comparison, Culprit, Error, Mode, Output, Result, Rule, Score};
use crate::problem::{Arguments, Description, Input};
use crate::programs::conventions::{Scale, may_give_partial_scores, may_give_scores};
use testlib::{Channel, Style};

/// The widest tolerance that statements commonly allow.
const USUAL_TOLERANCE: f64 = 1e-4;

/// What is wrong with an output.
pub struct Mistake {
    pub kind: &'static str,
    /// The message that the checker gave, if there is a checker.
    pub comment: String,
}

#[derive(Default)]
pub struct Checked {
    pub mistake: Option<Mistake>,
    pub score: Option<Score>,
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
    scale: Scale,
    is_published: bool,
    lacks_reference: bool,
    /// A package's interactor may do all the judging, and leave its checker nothing to reject.
    may_accept_all: bool,
    /// It is set once the convention is known.
    style: OnceLock<Style>,
    proof: Proof,
}

impl Checker {
    pub fn new(program: Option<Arc<ProblemProgram>>, description: &Description) -> Self {
        let &Description { rule, is_rule_chosen, is_published, .. } = description;
        let is_exact = rule.tolerance.is_none() && rule.comparison != Comparison::IgnoreCase;
        let is_idle = description.interactor_decides();
        let is_missing = description.many_answers.is_some() && program.is_none() && is_exact && !is_idle;
        let (lacks_reference, (gives_partial_scores, style, proof)) =
            (description.references.is_empty(), Default::default());
        let scale = Scale::of(description, description.checker.as_ref());
        Self {
            program,
            rule,
            is_rule_chosen,
            is_missing,
            is_idle,
            gives_partial_scores,
            scale,
            is_published,
            lacks_reference,
            may_accept_all: is_published && description.interactor.is_some(),
            style,
            proof,
        }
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

    pub fn check(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Checked> {
        let Checked { mistake, score } = match &self.program {
            Some(checker) => self.judge(checker, input, [expected, actual])?,
            None if self.rule(&input.arguments).is_none_or(|rule| rule.agree(expected, actual)) => Checked::default(),
            None => Checked {
                mistake: Some(Mistake { kind: "prints a wrong answer", comment: String::new() }),
                score: None,
            },
        };
        let named =
            |found: Mistake| if actual.is_blank() { Mistake { kind: "prints nothing", ..found } } else { found };
        Ok(Checked { mistake: mistake.map(named), score })
    }

    /// Finds the mistake in an output of the jury's. A partial score is none in a package, whose problem may have no
    /// known best solution.
    pub fn compare(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let Checked { mistake, score } = self.check(input, expected, actual)?;
        Ok(mistake.filter(|_| !self.is_published || score.is_none()))
    }

    /// Whether the checker seems to give scores, which it need not do on the outputs that it has seen.
    pub fn may_give_scores(&self) -> Result<bool> {
        self.program.as_ref().map_or(Ok(false), |checker| Ok(may_give_scores(&*checker.program()?)))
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
            return Some(format!("The checker says: {}", self.check(input, expected, actual).ok()?.mistake?.comment));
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

    /// Fails if the checker has accepted every wrong output that it was tested with, since a pass then means nothing.
    pub fn require_proven(&self) -> Result<()> {
        let Some(checker) = self.program.as_ref().filter(|_| self.proof.has_failed() && !self.may_accept_all) else {
            return Ok(());
        };
        let or_words =
            if checker.is_kattis() { "" } else { ", or print 1 or OK for a right output and 0 or WA for a wrong one" };
        Err(checker.broken(format!(
            "rejects none of the wrong outputs that it was tested with.\nIt must exit with {} to reject{or_words}.",
            checker.refusal_code()
        )))
    }

    /// Whether the checker takes its files in another way than testlib's, or prints its verdict.
    pub fn has_other_convention(&self) -> bool {
        self.style.get().is_some_and(|style| Style { is_order_in_doubt: false, ..*style } != Style::default())
    }

    /// Asks the checker. Until it has shown that it can reject, each output that it accepts is altered to test it.
    fn judge(&self, checker: &ProblemProgram, input: &Input, outputs: [&Output; 2]) -> Result<Checked> {
        let [expected, actual] = outputs;
        let is_unanswered = self.lacks_reference && input.stated.is_none() && expected.is_blank();
        if checker.file.convention.is_none() && self.style.get().is_none() {
            let sample = if is_unanswered { actual } else { expected };
            kattis::try_out(checker, input, sample)?;
            let style =
                if checker.is_kattis() { Style::default() } else { style::learn(checker, input, [expected, sample])? };
            self.style.get_or_init(|| style);
        }
        let (verdict, mode) = (self.ask(checker, input, outputs, Mode::Warm), Mode::Probe(JURY_TRIAL_TIME));
        // A checker that accepts a wrong output with another score has told it apart too.
        let score = verdict.as_ref().ok().filter(|it| it.mistake.is_none()).map(|it| it.score);
        let accepts = |outputs: [&Output; 2]| match self.ask(checker, input, outputs, mode) {
            Err(error @ Error::Broken(_)) => {
                Ok((error.culprit() == Some(Culprit::ReferenceByChecker)).then_some(false))
            }
            verdict => verdict.map(|it| Some(it.mistake.is_none() && score.is_none_or(|score| score == it.score))),
        };
        // The answer's file is empty, so the verdict must not depend on what it holds.
        let needs_answer = match score {
            _ if !is_unanswered => false,
            Some(_) if self.proof.is_open() => {
                let other = near_misses(&actual.bytes()).into_iter().next().map(Output::Bytes);
                other.map_or(Ok(None), |answer| accepts([&answer, actual]))? == Some(false)
            }
            Some(_) => false,
            None => accepts([actual, actual])? == Some(true),
        };
        if needs_answer {
            let message = format!("{} needs the right answer to judge by; add a --reference", checker.title());
            return Err(Error::broken(Culprit::Answer, message));
        } else if score.is_some() {
            let wrong = || near_misses_of_output(&actual.bytes(), &input.bytes);
            self.proof.test(wrong, |wrong| accepts([expected, &Output::Bytes(wrong)]))?;
        }
        verdict
    }

    fn ask(&self, checker: &ProblemProgram, input: &Input, outputs: [&Output; 2], mode: Mode<'_>) -> Result<Checked> {
        if checker.is_kattis() {
            return kattis::ask(checker, input, outputs, mode);
        }
        let program = checker.program()?;
        let style = self.style.get().copied().unwrap_or_default();
        let needs_stderr = style.channel == Channel::Complaint
            || *self.gives_partial_scores.get_or_init(|| may_give_partial_scores(&program));
        let mode = if needs_stderr && matches!(mode, Mode::Warm) { Mode::Cold } else { mode };
        testlib::ask(checker, input, outputs, (style, self.scale), mode)
    }
}
