//! Asks the validators, and tells a bad input from a bad validator.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use itertools::Itertools;

use super::checktestdata;
use super::conventions::KATTIS_ACCEPTS;
use super::near_misses::near_misses;
use super::program::{ProblemProgram, ProgramRole, Setup};
use super::quoting::{last_words, quoted_stderr};
use super::words::verdict_in;
use crate::budgets::{JURY_TRIAL_TIME, time_for_drafted_input};
use crate::model::{Culprit, Ending, Error, InputError, Mode, Provenance, Result, Run, SAMPLE_FAMILY};
use crate::problem::{Arguments, Content, Description, FixedTest, Input, NONSENSE, ProgramFile};
use crate::runner::{Job, Program};
use crate::spec::{Family, InputSpec};
use crate::support::files;
use crate::support::random::Key;

/// Exceptions that show a bug in the validator itself, and so say nothing about the input.
const BUGS: [&str; 5] = ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"];

const DRAWN_PROBES: u64 = 60;

/// No validator needs long for an input of up to this many bytes.
const SMALL_BYTES: usize = 4 << 10;

/// Everything that checks an input: the spec first, and then each program. If there are none, every input is valid.
pub struct Validators {
    pub spec: Option<InputSpec>,
    pub programs: Vec<Arc<ProblemProgram>>,
    /// The arguments of each group of tests, the widest group first. There is at least one.
    pub groups: Vec<Arc<Arguments>>,
    /// The files of the samples, which are known to be valid.
    samples: Vec<PathBuf>,
    /// Each program under its limit for a small drafted input, with its time on a valid one. It is set once the
    /// programs have accepted an input, which settles their conventions.
    timed: OnceLock<Vec<(Program, Duration)>>,
    refusals: AtomicU64,
    /// How many inputs of a written spec the programs have refused.
    passed_over: AtomicU64,
    /// The arguments of the group that new inputs join, if it is not the first.
    default_group: OnceLock<Arc<Arguments>>,
}

struct Refusal<'a> {
    input: Input,
    by: &'a str,
    objection: Objection,
}

enum Objection {
    Spec(InputError),
    Program(Run),
}

impl Validators {
    pub fn new(description: &Description, spec: Option<InputSpec>, setup: &Setup) -> Self {
        // Subtasks grow wider toward the last, so the groups are taken from the end.
        let (samples, secret): (Vec<_>, Vec<_>) =
            description.tests.iter().partition(|test| test.family == SAMPLE_FAMILY);
        let groups = secret.iter().rev().map(|test| &test.arguments).chain(description.empty_groups.iter().rev());
        let groups =
            groups.chain(samples.iter().rev().map(|test| &test.arguments)).unique_by(|group| &group.validators);
        let file = |test: &&FixedTest| if let Content::File(path) = &test.content { Some(path.clone()) } else { None };
        let program = |file: &ProgramFile| ProblemProgram::new(file, ProgramRole::Validator, setup);
        Self {
            spec,
            programs: description.validators.iter().map(program).collect(),
            groups: groups.cloned().pad_using(1, |_| Arc::default()).collect(),
            samples: samples.iter().filter_map(file).collect(),
            timed: OnceLock::new(),
            refusals: 0.into(),
            passed_over: 0.into(),
            default_group: OnceLock::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.spec.is_none()
    }

    /// Covers the programs and their arguments.
    pub fn fingerprint(&self) -> Option<String> {
        let programs: Vec<String> = self.programs.iter().map(|program| program.fingerprint()).collect::<Option<_>>()?;
        Some(format!("{programs:?} {:?}", self.groups))
    }

    /// Checks an input strictly, with the validator arguments that it carries.
    pub fn require_valid(&self, input: Input) -> Result<Input> {
        self.check(input)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// Checks an input whose test group is unknown. It joins the first group that accepts it.
    pub fn require_valid_somewhere(&self, input: Input) -> Result<Input> {
        self.join_group(input)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// Checks an input that a generator printed. `generator` names that program and its seed in messages.
    pub fn require_valid_from(&self, input: Input, generator: &str) -> Result<Input> {
        let is_blank = input.bytes.trim_ascii().is_empty();
        let refusal = match self.join_group(input)? {
            // An empty input is taken only if a spec or a validator allows it.
            verdict if is_blank && (verdict.is_err() || self.is_empty()) => {
                let message = format!("the generator {generator} prints nothing; only its standard output is read");
                return Err(Error::broken(Culprit::Source, message));
            }
            Ok(input) => return Ok(input),
            Err(refusal) => refusal,
        };
        let (name, input) = (refusal.by, &refusal.input);
        let suspicion = if self.try_on_samples(input)? {
            format!("the generator {generator} prints an invalid input, says {name}, which accepts the sample")
        } else {
            format!("either the generator {generator} prints an invalid input, or the validator {name} is wrong")
        };
        let message =
            format!("{suspicion}. It says:{}\nThe input starts: {}", refusal.objection.words(), input.quoted());
        Err(Error::broken(Culprit::Source, message).on(&input.bytes))
    }

    /// Checks a file, but forgives what editors do to one: its encoding, its line endings and trailing blanks.
    pub fn saved_input(&self, file: &str, bytes: &[u8]) -> Result<Input> {
        self.valid_spelling(file, bytes)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// Makes the first group that accepts one of these inputs the one that new inputs join.
    pub fn choose_default_group(&self, inputs: &[Vec<u8>]) -> Result<()> {
        for bytes in inputs {
            if let Ok(input) = self.join_group(Input::new(bytes.clone(), "one of the tests", Provenance::Given))? {
                self.default_group.get_or_init(|| input.arguments);
                break;
            }
        }
        Ok(())
    }

    fn in_default_group(&self, input: Input) -> Input {
        Input { arguments: Arc::clone(self.default_group.get().unwrap_or(&self.groups[0])), ..input }
    }

    /// Gives back an input that the spec made, or `None` if a validator refuses it, which is not an error.
    pub fn filter(&self, input: Input) -> Result<Option<Input>> {
        let input = self.in_default_group(input);
        if input.provenance == Provenance::InferredSpec {
            return Ok(self.refusal_of_draft(&input, Mode::PassOrFail, Duration::MAX)?.is_none().then_some(input));
        }
        self.kept(input).inspect(|kept| _ = self.passed_over.fetch_add(kept.is_none().into(), Relaxed))
    }

    pub fn passed_over(&self) -> u64 {
        self.passed_over.load(Relaxed)
    }

    fn kept(&self, input: Input) -> Result<Option<Input>> {
        if self.timed.get().is_none() {
            return Ok(self.ask_programs(input)?.ok());
        }
        let is_small = input.bytes.len() <= SMALL_BYTES;
        match self.quick_ending(&input)? {
            Ending::Finished => Ok(Some(input)),
            // A quick run does not tell a refusal from a bug of the validator's, so refusals are looked into, ever more
            // rarely.
            Ending::Crashed(_) if !(self.refusals.fetch_add(1, Relaxed) + 1).is_power_of_two() => Ok(None),
            _ if is_small => Ok(self.ask_programs(input)?.ok()),
            _ => Ok(None),
        }
    }

    /// Asks about a drafted input for at most `max_time`, and gives the whole message of the first validator that does
    /// not accept it. `mode` applies to a small input.
    pub fn complaint(&self, input: Input, mode: Mode<'_>, max_time: Duration) -> Result<Option<String>> {
        Ok(self
            .refusal_of_draft(&self.in_default_group(input), mode, max_time)?
            .map(|run| Objection::Program(run).words()))
    }

    /// A drafted input may be far from valid, so a validator that breaks or does not end on it has only refused it.
    fn refusal_of_draft(&self, input: &Input, mode: Mode<'_>, max_time: Duration) -> Result<Option<Run>> {
        let Some(timed) = self.timed.get() else { bail!("the validator accepts none of the problem's tests") };
        for (index, (program, usual)) in timed.iter().enumerate() {
            let (bytes, limit) = (input.bytes.len(), self.programs[index].program()?.config.limits.time);
            let time = time_for_drafted_input(*usual, bytes).min(limit).min(max_time);
            let run =
                program.run(&self.job_for(index, input), if bytes > SMALL_BYTES { Mode::Probe(time) } else { mode })?;
            if run.ending != Ending::Finished {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Says which validator refuses an input and why, using the arguments that the input carries.
    pub fn reason_against(&self, input: Input) -> Result<Option<String>> {
        if self.timed.get().is_some() && self.quick_ending(&input)? == Ending::Finished {
            return Ok(None);
        }
        Ok(self.ask_programs(input)?.err().map(|refusal| format!("{} says:{}", refusal.by, refusal.objection.words())))
    }

    /// Gives the ending of the first validator that does not accept an input, or else `Finished`.
    fn quick_ending(&self, input: &Input) -> Result<Ending> {
        for index in 0..self.programs.len() {
            let ending = self.run(index, input, Mode::PassOrFail)?.ending;
            if ending != Ending::Finished {
                return Ok(ending);
            }
        }
        Ok(Ending::Finished)
    }

    fn run(&self, index: usize, input: &Input, mode: Mode<'_>) -> Result<Run> {
        let by = &self.programs[index];
        let run = by.run(&self.job_for(index, input), mode)?;
        let said = if run.ending == Ending::Finished && by.file.convention.is_none() {
            run.output.excerpt()
        } else {
            String::new()
        };
        if verdict_in(&said) == Some(false) && !input.bytes.starts_with(said.as_bytes()) {
            let complaint = format!(
                "prints `{said}` on {}, but accepts it; it must exit with {} to refuse",
                input.source,
                by.refusal_code()
            );
            return Err(by.broken(complaint).on(&input.bytes));
        }
        Ok(run)
    }

    /// Tests and times the validators, on the first input that they accept.
    fn try_out(&self, valid: &Input) -> Result<()> {
        let mut timed = Vec::new();
        for (index, by) in self.programs.iter().enumerate() {
            let (program, job) = (by.program()?, self.job_for(index, valid));
            // Beside a spec, a validator may check only the rules that the spec lacks.
            let draw = |(spec, index): (&InputSpec, u64)| {
                let family = [Family::Mixed, Family::Largest][index as usize % 2];
                Some(spec.generate(family, Some(30), &mut Key::new("a validator's test").stream(index))?.text)
            };
            let drawn = self.spec.iter().cartesian_product(0..DRAWN_PROBES).filter_map(draw);
            let mut invalid = [NONSENSE.to_vec(), Vec::new()].into_iter().chain(near_misses(&valid.bytes)).chain(drawn);
            let refuses = |input: Vec<u8>| {
                let run = program.run(&Job { input: &input, ..job }, Mode::Probe(JURY_TRIAL_TIME));
                run.map(|run| (run.ending != Ending::Finished).then_some(())).transpose()
            };
            // A package may have several validators, each of which checks only one thing.
            if by.file.convention.is_none() && invalid.find_map(refuses).transpose()?.is_none() {
                let code = by.refusal_code();
                let advice = if self.spec.is_some() {
                    ". If it checks only a rule that is seldom broken, let it refuse an empty input too"
                } else {
                    ""
                };
                let complaint = format!(
                    "accepts nonsense, an empty input and all else that it was tested with; it must exit with {code} to refuse{advice}"
                );
                return Err(by.broken(complaint));
            }
            // The time to start is wanted, so a large input is not used.
            let job = Job { input: if valid.bytes.len() > SMALL_BYTES { &[] } else { job.input }, ..job };
            let usual = program.run(&job, Mode::Probe(JURY_TRIAL_TIME))?.cpu_time();
            timed.push((program.under(program.config.within(time_for_drafted_input(usual, SMALL_BYTES))), usual));
        }
        self.timed.get_or_init(|| timed);
        Ok(())
    }

    pub fn job_for<'a>(&self, index: usize, input: &'a Input) -> Job<'a> {
        let arguments =
            if self.programs[index].file.ignores_groups { None } else { input.arguments.validators.get(index) };
        Job { arguments: arguments.map_or(&[], Vec::as_slice), ..input.job() }
    }

    fn valid_spelling(&self, file: &str, bytes: &[u8]) -> Result<Result<Input, Refusal<'_>>> {
        let text = files::decode_test(bytes.to_vec());
        let refusal = match self.join_group(Input::new(text, file, Provenance::Given))? {
            Ok(input) => return Ok(Ok(input)),
            Err(refusal) => refusal,
        };
        let Ok(text) = str::from_utf8(&refusal.input.bytes) else { return Ok(Err(refusal)) };
        let tidy: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let (with_empty_line, tidy) =
            (refusal.input.respelled(format!("{tidy}\n").into()), refusal.input.respelled(tidy.into()));
        // If no spelling is valid, the complaint about the tidied one is reported.
        match self.join_group(tidy)? {
            Err(refusal) => Ok(self.join_group(with_empty_line)?.map_err(|_| refusal)),
            valid => Ok(valid),
        }
    }

    fn join_group(&self, mut input: Input) -> Result<Result<Input, Refusal<'_>>> {
        input.arguments = Arc::clone(&self.groups[0]);
        let mut first = match self.check(input)? {
            Err(refusal) => refusal,
            valid => return Ok(valid),
        };
        for group in &self.groups[1..] {
            first.input.arguments = Arc::clone(group);
            match self.check(std::mem::take(&mut first.input))? {
                Ok(valid) => return Ok(Ok(valid)),
                Err(refusal) => first.input = refusal.input,
            }
        }
        Ok(Err(first))
    }

    fn check(&self, input: Input) -> Result<Result<Input, Refusal<'_>>> {
        match self
            .spec
            .as_ref()
            .and_then(|written| Some((written.spec.file(), written.spec.validate(&input.bytes).err()?)))
        {
            Some((by, error)) => Ok(Err(Refusal { input, by, objection: Objection::Spec(error) })),
            None => self.ask_programs(input),
        }
    }

    fn ask_programs(&self, input: Input) -> Result<Result<Input, Refusal<'_>>> {
        let is_bug = |cause: &str| BUGS.iter().any(|bug| cause.contains(bug));
        for (index, by) in self.programs.iter().enumerate() {
            let run = self.run(index, &input, Mode::Warm)?;
            let code = run.exit_code;
            match &run.ending {
                Ending::Finished => {}
                Ending::Crashed(_) if code == Some(KATTIS_ACCEPTS) && by.recognise_kattis(code) => {}
                // An assertion that fails is how many validators refuse.
                Ending::Crashed(cause) if !is_bug(cause) && (code.is_some() || cause.contains("SIGABRT")) => {
                    return Ok(Err(Refusal { input, by: by.name(), objection: Objection::Program(run) }));
                }
                _ => return Err(by.failure(&run, &format!("on {}", input.source)).on(&input.bytes)),
            }
        }
        if self.timed.get().is_none() {
            self.try_out(&input)?;
        }
        Ok(Ok(input))
    }

    /// Whether the validators accept a sample other than `refused`. If they refuse every other sample, the error blames
    /// the validator.
    fn try_on_samples(&self, refused: &Input) -> Result<bool> {
        let mut first_refused: Option<Refusal<'_>> = None;
        for path in &self.samples {
            match self.valid_spelling(&path.display().to_string(), &files::read_large(path)?)? {
                Ok(_) => return Ok(true),
                Err(sample) if sample.input.bytes == refused.bytes => {}
                Err(refusal) => _ = first_refused.get_or_insert(refusal),
            }
        }
        let Some(Refusal { input: sample, by, objection }) = first_refused else { return Ok(false) };
        let refusals = format!("the validator {by} refuses {}, and the sample {} too", refused.source, sample.source);
        let message = format!("{refusals}, so it is likely wrong itself. On the sample it says:{}", objection.words());
        Err(Error::broken(Culprit::Source, message).on(&refused.bytes))
    }

    fn invalid_file(&self, Refusal { input, by, objection }: &Refusal<'_>) -> Error {
        let run = match objection {
            Objection::Spec(error) => return error.clone().in_file(&input.source),
            Objection::Program(run) => run,
        };
        let is_trusted = match self.try_on_samples(input) {
            Ok(is_trusted) => is_trusted,
            Err(error) => return error,
        };
        let said = checktestdata::reason(run).unwrap_or_else(|| last_words(run));
        let is_silent = run.stderr.is_empty() && run.output.is_blank();
        // testlib ends its message with `(stdin, line 3)`.
        let located = said.rsplit_once(" (stdin, line ");
        let located = located.and_then(|(message, rest)| Some((message, rest.strip_suffix(')')?.parse().ok()?)));
        let (said, line) = located.unwrap_or((&said, 0));
        let doubt = if is_trusted { String::new() } else { format!("; if the input is right, {by} is wrong") };
        let who = if self.programs.len() > 1 { by } else { "the validator" };
        let verdict = if is_silent { "refuses it, and gives no reason".to_owned() } else { format!("says: {said}") };
        InputError::new(line, 0, format!("{who} {verdict}{doubt}")).in_file(&input.source)
    }
}

impl Objection {
    fn words(&self) -> String {
        match self {
            Self::Spec(error) => format!(" {error}"),
            Self::Program(run) if run.stderr.contains('\n') => quoted_stderr(run),
            Self::Program(run) => format!(" {}", last_words(run)),
        }
    }
}
