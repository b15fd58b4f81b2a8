//! Reasons why the tool could not do its job. A failing solution is a `Fault`, never an `Error`.

use std::io;

/// Makes an `Error::Usage` from the arguments of `format!`.
macro_rules! usage {
    ($($argument:tt)*) => { $crate::support::error::Error::Usage(format!($($argument)*)) };
}

/// Returns such an error from the function.
macro_rules! bail {
    ($($argument:tt)*) => { return Err(usage!($($argument)*)) };
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user's request cannot be carried out. The message says why.
    #[error("{0}")]
    Usage(String),
    #[error("{file}: {error}")]
    Input { file: String, error: InputError },
    /// One of the problem's own programs, such as its generator or checker, failed.
    #[error("{}", .0.message)]
    Broken(Box<Breakdown>),
    /// One solution cannot be judged, though the others can.
    #[error("{0}")]
    Unjudgeable(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

#[derive(Debug)]
pub struct Breakdown {
    pub culprit: Culprit,
    pub message: String,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A generator or a validator failed, or the reference gave no answer. Verdicts so far stand, but the run ends.
    Source,
    /// The reference's answers cannot be trusted, nor the verdicts that rest on them.
    Answer,
    /// A solution fails only on inputs that the problem's right solutions disagree on.
    Jury,
    /// The checker failed on one solution's output, and may yet judge the other solutions.
    Checker,
    /// The interactor failed against one solution, and may yet judge the other solutions.
    Interactor,
    /// The checker found fault with the reference's answer, as happens when a solution finds a better one.
    ReferenceByChecker,
}

/// The input on which one of the problem's own programs failed, and the outputs that it was asked to judge.
#[derive(Debug, Default)]
pub struct Evidence {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
}

impl Error {
    pub fn broken(culprit: Culprit, message: String) -> Self {
        Self::Broken(Box::new(Breakdown { culprit, message, evidence: None }))
    }

    /// Attaches `input` as evidence, if this is a `Broken` error that has no evidence yet.
    pub fn on(self, input: &[u8]) -> Self {
        self.shown_by(|| Evidence { input: input.to_vec(), ..Evidence::default() })
    }

    pub fn shown_by(mut self, evidence: impl FnOnce() -> Evidence) -> Self {
        if let Self::Broken(breakdown) = &mut self {
            breakdown.evidence.get_or_insert_with(evidence);
        }
        self
    }

    /// The cause alone, without the program output or the advice that may follow it.
    pub fn first_line(&self) -> String {
        self.to_string().lines().next().unwrap_or_default().trim_end_matches(':').to_owned()
    }

    pub fn culprit(&self) -> Option<Culprit> {
        if let Self::Broken(breakdown) = self { Some(breakdown.culprit) } else { None }
    }

    /// Makes the error for a `name` that is not among `known`. It suggests the nearest name, or else lists them all.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), other);
        let nearest = known.iter().min_by_key(|other| distance(other));
        let hint = match nearest {
            Some(nearest) if distance(nearest) <= 1 + name.len() / 4 => format!("did you mean `{nearest}`?"),
            _ => format!("choose from: {}", known.join(", ")),
        };
        Self::Usage(format!("there is no {kind} `{name}`; {hint}"))
    }
}

/// A mistake in a text, and where it is. Lines and columns count from 1, and are 0 if unknown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", self.location())]
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl InputError {
    pub fn new(line: usize, column: usize, message: impl Into<String>) -> Self {
        Self { line, column, message: message.into() }
    }

    /// Makes an error that points just past `before`, which is all the text that precedes the mistake.
    pub fn after(before: &str, message: impl Into<String>) -> Self {
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        Self::new(line, last_line.chars().count() + 1, message)
    }

    fn location(&self) -> String {
        match (self.line, self.column) {
            (0, _) => String::new(),
            (line, 0) => format!("line {line}: "),
            (line, column) => format!("line {line}, column {column}: "),
        }
    }

    pub fn in_file(self, file: &str) -> Error {
        Error::Input { file: file.to_owned(), error: self }
    }
}
