//! Asks the validators, and tells a bad input from a bad validator.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::checktestdata;
use super::conventions::KATTIS_ACCEPTS;
use super::program::{ProblemProgram, ProgramRole, Setup};
use super::quoting::{last_words, quoted_stderr};
use crate::model::{Culprit, Ending, Error, InputError, Mode, Provenance, Result, Run, SAMPLE_FAMILY};
use crate::problem::{Arguments, Content, Description, FixedTest, Input, ProgramFile};
use crate::runner::Job;
use crate::spec::InputSpec;
use crate::support::files;

/// Exceptions that show a bug in the validator itself, and so say nothing about the input.
const BUGS: [&str; 5] = ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"];

/// Everything that checks an input: the spec first, and then each program. If there are none, every input is valid.
pub struct Validators {
    pub spec: Option<InputSpec>,
    pub programs: Vec<Arc<ProblemProgram>>,
    /// The arguments of each group of tests, the widest group first. There is at least one.
    pub groups: Vec<Arc<Arguments>>,
    /// The files of the samples, which are known to be valid.
    samples: Vec<PathBuf>,
    has_accepted: AtomicBool,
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
            has_accepted: false.into(),
            default_group: OnceLock::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.spec.is_none()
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
        let refusal = match self.join_group(input)? {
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

    /// Makes the first group that accepts this input the one that new inputs join.
    pub fn choose_default_group(&self, input: Input) -> Result<()> {
        if let Ok(input) = self.join_group(input)? {
            self.default_group.get_or_init(|| input.arguments);
            self.has_accepted.store(true, Relaxed);
        }
        Ok(())
    }

    fn in_default_group(&self, input: Input) -> Input {
        Input { arguments: Arc::clone(self.default_group.get().unwrap_or(&self.groups[0])), ..input }
    }

    /// Gives back an input that the spec made, or `None` if a validator refuses it, which is not an error.
    pub fn filter(&self, input: Input) -> Result<Option<Input>> {
        let input = self.in_default_group(input);
        if self.has_accepted.load(Relaxed) {
            return Ok(self.accepts_quickly(&input)?.then_some(input));
        }
        // Until a validator has accepted an input, full runs are needed to learn its convention and to notice its bugs.
        let accepted = self.ask_programs(input)?.ok();
        self.has_accepted.fetch_or(accepted.is_some(), Relaxed);
        Ok(accepted)
    }

    /// Gives the whole message of the first validator that refuses a new input, if one does.
    pub fn complaint(&self, input: Input) -> Result<Option<String>> {
        let refusal = self.ask_programs(self.in_default_group(input))?.err();
        Ok(refusal.map(|refusal| refusal.objection.words()))
    }

    /// Says which validator refuses an input and why, using the arguments that the input carries.
    pub fn reason_against(&self, input: Input) -> Result<Option<String>> {
        if self.has_accepted.load(Relaxed) && self.accepts_quickly(&input)? {
            return Ok(None);
        }
        Ok(self.ask_programs(input)?.err().map(|refusal| format!("{} says:{}", refusal.by, refusal.objection.words())))
    }

    fn accepts_quickly(&self, input: &Input) -> Result<bool> {
        for (index, by) in self.programs.iter().enumerate() {
            if by.run(&self.job_for(index, input), Mode::PassOrFail)?.ending != Ending::Finished {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn job_for<'a>(&self, index: usize, input: &'a Input) -> Job<'a> {
        let arguments =
            if self.programs[index].file.ignores_groups { None } else { input.arguments.validators.get(index) };
        Job { arguments: arguments.map_or(&[], Vec::as_slice), ..input.job() }
    }

    fn valid_spelling(&self, file: &str, bytes: &[u8]) -> Result<Result<Input, Refusal<'_>>> {
        let text = files::decode(bytes).map_or_else(|_| bytes.to_vec(), String::into_bytes);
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
            let run = by.run(&self.job_for(index, &input), Mode::Warm)?;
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
        // testlib ends its message with `(stdin, line 3)`.
        let located = said.rsplit_once(" (stdin, line ");
        let located = located.and_then(|(message, rest)| Some((message, rest.strip_suffix(')')?.parse().ok()?)));
        let (said, line) = located.unwrap_or((&said, 0));
        let doubt = if is_trusted { String::new() } else { format!("; if the input is right, {by} is wrong") };
        let who = if self.programs.len() > 1 { by } else { "the validator" };
        InputError::new(line, 0, format!("{who} says: {said}{doubt}")).in_file(&input.source)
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
