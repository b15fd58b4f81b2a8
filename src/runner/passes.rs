//! Runs a solution as often as a multi-pass problem's validator asks, each time on the input that it wrote.

use std::sync::Arc;

use super::Job;
use super::sys::ProcessResult;
use crate::model::{Dialogue, Ending, Result, Run, Transcript};
use crate::support::files::Blob;

/// What a validator hands on to the next pass.
pub struct NextPass {
    pub input: Blob,
    /// Its other feedback files, in which it may keep a state.
    pub files: Vec<(String, Blob)>,
}

pub struct Pass {
    pub run: Run,
    pub process: ProcessResult,
    pub next: Option<NextPass>,
}

/// Gives the last run, with the greatest time and memory of any pass and the dialogues of all. `validator` names it in
/// messages.
pub fn run_all(
    job: &Job<'_>,
    max_passes: usize,
    validator: &str,
    run_one: impl Fn(&Job<'_>) -> Result<Pass>,
) -> Result<(Run, ProcessResult)> {
    let mut pass = run_one(job)?;
    for number in 2.. {
        let Some(NextPass { input, files }) = &pass.next else { break };
        if number > max_passes {
            let allowed = if max_passes == 1 { "is not multi-pass".into() } else { format!("has {max_passes} passes") };
            pass.run.ending = Ending::Unjudged(format!("{validator} writes nextpass.in, but the problem {allowed}"));
            break;
        }
        let contents: Vec<_> = files.iter().map(|(_, blob)| blob.bytes()).collect::<Result<_, _>>()?;
        let files = Vec::from_iter(files.iter().zip(&contents).map(|((name, _), bytes)| (&**name, &**bytes)));
        let later = run_one(&Job { input: &input.bytes()?, files: &files, ..*job })?;
        pass = Pass { run: joined(&pass.run, later.run), ..later };
    }
    Ok((pass.run, pass.process))
}

fn joined(earlier: &Run, mut later: Run) -> Run {
    if let Some((usage, before)) = later.usage.as_mut().zip(earlier.usage) {
        usage.cpu_time = usage.cpu_time.max(before.cpu_time);
        usage.memory_bytes = usage.memory_bytes.max(before.memory_bytes);
    }
    let join = |(first, second): (&Arc<Dialogue>, &Arc<Dialogue>)| {
        let transcript = Transcript::of_passes(&first.transcript, &second.transcript);
        Arc::new(Dialogue { transcript, remark: second.remark.clone() })
    };
    Run { dialogue: earlier.dialogue.as_ref().zip(later.dialogue.as_ref()).map(join), ..later }
}
