//! Runs a built-in solver on the typed case, and turns its panic into a finding.

use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use crate::model::{Case, CaseData, Ending, Mode, Output, Result, Role, Run, Solver, SolverEntry};

thread_local! {
    static INSIDE_SOLVER: Cell<bool> = const { Cell::new(false) };
}

pub fn entry<C: CaseData>(
    name: &str,
    role: Role,
    description: &str,
    solve: impl Fn(&C) -> Output + Send + Sync + 'static,
) -> SolverEntry {
    silence_solver_panics();
    SolverEntry {
        name: name.to_owned(),
        role,
        description: description.to_owned(),
        expectation: None,
        solver: Arc::new(InProcess(solve, PhantomData)),
    }
}

struct InProcess<F, C>(F, PhantomData<C>);

impl<C: CaseData, F: Fn(&C) -> Output + Send + Sync> Solver for InProcess<F, C> {
    fn run(&self, case: &Case, _: Mode<'_>) -> Result<Run> {
        let case: &C = case.data();
        INSIDE_SOLVER.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| (self.0)(case)));
        INSIDE_SOLVER.set(false);
        Ok(outcome.map(Run::answered).unwrap_or_else(|payload| {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let stderr = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned();
            Run { ending: Ending::Crashed("panicked".to_owned()), stderr, ..Run::answered(Output::Word("")) }
        }))
    }
}

/// Panics anywhere else are ours, and keep their message.
fn silence_solver_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !INSIDE_SOLVER.get() {
                usual(info);
            }
        }));
    });
}
