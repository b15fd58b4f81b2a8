//! Turns a problem's name back into its recipe, and a recipe into a description of the files.

use std::path::{Path, PathBuf};

use super::recipe::{Recipe, tolerance};
use super::{folder, package, statement};
use crate::model::{Error, Result, Rule, SAMPLE_FAMILY};
use crate::problem::{Content, Description, FixedTest, ProgramFile, Supplier};
use crate::support::files;
use crate::testset::listing::{Listing, TestFiles};

impl Recipe {
    /// Parses a problem's name back into a recipe. It returns `None` unless the name starts with a path that exists.
    pub fn named(name: &str) -> Result<Option<Self>> {
        let is_folder_or_package = |path: &Path| path.is_dir() || package::is_at(path);
        if is_folder_or_package(Path::new(name)) {
            return Ok(Some(Self::of_folder(Path::new(name))));
        }
        let unescaped = |text: &str| PathBuf::from(text.replace("%2C", ",").replace("%25", "%"));
        let is_keyed = |part: &Path| match part.to_str().and_then(|part| part.split_once('=')) {
            Some(("generator", command)) => ProgramFile::commanded(Path::new(command)).path.is_file(),
            Some(("tests" | "statement", path)) => Path::new(path).exists(),
            _ => false,
        };
        let (mut parts, mut recipe) = (name.split(','), Self::default());
        match unescaped(parts.next().unwrap_or_default()) {
            folder if is_folder_or_package(&folder) => recipe.folder = Some(folder),
            spec if spec.is_file() && files::has_extension(&spec, "spec") => recipe.spec = Some(spec),
            reference if reference.is_file() && name.contains(',') => recipe.reference = Some(reference),
            first if is_keyed(&first) => parts = name.split(','),
            _ => return Ok(None),
        }
        for part in parts {
            match part.split_once('=').unwrap_or((part, "")) {
                ("reference", path) => recipe.reference = Some(unescaped(path)),
                ("spec", path) => recipe.spec = Some(unescaped(path)),
                ("statement", path) => recipe.statement = Some(unescaped(path)),
                ("generator", path) => recipe.generators.push(unescaped(path)),
                ("validator", path) => recipe.validator = Some(unescaped(path)),
                ("checker", path) => recipe.checker = Some(unescaped(path)),
                ("interactor", path) => recipe.interactor = Some(unescaped(path)),
                ("tests", path) => recipe.tests.push(unescaped(path)),
                ("include", path) => recipe.includes.push(unescaped(path)),
                ("tolerance", value) => recipe.tolerance = Some(tolerance(value).map_err(Error::Usage)?),
                ("compare", value) => recipe.comparison = Some(value.parse().map_err(Error::Usage)?),
                _ => bail!("`{part}` has no meaning in the problem name `{name}`"),
            }
        }
        Ok(Some(recipe))
    }

    /// Describes the problem's files. It returns `None` if there is no test, spec, reference, generator or validator.
    pub(super) fn describe(&self) -> Result<Option<Description>> {
        let mut found = match self.folder.as_deref() {
            Some(path) if package::is_at(path) => package::describe(path)?,
            Some(path) => folder::describe(path, self)?,
            None => Description::default(),
        };
        if !self.generators.is_empty() {
            found.generators = self.generators.iter().map(|typed| ProgramFile::commanded(typed)).collect();
        }
        if let Some(reference) = self.reference.as_deref().map(ProgramFile::at) {
            let known = found.references.extract_if(.., |other| other.path == reference.path).next();
            found.references.insert(0, known.unwrap_or(reference));
            found.is_reference_chosen = true;
        }
        if let Some(validator) = self.validator.as_deref().map(ProgramFile::at) {
            found.validators = vec![ProgramFile { ignores_groups: found.is_published, ..validator }];
            found.unusable_validator = None;
        }
        found.spec = self.spec.as_deref().map(ProgramFile::at).or(found.spec);
        found.checker = self.checker.as_deref().map(ProgramFile::at).or(found.checker);
        found.interactor = self.interactor.as_deref().map(ProgramFile::at).or(found.interactor);
        self.tests.iter().rev().try_for_each(|location| add_samples(&mut found, location))?;
        if self.comparison.is_some() || self.tolerance.is_some() {
            let (comparison, tolerance) =
                (self.comparison.unwrap_or(found.rule.comparison), self.tolerance.or(found.rule.tolerance));
            (found.rule, found.is_rule_chosen) = (Rule { comparison, tolerance, package_flags: None }, true);
        }
        let rule = found.is_rule_chosen.then(|| found.rule.tolerance.map_or("`compare`", |_| "a tolerance"));
        if let Some((checker, rule)) = found.checker.as_ref().or(found.interactor.as_ref()).zip(rule) {
            bail!("{} judges every answer, so {rule} would have no effect", checker.shown);
        }
        if let Some(path) = &self.statement {
            // The statement of a zipped package is named by its path within the zip.
            let own = found.own_statement.clone().filter(|own| Path::new(&own.shown) == path);
            statement::take(&mut found, &own.unwrap_or_else(|| ProgramFile::at(path)))?;
        }
        (found.recipe, found.location) = (self.name(), self.absolute().name());
        found.includes.extend(self.includes.clone());
        found.folder = self.folder.clone();
        let has_input = found.tests.iter().any(|test| matches!(test.content, Content::File(_)));
        let has_program = !found.references.is_empty() || !found.generators.is_empty() || !found.validators.is_empty();
        Ok((has_input || has_program || found.spec.is_some() || !self.tests.is_empty() || self.statement.is_some())
            .then_some(found))
    }
}

fn add_samples(problem: &mut Description, location: &Path) -> Result<()> {
    let listing = Listing::complete_at(location)?;
    // Samples that are added to a package are trusted like its own tests, so they are not validated.
    let supplier = if problem.is_published { Supplier::Judge } else { Supplier::Contestant };
    let samples = listing.tests.into_iter().map(|TestFiles { name, input, answer }| FixedTest {
        supplier,
        name,
        shown: input.shown,
        family: SAMPLE_FAMILY.to_owned(),
        content: Content::File(input.path),
        answer: answer.map(|file| (file.path, file.shown)),
        ..FixedTest::default()
    });
    problem.tests.splice(..0, samples);
    problem.has_stated_limits |= listing.limits.is_some();
    problem.conditions.stated = listing.limits.unwrap_or(problem.conditions.stated);
    problem.temporary_folders.extend(listing.staged);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Comparison;

    #[test]
    fn a_name_gives_its_recipe_back() {
        let root = tempfile::tempdir().unwrap();
        let (folder, reference) = (root.path().join("a,b"), root.path().join("100%2C.py"));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(&reference, "").unwrap();
        let files = Recipe {
            reference: Some(reference),
            generators: vec!["x=1,y.py".into(), "g.cpp".into()],
            checker: Some("c.py".into()),
            interactor: Some("i.py".into()),
            tests: vec!["1.in".into(), "more".into()],
            spec: Some("in.spec".into()),
            statement: Some("a,b.md".into()),
            tolerance: Some(1e-9),
            comparison: Some(Comparison::IgnoreCase),
            ..Recipe::default()
        };
        for recipe in [Recipe::of_folder(&folder), Recipe { folder: Some(folder), ..files.clone() }, files] {
            assert_eq!(Recipe::named(&recipe.name()).unwrap(), Some(recipe));
        }
    }
}
