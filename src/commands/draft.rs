//! Gathers the inputs that a user names, and has a spec drafted from them.

use std::path::PathBuf;

use itertools::Itertools;

use crate::infer::draft;
use crate::load::{self, Recipe};
use crate::model::{Case, Error, Result};
use crate::runner::Options;
use crate::support::files;

pub fn run(paths: &[PathBuf], validator: Option<PathBuf>, includes: Vec<PathBuf>) -> Result<String> {
    let first = paths.first().and_then(|path| path.to_str()).filter(|name| load::is_problem(name));
    let inputs = files::inputs_at(&paths[usize::from(first.is_some())..])?;
    let changes = Recipe { validator, includes, ..Recipe::default() };
    let options = Options { ignores_spec: true, ..Options::default() };
    let problem = match first {
        Some(name) => load::open_changed(name, changes, &options)?,
        None if changes.validator.is_some() => load::open_recipe(changes, &options)?,
        None => {
            let texts: Vec<Vec<u8>> =
                inputs.iter().map(|path| files::read_text(path).map(String::into_bytes)).try_collect()?;
            return draft(&texts, None);
        }
    };
    let cases: Vec<Case> = inputs.iter().map(|path| problem.read_case(path)).try_collect()?;
    problem
        .inputs
        .draft_spec(&cases)
        .unwrap_or_else(|| Err(Error::Usage(format!("{} is built in, and needs no spec", problem.label))))
}
