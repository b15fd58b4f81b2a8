//! Asks the validators, and tells a bad input from a bad validator.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::input::Input;
use super::program::{KATTIS_ACCEPTS, ProblemProgram, Shared, last_words, quoted_stderr};
use super::{Arguments, checktestdata};
use crate::model::{Culprit, Ending, Error, InputError, Result, Run};
use crate::runner::Job;
use crate::support::files;

/// With these a validator says nothing about its input.
const BUGS: [&str; 5] = ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"];

/// There may be none, and then every input is valid.
pub struct Validators {
    /// Its spec is asked first.
    pub shared: Arc<Shared>,
    pub programs: Vec<Arc<ProblemProgram>>,
    /// Those of each group of tests, the widest first. There is at least one.
    pub groups: Vec<Arc<Arguments>>,
    /// Inputs that are surely valid.
    pub samples: Vec<PathBuf>,
    pub has_accepted: AtomicBool,
    /// The group that new inputs join, if not the first.
    pub home: OnceLock<Arc<Arguments>>,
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
    /// Checks an input to the byte, with its own arguments.
    pub fn require_valid(&self, input: Input) -> Result<Input> {
        self.check(input)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// The same for an input of no known group, which joins the first one that accepts it.
    pub fn require_valid_somewhere(&self, input: Input) -> Result<Input> {
        self.place(input)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// `generator` names the program that printed the input, with its seed.
    pub fn require_valid_from(&self, input: Input, generator: &str) -> Result<Input> {
        let refusal = match self.place(input)? {
            Ok(input) => return Ok(input),
            Err(refusal) => refusal,
        };
        let (name, input) = (refusal.by, &refusal.input);
        let suspicion = match self.try_on_samples(input)? {
            true => format!("the generator {generator} prints an invalid input, says {name}, which accepts the sample"),
            false => {
                format!("either the generator {generator} prints an invalid input, or the validator {name} is wrong")
            }
        };
        let message =
            format!("{suspicion}. It says:{}\nThe input starts: {}", refusal.objection.words(), input.quoted());
        Err(Error::broken(Culprit::Generator, message).on(&input.bytes))
    }

    /// Forgives what editors do to a file: its encoding, its line endings and blanks at their ends.
    pub fn saved_input(&self, file: &str, bytes: &[u8]) -> Result<Input> {
        self.valid_spelling(file, bytes)?.map_err(|refusal| self.invalid_file(&refusal))
    }

    /// New inputs will join the first group that accepts this one.
    pub fn settle_home(&self, input: Input) -> Result<()> {
        if let Ok(input) = self.place(input)? {
            self.home.get_or_init(|| input.arguments);
            self.has_accepted.store(true, Relaxed);
        }
        Ok(())
    }

    fn at_home(&self, input: Input) -> Input {
        Input { arguments: Arc::clone(self.home.get().unwrap_or(&self.groups[0])), ..input }
    }

    /// For an input that the spec made, which the programs may refuse as a filter does.
    pub fn filter(&self, input: Input) -> Result<Option<Input>> {
        let input = self.at_home(input);
        if self.has_accepted.load(Relaxed) {
            return Ok(self.accepts_in_haste(&input)?.then_some(input));
        }
        // Only a full run tells a validator's convention, and its own faults.
        let accepted = self.ask_programs(input)?.ok();
        self.has_accepted.fetch_or(accepted.is_some(), Relaxed);
        Ok(accepted)
    }

    /// All that the first validator to refuse such an input says.
    pub fn complaint(&self, input: Input) -> Result<Option<String>> {
        let refusal = self.ask_programs(self.at_home(input))?.err();
        Ok(refusal.map(|refusal| refusal.objection.words()))
    }

    /// Under the input's own arguments.
    pub fn reason_against(&self, input: Input) -> Result<Option<String>> {
        if self.has_accepted.load(Relaxed) && self.accepts_in_haste(&input)? {
            return Ok(None);
        }
        Ok(self.ask_programs(input)?.err().map(|refusal| format!("{} says:{}", refusal.by, refusal.objection.words())))
    }

    fn accepts_in_haste(&self, input: &Input) -> Result<bool> {
        for (place, by) in self.programs.iter().enumerate() {
            if by.program()?.ending_in_haste(&self.job_for(place, input))? != Ending::Finished {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn job_for<'a>(&self, place: usize, input: &'a Input) -> Job<'a> {
        // One that the user named in place of a package's knows nothing of its groups.
        let is_own = self.programs[place].file().convention.is_some() || !self.shared.description.are_tests_final;
        let arguments = input.arguments.validators.get(place).filter(|_| is_own);
        Job { arguments: arguments.map_or(&[], Vec::as_slice), ..input.job() }
    }

    fn valid_spelling(&self, file: &str, bytes: &[u8]) -> Result<Result<Input, Refusal<'_>>> {
        let refusal = match self.place(Input::decoded(bytes, file))? {
            Ok(input) => return Ok(Ok(input)),
            Err(refusal) => refusal,
        };
        let Ok(text) = str::from_utf8(&refusal.input.bytes) else { return Ok(Err(refusal)) };
        let tidy: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let (with_empty_line, tidy) = (Input::new(format!("{tidy}\n").into(), file), Input::new(tidy.into(), file));
        // The tidy spelling's fault is the one that matters.
        match self.place(tidy)? {
            Err(refusal) => Ok(self.place(with_empty_line)?.map_err(|_| refusal)),
            valid => Ok(valid),
        }
    }

    fn place(&self, mut input: Input) -> Result<Result<Input, Refusal<'_>>> {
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
        match self.shared.spec.as_ref().and_then(|own| Some((own.spec.file(), own.spec.validate(&input.bytes).err()?)))
        {
            Some((by, error)) => Ok(Err(Refusal { input, by, objection: Objection::Spec(error) })),
            None => self.ask_programs(input),
        }
    }

    fn ask_programs(&self, input: Input) -> Result<Result<Input, Refusal<'_>>> {
        let is_bug = |cause: &str| BUGS.iter().any(|bug| cause.contains(bug));
        for (place, by) in self.programs.iter().enumerate() {
            let (run, code) = by.program()?.run_with_code(&self.job_for(place, &input))?;
            match &run.ending {
                Ending::Finished => {}
                Ending::Crashed(_) if code == Some(KATTIS_ACCEPTS) && by.recognise(code) => {}
                // An assertion that fails is how many validators refuse.
                Ending::Crashed(cause) if !is_bug(cause) && (code.is_some() || cause.contains("SIGABRT")) => {
                    return Ok(Err(Refusal { input, by: by.name(), objection: Objection::Program(run) }));
                }
                _ => return Err(by.failure(&run, &format!("on {}", input.source)).on(&input.bytes)),
            }
        }
        Ok(Ok(input))
    }

    /// Whether the validator accepts a sample other than `refused`. If it refuses them all, it is the one to doubt.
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
        let message = format!(
            "the validator {} refuses {}, and the sample {} too, so it is likely wrong itself. On the sample it says:{}",
            by,
            refused.source,
            sample.source,
            objection.words()
        );
        Err(Error::broken(Culprit::Validator, message).on(&refused.bytes))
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
        let place = said.rsplit_once(" (stdin, line ");
        let place = place.and_then(|(message, rest)| Some((message, rest.strip_suffix(')')?.parse().ok()?)));
        let (said, line) = place.unwrap_or((&said, 0));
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
