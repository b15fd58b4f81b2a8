//! Rules on the inputs that shrinking makes. They are often malformed, and a program that reads one may never end.

use std::cell::Cell;
use std::time::Duration;

use super::Folder;
use super::helper::Helper;
use super::input::Input;
use crate::model::{Ending, Limits, Result, Stop};
use crate::runner::{Program, Terms};

/// On an edit, a program gets this many times what it took on the whole input,
const SLOWDOWN: u32 = 10;
/// but at most one part in this many of the time for shrinking.
const SHARE: u32 = 6;
const LEAST_VALIDATOR_TIME: Duration = Duration::from_millis(100);
/// A brute force may well be slower on a smaller input.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(1);
const SHOWN_BYTES: usize = 200;

pub struct Screen<'a> {
    folder: &'a Folder,
    validator: Hurried<'a>,
    reference: Option<Hurried<'a>>,
    /// One such input is enough to show.
    has_reference_failed: Cell<bool>,
}

/// One of the folder's programs, under a time limit that shrinking can afford.
struct Hurried<'a> {
    helper: &'a Helper,
    program: Program,
}

impl<'a> Hurried<'a> {
    fn new(helper: &'a Helper, valid: &Input, least: Duration, time_left: Duration) -> Result<Self> {
        let program = helper.program()?;
        let usual = program.run_cold(&valid.job())?.0.usage.unwrap_or_default().cpu_time;
        let time = (usual * SLOWDOWN).min(time_left / SHARE).min(program.terms.limits.time).max(least);
        let cold = program.terms.cold || program.warm_note().is_some();
        let terms = Terms { limits: Limits { time, ..program.terms.limits }, cold, ..program.terms };
        Ok(Self { helper, program: program.under(terms) })
    }
}

impl<'a> Screen<'a> {
    pub fn new(folder: &'a Folder, validator: &'a Helper, valid: &Input, time_left: Duration) -> Result<Self> {
        let hurry = |helper: &'a Helper, least: Duration| Hurried::new(helper, valid, least, time_left);
        let reference = folder.reference.as_deref().map(|reference| hurry(reference, LEAST_REFERENCE_TIME));
        Ok(Self {
            folder,
            validator: hurry(validator, LEAST_VALIDATOR_TIME)?,
            reference: reference.transpose()?,
            has_reference_failed: false.into(),
        })
    }

    /// A false "no" only loses an edit.
    pub fn is_valid(&self, input: &Input) -> Result<bool> {
        let ending = self.validator.program.ending_in_haste(&input.job())?;
        if matches!(ending, Ending::OutOfTime | Ending::Stalled) {
            self.pass_over(&format!("the validator {} does not end on some inputs", self.validator.helper.name()));
        }
        Ok(ending == Ending::Finished)
    }

    /// A candidate that upsets the reference is passed over: the failure in hand
    /// stands, and an error now would lose the work done on it.
    pub fn is_usable(&self, input: &Input) -> Result<bool, Stop> {
        if !self.is_valid(input)? {
            return Ok(false);
        }
        let Some(Hurried { helper, program }) = &self.reference else {
            return Ok(self.folder.answer_to(input).map(|_| true)?);
        };
        let run = program.run(&input.job())?;
        let cause = match run.ending {
            Ending::Finished => {
                input.answer.get_or_init(|| run.output);
                return Ok(true);
            }
            Ending::OutOfTime | Ending::Stalled => format!("the reference {} is too slow on them", helper.name()),
            _ if self.has_reference_failed.replace(true) => return Ok(false),
            _ => {
                let start = String::from_utf8_lossy(&input.bytes[..input.bytes.len().min(SHOWN_BYTES)]);
                let rest = if input.bytes.len() > SHOWN_BYTES { "…" } else { "" };
                helper.failure(&run, &format!("on the valid input {start:?}{rest}")).to_string()
            }
        };
        self.pass_over(cause.lines().next().unwrap_or_default());
        Ok(false)
    }

    fn pass_over(&self, cause: &str) {
        self.folder.note(format!("warning: shrinking passed over some edits, because {cause}"));
    }
}
