//! Builds other people's programs and runs them: limited, confined, and warm where that is safe.

mod build;
mod causes;
mod dialogue;
mod ending;
mod executable;
mod job;
mod language;
mod libraries;
mod options;
mod pool;
mod program;
mod sanitized;
mod solver;
mod sys;
mod toolchain;
mod warm;

pub use build::{BuildOptions, Refusal, SearchPaths, Source, cache_folder};
pub use dialogue::{Call, Protocol, Ruling};
pub use executable::{Executable, build};
pub use job::{DataFiles, Job, RunConfig, can_supply};
pub use language::{Language, Table, missing_tool};
pub use options::Options;
pub use pool::shut_down;
pub use program::{Interactor, Program};
pub use solver::ProgramSolver;
pub use sys::{keep_if_asked, require_support};

/// From here on Ctrl-C, SIGTERM and a closed terminal only set the flag that `interrupt::check` reads.
pub fn catch_signals() -> crate::model::Result<()> {
    crate::support::interrupt::listen(sys::hang_up())
}

/// What to tell the user, once, if this machine cannot confine programs fully.
pub fn gaps_in_confinement() -> Option<String> {
    let gaps = sys::unguarded();
    (!gaps.is_empty()).then(|| format!("on this system, programs under test can {}", gaps.join("; ")))
}
