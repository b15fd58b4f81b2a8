//! Two pure functions that every command uses: what a run of the reference means, and who is to blame for a failure.

use crate::model::{Ending, Provenance, Verdict};
use crate::problem::SizeClass;

/// A reference exits with this code to pass over an input that breaks a promise of the statement. Test harnesses use it
/// for "skipped", and no runtime does for a crash.
pub const PASS_OVER_CODE: i32 = 77;

/// What a run of the reference says about an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Answered,
    /// The input is valid, but too large for the reference, which may be a brute force.
    TooLarge,
    /// The input probably breaks a rule that nothing checked.
    InvalidInput,
    /// The reference says that the input breaks a promise, which a spec cannot express.
    PassedOver,
    /// The reference failed on an input that it should be able to answer.
    BrokenReference,
}

pub fn read_ending(provenance: Provenance, size: SizeClass, ending: &Ending) -> Reply {
    // Only a validator has seen such an input, and validators let through much that statements rule out.
    let is_in_doubt = matches!(provenance, Provenance::InferredSpec | Provenance::Edited);
    let is_from_spec = provenance == Provenance::Spec;
    match ending {
        Ending::Finished => Reply::Answered,
        Ending::OutOfTime | Ending::Stalled | Ending::OutOfMemory | Ending::TooMuchOutput if is_in_doubt => {
            Reply::TooLarge
        }
        _ if is_in_doubt => Reply::InvalidInput,
        _ if size == SizeClass::Tiny => Reply::BrokenReference,
        Ending::OutOfTime => Reply::TooLarge,
        Ending::OutOfMemory if provenance != Provenance::Generator => Reply::TooLarge,
        // A spec's inputs reach the full bounds, which a brute force was not written for. A generator's author chose
        // its sizes.
        Ending::Stalled | Ending::TooMuchOutput if is_from_spec => Reply::TooLarge,
        Ending::Crashed(_) if is_from_spec && size == SizeClass::Large => Reply::TooLarge,
        Ending::Crashed(_) if is_from_spec && size == SizeClass::Small => Reply::InvalidInput,
        _ => Reply::BrokenReference,
    }
}

/// Whether a run of the reference passes its input over. Only an input that gridstress made can be.
pub fn is_passed_over(provenance: Provenance, exit_code: Option<i32>) -> bool {
    exit_code == Some(PASS_OVER_CODE)
        && matches!(provenance, Provenance::Spec | Provenance::InferredSpec | Provenance::Edited)
}

/// Where an input's expected answer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerSource {
    File,
    Reference,
    /// There is no reference, or the input is too large for it.
    Nowhere,
}

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub provenance: Provenance,
    pub answer: AnswerSource,
    /// Another right solution crashes on the input, or its output is judged wrong. On a judge's test, all of them
    /// answer wrongly.
    pub has_dissent: bool,
    /// Something else suggests that a drafted input breaks a rule of the statement.
    pub is_doubtful: bool,
    /// The program under test is itself one of the problem's right solutions.
    pub is_juror: bool,
    /// The verdict of the program under test. It is `Accepted` where an input is only being considered for judge data.
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    Nobody,
    Program,
    /// The input may be invalid, so it is skipped.
    Input,
    /// Either the program is wrong or the input is invalid, and only the statement can say which.
    Undecided,
    /// The problem's right solutions conflict on an input that its author's own rules allow.
    Jury,
}

/// A program is blamed only if nothing suggests that it might be right.
pub fn blame(Facts { provenance, answer, has_dissent, is_doubtful, is_juror, verdict }: Facts) -> Blame {
    let by_verdict = if verdict.is_failure() { Blame::Program } else { Blame::Nobody };
    match (provenance, answer) {
        (Provenance::JudgeTest, _) if has_dissent && !is_juror && verdict == Verdict::WrongAnswer => Blame::Jury,
        (Provenance::JudgeTest, _) => by_verdict,
        // The checker may be too strict, or may be missing where several answers are right.
        (_, AnswerSource::File) if has_dissent && !is_juror && verdict == Verdict::WrongAnswer => Blame::Jury,
        (_, AnswerSource::File) if verdict.is_failure() => Blame::Program,
        // Apart from the validator, an answer from the reference is the only evidence that the statement allows such an
        // input.
        (Provenance::InferredSpec, AnswerSource::Nowhere) => Blame::Input,
        (Provenance::InferredSpec, AnswerSource::Reference) if has_dissent => Blame::Input,
        (Provenance::InferredSpec, _) if (is_doubtful || is_juror) && verdict.is_failure() => Blame::Undecided,
        // A conflict among the right solutions is just what testing one of them is meant to find.
        _ if is_juror => by_verdict,
        (Provenance::Edited, AnswerSource::Reference) if has_dissent => Blame::Input,
        // A broken limit on a valid input does not depend on whose answer is right.
        (_, AnswerSource::File | AnswerSource::Reference) if has_dissent && !verdict.is_broken_limit() => Blame::Jury,
        _ => by_verdict,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Provenance::*;

    #[test]
    fn the_reference_is_excused_by_size_or_by_a_doubtful_input() {
        use Reply::{BrokenReference as Broken, InvalidInput as Invalid, TooLarge as Beyond};
        use SizeClass::*;
        let endings =
            [Ending::OutOfTime, Ending::OutOfMemory, Ending::Stalled, Ending::Crashed("".into()), Ending::Rejected("")];
        for (provenance, size, expected) in [
            (Given, Tiny, [Broken, Broken, Broken, Broken, Broken]),
            (Given, Large, [Beyond, Beyond, Broken, Broken, Broken]),
            (JudgeTest, Large, [Beyond, Beyond, Broken, Broken, Broken]),
            (Generator, Tiny, [Broken, Broken, Broken, Broken, Broken]),
            (Generator, Large, [Beyond, Broken, Broken, Broken, Broken]),
            (Spec, Tiny, [Broken, Broken, Broken, Broken, Broken]),
            (Spec, NearLowerBounds, [Beyond, Beyond, Beyond, Broken, Broken]),
            (Spec, Small, [Beyond, Beyond, Beyond, Invalid, Broken]),
            (Spec, Large, [Beyond, Beyond, Beyond, Beyond, Broken]),
            (InferredSpec, Tiny, [Beyond, Beyond, Beyond, Invalid, Invalid]),
            (InferredSpec, Large, [Beyond, Beyond, Beyond, Invalid, Invalid]),
            (Edited, Large, [Beyond, Beyond, Beyond, Invalid, Invalid]),
        ] {
            let replies = endings.each_ref().map(|ending| read_ending(provenance, size, ending));
            assert_eq!(replies, expected, "{provenance:?}, {size:?}");
            assert_eq!(read_ending(provenance, size, &Ending::Finished), Reply::Answered);
        }
    }

    #[test]
    fn only_an_input_that_was_made_here_is_passed_over() {
        let passed = [Spec, Edited, Generator, Given, JudgeTest].map(|provenance| is_passed_over(provenance, Some(77)));
        assert_eq!(passed, [true, true, false, false, false]);
        assert!(!is_passed_over(Spec, Some(1)) && !is_passed_over(Spec, None));
    }

    #[test]
    fn blame_follows_the_provenance_the_answer_and_the_second_opinions() {
        use AnswerSource::*;
        use Blame::*;
        let verdicts = [Verdict::Accepted, Verdict::WrongAnswer, Verdict::RuntimeError, Verdict::TimeLimit];
        for (provenance, answer, has_dissent, expected) in [
            (JudgeTest, File, false, [Nobody, Program, Program, Program]),
            (JudgeTest, File, true, [Nobody, Jury, Program, Program]),
            (Given, File, true, [Jury, Jury, Program, Program]),
            (Given, Reference, true, [Jury, Jury, Jury, Program]),
            (Generator, Reference, false, [Nobody, Program, Program, Program]),
            (Generator, Reference, true, [Jury, Jury, Jury, Program]),
            (Spec, Reference, false, [Nobody, Program, Program, Program]),
            (Spec, Reference, true, [Jury, Jury, Jury, Program]),
            (Spec, Nowhere, true, [Nobody, Program, Program, Program]),
            (InferredSpec, Reference, false, [Nobody, Program, Program, Program]),
            (InferredSpec, Reference, true, [Input, Input, Input, Input]),
            (InferredSpec, Nowhere, false, [Input, Input, Input, Input]),
            (Edited, Reference, false, [Nobody, Program, Program, Program]),
            (Edited, Reference, true, [Input, Input, Input, Input]),
            (Edited, Nowhere, false, [Nobody, Program, Program, Program]),
        ] {
            let blamed = verdicts.map(|verdict| {
                blame(Facts { provenance, answer, has_dissent, is_doubtful: false, is_juror: false, verdict })
            });
            assert_eq!(blamed, expected, "{provenance:?}, {answer:?}, dissent: {has_dissent}");
        }
    }

    #[test]
    fn right_solutions_shield_each_other_only_on_a_drafted_input() {
        let (answer, verdict) = (AnswerSource::Reference, Verdict::WrongAnswer);
        let blamed = [Spec, Edited, InferredSpec].map(|provenance| {
            blame(Facts { provenance, answer, has_dissent: true, is_doubtful: false, is_juror: true, verdict })
        });
        assert_eq!(blamed, [Blame::Program, Blame::Program, Blame::Input]);
    }

    #[test]
    fn a_drafted_input_in_doubt_convicts_nobody() {
        let (provenance, answer) = (InferredSpec, AnswerSource::Reference);
        for (is_doubtful, is_juror) in [(true, false), (false, true)] {
            let blamed = [Verdict::Accepted, Verdict::WrongAnswer, Verdict::TimeLimit]
                .map(|verdict| blame(Facts { provenance, answer, has_dissent: false, is_doubtful, is_juror, verdict }));
            assert_eq!(blamed, [Blame::Nobody, Blame::Undecided, Blame::Undecided]);
        }
    }
}
