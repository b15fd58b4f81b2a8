//! Checks the inputs that shrinking makes. They are often malformed, and a program that reads one may never end.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use crate::budgets::{MIN_REFERENCE_TIME_ON_EDITS, MIN_VALIDATOR_TIME_ON_EDITS, time_on_edits};
use crate::model::{Case, Ending, Mode, Result, Stop};
use crate::oracle::{AnswerKey, Reply};
use crate::problem::Input;
use crate::programs::ProblemProgram;
use crate::runner::{Job, Program, RunConfig};

pub struct EditFilter<'a> {
    key: &'a AnswerKey,
    /// The validators, each under a time limit that shrinking can afford.
    validators: Vec<Program>,
    /// The reference under such a limit, and under the shorter one that it gets after running out of time twice. It is
    /// `None` for an unchecked case, which needs no answer.
    reference: Option<(&'a ProblemProgram, [Program; 2])>,
    time_outs: Cell<usize>,
    /// Only the first input that the reference fails on is shown to the user.
    has_reference_failed: Cell<bool>,
}

impl<'a> EditFilter<'a> {
    pub fn new(key: &'a AnswerKey, case: &Case, time_left: Duration) -> Result<Self> {
        let (all, valid) = (&key.sources.validators, case.data::<Input>());
        if !case.is_unchecked() && !key.sources.description.has_answers() {
            return Err(key.sources.lacks_reference());
        }
        // Times a program on the valid input, and gives it under its limit for edits, with the time that it took.
        let time_limited = |unlimited: &ProblemProgram, job: &Job<'_>, min: Duration| -> Result<(Program, Duration)> {
            let program = unlimited.program()?;
            let usual = program.run(job, Mode::Cold)?.cpu_time();
            let time = time_on_edits(usual, time_left).min(program.config.limits.time).max(min);
            let cold = program.config.cold || program.warm_note().is_some();
            Ok((program.under(RunConfig { cold, ..program.config.within(time) }), usual))
        };
        let mut validators = Vec::new();
        for (index, validator) in all.programs.iter().enumerate() {
            validators.push(time_limited(validator, &all.job_for(index, valid), MIN_VALIDATOR_TIME_ON_EDITS)?.0);
        }
        let reference = match key.reference()?.map(Arc::as_ref) {
            Some(reference) if !case.is_unchecked() => {
                let (program, usual) = time_limited(reference, &valid.job(), MIN_REFERENCE_TIME_ON_EDITS)?;
                let time = (3 * usual).max(MIN_VALIDATOR_TIME_ON_EDITS).min(program.config.limits.time);
                let short = program.under(program.config.within(time));
                Some((reference, [program, short]))
            }
            _ => None,
        };
        Ok(Self { key, validators, reference, has_reference_failed: false.into(), time_outs: 0.into() })
    }

    /// Whether the spec and the validators accept an edit. Under load it may wrongly say no, which only loses that
    /// edit.
    pub fn is_valid(&self, input: &Input) -> Result<bool> {
        let all = &self.key.sources.validators;
        if all.spec.as_ref().is_some_and(|written| !written.spec.accepts(&input.bytes)) {
            return Ok(false);
        }
        for (index, program) in self.validators.iter().enumerate() {
            let ending = program.run(&all.job_for(index, input), Mode::PassOrFail)?.ending;
            if matches!(ending, Ending::OutOfTime | Ending::Stalled) {
                self.pass_over(&format!("the validator {} does not end on some inputs", all.programs[index].name()));
            }
            if ending != Ending::Finished {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an edit is valid and the reference answers it. A failure of the reference only skips the edit, since an
    /// error would lose the shrinking done so far.
    pub fn is_usable(&self, input: &Input) -> Result<bool, Stop> {
        if !self.is_valid(input)? {
            return Ok(false);
        }
        let Some((reference, programs)) = &self.reference else { return Ok(true) };
        let (reply, run) = self.key.ask(&programs[usize::from(self.time_outs.get() > 1)], input, Mode::Screen)?;
        match run.ending {
            Ending::Finished => {}
            _ if reply == Reply::PassedOver => {}
            Ending::OutOfTime | Ending::Stalled => {
                self.time_outs.update(|count| count + 1);
                self.pass_over(&format!("the reference {} is too slow on them", reference.name()));
            }
            _ if self.has_reference_failed.replace(true) => {}
            _ => {
                self.pass_over(&reference.failure(&run, &format!("on the valid input {}", input.quoted())).first_line())
            }
        }
        Ok(reply == Reply::Answered)
    }

    fn pass_over(&self, cause: &str) {
        self.key.sources.note(format!("warning: shrinking passed over some edits, because {cause}"));
    }
}
