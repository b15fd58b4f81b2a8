//! Asks the validator, and tells a bad input from a bad validator.

use std::path::PathBuf;
use std::sync::Arc;

use super::input::Input;
use super::program::{OwnProgram, last_words, quoted_stderr};
use crate::files;
use crate::model::{Culprit, Ending, Error, InputError, Result, Run};

/// With these a validator says nothing about its input.
const BUGS: [&str; 5] = ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"];

pub struct Validator {
    pub program: Arc<OwnProgram>,
    /// Inputs that are surely valid.
    pub samples: Vec<PathBuf>,
}

impl Validator {
    /// Checks an input to the byte.
    pub fn require_valid(&self, input: &Input) -> Result<()> {
        self.refusal(input)?.map_or(Ok(()), |refusal| Err(self.invalid_file(input, &refusal)))
    }

    /// `generator` names the program that printed the input, with its seed.
    pub fn require_valid_from(&self, input: &Input, generator: &str) -> Result<()> {
        let Some(refusal) = self.refusal(input)? else { return Ok(()) };
        let name = self.program.name();
        let suspicion = match self.try_on_samples(input)? {
            true => format!("the generator {generator} prints an invalid input, says {name}, which accepts the sample"),
            false => {
                format!("either the generator {generator} prints an invalid input, or the validator {name} is wrong")
            }
        };
        let message = format!("{suspicion}. It says:{}\nThe input starts: {}", words(&refusal), input.quoted());
        Err(Error::broken(Culprit::Generator, message).on(&input.bytes))
    }

    /// Forgives what editors do to a file: its encoding, its line endings and blanks at their ends.
    pub fn saved_input(&self, file: &str, bytes: &[u8]) -> Result<Input> {
        self.valid_spelling(file, bytes)?.map_err(|(input, refusal)| self.invalid_file(&input, &refusal))
    }

    fn valid_spelling(&self, file: &str, bytes: &[u8]) -> Result<Result<Input, (Input, Run)>> {
        let input = Input::decoded(bytes, file);
        let Some(refusal) = self.refusal(&input)? else { return Ok(Ok(input)) };
        let Ok(text) = str::from_utf8(&input.bytes) else { return Ok(Err((input, refusal))) };
        let tidy: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let (with_empty_line, tidy) = (Input::new(format!("{tidy}\n").into(), file), Input::new(tidy.into(), file));
        // The tidy spelling's fault is the one that matters.
        Ok(match self.refusal(&tidy)? {
            None => Ok(tidy),
            Some(_) if self.refusal(&with_empty_line)?.is_none() => Ok(with_empty_line),
            Some(refusal) => Err((tidy, refusal)),
        })
    }

    /// The validator's run, if it refuses the input.
    fn refusal(&self, input: &Input) -> Result<Option<Run>> {
        let (run, code) = self.program.program()?.run_with_code(&input.job())?;
        let is_bug = |cause: &str| BUGS.iter().any(|bug| cause.contains(bug));
        match &run.ending {
            Ending::Finished => Ok(None),
            // An assertion that fails is how many validators refuse.
            Ending::Crashed(cause) if !is_bug(cause) && (code.is_some() || cause.contains("SIGABRT")) => Ok(Some(run)),
            _ => Err(self.program.failure(&run, &format!("on {}", input.source)).on(&input.bytes)),
        }
    }

    /// Whether the validator accepts a sample other than `refused`. If it refuses them all, it is the one to doubt.
    fn try_on_samples(&self, refused: &Input) -> Result<bool> {
        let mut first_refused: Option<(Input, Run)> = None;
        for path in &self.samples {
            match self.valid_spelling(&path.display().to_string(), &files::read_large(path)?)? {
                Ok(_) => return Ok(true),
                Err((sample, _)) if sample.bytes == refused.bytes => {}
                Err(refusal) => _ = first_refused.get_or_insert(refusal),
            }
        }
        let Some((sample, refusal)) = first_refused else { return Ok(false) };
        let message = format!(
            "the validator {} refuses {}, and the sample {} too, so it is likely wrong itself. On the sample it says:{}",
            self.program.name(),
            refused.source,
            sample.source,
            words(&refusal)
        );
        Err(Error::broken(Culprit::Validator, message).on(&refused.bytes))
    }

    fn invalid_file(&self, input: &Input, refusal: &Run) -> Error {
        let is_trusted = match self.try_on_samples(input) {
            Ok(is_trusted) => is_trusted,
            Err(error) => return error,
        };
        let said = last_words(refusal);
        // testlib ends its message with `(stdin, line 3)`.
        let place = said.rsplit_once(" (stdin, line ");
        let place = place.and_then(|(message, rest)| Some((message, rest.strip_suffix(')')?.parse().ok()?)));
        let (said, line) = place.unwrap_or((&said, 0));
        let doubt = if is_trusted {
            String::new()
        } else {
            format!("; if the input is right, {} is wrong", self.program.name())
        };
        InputError::new(line, 0, format!("the validator says: {said}{doubt}")).in_file(&input.source)
    }
}

fn words(refusal: &Run) -> String {
    if refusal.stderr.contains('\n') { quoted_stderr(refusal) } else { format!(" {}", last_words(refusal)) }
}
