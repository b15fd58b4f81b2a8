//! Runs a solution against an interactor, each in a new process, until the verdict is settled.

use std::time::{Duration, Instant};

use super::Keeper;
use super::platform::{self, ProcessTree};
use super::relay::{End, Pipes, Relay};
use crate::model::{Result, Transcript};
use crate::runner::sys::{Conversation, Deadlock, Launch, LimitExceeded, ProcessResult, Status};

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;
const INTERVAL: Duration = Duration::from_millis(40);
/// The interval between checks once the solution has ended, while the interactor reads what it said.
const SHORT_INTERVAL: Duration = Duration::from_millis(2);
/// This many checks in a row must find both sides idle, since a program also sleeps while its keeper decides on a
/// system call.
const IDLE_CHECKS_TO_STALL: u32 = if cfg!(target_os = "linux") { 3 } else { 100 };
/// The time that two deadlocked programs get to react after their inputs are closed.
const LAST_WORDS_TIME: Duration = Duration::from_secs(2);
const LAST_WORDS_BYTES: usize = 200;
/// A dialogue is still going on if the solution has spoken within this time.
const MAX_PAUSE: Duration = Duration::from_millis(500);

struct DialogueMonitor<'a> {
    keepers: [&'a Keeper; 2],
    relay: Relay<'a>,
    process_trees: [ProcessTree; 2],
    outcomes: [Option<ProcessResult>; 2],
    transcript: Transcript,
    /// The interactor was waiting to read when its input was closed.
    has_met_end: bool,
    /// When the solution last said something.
    last_spoken: Option<Instant>,
    /// Each side was seen to wait for the other.
    is_deadlocked: bool,
}

/// Runs one dialogue. In each pair the solution comes first, and the interactor accepts by exiting with `acceptance`.
pub fn converse(keepers: [&Keeper; 2], launches: [Launch; 2], acceptance: i32) -> Result<Conversation> {
    let idle_cap = launches[SOLUTION].caps.idle_time;
    let ((mut ours, our_input), (mut theirs, their_input)) = (Pipes::new()?, Pipes::new()?);
    for ((keeper, mut launch), pipes) in keepers.into_iter().zip(launches).zip([&mut ours, &mut theirs]) {
        // One side always waits while the other works, so the keepers must not limit idle time. `follow` counts the
        // time in which both are idle.
        launch.caps.idle_time = Duration::from_secs(3600);
        keeper.launch(&launch, &pipes.theirs())?;
        pipes.hand_over_output();
    }
    let relay = Relay::new([
        End::new(&ours, our_input, keepers[SOLUTION].answers())?,
        End::new(&theirs, their_input, keepers[INTERACTOR].answers())?,
    ]);
    let process_trees = keepers.map(|keeper| ProcessTree::under(keeper.id()));
    let (outcomes, transcript) = Default::default();
    let mut monitor = DialogueMonitor {
        keepers,
        relay,
        process_trees,
        outcomes,
        transcript,
        has_met_end: false,
        last_spoken: None,
        is_deadlocked: false,
    };
    let is_stalled = monitor.follow(idle_cap, acceptance)?;
    let is_interactor_first = monitor.relay.has_ended(INTERACTOR) && !monitor.relay.is_closed(INTERACTOR);
    let are_both_stalled = is_stalled && monitor.outcomes.iter().all(Option::is_none);
    let is_endless =
        are_both_stalled && !monitor.is_deadlocked && monitor.last_spoken.is_some_and(|at| at.elapsed() < MAX_PAUSE);
    let deadlock = (are_both_stalled && !is_endless).then(|| monitor.hear_last_words()).transpose()?;
    let mut outcomes = [monitor.stop(SOLUTION, is_stalled)?, monitor.stop(INTERACTOR, is_stalled)?];
    if monitor.relay.has_said_too_much(SOLUTION) {
        outcomes[SOLUTION].breach = Some(LimitExceeded::Output);
    }
    let DialogueMonitor { has_met_end: has_interactor_met_end, transcript, .. } = monitor;
    Ok(Conversation { outcomes, is_interactor_first, has_interactor_met_end, deadlock, is_endless, transcript })
}

impl DialogueMonitor<'_> {
    /// Relays the dialogue until the verdict is settled. Returns whether the programs that still run have stalled.
    fn follow(&mut self, idle_cap: Duration, acceptance: i32) -> Result<bool> {
        let (mut last_check, mut idle_time, mut idle_checks) = (Instant::now(), Duration::ZERO, 0);
        loop {
            let is_clean = |side: usize, code: i32| {
                self.outcomes[side].as_ref().map(|own| own.status == Status::Exited(code) && own.breach.is_none())
            };
            // The interactor is never told that the solution has failed, so that it can still reject what was said
            // before. It is told of a clean end only once it waits for input, so that a crash of its own is not blamed
            // on that end.
            let is_end_withheld = is_clean(SOLUTION, 0) == Some(true) && !self.relay.is_closed(INTERACTOR);
            let is_catching_up = match (is_clean(SOLUTION, 0), is_clean(INTERACTOR, acceptance)) {
                _ if self.relay.has_said_too_much(SOLUTION) => return Ok(false),
                (Some(_), Some(_)) | (None, Some(false)) => return Ok(false),
                (None, Some(true)) => self.relay.close(SOLUTION).map(|()| false)?,
                (Some(true), None) => is_end_withheld,
                (solution, None) => solution.is_some(),
            };
            let interval = if is_catching_up { SHORT_INTERVAL } else { INTERVAL };
            self.step(interval.saturating_sub(last_check.elapsed()))?;
            if last_check.elapsed() < interval {
                continue;
            }
            let is_idle = [SOLUTION, INTERACTOR].into_iter().all(|side| self.is_idle(side));
            let is_reading = is_idle && (is_catching_up || self.process_trees.iter().all(ProcessTree::all_read_pipes));
            let is_overdue = idle_time > idle_cap / 2;
            let is_quiet = is_idle && !self.step(Duration::ZERO)? && !self.pass_on_closed_output(is_overdue)?;
            if is_end_withheld && (is_quiet || !cfg!(target_os = "linux")) {
                self.end_interactors_input(is_overdue)?;
            }
            // A long gap between checks is capped, since the machine may have been suspended.
            idle_time += u32::from(is_quiet) * last_check.elapsed().min(5 * INTERVAL) / platform::IDLE_DISCOUNT;
            idle_checks = if is_quiet && is_reading && !is_end_withheld { idle_checks + 1 } else { 0 };
            last_check = Instant::now();
            self.is_deadlocked = idle_checks >= IDLE_CHECKS_TO_STALL;
            if self.is_deadlocked || idle_time > idle_cap {
                return Ok(true);
            }
        }
    }

    /// Closes one side's input if the other has closed its output and is waiting for an answer. Returns whether it did.
    fn pass_on_closed_output(&mut self, is_overdue: bool) -> Result<bool> {
        let is_end_withheld = |side: usize| {
            self.relay.has_closed_output(side) && !self.relay.has_ended(side) && !self.relay.is_closed(1 - side)
        };
        if is_end_withheld(INTERACTOR) {
            self.relay.close(SOLUTION)?;
            return Ok(true);
        }
        Ok(is_end_withheld(SOLUTION)
            && self.process_trees[SOLUTION].all_read_pipes()
            && self.end_interactors_input(is_overdue)?)
    }

    /// Closes the interactor's input if it is waiting to read it, and returns whether it did. An interactor that only
    /// sleeps may yet crash by itself, which must not be blamed on the end of its input. Once the end `is_overdue`,
    /// the input is closed anyway, in case it waits in a way that we cannot see, but it has not then met the end.
    fn end_interactors_input(&mut self, is_overdue: bool) -> Result<bool> {
        if self.relay.has_ended(INTERACTOR) {
            return Ok(false);
        }
        self.has_met_end = self.process_trees[INTERACTOR].awaits_pipe(self.relay.input_inode(INTERACTOR)?);
        if self.has_met_end || is_overdue {
            self.relay.close(INTERACTOR)?;
        }
        Ok(self.relay.is_closed(INTERACTOR))
    }

    fn step(&mut self, timeout: Duration) -> Result<bool> {
        let is_heard = !self.relay.has_ended(INTERACTOR);
        let mut hear = |side: usize, said: &[u8]| {
            if is_heard {
                self.transcript.add(side == INTERACTOR, said);
            }
            if side == SOLUTION {
                self.last_spoken = Some(Instant::now());
            }
        };
        let has_moved = self.relay.step(timeout, &mut hear)?;
        for side in [SOLUTION, INTERACTOR] {
            if self.relay.has_ended(side) && self.outcomes[side].is_none() {
                self.outcomes[side] = Some(self.keepers[side].outcome()?);
            }
        }
        Ok(has_moved)
    }

    fn is_idle(&mut self, side: usize) -> bool {
        self.relay.has_ended(side) || self.process_trees[side].is_asleep()
    }

    /// Closes both inputs after a deadlock, and records what each side then writes. A program that exits at the end of
    /// its input reveals the output that it had not flushed.
    fn hear_last_words(&mut self) -> Result<Deadlock> {
        let (began, mut last_words, mut quiet_checks): (_, [Vec<u8>; 2], u32) = (Instant::now(), <_>::default(), 0);
        self.relay.close(SOLUTION)?;
        self.relay.close(INTERACTOR)?;
        let mut is_silent = [true; 2];
        while is_silent.contains(&true) && began.elapsed() < LAST_WORDS_TIME && quiet_checks < IDLE_CHECKS_TO_STALL {
            let mut hear = |side: usize, said: &[u8]| {
                last_words[side].extend(said);
                last_words[side].truncate(LAST_WORDS_BYTES);
            };
            let has_moved = self.relay.step(INTERVAL, &mut hear)?;
            is_silent = [SOLUTION, INTERACTOR].map(|side| !self.relay.has_ended(side) && last_words[side].is_empty());
            let is_quiet = !has_moved && self.is_idle(SOLUTION) && self.is_idle(INTERACTOR);
            quiet_checks = if is_quiet { quiet_checks + 1 } else { 0 };
        }
        Ok(Deadlock { is_asleep: [SOLUTION, INTERACTOR].map(|side| is_silent[side] && self.is_idle(side)), last_words })
    }

    fn stop(&mut self, side: usize, is_stalled: bool) -> Result<ProcessResult> {
        if let Some(outcome) = self.outcomes[side].take() {
            return Ok(outcome);
        }
        self.keepers[side].hang_up();
        Ok(ProcessResult { breach: is_stalled.then_some(LimitExceeded::IdleTime), ..self.keepers[side].outcome()? })
    }
}
