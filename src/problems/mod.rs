//! The problems, and finding one by name.

mod builtin;
mod castle;
mod corridor;
mod folder;
mod remembered;

use std::any::Any;
use std::path::PathBuf;

use crate::model::{Error, Problem, Result};
use builtin::Adapter;
pub use folder::{Folder, Isolation, Recipe, SourceFile, tolerance};
pub use remembered::{Memory, Remembered};

pub fn built_in() -> Vec<Box<dyn Problem>> {
    vec![Box::new(Adapter::<castle::Castle>::new()), Box::new(Adapter::<corridor::Corridor>::new())]
}

pub fn is_built_in(name: &str) -> bool {
    built_in().iter().any(|problem| problem.name() == name)
}

/// `None` for a built-in problem.
pub fn as_folder(problem: &dyn Problem) -> Option<&Folder> {
    (problem as &dyn Any).downcast_ref()
}

/// Tells a problem from a source file, or from a folder of them.
pub fn is_problem(name: &str) -> bool {
    is_built_in(name) || Recipe::named(name).is_ok_and(|recipe| recipe.is_some_and(|recipe| Folder::exists(&recipe)))
}

/// A built-in problem wins over a folder of its name, which `./castle` reaches.
pub fn open(name: &str) -> Result<Box<dyn Problem>> {
    open_with(name, &[], Isolation::default())
}

/// With the problem's own programs, and these folders for their headers.
pub fn open_with(name: &str, includes: &[PathBuf], isolation: Isolation) -> Result<Box<dyn Problem>> {
    open_changed(name, Recipe { includes: includes.to_vec(), ..Recipe::default() }, isolation)
}

/// What `changes` gives takes the place of the problem's own.
pub fn open_changed(name: &str, changes: Recipe, isolation: Isolation) -> Result<Box<dyn Problem>> {
    let mut problems = built_in();
    if let Some(position) = problems.iter().position(|problem| problem.name() == name) {
        if changes.programs().next().is_some() || changes.tolerance.is_some() || changes.comparison.is_some() {
            return Err(Error::Usage(format!(
                "{name} is a built-in problem, with its own programs; leave it out to use yours"
            )));
        }
        return Ok(problems.swap_remove(position));
    }
    match Recipe::named(name)? {
        Some(recipe) => Ok(Box::new(Folder::open(&recipe.changed(changes), isolation)?)),
        None if name.contains(['/', '\\', '.', ',']) => Err(Error::Usage(format!(
            "there is no problem at {name}; PROBLEM is castle, corridor or the path of a problem folder"
        ))),
        None => {
            let error = Error::unknown("problem", name, problems.iter().map(|problem| problem.name()));
            Err(Error::Usage(format!("{error}\nThere is no folder of that name either.")))
        }
    }
}
