//! Keeps idle keeper processes for reuse, and holds the lock that lets one run have the machine to itself.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};

use super::sys::Keeper;
use crate::model::Result;

static IDLE: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());
static TURN: RwLock<()> = RwLock::new(());
static STARTED: AtomicU64 = AtomicU64::new(0);
static ENDED: AtomicU64 = AtomicU64::new(0);

/// Runs `work` with an idle or a new keeper, whose scratch folder is empty.
pub fn with_keeper<T>(work: impl FnOnce(&mut Keeper) -> Result<T>) -> Result<T> {
    let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let mut keeper = idle.map_or_else(Keeper::start, Ok)?;
    let result = work(&mut keeper)?;
    if !keeper.is_spent() && keeper.clear_scratch().is_ok() {
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(keeper);
    }
    Ok(result)
}

/// Ends the idle keepers now. They would end with this process, but only a moment after it.
pub fn shut_down() {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

/// Calls `run` while other runs may go on. Returns its result, and whether any other run overlapped it.
pub fn alongside_others<T>(run: impl FnOnce() -> T) -> (T, bool) {
    let _turn = TURN.read().unwrap_or_else(PoisonError::into_inner);
    let ended_before = ENDED.load(Relaxed);
    STARTED.fetch_add(1, Relaxed);
    let result = run();
    let overlapped = STARTED.load(Relaxed) > ended_before + 1;
    ENDED.fetch_add(1, Relaxed);
    (result, overlapped)
}

pub fn alone<T>(run: impl FnOnce() -> T) -> T {
    let _turn = TURN.write().unwrap_or_else(PoisonError::into_inner);
    run()
}
