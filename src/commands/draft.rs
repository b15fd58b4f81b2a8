//! Reads an input spec from a statement, or drafts one from the inputs, problem or validator that a user names.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::infer::draft;
use crate::load::{self, Recipe};
use crate::model::{Case, Result};
use crate::spec::{FILE_NAME, InputSpec};
use crate::statement::{Statement, is_statement};
use crate::support::files;

const STANDARD_INPUT: &str = "standard input";

pub fn run(paths: &[PathBuf], validator: Option<PathBuf>, includes: Vec<PathBuf>) -> Result<String> {
    let first = paths.first().and_then(|path| path.to_str()).filter(|name| load::is_problem(name));
    let (statements, others): (Vec<PathBuf>, Vec<PathBuf>) = paths.iter().cloned().partition(|path| {
        path == Path::new("-") || path.is_file() && (is_statement(path) || files::has_extension(path, "pdf"))
    });
    let in_folder = || {
        paths
            .first()
            .filter(|path| path.is_dir() && first.is_none())
            .and_then(|folder| load::statement::find_in(folder))
    };
    match &statements[..] {
        [one, other, ..] => bail!("{} and {} are both statements; name one", one.display(), other.display()),
        [one] if validator.is_some() => {
            bail!("{} is a statement, which needs no --validator; leave one of them out", one.display())
        }
        [one] => return from_statement(one, &files::inputs_at(&others)?),
        [] => {}
    }
    if let Some(statement) = in_folder().filter(|_| validator.is_none()) {
        // The statement has samples of its own, so its folder need not have any.
        let inputs = [files::inputs_at(&paths[..1]).unwrap_or_default(), files::inputs_at(&paths[1..])?].concat();
        return from_statement(&statement, &inputs);
    }
    let inputs = files::inputs_at(&paths[usize::from(first.is_some())..])?;
    let changes = Recipe { validator, includes, ..Recipe::default() };

    let problem = match first {
        Some(name) if load::is_built_in(name) => load::open(name)?,
        Some(name) => load::open_for_drafting(Recipe::named(name)?.unwrap_or_default().changed(changes))?,
        None if changes.validator.is_some() => load::open_for_drafting(changes)?,
        None => return Ok(draft(&texts(&inputs)?, None)?.text),
    };
    let cases: Vec<Case> = inputs.iter().map(|path| problem.read_case(path)).try_collect()?;
    let is_built_in = || Err(usage!("{} is built in, and needs no spec", problem.label));
    problem.inputs.draft_spec(&cases).unwrap_or_else(is_built_in)
}

/// Opens a spec, or reads one from a statement. Of a folder it takes `input.spec`, or else the statement.
pub fn spec_at(path: &Path) -> Result<InputSpec> {
    let written = if path == Path::new(".") { FILE_NAME.into() } else { path.join(FILE_NAME) };
    let statement = || load::statement::find_in(path).filter(|_| !written.exists());
    let path = if path.is_dir() { statement().unwrap_or(written.clone()) } else { path.to_owned() };
    if is_statement(&path) {
        InputSpec::parse(&format!("the spec read from {}", path.display()), &from_statement(&path, &[])?)
    } else {
        InputSpec::read(&path, &path.display().to_string())
    }
}

fn texts(inputs: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    inputs.iter().map(|path| files::read_text(path).map(|text| files::decode_test(text.into()))).try_collect()
}

fn from_statement(path: &Path, inputs: &[PathBuf]) -> Result<String> {
    let statement = if path == Path::new("-") {
        Statement::read(STANDARD_INPUT, &files::read_from(files::MAX_INPUT_BYTES, STANDARD_INPUT, std::io::stdin())?)?
    } else {
        load::statement::read(path, &path.display().to_string())?
    };
    statement.spec(&texts(inputs)?.iter().map(Vec::as_slice).collect_vec())
}
