//! Estimates how long an exhaustive run will take, by timing a sample of its cases.

use std::time::{Duration, Instant};

use crate::budgets::{ESTIMATE_TIME, MAX_EXHAUSTIVE_TIME};
use crate::commands::BuiltSubmission;
use crate::judging::Subject;
use crate::model::{Result, SearchSettings, Shard, Stream, Verdict};
use crate::runner;
use crate::support::interrupt;
use crate::support::progress::status;
use crate::support::text::{duration, roughly};

const MIN_ANNOUNCED_TIME: Duration = Duration::from_secs(10);

const MAX_SAMPLES: u64 = 20_000;
/// This is 2^64 times the fractional part of the golden ratio. Its multiples spread evenly, however few are taken.
const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
struct Estimate {
    cases: f64,
    /// The time that the cases would take on one thread.
    seconds: f64,
}

pub fn announce_or_refuse(
    size: &str,
    built: &[BuiltSubmission<'_>],
    streams: &[Box<dyn Stream + '_>],
    settings: &SearchSettings,
    threads: usize,
) -> Result<()> {
    runner::catch_signals()?;
    let mut total = Estimate::default();
    for (submission, stream) in built.iter().zip(streams) {
        let Some(subject) = submission.subject() else { continue };
        let part = sample(subject, &**stream, settings.shard)?;
        total = Estimate { cases: total.cases + part.cases, seconds: total.seconds + part.seconds };
    }
    let cores = std::thread::available_parallelism().map_or(threads, |cores| cores.get().min(threads));
    let seconds = total.seconds / cores as f64;
    let summary = format!("--exhaustive {size}: about {} cases, in about {}", roughly(total.cases), duration(seconds));
    let allowed = settings.seconds.unwrap_or(MAX_EXHAUSTIVE_TIME.as_secs_f64());
    // With `--time`, an estimate of up to twice that is accepted, since it is rough and the run stops on time anyway.
    let tolerance = if settings.seconds.is_some() { 2.0 } else { 1.0 };
    if seconds > allowed * tolerance {
        bail!(
            "{summary}, which cannot finish within {}; choose a smaller size, split it with --shard, or allow more --time",
            duration(allowed)
        );
    }
    if seconds > MIN_ANNOUNCED_TIME.as_secs_f64() {
        status(&summary);
    }
    Ok(())
}

fn sample(subject: Subject<'_>, stream: &dyn Stream, shard: Shard) -> Result<Estimate> {
    let positions = shard.share_of(stream.end().unwrap_or(u64::MAX));
    let (mut began, mut is_warmed_up) = (Instant::now(), false);
    let (mut visited, mut cases): (u64, u64) = (0, 0);
    for step in 1..=positions.min(MAX_SAMPLES) {
        interrupt::check()?;
        let position = ((u128::from(step.wrapping_mul(STRIDE)) * u128::from(positions)) >> 64) as u64;
        visited += 1;
        let Some(case) = stream.case(shard.index_at(position))? else { continue };
        // A program that hangs should get a verdict rather than a refusal, and the search will soon reach such a case.
        if subject.trial(case)?.verdict() == Verdict::TimeLimit {
            return Ok(Estimate::default());
        }
        cases += 1;
        if !is_warmed_up {
            // The first run includes starting the program's runner, so timing begins after it.
            (began, is_warmed_up, visited, cases) = (Instant::now(), true, 0, 0);
        } else if began.elapsed() > ESTIMATE_TIME {
            break;
        }
    }
    let scale = positions as f64 / visited.max(1) as f64;
    Ok(Estimate { cases: cases as f64 * scale, seconds: began.elapsed().as_secs_f64() * scale })
}
