//! Drafts an input spec from the inputs, problem or validator that a user names.

use std::path::PathBuf;

use itertools::Itertools;

use crate::infer::draft;
use crate::load::{self, Recipe};
use crate::model::{Case, Result};
use crate::support::files;

pub fn run(paths: &[PathBuf], validator: Option<PathBuf>, includes: Vec<PathBuf>) -> Result<String> {
    let first = paths.first().and_then(|path| path.to_str()).filter(|name| load::is_problem(name));
    let inputs = files::inputs_at(&paths[usize::from(first.is_some())..])?;
    let changes = Recipe { validator, includes, ..Recipe::default() };

    let problem = match first {
        Some(name) if load::is_built_in(name) => load::open(name)?,
        Some(name) => load::open_for_drafting(Recipe::named(name)?.unwrap_or_default().changed(changes))?,
        None if changes.validator.is_some() => load::open_for_drafting(changes)?,
        None => {
            let texts: Vec<Vec<u8>> = inputs
                .iter()
                .map(|path| files::read_text(path).map(|text| files::decode_test(text.into())))
                .try_collect()?;
            return Ok(draft(&texts, None)?.text);
        }
    };
    let cases: Vec<Case> = inputs.iter().map(|path| problem.read_case(path)).try_collect()?;
    let is_built_in = || Err(usage!("{} is built in, and needs no spec", problem.label));
    problem.inputs.draft_spec(&cases).unwrap_or_else(is_built_in)
}
