//! Judges outputs for a user's problem, and gathers the facts on which blame is decided.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tracing::debug;

use super::answer_key::AnswerKey;
use super::doubts::{CONVINCING_WITNESSES, Survey, doubt};
use super::opinions::{Opinion, Poll, Witness, poll};
use super::rules::{AnswerSource, Blame, Facts, blame};
use crate::model::{
    Case, Culprit, Dispute, DisputeKind, Effort, Ending, Error, Judgement, Mode, Output, Provenance, Result, Rule,
    Score, Verdict,
};
use crate::problem::{Accused, Answers, Conditions, Input};
use crate::programs::{Checked, ProblemProgram};
use crate::support::files::{self, Hash};

pub struct Oracle {
    key: Arc<AnswerKey>,
    witnesses: Vec<Witness>,
    conditions: Conditions,
    survey: Survey,
    /// The judge's tests that a right solution is known to pass, by the hashes of their inputs.
    passable_tests: Mutex<HashSet<Hash>>,
}

impl Oracle {
    /// `witnesses` are the right solutions and the brute forces.
    pub fn new(
        key: Arc<AnswerKey>,
        witnesses: impl Iterator<Item = Arc<ProblemProgram>>,
        conditions: Conditions,
    ) -> Self {
        let (survey, passable_tests) = Default::default();
        Self { key, witnesses: witnesses.map(Witness::new).collect(), conditions, survey, passable_tests }
    }

    fn witnesses_beside_reference(&self) -> Result<Vec<&Witness>> {
        let reference = self.key.reference()?.map(|reference| reference.path());
        Ok(self.witnesses.iter().filter(|witness| Some(witness.program.path()) != reference).collect())
    }

    /// Says how the right solutions fail a judge's test, if all of them give an answer that is judged wrong. The
    /// fault then lies in the answer file, the checker or the interactor.
    fn unpassable(&self, input: &Input, expected: &Output) -> Result<Option<String>> {
        let passable = || self.passable_tests.lock().expect("no thread panics under the lock");
        let (hash, mode, mut first) = (files::hash(&input.bytes), Mode::Probe(self.key.budget.search_time), None);
        if passable().contains(&hash) {
            return Ok(None);
        }
        for witness in &self.witnesses {
            match witness.opinion_if_any(&self.key, input, expected, mode)? {
                Opinion::Dissents(..) => _ = first.get_or_insert(witness.program.name()),
                Opinion::Crashes(_) => {}
                Opinion::Agrees | Opinion::Abstains => {
                    passable().insert(hash);
                    return Ok(None);
                }
            }
        }
        Ok(first.map(|name| format!("no right solution passes {}; {name} gets WA on it too", input.source)))
    }

    /// Whether the reference printed not one byte, although no answer file is empty. A brute force often gives up so.
    fn is_unexplained_silence(&self, answer: &Output) -> Result<bool> {
        let description = &self.key.sources.description;
        let is_empty =
            |(path, _): &(PathBuf, String)| files::read_test(path).is_ok_and(|bytes| bytes.trim_ascii().is_empty());
        Ok(answer.bytes().is_empty()
            && !description.is_published
            && description.interactor.is_none()
            && self.key.reference()?.is_some()
            && !description.tests.iter().flat_map(|test| &test.answer).any(is_empty))
    }

    /// Asks the witnesses about a drafted input on which a program fails, and gives the cause of any doubt.
    fn weigh_drafted(
        &self,
        facts: &mut Facts,
        witnesses: &[&Witness],
        case: (&Input, &Output),
    ) -> Result<Option<String>> {
        let is_clear = |poll: &Poll| poll.dissents.len() >= CONVINCING_WITNESSES && poll.is_split();
        let poll = poll(&self.key, witnesses, case, Mode::Probe(self.key.budget.search_time), is_clear)?;
        let is_lax = !poll.is_split() && self.survey.finds_lax_validator(&self.key, witnesses)?;
        facts.has_dissent = poll.is_split() || is_lax && !poll.dissents.is_empty();
        if facts.has_dissent {
            return Ok(poll.dissents.into_iter().next());
        }
        let doubt = doubt(&self.key, case.0, &poll, is_lax);
        facts.is_doubtful = doubt.is_some();
        Ok(doubt.or(facts.is_juror.then(|| "the program is itself filed as right".to_owned())))
    }
}

fn facts(case: &Case, verdict: Verdict) -> Facts {
    let answer = match case.data::<Input>().stated {
        Some(_) => AnswerSource::File,
        None if case.is_unchecked() => AnswerSource::Nowhere,
        None => AnswerSource::Reference,
    };
    Facts { provenance: case.provenance(), answer, has_dissent: false, is_doubtful: false, is_juror: false, verdict }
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
        if input.final_answer().is_some() {
            return Ok(answer);
        }
        let Some(reference) = self.key.reference()? else {
            let is_answered = input.stated.is_some() || sources.description.interactor_decides();
            return if is_answered { Ok(answer) } else { Err(sources.lacks_reference()) };
        };
        let run = self.key.require_same_answer(reference, input, &answer)?;
        if run.cpu_time() > self.conditions.limits_for(reference.language().ok()).time {
            let name = reference.name();
            sources.note(format!("warning: {name} passes the time limit on some tests, so a judge would reject it"));
        }
        // In a published problem, disputed inputs were left out when the tests were chosen.
        let witnesses = if sources.description.is_published { Vec::new() } else { self.witnesses_beside_reference()? };
        for witness in witnesses {
            let lapse = match witness.opinion(&self.key, input, &answer, Mode::Cold)? {
                Opinion::Dissents(clause, Some(printed)) => {
                    let error = Error::broken(Culprit::Answer, format!("test {test} has no agreed answer: {clause}"));
                    return Err(input.with_evidence(error, &answer, &printed));
                }
                // The test stays, since it shows the setter a fault in that solution.
                Opinion::Crashes(clause) | Opinion::Dissents(clause, None) => clause,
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

    fn is_confirmed_by_solutions(&self, case: &Case) -> bool {
        case.data::<Input>().stated.is_none() && !self.key.sources.description.references.is_empty()
    }

    fn assume_answer(&self, case: &Case, answer: &Output) {
        case.data::<Input>().answer.get_or_init(|| answer.clone());
        case.data::<Input>().is_answer_verified.get_or_init(|| ());
    }

    fn fingerprint(&self) -> Option<String> {
        let reference = self.key.reference().ok()??.program().ok()?;
        Some(format!("{} {}", reference.executable.built()?.key, self.judge_fingerprint()?))
    }

    fn judge_fingerprint(&self) -> Option<String> {
        let AnswerKey { checker, sources, .. } = &*self.key;
        let programs = checker.program.iter().chain(sources.interactor.iter().map(|interactor| &interactor.program));
        let programs: Vec<String> = programs.map(|program| program.fingerprint()).collect::<Option<_>>()?;
        let (arguments, files) = (&sources.validators.groups[0], self.conditions.options.data_files());
        Some(format!("{programs:?} {:?} {:?} {files:?}", checker.rule(arguments), arguments.checker))
    }

    fn verify_answer(&self, case: &Case, expected: &Output) -> Result<()> {
        let input = Input { source: "the shrunk input".into(), ..case.data::<Input>().respelled(case.text()) };
        self.key.verify(&input, expected)
    }

    fn rule(&self, case: &Case) -> Option<Rule> {
        self.key.checker.rule(&case.data::<Input>().arguments)
    }

    fn judge(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Judgement> {
        let (AnswerKey { checker, sources, .. }, input) = (&*self.key, case.data::<Input>());
        let Checked { mistake, score } = match checker.check(input, expected, actual) {
            Err(error) if error.culprit() == Some(Culprit::ReferenceByChecker) => {
                let Some(reference) = self.key.reference()? else { return Err(error) };
                return self.key.require_own_answer_accepted(input, expected, &reference.title()).and(Err(error));
            }
            compared => compared?,
        };
        let Some(mistake) = mistake else { return Ok(Judgement { mistake: None, score }) };
        if checker.is_missing {
            let cause = sources.description.many_answers.as_deref().unwrap_or_default();
            let message = format!(
                "{cause}, so an answer that differs from the reference's may be right; add a checker, or a --tolerance"
            );
            return Err(input.with_evidence(Error::broken(Culprit::Answer, message), expected, actual));
        }
        if input.provenance != Provenance::JudgeTest && input.is_answer_verified.get().is_none() {
            self.key.verify(input, expected)?;
            if sources.description.references.len() > 1 {
                sources.note(format!(
                    "the expected answers come from {}; in `stress` and `judge`, --reference chooses another",
                    self.key.reference_name()
                ));
            }
        }
        Ok(Judgement { mistake: Some(mistake.kind), score })
    }

    fn rejects(&self, case: &Case, expected: &Output, actual: &Output) -> Result<bool> {
        if expected.bytes() == actual.bytes() {
            return Ok(false);
        }
        match self.key.checker.check(case.data(), expected, actual) {
            // A judge accepts no output that its checker fails on.
            Err(Error::Broken(_)) => Ok(true),
            Ok(Checked { score: Some(score), .. }) => self.falls_short(case, expected, score),
            checked => Ok(checked?.mistake.is_some()),
        }
    }

    fn falls_short(&self, case: &Case, expected: &Output, score: Score) -> Result<bool> {
        let input: &Input = case.data();
        let is_short = |score: Score| score.is_short_of(input.arguments.worth);
        if !is_short(score) {
            return Ok(false);
        }
        let best = match self.key.reference()? {
            // Without a reference, nothing shows that the full score is out of reach.
            None => return Ok(true),
            // An answer file may be better than any program's output, or hold only hints for the checker.
            Some(_) if self.key.checker.program.is_some() && !expected.is_blank() && input.stated.is_none() => {
                self.key.checker.check(input, expected, expected)?.score
            }
            Some(reference) => {
                let run = reference.run(&input.job(), Mode::Screen)?;
                if run.ending != Ending::Finished {
                    return Ok(false);
                }
                match self.key.checker.check(input, expected, &run.output)? {
                    Checked { mistake: Some(_), .. } => return Ok(false),
                    Checked { score, .. } => score.or(run.score),
                }
            }
        };
        Ok(!best.is_some_and(is_short))
    }

    fn comment(&self, case: &Case, expected: &Output, actual: &Output) -> Option<String> {
        self.key.checker.comment(case.data(), expected, actual)
    }

    fn require_proven(&self) -> Result<()> {
        self.key.checker.require_proven()?;
        self.key.sources.interactor.iter().try_for_each(|interactor| interactor.require_proven())
    }

    fn dispute(&self, case: &Case, expected: &Output, accused: Option<Accused<'_>>) -> Result<Option<Dispute>> {
        let is_accused = |witness: &Witness| accused.is_some_and(|(solver, _)| witness.is_same_as(solver));
        let (input, mut facts) = (case.data(), facts(case, accused.map_or(Verdict::Accepted, |(_, verdict)| verdict)));
        if facts.answer == AnswerSource::Nowhere && facts.verdict.is_failure() && self.key.has_passed_over.load(Relaxed)
        {
            // A right program may well crash where a promise is broken, but being slow is worth the user's look.
            let kind = if facts.verdict.is_broken_limit() { DisputeKind::Doubtful } else { DisputeKind::Invalid };
            let reason =
                format!("{} passes some inputs over, and has not answered this one", self.key.reference_name());
            return Ok(Some(Dispute { kind, reason }));
        }
        // Witnesses cost builds and runs, so they are asked only where their dissent would change the blame.
        let would_matter = |facts: Facts| blame(facts) != blame(Facts { has_dissent: true, ..facts });
        facts.is_juror = would_matter(facts) && self.witnesses.iter().any(is_accused);
        let mut reason: Option<String> = None;
        if would_matter(facts) && facts.provenance == Provenance::JudgeTest {
            reason = self.unpassable(input, expected)?;
            facts.has_dissent = reason.is_some();
        } else if would_matter(facts) {
            let mut witnesses = self.witnesses_beside_reference()?;
            witnesses.retain(|witness| !is_accused(witness));
            if accused.is_some() && facts.provenance == Provenance::InferredSpec {
                reason = self.weigh_drafted(&mut facts, &witnesses, (input, expected))?;
            } else {
                // Someone who is waiting for a verdict does not wait long for a slow witness.
                let mode = if accused.is_some() { Mode::Probe(self.key.budget.search_time) } else { Mode::Cold };
                let Poll { agreeing, mut dissents } =
                    poll(&self.key, &witnesses, (input, expected), mode, |poll| !poll.dissents.is_empty())?;
                reason = dissents.pop();
                facts.has_dissent = reason.is_some();
                let is_unanswered = facts.verdict == Verdict::WrongAnswer && facts.answer == AnswerSource::Reference;
                if reason.is_none() && is_unanswered && agreeing == 0 && self.is_unexplained_silence(expected)? {
                    let name = self.key.reference_name();
                    reason = Some(format!(
                        "{name} prints nothing at all. If that is the answer, let it print an empty line"
                    ));
                    facts.has_dissent = true;
                }
            }
        }
        let blamed = blame(facts);
        debug!(?facts, ?blamed, "decided who is at fault");
        let kind = match blamed {
            Blame::Nobody | Blame::Program => return Ok(None),
            Blame::Input => DisputeKind::Invalid,
            Blame::Undecided => DisputeKind::Doubtful,
            Blame::Jury => DisputeKind::Jury,
        };
        Ok(Some(Dispute { kind, reason: reason.unwrap_or_else(|| "the reference gives no answer".to_owned()) }))
    }
}
