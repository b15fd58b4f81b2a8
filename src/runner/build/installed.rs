//! Makes sure that a toolchain works here, so that its faults are never blamed on a program.

use std::sync::Arc;

use super::memo::Memo;
use super::{Source, compile};
use crate::model::{Error, Result};

use crate::runner::language::{Language, Table};
use crate::runner::sys::Status;
use crate::runner::toolchain::{Setup, Toolchain};
use crate::runner::{pool, sys};

/// Caches the result of a check for each language name and flag. An error holds the message for the user.
type Checks<T> = Memo<(&'static str, bool), Result<T, String>>;

fn remember<T: Clone>(
    checks: &Checks<T>,
    question: (&'static str, bool),
    answer: impl FnOnce() -> Result<Result<T, String>>,
) -> Result<T> {
    checks.with(question, |known| {
        let answer = known.take().map_or_else(answer, Ok)?;
        known.insert(answer).clone().map_err(Error::Usage)
    })
}

pub fn setup(language: &'static Language, is_confined: bool) -> Result<Setup> {
    static SETUPS: Checks<Setup> = Memo::new();
    sys::require_support()?;
    let found = remember(&SETUPS, (&language.name, is_confined), || match Toolchain::find(Table::get()?, language) {
        Ok(toolchain) => probe(Setup { language, toolchain: Arc::new(toolchain), is_confined }),
        Err(missing) => Ok(Err(missing)),
    });
    // The judges' versions of a language share its tools.
    Ok(Setup { language, ..found? })
}

/// Starts the language's interpreter, if it has one, to check that it works under confinement.
fn probe(setup: Setup) -> Result<Result<Setup, String>> {
    let name = &setup.language.run[0];
    let Some(arguments) = Table::get()?.tools.get(name).and_then(|tool| tool.probe.clone()) else {
        return Ok(Ok(setup));
    };
    let command = [vec![name.clone()], arguments].concat();
    let (outcome, _) =
        pool::with_keeper(|keeper| keeper.run(&setup.launch(&command, &[], keeper.scratch(), compile::CAPS), b""))?;
    Ok(if outcome.status == Status::Exited(0) { Ok(setup) } else { Err(broken(&setup, "start", &outcome.stderr)) })
}

/// Fails unless the compiler can build an empty program. This tells a broken toolchain from a true compile error.
pub fn require_working(setup: &Setup, sanitize: bool) -> Result<()> {
    static CHECKS: Checks<()> = Memo::new();
    let Some(text) = &setup.language.empty_program else { return Ok(()) };
    remember(&CHECKS, (&setup.language.name, sanitize), || {
        let source = Source::of_text(text.clone().into_bytes(), setup.language, None);
        let built = compile::compile(setup, &source, sanitize, tempfile::tempdir()?.path())?;
        Ok(built.map(drop).map_err(|words| broken(setup, "build even an empty program", &words)))
    })
}

fn broken(setup: &Setup, task: &str, words: &str) -> String {
    let Language { title, name, install, .. } = setup.language;
    let reinstall = install.as_deref().unwrap_or("install it again");
    let confinement = format!(
        ". If it needs files outside its own folder, list them under `read` in [languages.{name}], or pass --unconfined"
    );
    let first_words: Vec<&str> = words.lines().take(6).collect();
    format!(
        "the {title} toolchain cannot {task}: {reinstall}{}. It said:\n{}",
        if setup.is_confined { &confinement } else { "" },
        first_words.join("\n")
    )
}
