//! Judges outputs for a user's problem, and gathers the facts on which blame is decided.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tracing::debug;

use super::answer_key::AnswerKey;
use super::opinions::{Opinion, Witness};
use super::rules::{AnswerSource, Blame, Facts, blame};
use crate::model::{Case, Culprit, Dispute, Effort, Error, Mode, Output, Provenance, Result, Rule, Verdict};
use crate::problem::{Accused, Answers, Conditions, Input};
use crate::programs::ProblemProgram;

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

    /// Says how a witness disagrees with an answer, if it does.
    fn ask(&self, witness: &Witness, input: &Input, answer: &Output, mode: Mode<'_>) -> Result<Option<String>> {
        match witness.opinion(&self.key, input, answer, mode) {
            Ok(Opinion::Dissents(clause, _)) => Ok(Some(clause)),
            // A solution that does not build on this machine is reported by the commands that judge it.
            Ok(Opinion::Agrees | Opinion::Abstains) | Err(Error::Unjudgeable(_)) => Ok(None),
            // A checker that breaks on a right solution's output also puts the input in doubt.
            Err(error @ Error::Broken(_)) => Ok(Some(error.first_line())),
            Err(error) => Err(error),
        }
    }

    /// A witness that fails a test with an answer file is wrong itself, perhaps for lack of a module on this machine.
    fn dissent(&self, witness: &Witness, input: &Input, answer: &Output, mode: Mode<'_>) -> Result<Option<String>> {
        let (sources, name) = (&self.key.sources, witness.program.name());
        let dissent = self.ask(witness, input, answer, mode)?;
        for test in sources.description.tests.iter().filter(|test| test.answer.is_some()) {
            if dissent.is_none() || witness.is_credible.get().is_some() {
                break;
            }
            let given = sources.fixed_case(test)?;
            if self.ask(witness, given.data(), &self.answer(&given)?, mode)?.is_some()
                && witness.is_credible.set(false).is_ok()
            {
                sources.note(format!("warning: {name} fails {}, so it is not consulted", test.shown));
            }
        }
        Ok(dissent.filter(|_| *witness.is_credible.get_or_init(|| true)))
    }
}

fn facts(case: &Case, verdict: Verdict) -> Facts {
    let answer = match case.data::<Input>().stated {
        Some(_) => AnswerSource::File,
        None if case.is_unchecked() => AnswerSource::Nowhere,
        None => AnswerSource::Reference,
    };
    Facts { provenance: case.provenance(), answer, has_dissent: false, is_juror: false, verdict }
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
            let lapse = match witness.opinion(&self.key, input, &answer, Mode::Cold)? {
                Opinion::Dissents(clause, Some(printed)) => {
                    let error = Error::broken(Culprit::Answer, format!("test {test} has no agreed answer: {clause}"));
                    return Err(input.with_evidence(error, &answer, &printed));
                }
                // The test stays, since it shows the setter a fault in that solution.
                Opinion::Dissents(clause, None) => clause,
                Opinion::Abstains if !witness.program.file.is_brute_force() => {
                    format!("{} passes a limit", witness.program.name())
                }
                Opinion::Abstains | Opinion::Agrees => continue,
            };
            sources.note(format!("warning: {lapse} on some tests, so it confirms only the others"));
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
        let is_accused = |witness: &Witness| accused.is_some_and(|(solver, _)| witness.is_same_as(solver));
        let mut facts = facts(case, accused.map_or(Verdict::Accepted, |(_, verdict)| verdict));
        // Witnesses cost builds and runs, so they are asked only where their dissent would change the blame.
        let would_matter = |facts: Facts| blame(facts) != blame(Facts { has_dissent: true, ..facts });
        facts.is_juror = would_matter(facts) && self.witnesses.iter().any(is_accused);
        // Someone who is waiting for a verdict does not wait long for a slow witness.
        let mode = if accused.is_some() { Mode::Probe(self.key.budget.search_time) } else { Mode::Cold };
        let mut dissent: Option<String> = None;
        for witness in &self.witnesses {
            if dissent.is_none() && would_matter(facts) && !is_accused(witness) {
                dissent = self.dissent(witness, case.data(), expected, mode)?;
            }
        }
        facts.has_dissent = dissent.is_some();
        let blamed = blame(facts);
        debug!(?facts, ?blamed, "decided who is at fault");
        let reason = dissent.unwrap_or_else(|| "the reference gives no answer".to_owned());
        Ok(match blamed {
            Blame::Nobody | Blame::Program => None,
            Blame::Input | Blame::Jury => Some(Dispute { is_jury_at_fault: blamed == Blame::Jury, reason }),
        })
    }
}
