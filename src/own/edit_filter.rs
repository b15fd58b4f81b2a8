//! Rules on the inputs that shrinking makes. They are often malformed, and a program that reads one may never end.

use std::cell::Cell;
use std::time::Duration;

use super::answers::OwnAnswers;
use super::input::Input;
use super::program::ProblemProgram;
use crate::model::{Case, Ending, Error, Limits, Result, Stop};
use crate::runner::{Job, Program, Terms};

/// On an edit, a program gets this many times what it took on the whole input,
const SLOWDOWN: u32 = 10;
/// but at most one part in this many of the time for shrinking.
const SHARE: u32 = 6;
const MIN_VALIDATOR_TIME: Duration = Duration::from_millis(100);
/// A brute force may well be slower on a smaller input.
const MIN_REFERENCE_TIME: Duration = Duration::from_secs(1);

pub struct EditFilter<'a> {
    answers: &'a OwnAnswers,
    validators: Vec<Hurried<'a>>,
    /// With the usual time, and with the little that it gets once it has run out twice. `None` for an unchecked case.
    reference: Option<[Hurried<'a>; 2]>,
    time_outs: Cell<usize>,
    /// One such input is enough to show.
    has_reference_failed: Cell<bool>,
}

/// One of the problem's programs, under a time limit that shrinking can afford.
struct Hurried<'a> {
    own: &'a ProblemProgram,
    program: Program,
    /// Several times what it took on the whole input.
    needed: Duration,
}

impl<'a> Hurried<'a> {
    fn new(own: &'a ProblemProgram, valid: &Job<'_>, least: Duration, time_left: Duration) -> Result<Self> {
        let program = own.program()?;
        let usual = program.run_cold(valid)?.0.usage.unwrap_or_default().cpu_time;
        let time = (usual * SLOWDOWN).min(time_left / SHARE).min(program.terms.limits.time).max(least);
        let cold = program.terms.cold || program.warm_note().is_some();
        let terms = Terms { limits: Limits { time, ..program.terms.limits }, cold, ..program.terms };
        Ok(Self { own, program: program.under(terms), needed: usual * 3 })
    }
}

impl<'a> EditFilter<'a> {
    pub fn new(answers: &'a OwnAnswers, case: &Case, time_left: Duration) -> Result<Self> {
        let (all, valid) = (&answers.sources.validators, case.data::<Input>());
        if !case.is_unchecked() && !answers.sources.has_answers() {
            return Err(answers.shared().lacks_reference());
        }
        let validator = |place: usize| {
            Hurried::new(&all.programs[place], &all.job_for(place, valid), MIN_VALIDATOR_TIME, time_left)
        };
        let reference = answers.reference.as_deref().filter(|_| !case.is_unchecked()).map(|own| {
            let usual = Hurried::new(own, &valid.job(), MIN_REFERENCE_TIME, time_left)?;
            let terms = Terms {
                limits: Limits {
                    time: usual.needed.max(MIN_VALIDATOR_TIME).min(usual.program.terms.limits.time),
                    ..usual.program.terms.limits
                },
                ..usual.program.terms
            };
            let short = Hurried { own, program: usual.program.under(terms), needed: usual.needed };
            Ok::<_, Error>([usual, short])
        });
        Ok(Self {
            answers,
            validators: (0..all.programs.len()).map(validator).collect::<Result<_>>()?,
            reference: reference.transpose()?,
            has_reference_failed: false.into(),
            time_outs: 0.into(),
        })
    }

    /// A false "no" only loses an edit.
    pub fn is_valid(&self, input: &Input) -> Result<bool> {
        if self.answers.shared().spec.as_ref().is_some_and(|own| !own.spec.accepts(&input.bytes)) {
            return Ok(false);
        }
        for (place, Hurried { own, program, .. }) in self.validators.iter().enumerate() {
            let ending = program.ending_in_haste(&self.answers.sources.validators.job_for(place, input))?;
            if matches!(ending, Ending::OutOfTime | Ending::Stalled) {
                self.pass_over(&format!("the validator {} does not end on some inputs", own.name()));
            }
            if ending != Ending::Finished {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A candidate that upsets the reference is passed over: the failure in hand
    /// stands, and an error now would lose the work done on it.
    pub fn is_usable(&self, input: &Input) -> Result<bool, Stop> {
        if !self.is_valid(input)? {
            return Ok(false);
        }
        let Some(Hurried { own, program, .. }) =
            self.reference.as_ref().map(|both| &both[usize::from(self.time_outs.get() > 1)])
        else {
            return Ok(true);
        };
        let run = program.run_in_haste(&input.job())?;
        let is_drafted = self.answers.sources.is_drafted();
        let cause = match run.ending {
            Ending::Finished if is_drafted && self.answers.checker.refuses_answer(input, &run.output)? => {
                return Ok(false);
            }
            Ending::Finished => {
                input.answer.get_or_init(|| run.output);
                return Ok(true);
            }
            Ending::OutOfTime | Ending::Stalled => {
                self.time_outs.update(|count| count + 1);
                format!("the reference {} is too slow on them", own.name())
            }
            _ if self.has_reference_failed.replace(true) => return Ok(false),
            _ => own.failure(&run, &format!("on the valid input {}", input.quoted())).to_string(),
        };
        self.pass_over(cause.lines().next().unwrap_or_default());
        Ok(false)
    }

    fn pass_over(&self, cause: &str) {
        self.answers.shared().notes.add(format!("warning: shrinking passed over some edits, because {cause}"));
    }
}
