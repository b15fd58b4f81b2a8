//! Learns how a checker that takes three files wants them given, and where it gives its verdict.

use std::time::Duration;

use super::testlib::{self, Channel, Response, Style, printed_verdict};
use crate::budgets::JURY_TRIAL_TIME;
use crate::model::{Ending, Mode, Output, Result, Run};
use crate::problem::{Input, NONSENSE};
use crate::programs::conventions::testlib_signal;
use crate::programs::near_misses::near_misses;
use crate::programs::program::ProblemProgram;
use crate::programs::words::plainly_refuses;

/// Runs the checker on `sample`, and on wrong outputs in each order of the files. `sample` is the answer itself, or a
/// program's output if the problem has no answers.
pub fn learn(checker: &ProblemProgram, input: &Input, [answer, sample]: [&Output; 2]) -> Result<Style> {
    let on_sample = testlib::run(checker, input, [answer, sample], false, Mode::Cold)?;
    // A checker that never ends would otherwise get five times its limit on each trial.
    let slowness = if on_sample.ending == Ending::OutOfTime { Duration::ZERO } else { on_sample.cpu_time() };
    let mode = Mode::Probe(JURY_TRIAL_TIME + 5 * slowness);
    let wrong =
        Vec::from_iter([NONSENSE.to_vec()].into_iter().chain(near_misses(&sample.bytes())).take(4).map(Output::Bytes));
    let runs_with = |is_answer_first: bool| -> Result<Vec<Run>> {
        wrong.iter().map(|output| testlib::run(checker, input, [answer, output], is_answer_first, mode)).collect()
    };
    let on_wrong = [runs_with(false)?, runs_with(true)?];
    let channel = channel(&on_sample, &on_wrong.concat(), answer.is_blank());
    // A checker may give every output a score, and the sample's own then stands for acceptance.
    let usual = Some(testlib::response(&on_sample, channel)).filter(|it| matches!(it, Response::Scores(_)));
    let reply = |run: &Run| Some(testlib::response(run, channel)).filter(|&it| Some(it) != usual);
    let replies =
        on_wrong.each_ref().map(|runs| Vec::from_iter(runs.iter().map(|run| reply(run).unwrap_or(Response::Accepts))));
    let style = order(channel, [&replies[0], &replies[1]]);
    // With no answer, the swapped order shows the checker an empty output, and rejecting that proves nothing.
    let mut style = if answer.is_blank() && channel == Channel::ExitCode { Style::default() } else { style };
    let rejected = wrong.iter().zip(&on_wrong[0]).find(|(_, run)| testlib::response(run, channel).objects());
    for (output, piped) in [(sample, &on_sample)].into_iter().chain(rejected) {
        if piped.ending != Ending::OutOfTime {
            let bare = testlib::run_without_pipe(checker, input, [answer, output], mode)?;
            style.needs_pipe |= bare.ending != Ending::OutOfTime
                && testlib::response(&bare, channel) != testlib::response(piped, channel);
        }
    }
    Ok(style)
}

/// Standard output counts only if it tells the outputs apart, since a checker may also print a cost there.
fn channel(on_sample: &Run, on_wrong: &[Run], may_sample_be_wrong: bool) -> Channel {
    let refusal = |run: &Run| printed_verdict(run).filter(|(reply, _)| *reply != Response::Accepts).map(|(_, by)| by);
    let is_accepted = on_sample.output.is_blank() || matches!(printed_verdict(on_sample), Some((Response::Accepts, _)));
    let has_no_other_way = may_sample_be_wrong && on_wrong.iter().all(|run| testlib_signal(run).is_none());
    let complains = |run: &Run| run.ending == Ending::Finished && plainly_refuses(&run.stderr);
    match refusal(on_sample) {
        Some(channel) if has_no_other_way => channel,
        _ if on_wrong.iter().any(complains)
            && (may_sample_be_wrong || !complains(on_sample))
            && on_wrong.iter().all(|run| refusal(run).is_none()) =>
        {
            Channel::Complaint
        }
        _ if is_accepted => on_wrong.iter().find_map(refusal).unwrap_or_default(),
        _ => Channel::ExitCode,
    }
}

/// `replies` holds those to the wrong outputs, nonsense first: with the output before the answer, and then after it.
fn order(channel: Channel, replies: [&[Response]; 2]) -> Style {
    let replies = |is_answer_first: bool| replies[usize::from(is_answer_first)];
    let rejects_nonsense = |is_answer_first: bool| replies(is_answer_first)[0].objects();
    // CMS, whose checkers print a score, puts the answer first.
    let usual = channel == Channel::Score;
    let rejects_any = |is_answer_first: bool| replies(is_answer_first).iter().any(|it| it.objects());
    let is_swapped = !rejects_any(usual) && rejects_any(!usual)
        || channel != Channel::ExitCode && !rejects_nonsense(usual) && rejects_nonsense(!usual);
    let is_answer_first = usual != is_swapped;
    Style { channel, is_answer_first, is_order_in_doubt: rejects_nonsense(!is_answer_first), needs_pipe: false }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Channel::*;

    #[test]
    fn the_order_is_the_usual_one_unless_only_the_other_rejects() {
        let [yes, no, fails] = [Response::Accepts, Response::Rejects(""), Response::Fails];
        for (channel, output_first, answer_first, expected) in [
            (ExitCode, [no, no], [yes, yes], (false, false)),
            (ExitCode, [no, no], [fails, no], (false, false)),
            (ExitCode, [yes, yes], [no, no], (true, false)),
            (ExitCode, [fails, no], [no, no], (false, true)),
            (ExitCode, [yes, yes], [fails, yes], (false, false)),
            (ExitCode, [fails, yes], [fails, no], (true, false)),
            (Score, [fails, no], [no, no], (true, false)),
            (Score, [no, no], [fails, no], (false, false)),
            (Score, [no, no], [no, no], (true, true)),
            (Word, [no, no], [no, no], (false, true)),
        ] {
            let style = order(channel, [&output_first, &answer_first]);
            assert_eq!((style.is_answer_first, style.is_order_in_doubt), expected, "{output_first:?} {answer_first:?}");
        }
    }
}
