//! Judges outputs for a user's problem, and gathers the facts on which blame is decided.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tracing::debug;

use super::answer_key::AnswerKey;
use super::opinions::{Opinion, Witness};
use super::rules::{AnswerSource, Blame, Facts, blame};
use crate::model::{Case, Culprit, Dispute, Effort, Error, Output, Provenance, Result, Rule, Verdict};
use crate::problem::{Accused, Answers, Conditions, Input};
use crate::programs::{ProblemProgram, brief};

pub struct Oracle {
    key: Arc<AnswerKey>,
    witnesses: Vec<Witness>,
    conditions: Conditions,
    is_checker_tested: AtomicBool,
}

impl Oracle {
    /// `witnesses` are the right solutions other than the reference, and the brute forces.
    pub fn new(
        key: Arc<AnswerKey>,
        witnesses: impl Iterator<Item = Arc<ProblemProgram>>,
        conditions: Conditions,
    ) -> Self {
        Self { key, witnesses: witnesses.map(Witness::new).collect(), conditions, is_checker_tested: false.into() }
    }

    /// Describes how a witness disagrees with the reference, or gives `None` if it does not.
    fn dissent(&self, witness: &Witness, opinion: &Opinion, answer: &Output) -> Option<String> {
        let (first, second) =
            (self.key.reference.as_ref().map_or("", |reference| reference.name()), witness.program.name());
        match opinion {
            Opinion::Agrees | Opinion::Abstains => None,
            Opinion::Crashes(cause) => Some(format!("{second} is filed as right, but {cause}")),
            Opinion::Differs(printed, why) => {
                Some(format!("{first} prints `{}`, but {second} prints `{}`{why}", brief(answer), brief(printed)))
            }
        }
    }

    fn ask(&self, witness: &Witness, input: &Input, answer: &Output) -> Result<Option<String>> {
        match witness.opinion(&self.key.checker, input, answer) {
            // A checker that breaks on a right solution's output also puts the input in doubt.
            Err(error @ Error::Broken(_)) => Ok(Some(error.first_line())),
            // A solution that does not build on this machine is reported by the commands that judge it.
            Err(Error::Unjudgeable(_)) => Ok(None),
            opinion => Ok(self.dissent(witness, &opinion?, answer)),
        }
    }

    /// A witness that fails a test with an answer file is wrong itself, perhaps for lack of a module on this machine.
    fn credible_dissent(&self, witness: &Witness, case: &Case, answer: &Output) -> Result<Option<String>> {
        let (sources, dissent) = (&self.key.sources, self.ask(witness, case.data(), answer)?);
        if let Some(test) = sources.description.tests.iter().find(|test| test.answer.is_some())
            && dissent.is_some()
            && witness.is_credible.get().is_none()
        {
            let sample = sources.fixed_case(test)?;
            let passes = self.ask(witness, sample.data(), &self.answer(&sample)?)?.is_none();
            if !*witness.is_credible.get_or_init(|| passes) {
                sources.note(format!(
                    "warning: {} fails {}, so it is not consulted",
                    witness.program.name(),
                    test.shown
                ));
            }
        }
        Ok(if witness.is_credible.get() == Some(&false) { None } else { dissent })
    }
}

fn facts(case: &Case, verdict: Verdict) -> Facts {
    let answer = match case.data::<Input>().stated {
        Some(_) => AnswerSource::File,
        None if case.is_unchecked() => AnswerSource::Nowhere,
        None => AnswerSource::Reference,
    };
    Facts { provenance: case.provenance(), answer, has_dissent: false, verdict }
}

impl Answers for Oracle {
    fn answer(&self, case: &Case) -> Result<Output> {
        self.key.answer(case.data())
    }

    fn try_answer(&self, case: &Case, effort: Effort) -> Result<Option<Output>> {
        self.key.try_answer(case.data(), effort)
    }

    /// The setter's answer file is preferred to the reference's output, if both are right.
    fn confirmed_answer(&self, case: &Case, test: &str) -> Result<Output> {
        let (AnswerKey { checker, sources, .. }, input, answer) =
            (&*self.key, case.data::<Input>(), self.answer(case)?);
        let (Some(reference), None) = (&self.key.reference, input.final_answer()) else { return Ok(answer) };
        let run = self.key.require_same_answer(reference, input, &answer)?;
        if run.cpu_time() > self.conditions.limits_for(reference.language().ok()).time {
            let name = reference.name();
            sources.note(format!("warning: {name} passes the time limit on some tests, so a judge would reject it"));
        }
        // In a published problem, disputed inputs were left out when the tests were chosen.
        let witnesses = if sources.description.is_published { &[] } else { &self.witnesses[..] };
        for witness in witnesses {
            let opinion = witness.opinion(checker, input, &answer)?;
            let dissent = match self.dissent(witness, &opinion, &answer) {
                Some(dissent) => dissent,
                None if matches!(opinion, Opinion::Agrees) || witness.program.file.is_brute_force() => continue,
                None => format!("{} passes a limit", witness.program.name()),
            };
            match opinion {
                Opinion::Differs(printed, _) => {
                    let error = Error::broken(Culprit::Answer, format!("test {test} has no agreed answer: {dissent}"));
                    return Err(input.with_evidence(error, &answer, &printed));
                }
                // The test stays, since it shows the setter a fault in that solution.
                _ => sources.note(format!("warning: {dissent} on some tests, so it confirms only the others")),
            }
        }
        match &input.stated {
            Some(stated) if checker.is_missing || checker.compare(input, &answer, &stated.output)?.is_none() => {
                Ok(stated.output.clone())
            }
            _ => Ok(answer),
        }
    }

    fn verify_answer(&self, case: &Case, expected: &Output) -> Result<()> {
        let input = Input { source: "the shrunk input".into(), ..case.data::<Input>().respelled(case.text()) };
        self.key.verify(&input, expected)
    }

    fn rule(&self, case: &Case) -> Option<Rule> {
        self.key.checker.rule(&case.data::<Input>().arguments)
    }

    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>> {
        let (AnswerKey { checker, sources, .. }, input) = (&*self.key, case.data::<Input>());
        let mistake = match checker.compare(input, expected, actual) {
            Err(error) if error.culprit() == Some(Culprit::ReferenceByChecker) => {
                return self.key.require_own_answer_accepted(input, expected).and(Err(error));
            }
            compared => compared?,
        };
        let Some(mistake) = mistake else {
            if !expected.is_blank() && !self.is_checker_tested.swap(true, Relaxed) {
                sources.setup.notes.extend(checker.test(input, expected)?);
            }
            return Ok(None);
        };
        if checker.is_missing {
            bail!(
                "{} sets isSpecialJudge, so an answer that differs from the reference's may be right; add a checker, or a --tolerance",
                sources.label
            );
        }
        if input.provenance != Provenance::JudgeTest {
            self.key.verify(input, expected)?;
            if let [first, _, ..] = &sources.description.references[..] {
                sources.note(format!("the expected answers come from {}; --reference chooses another", first.shown));
            }
        }
        Ok(Some(mistake.kind))
    }

    fn rejects(&self, case: &Case, expected: &Output, actual: &Output) -> Result<bool> {
        if expected.bytes() == actual.bytes() {
            return Ok(false);
        }
        match self.key.checker.compare(case.data(), expected, actual) {
            // A judge accepts no output that its checker fails on.
            Err(Error::Broken(_)) => Ok(true),
            compared => Ok(compared?.is_some()),
        }
    }

    fn comment(&self, case: &Case, expected: &Output, actual: &Output) -> Option<String> {
        self.key.checker.comment(case.data(), expected, actual)
    }

    fn dispute(&self, case: &Case, expected: &Output, accused: Option<Accused<'_>>) -> Result<Option<Dispute>> {
        let facts = facts(case, accused.map_or(Verdict::Accepted, |(_, verdict)| verdict));
        let mut dissent: Option<String> = None;
        // Witnesses cost builds and runs, so they are asked only where their dissent would change the blame.
        if blame(facts) != blame(Facts { has_dissent: true, ..facts }) {
            let others =
                self.witnesses.iter().filter(|witness| !accused.is_some_and(|(solver, _)| witness.is_same_as(solver)));
            dissent = others
                .filter_map(|witness| self.credible_dissent(witness, case, expected).transpose())
                .next()
                .transpose()?;
        }
        let facts = Facts { has_dissent: dissent.is_some(), ..facts };
        let blamed = blame(facts);
        debug!(?facts, ?blamed, "decided who is at fault");
        let reason = dissent.unwrap_or_else(|| "the reference gives no answer".to_owned());
        Ok(match blamed {
            Blame::Nobody | Blame::Program => None,
            Blame::Input | Blame::Jury => Some(Dispute { is_jury_at_fault: blamed == Blame::Jury, reason }),
        })
    }
}
