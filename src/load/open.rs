//! Opens a problem by its name or its recipe.

use super::recipe::Recipe;
use super::{Need, assemble, package, statement};
use crate::builtin;
use crate::builtin::castle::Castle;
use crate::builtin::corridor::Corridor;
use crate::model::{Error, Result};
use crate::problem::{Description, Problem, Settings};

pub fn built_in_with(settings: &Settings) -> Vec<Problem> {
    built_in().into_iter().map(|problem| problem.with_settings(settings)).collect()
}

pub fn built_in() -> Vec<Problem> {
    vec![builtin::problem::<Castle>(), builtin::problem::<Corridor>()]
}

/// Whether `name` is a built-in problem. That wins over a folder of the same name, which `./castle` still reaches.
pub fn is_built_in(name: &str) -> bool {
    built_in().iter().any(|problem| problem.recipe == name)
}

/// Whether `name` is a problem rather than a source file or a folder of them. A broken problem counts, so that its
/// error is reported.
pub fn is_problem(name: &str) -> bool {
    let holds_one = |recipe: Recipe| {
        recipe.folder.as_deref().is_some_and(package::is_at) || recipe.describe().map_or(true, |found| found.is_some())
    };
    is_built_in(name) || Recipe::named(name).is_ok_and(|recipe| recipe.is_some_and(holds_one))
}

pub fn open(name: &str) -> Result<Problem> {
    open_changed(name, Recipe::default(), &Settings::default())
}

/// Opens the problem called `name`, with the parts in `changes` replacing its own.
pub fn open_changed(name: &str, changes: Recipe, settings: &Settings) -> Result<Problem> {
    open_named_for(Need::GivenInputs, name, changes, settings)
}

pub(super) fn open_named_for(need: Need, name: &str, changes: Recipe, settings: &Settings) -> Result<Problem> {
    if let Some(problem) = built_in_with(settings).into_iter().find(|problem| problem.recipe == name) {
        let refusal = format!("{name} is a built-in problem, with its own programs; leave it out to use yours");
        return if changes == Recipe::default() { Ok(problem) } else { Err(Error::Usage(refusal)) };
    }
    match Recipe::named(name)? {
        Some(recipe) => open_for(need, recipe.changed(changes), settings),
        None if name.contains(['/', '\\', '.', ',']) => Err(usage!(
            "there is no problem at {name}; PROBLEM is castle, corridor or the path of a problem folder or a package"
        )),
        None => {
            let error = Error::unknown("problem", name, built_in().iter().map(|problem| &*problem.recipe));
            Err(usage!("{error}\nThere is no folder of that name either."))
        }
    }
}

pub fn open_recipe(recipe: Recipe, settings: &Settings) -> Result<Problem> {
    open_for(Need::GivenInputs, recipe, settings)
}

/// For a search, a folder or a package that has no way to make inputs gets the spec of its own statement.
pub(super) fn open_for(need: Need, recipe: Recipe, settings: &Settings) -> Result<Problem> {
    let mut found = describe(recipe.clone(), settings)?;
    let lacks_inputs =
        found.spec.is_none() && found.generators.is_empty() && recipe.statement.is_none() && !found.can_draft_spec();
    if let Some(own) = found.own_statement.clone().filter(|_| need == Need::Search && lacks_inputs) {
        // The user did not ask for this statement, so a fault in it matters only if nothing else makes inputs.
        if let Err(error) = statement::take(&mut found, &own) {
            found.unsettled_statement = Some(error.to_string());
        } else if found.spec.is_some() || !found.is_published {
            let recipe = Recipe { statement: Some(own.shown.into()), ..with_includes(recipe, settings) };
            (found.recipe, found.location) = (recipe.name(), recipe.absolute().name());
        }
    }
    // With nothing to answer new inputs, `judge` runs the samples alone.
    if need == Need::Judging && found.is_spec_from_statement && !found.has_answers() {
        found.spec = None;
    }
    assemble::problem(found, settings)
}

/// Opens a problem without its spec, since the shell empties that file in `gridstress spec p > p/input.spec`.
pub fn open_for_drafting(recipe: Recipe) -> Result<Problem> {
    let settings = Settings::default();
    assemble::problem(Description { spec: None, subtasks: Vec::new(), ..describe(recipe, &settings)? }, &settings)
}

fn with_includes(recipe: Recipe, settings: &Settings) -> Recipe {
    recipe.changed(Recipe { includes: settings.options.settings.include.clone(), ..Recipe::default() })
}

fn describe(recipe: Recipe, settings: &Settings) -> Result<Description> {
    let recipe = with_includes(recipe, settings);
    let found = recipe.describe()?.ok_or_else(|| {
        let lacks = "no reference such as correct.cpp, and no problem.yaml or problem.xml";
        usage!("{} is not a problem folder: it has {lacks}; `gridstress new DIR` writes one", recipe.name())
    })?;
    if found.unused.is_empty() { Ok(found) } else { Err(Error::Usage(found.unused.join("\n"))) }
}
