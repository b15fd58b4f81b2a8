//! Finds the problem that a name means, and has it put together.

mod folder;
mod metadata;
pub mod nearby;
mod package;
mod recipe;
mod roster;
pub mod saved;
mod yaml;

use crate::builtin::{self, castle::Castle, corridor::Corridor};
use crate::model::{Error, Result};
use crate::own;
use crate::problem::Problem;
use crate::runner::Options;
pub use package::unpack;
pub use recipe::{Recipe, tolerance};

pub fn built_in() -> Vec<Problem> {
    vec![builtin::problem::<Castle>(), builtin::problem::<Corridor>()]
}

/// It wins over a folder of its name, which `./castle` reaches.
pub fn find_built_in(name: &str) -> Option<Problem> {
    built_in().into_iter().find(|problem| problem.recipe == name)
}

/// Tells a problem from a source file, or from a folder of them. A faulty one counts, so that its fault is reported.
pub fn is_problem(name: &str) -> bool {
    let holds_one = |recipe: Recipe| {
        recipe.folder.as_deref().is_some_and(package::is_at) || recipe.describe().map_or(true, |found| found.is_some())
    };
    find_built_in(name).is_some() || Recipe::named(name).is_ok_and(|recipe| recipe.is_some_and(holds_one))
}

pub fn open(name: &str) -> Result<Problem> {
    open_changed(name, Recipe::default(), &Options::default())
}

/// What `changes` gives takes the place of the problem's own.
pub fn open_changed(name: &str, changes: Recipe, options: &Options) -> Result<Problem> {
    if let Some(problem) = find_built_in(name) {
        let refusal = format!("{name} is a built-in problem, with its own programs; leave it out to use yours");
        return if changes == Recipe::default() { Ok(problem) } else { Err(Error::Usage(refusal)) };
    }
    match Recipe::named(name)? {
        Some(recipe) => open_recipe(recipe.changed(changes), options),
        None if name.contains(['/', '\\', '.', ',']) => Err(Error::Usage(format!(
            "there is no problem at {name}; PROBLEM is castle, corridor or the path of a problem folder or a package"
        ))),
        None => {
            let error = Error::unknown("problem", name, built_in().iter().map(|problem| &*problem.recipe));
            Err(Error::Usage(format!("{error}\nThere is no folder of that name either.")))
        }
    }
}

pub fn open_recipe(recipe: Recipe, options: &Options) -> Result<Problem> {
    let recipe = recipe.changed(Recipe { includes: options.settings.include.clone(), ..Recipe::default() });
    let description = recipe.describe()?.ok_or_else(|| {
        Error::Usage(format!(
            "{} is not a problem folder: it has no reference such as correct.cpp, and no problem.yaml or problem.xml; `gridstress new DIR` writes one",
            recipe.name()
        ))
    })?;
    own::problem(description, options)
}
