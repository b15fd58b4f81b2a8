//! Asks the validator, and tells a bad input from a bad validator.

use super::Folder;
use super::helper::{Helper, last_words, quoted_stderr};
use super::input::Input;
use crate::files;
use crate::model::{Culprit, Ending, Error, InputError, Result, Run, SAMPLE_FAMILY};

/// With these a validator says nothing about its input.
const BUGS: [&str; 5] = ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"];
/// Of an invalid input.
const SHOWN_BYTES: usize = 200;

impl Folder {
    /// Checks an input to the byte.
    pub(super) fn require_valid(&self, input: &Input) -> Result<()> {
        self.refusal(input)?.map_or(Ok(()), |refusal| Err(self.invalid_file(input, &refusal)))
    }

    /// `generator` names the program, with its seed.
    pub(super) fn printed_input(&self, bytes: Vec<u8>, generator: &str) -> Result<Input> {
        let input = Input::new(bytes, format!("the input from {generator}"));
        let Some((refusal, validator)) = self.refusal(&input)?.zip(self.validator.as_ref()) else { return Ok(input) };
        let name = validator.name();
        let suspicion = match self.try_on_samples(validator, &input)? {
            true => format!("the generator {generator} prints an invalid input, says {name}, which accepts the sample"),
            false => {
                format!("either the generator {generator} prints an invalid input, or the validator {name} is wrong")
            }
        };
        let start = String::from_utf8_lossy(&input.bytes[..input.bytes.len().min(SHOWN_BYTES)]);
        let message = format!("{suspicion}. It says:{}\nThe input starts: {start:?}", words(&refusal));
        Err(Error::broken(Culprit::Generator, message).on(&input.bytes))
    }

    /// Forgives what editors do to a file: its encoding, its line endings and blanks at their ends.
    pub(super) fn saved_input(&self, file: &str, bytes: &[u8]) -> Result<Input> {
        self.valid_spelling(file, bytes)?.map_err(|(input, refusal)| self.invalid_file(&input, &refusal))
    }

    fn valid_spelling(&self, file: &str, bytes: &[u8]) -> Result<Result<Input, (Input, Run)>> {
        let text = files::decode(bytes);
        let input = Input::new(text.as_ref().map_or(bytes, String::as_bytes).to_vec(), file);
        let Some(refusal) = self.refusal(&input)? else { return Ok(Ok(input)) };
        let Ok(text) = text else { return Ok(Err((input, refusal))) };
        let tidy: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let (with_empty_line, tidy) = (Input::new(format!("{tidy}\n").into(), file), Input::new(tidy.into(), file));
        // The tidy spelling's fault is the one that matters.
        Ok(match self.refusal(&tidy)? {
            None => Ok(tidy),
            Some(_) if self.refusal(&with_empty_line)?.is_none() => Ok(with_empty_line),
            Some(refusal) => Err((tidy, refusal)),
        })
    }

    /// The validator's run, if it refuses the input. Without a validator, nothing is refused.
    fn refusal(&self, input: &Input) -> Result<Option<Run>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let (run, code) = validator.program()?.run_with_code(&input.job())?;
        let is_bug = |cause: &str| BUGS.iter().any(|bug| cause.contains(bug));
        match &run.ending {
            Ending::Finished => Ok(None),
            // An assertion that fails is how many validators refuse.
            Ending::Crashed(cause) if !is_bug(cause) && (code.is_some() || cause.contains("SIGABRT")) => Ok(Some(run)),
            _ => Err(validator.failure(&run, &format!("on {}", input.source)).on(&input.bytes)),
        }
    }

    /// Whether the validator accepts a sample other than `refused`. If it refuses them all, it is the one to doubt.
    fn try_on_samples(&self, validator: &Helper, refused: &Input) -> Result<bool> {
        let mut first_refused: Option<(Input, Run)> = None;
        for path in self.fixed.iter().filter(|fixed| fixed.family == SAMPLE_FAMILY).filter_map(|fixed| fixed.path()) {
            match self.valid_spelling(&path.display().to_string(), &files::read_large(path)?)? {
                Ok(_) => return Ok(true),
                Err((sample, _)) if sample.bytes == refused.bytes => {}
                Err(refusal) => _ = first_refused.get_or_insert(refusal),
            }
        }
        let Some((sample, refusal)) = first_refused else { return Ok(false) };
        let message = format!(
            "the validator {} refuses {}, and the sample {} too, so it is likely wrong itself. On the sample it says:{}",
            validator.name(),
            refused.source,
            sample.source,
            words(&refusal)
        );
        Err(Error::broken(Culprit::Validator, message).on(&refused.bytes))
    }

    fn invalid_file(&self, input: &Input, refusal: &Run) -> Error {
        let Some(validator) = &self.validator else { unreachable!("only a validator refuses") };
        let is_trusted = match self.try_on_samples(validator, input) {
            Ok(is_trusted) => is_trusted,
            Err(error) => return error,
        };
        let said = last_words(refusal);
        // testlib ends its message with `(stdin, line 3)`.
        let place = said.rsplit_once(" (stdin, line ");
        let place = place.and_then(|(message, rest)| Some((message, rest.strip_suffix(')')?.parse().ok()?)));
        let (said, line) = place.unwrap_or((&said, 0));
        let doubt =
            if is_trusted { String::new() } else { format!("; if the input is right, {} is wrong", validator.name()) };
        InputError::new(line, 0, format!("the validator says: {said}{doubt}")).in_file(&input.source)
    }
}

fn words(refusal: &Run) -> String {
    if refusal.stderr.contains('\n') { quoted_stderr(refusal) } else { format!(" {}", last_words(refusal)) }
}
