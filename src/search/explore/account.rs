//! Keeps count of the time that one kind of input has taken, so that each kind gets its share whatever its inputs cost.

use std::time::Duration;

/// An account is closed after this many turns in a row that gave no new input.
const MAX_IDLE_TURNS: u32 = 300;

#[derive(Clone, Copy, Default)]
pub struct Account {
    share: f64,
    spent: Duration,
    /// How many turns have ended with a new input, and how many are still running.
    ended: u32,
    running: u32,
    idle_turns: u32,
}

impl Account {
    pub fn new(share: f64) -> Self {
        Self { share, ..Self::default() }
    }

    pub fn is_running(&self) -> bool {
        self.running > 0
    }

    pub fn mean_time(&self) -> Option<Duration> {
        self.spent.checked_div(self.ended)
    }

    /// How much time all accounts should have had together before this one's next turn, or `None` if it gets none now.
    /// `guess` is the likely time of a first turn.
    ///
    /// Running turns and half of the next are counted in advance. Otherwise all threads would take a slow turn at once.
    pub fn due_at(&self, guess: Duration) -> Option<Duration> {
        let is_open = self.idle_turns < MAX_IDLE_TURNS && (self.ended > 0 || self.running == 0);
        let ahead = self.mean_time().unwrap_or(guess).mul_f64(f64::from(self.running) + 0.5);
        is_open.then(|| (self.spent + ahead).div_f64(self.share))
    }

    pub fn begin(&mut self) {
        self.running += 1;
    }

    pub fn end(&mut self, time: Duration, is_new: bool) {
        self.running -= 1;
        self.spent += time;
        self.ended += u32::from(is_new);
        self.idle_turns = if is_new { 0 } else { self.idle_turns + 1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_turn_is_paid_for_by_a_thousand_quick_ones() {
        let (mut accounts, times) = ([Account::new(0.5); 2], [1, 1_000].map(Duration::from_millis));
        let mut turns = [0; 2];
        for _ in 0..3_003 {
            let next = (0..2).min_by_key(|&index| accounts[index].due_at(times[index])).unwrap();
            accounts[next].begin();
            accounts[next].end(times[next], true);
            turns[next] += 1;
        }
        assert_eq!(turns, [3_000, 3]);
    }

    #[test]
    fn a_second_thread_waits_to_see_what_the_first_turn_costs() {
        let mut account = Account::new(0.5);
        account.begin();
        assert_eq!(account.due_at(Duration::ZERO), None);
    }
}
