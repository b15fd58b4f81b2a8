//! Rules on the inputs that shrinking makes. They are often malformed, and a program that reads one may never end.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Folder;
use super::helper::Helper;
use super::input::Input;
use crate::model::{Ending, Error, Limits, Result, Stop};
use crate::runner::{Program, Terms};

/// On an edit, the validator gets this many times what it took on the whole input.
const SLOWDOWN: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(100);
/// Shrinking ends once this much time has gone to runs that failed.
const MOST_LOST: Duration = Duration::from_secs(20);

pub struct Screen<'a> {
    folder: &'a Folder,
    validator: &'a Helper,
    hurried: Program,
    lost: Cell<Duration>,
}

impl<'a> Screen<'a> {
    pub fn new(folder: &'a Folder, validator: &'a Helper, valid: &Input) -> Result<Self> {
        let program = validator.program()?;
        let usual = program.run_cold(&valid.job())?.0.usage.unwrap_or_default().cpu_time;
        let limits = Limits { time: (usual * SLOWDOWN).max(LEAST_TIME), ..program.terms.limits };
        let hurried = Program::new(Arc::clone(&program.executable), Terms { limits, ..program.terms });
        Ok(Self { folder, validator, hurried, lost: Cell::default() })
    }

    /// A false "no" only loses an edit.
    pub fn is_valid(&self, input: &Input) -> Result<bool> {
        let began = Instant::now();
        let ending = self.hurried.ending_in_haste(&input.job())?;
        if matches!(ending, Ending::OutOfTime | Ending::Stalled) {
            self.lose(began, format!("the validator {} does not end on some inputs", self.validator.name()));
        }
        Ok(ending == Ending::Finished)
    }

    /// A candidate that upsets the reference is passed over: the failure in hand
    /// stands, and an error now would lose the work done on it.
    pub fn is_usable(&self, input: &Input) -> Result<bool, Stop> {
        if self.lost.get() > MOST_LOST {
            return Err(Stop::OutOfBudget);
        }
        if !self.is_valid(input)? {
            return Ok(false);
        }
        let began = Instant::now();
        match self.folder.answer_to(input) {
            Err(Error::Broken(breakdown)) => {
                self.lose(began, breakdown.message.lines().next().unwrap_or_default().to_owned());
                Ok(false)
            }
            answer => Ok(answer.map(|_| true)?),
        }
    }

    fn lose(&self, since: Instant, cause: String) {
        self.lost.set(self.lost.get() + since.elapsed());
        self.folder.note(format!("warning: shrinking passed over some edits, because {cause}"));
    }
}
