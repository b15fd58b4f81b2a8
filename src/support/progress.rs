//! Shows progress on standard error: as a bar on a terminal, and elsewhere as an occasional plain line.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::text::{counted, printable, printable_lines, thousands};

/// The time before the first plain line, so that a short run prints none. Each later pause doubles, up to `MAX_PAUSE`.
const FIRST_PAUSE: Duration = Duration::from_secs(15);
const MAX_PAUSE: Duration = Duration::from_secs(60);

/// When the last plain line was printed, and the pause before the next. It is global, since one run may consist of many
/// short `Progress` phases.
static LINE_SCHEDULE: LazyLock<Mutex<(Instant, Duration)>> =
    LazyLock::new(|| Mutex::new((Instant::now(), FIRST_PAUSE)));

/// The bar of a whole job, while there is one. Its phases then show only their labels, on that bar.
static WHOLE: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Shows the progress of one phase of work, and clears the display when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    meter: Arc<Meter>,
    /// Dropping this sender stops the thread that prints the plain lines.
    _lines: Option<Sender<()>>,
}

struct Meter {
    began: Instant,
    deadline: Mutex<Option<Instant>>,
    /// Whether it measures a whole job, of which only the time is shown.
    is_whole: bool,
    noun: &'static str,
    total: u64,
    done: AtomicU64,
    /// The number of cases run. It is less than `done` when an enumeration skips invalid inputs.
    cases: AtomicU64,
}

impl Meter {
    fn deadline(&self) -> Option<Instant> {
        *self.deadline.lock().expect("no thread panics under the lock")
    }

    fn fraction(&self) -> f64 {
        let of_time = self.deadline().map_or(0.0, |end| self.began.elapsed().div_duration_f64(end - self.began));
        (self.done.load(Relaxed) as f64 / self.total.max(1) as f64).max(of_time).min(1.0)
    }

    fn describe(&self) -> String {
        if let Some(end) = self.deadline().filter(|_| self.is_whole) {
            return match Duration::from_secs(end.saturating_duration_since(Instant::now()).as_secs()) {
                Duration::ZERO => "finishing".to_owned(),
                left => format!("at most {} left", humantime::format_duration(left)),
            };
        }
        let (fraction, seconds, cases) =
            (self.fraction(), self.began.elapsed().as_secs_f64(), self.cases.load(Relaxed));
        let left = Duration::try_from_secs_f64((seconds * (1.0 - fraction) / fraction).ceil());
        let left = left.map(|left| format!(", {} left", humantime::format_duration(left))).unwrap_or_default();
        format!("{}, {}/s{left}", counted(cases, self.noun), thousands((cases as f64 / seconds) as u64))
    }
}

impl Progress {
    /// Starts showing the progress of work that ends after `total` cases or at `deadline`, whichever comes first.
    pub fn new(label: &str, total: u64, deadline: Option<Instant>) -> Self {
        Self::counting("case", label, total, deadline)
    }

    pub fn counting(noun: &'static str, label: &str, total: u64, deadline: Option<Instant>) -> Self {
        Self::start(noun, label, total, deadline, false)
    }

    /// Starts showing one estimate for a job of many phases, which ends by `end`.
    pub fn whole(label: &str, end: Instant) -> Self {
        let progress = Self::start("", label, u64::MAX, Some(end), true);
        WHOLE.lock().expect("no thread panics under the lock").get_or_insert_with(|| progress.bar.clone());
        progress
    }

    pub fn end_by(&self, end: Instant) {
        *self.meter.deadline.lock().expect("no thread panics under the lock") = Some(end);
    }

    fn start(noun: &'static str, label: &str, total: u64, deadline: Option<Instant>, is_whole: bool) -> Self {
        let (began, deadline, (done, cases)) = (Instant::now(), deadline.into(), Default::default());
        let meter = Arc::new(Meter { began, deadline, is_whole, noun, total, done, cases });
        if let Some(whole) = &*WHOLE.lock().expect("no thread panics under the lock") {
            whole.set_message(printable(label));
            return Self { bar: ProgressBar::hidden(), meter, _lines: None };
        }
        let shown = Arc::clone(&meter);
        let describe = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            const WIDTH: usize = 24;
            let filled = (shown.fraction() * WIDTH as f64) as usize;
            let _ = write!(out, "[{:WIDTH$}] {}", "=".repeat(filled), shown.describe());
        };
        let style = ProgressStyle::with_template("{prefix} {progress} {msg}").expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style.with_key("progress", describe));
        let bar = bar.with_prefix(printable(label)).with_finish(ProgressFinish::AndClear);
        if bar.is_hidden() {
            let lines = print_lines(bar.clone(), Arc::clone(&meter));
            return Self { bar, _lines: Some(lines), meter };
        }
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, meter, _lines: None }
    }

    /// Records that `done` steps of the total are finished, and that they held this many `cases`.
    pub fn reach_with(&self, done: u64, cases: u64) {
        self.meter.done.store(done, Relaxed);
        self.meter.cases.store(cases, Relaxed);
    }

    pub fn advance(&self) {
        self.meter.done.fetch_add(1, Relaxed);
        self.meter.cases.fetch_add(1, Relaxed);
    }

    /// Shows a remark on what is going on besides the search, such as shrinking. An empty remark clears it.
    pub fn remark(&self, remark: &'static str) {
        self.bar.set_message(remark);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.meter.is_whole {
            *WHOLE.lock().expect("no thread panics under the lock") = None;
        }
    }
}

/// Starts a thread that prints plain lines until the returned sender is dropped. It takes the label and the remark from
/// the hidden `bar`.
fn print_lines(bar: ProgressBar, meter: Arc<Meter>) -> Sender<()> {
    LazyLock::force(&LINE_SCHEDULE);
    let (sender, receiver) = mpsc::channel();
    // If no thread can be started, the run goes on without progress lines.
    let _ = thread::Builder::new().spawn(move || {
        while receiver.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
            let (last, pause) = &mut *LINE_SCHEDULE.lock().expect("no thread panics under the lock");
            if last.elapsed() >= *pause {
                (*last, *pause) = (Instant::now(), MAX_PAUSE.min(*pause * 2));
                let mut state = bar.message();
                if meter.is_whole {
                    state = format!("{}; {state}", meter.describe());
                } else if state.is_empty() {
                    state = format!("{:.0}%, {}", meter.fraction() * 100.0, meter.describe());
                }
                status(&format!("progress: {}: {state}", bar.prefix()));
            }
        }
    });
    sender
}

/// Prints a message about a run in progress to standard error.
pub fn status(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(message).join("\n"));
}
