//! Time for choosing and auditing judge data.

use std::time::Duration;

pub const DEFAULT_MUTANTS: usize = 120;
/// A test is light if the reference takes no longer on it. Mutants run those warm, and under a short limit.
pub const LIGHT_TEST_TIME: Duration = Duration::from_millis(25);
/// A mutant that takes longer on a light test is taken to loop for ever.
pub const MUTANT_TIME_LIMIT: Duration = Duration::from_millis(250);
pub const MUTANT_TIME_LIMIT_ON_A_JVM: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct SelectionBudget {
    /// The pool of candidates is this many times smaller than a full one.
    pub pool_divisor: usize,
    /// For making the candidates of one size class.
    pub tier_time: Duration,
    /// The most mutants of the reference that are tried.
    pub mutants: usize,
    /// For one pass of all mutants through a list of tests.
    pub mutant_time: Duration,
    /// For running one known wrong solution on the pool. With none, those solutions play no part in the choice.
    pub wrong_solution_time: Duration,
    /// For the search for a test that rejects a wrong solution which the whole pool lets through.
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

    /// For tests that are needed at once, as by `judge`: a small pool, on which no wrong solution or mutant is run.
    pub fn minimal() -> Self {
        Self { mutants: 0, wrong_solution_time: Duration::ZERO, ..Self::default().quick() }
    }

    pub fn is_minimal(self) -> bool {
        self.wrong_solution_time.is_zero()
    }

    /// An audit's pool only has to show that a mutant can fail. With no mutants, it only has to show the bounds.
    pub fn for_audit_pool(self) -> Self {
        if self.mutants == 0 {
            return Self::minimal();
        }
        Self { tier_time: self.tier_time.min(Duration::from_secs(5)), ..self }
    }

    /// For the last pass of the surviving mutants through the finished set.
    pub fn final_mutant_time(self) -> Duration {
        self.mutant_time / 8
    }
}
