//! Time for choosing and auditing judge data.

use std::time::Duration;

pub const DEFAULT_MUTANTS: usize = 120;
/// A test is light if the reference takes at most this long on it. Mutants run light tests warm, under a short limit.
pub const LIGHT_TEST_TIME: Duration = Duration::from_millis(25);
/// A mutant that takes longer on a light test is taken to loop for ever.
pub const MUTANT_TIME_LIMIT: Duration = Duration::from_millis(250);
pub const MUTANT_TIME_LIMIT_ON_A_JVM: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct SelectionBudget {
    /// The pool of candidates is this many times smaller than a full one.
    pub pool_divisor: usize,
    /// How long may be spent on making the candidate tests of one size class.
    pub tier_time: Duration,
    /// The maximum number of mutants of the reference that are tried.
    pub mutants: usize,
    /// How long one pass of all mutants through a list of tests may take.
    pub mutant_time: Duration,
    /// How long one known wrong solution may run on the pool. If it is zero, wrong solutions play no part in the
    /// choice.
    pub wrong_solution_time: Duration,
    /// How long to search for a test that rejects a wrong solution which passes the whole pool.
    pub survivor_time: Duration,
}

impl Default for SelectionBudget {
    fn default() -> Self {
        let [tier_time, mutant_time, wrong_solution_time, survivor_time] = [20, 50, 40, 25].map(Duration::from_secs);
        Self { pool_divisor: 1, tier_time, mutants: DEFAULT_MUTANTS, mutant_time, wrong_solution_time, survivor_time }
    }
}

impl SelectionBudget {
    pub fn quick(self) -> Self {
        Self {
            pool_divisor: 8,
            tier_time: self.tier_time / 10,
            mutant_time: self.mutant_time / 10,
            wrong_solution_time: self.wrong_solution_time / 10,
            survivor_time: self.survivor_time / 10,
            ..self
        }
    }

    /// The budget for tests that are needed at once, as by `judge`: a small pool, and no runs of wrong solutions or
    /// mutants.
    pub fn minimal() -> Self {
        Self { mutants: 0, wrong_solution_time: Duration::ZERO, ..Self::default().quick() }
    }

    pub fn is_minimal(self) -> bool {
        self.wrong_solution_time.is_zero()
    }

    /// An audit's pool only has to show that a mutant can fail, or without mutants to reach the bounds, so it gets less
    /// time.
    pub fn for_audit_pool(self) -> Self {
        if self.mutants == 0 {
            return Self::minimal();
        }
        Self { tier_time: self.tier_time.min(Duration::from_secs(5)), ..self }
    }

    /// How long the last pass of the surviving mutants through the finished set may take.
    pub fn final_mutant_time(self) -> Duration {
        self.mutant_time / 8
    }
}
