//! Turns Ctrl-C, SIGTERM and a closed terminal into a flag that long loops poll.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::support::error::{Error, Result};

/// No signal has this number.
const CANCELLED: usize = 127;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Starts catching the signals. From here on they no longer end the process, so the caller must poll `check`.
pub fn listen(hang_up: Option<i32>) -> Result<()> {
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
    }
    // With a handler for SIGXFSZ, a write past `ulimit -f` returns an error and does not kill this process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Stops the work in hand as a signal would, until `resume` is called.
pub fn cancel() {
    _ = SIGNAL.compare_exchange(0, CANCELLED, Ordering::Relaxed, Ordering::Relaxed);
}

/// Takes back `cancel`, and says whether it was called. A real signal stays.
pub fn resume() -> bool {
    SIGNAL.compare_exchange(CANCELLED, 0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

pub fn check() -> Result<()> {
    signal().map_or(Ok(()), |_| Err(Error::Interrupted))
}
