//! Builds other people's programs and runs them: limited, confined, and warm where that is safe.

mod build;
mod causes;
mod dialogue;
mod ending;
mod executable;
mod job;
mod judges;
mod language;
mod libraries;
mod options;
mod passes;
mod pool;
mod program;
mod sanitized;
mod solver;
mod sys;
mod toolchain;
mod warm;

use std::sync::LazyLock;

use itertools::Itertools;

use crate::model::Result;
pub use build::{BuildOptions, Refusal, SearchPaths, Source};
pub use dialogue::{Call, Passes, Protocol, Ruling};
pub use executable::{Executable, build};
pub use job::{DataFiles, Job, RunConfig, can_supply};
pub use judges::Judge;
pub use language::{Language, Table, missing_tool};
pub use options::Options;
pub use passes::NextPass;
pub use pool::shut_down;
pub use program::{Interactor, Program};
pub use sanitized::{is_arithmetic_fault, may_be_a_hash};
pub use solver::ProgramSolver;
pub use sys::{keep_if_asked, return_large_blocks};

/// From here on Ctrl-C, SIGTERM and a closed terminal only set the flag that `interrupt::check` reads.
pub fn catch_signals() -> Result<()> {
    crate::support::interrupt::listen(sys::hang_up())
}

static GAPS: LazyLock<Vec<sys::Gap>> = LazyLock::new(sys::unguarded);

/// Fails if programs cannot run here, or could reach the user's files, network or processes without their consent.
pub fn require_confinement(is_waived: bool) -> Result<()> {
    sys::require_support()?;
    let grave = GAPS.iter().filter(|gap| gap.is_grave).map(|gap| gap.what).join("; ");
    if is_waived || grave.is_empty() || Table::get()?.allow_unconfined {
        return Ok(());
    }
    let config = Table::config_path().map_or("the config file".to_owned(), |path| path.display().to_string());
    Err(usage!(
        "this system cannot confine programs, so they could {grave}.\nTo run them anyway, put the line \
         `allow_unconfined = true` at the top of {config}"
    ))
}

/// What to tell the user, once, if this machine cannot confine programs fully.
pub fn gaps_in_confinement() -> Option<String> {
    let gaps = GAPS.iter().map(|gap| gap.what).join("; ");
    (!gaps.is_empty()).then(|| format!("on this system, programs under test can {gaps}"))
}
