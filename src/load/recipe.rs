//! What a user says about a problem, and the name that says it all again.
//!
//! A case id holds only this name, so it carries every choice:
//! `sums,tolerance=0.001` or `brute.cpp,generator=gen.py`.

use std::path::{Path, PathBuf};

use super::{folder, package};
use crate::model::{Comparison, Error, Result, Rule, SAMPLE_FAMILY};
use crate::own::{Content, Description, FixedTest, ProgramFile};
use crate::support::files;
use crate::support::text::shell_command;
use crate::testset::listing::{Listing, TestFiles};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// Or a package's archive.
    pub folder: Option<PathBuf>,
    /// Samples, which come before the problem's own tests.
    pub tests: Vec<PathBuf>,
    /// Each of these takes the place of the folder's own. A generator may be a command, such as `gen.py 5`.
    pub generators: Vec<PathBuf>,
    pub spec: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub includes: Vec<PathBuf>,
    pub tolerance: Option<f64>,
    pub comparison: Option<Comparison>,
}

impl Recipe {
    pub fn name(&self) -> String {
        if let Some(folder) = &self.folder
            && *self == Self::of_folder(folder)
        {
            return folder.display().to_string();
        }
        let escaped = |path: &PathBuf| path.display().to_string().replace('%', "%25").replace(',', "%2C");
        let mut parts: Vec<String> =
            self.folder.iter().chain(&self.reference).chain(&self.spec).take(1).map(escaped).collect();
        let spec = self.spec.as_ref().filter(|_| self.folder.is_some() || self.reference.is_some()).cloned();
        let reference = self.reference.as_slice().get(..usize::from(self.folder.is_some())).unwrap_or_default();
        for (key, paths) in [
            ("reference", reference),
            ("spec", spec.as_slice()),
            ("generator", &self.generators),
            ("tests", &self.tests),
            ("validator", self.validator.as_slice()),
            ("checker", self.checker.as_slice()),
            ("interactor", self.interactor.as_slice()),
            ("include", &self.includes),
        ] {
            parts.extend(paths.iter().map(|path| format!("{key}={}", escaped(path))));
        }
        parts.extend(self.tolerance.map(|tolerance| format!("tolerance={tolerance}")));
        parts.extend(self.comparison.and_then(Comparison::name).map(|name| format!("compare={name}")));
        parts.join(",")
    }

    /// `None` unless the name starts with a path that exists.
    pub fn named(name: &str) -> Result<Option<Self>> {
        let is_place = |path: &Path| path.is_dir() || package::is_at(path);
        if is_place(Path::new(name)) {
            return Ok(Some(Self::of_folder(Path::new(name))));
        }
        let unescaped = |text: &str| PathBuf::from(text.replace("%2C", ",").replace("%25", "%"));
        let mut parts = name.split(',');
        let mut recipe = match unescaped(parts.next().unwrap_or_default()) {
            folder if is_place(&folder) => Self::of_folder(&folder),
            spec if spec.is_file() && files::has_extension(&spec, "spec") => {
                Self { spec: Some(spec), ..Self::default() }
            }
            reference if reference.is_file() && name.contains(',') => {
                Self { reference: Some(reference), ..Self::default() }
            }
            keyed
                if keyed.to_str().and_then(|part| part.split_once('=')).is_some_and(|(key, value)| match key {
                    "generator" => ProgramFile::commanded(Path::new(value)).path.is_file(),
                    _ => key == "tests" && Path::new(value).exists(),
                }) =>
            {
                parts = name.split(',');
                Self::default()
            }
            _ => return Ok(None),
        };
        for part in parts {
            match part.split_once('=').unwrap_or((part, "")) {
                ("reference", path) => recipe.reference = Some(unescaped(path)),
                ("spec", path) => recipe.spec = Some(unescaped(path)),
                ("generator", path) => recipe.generators.push(unescaped(path)),
                ("validator", path) => recipe.validator = Some(unescaped(path)),
                ("checker", path) => recipe.checker = Some(unescaped(path)),
                ("interactor", path) => recipe.interactor = Some(unescaped(path)),
                ("tests", path) => recipe.tests.push(unescaped(path)),
                ("include", path) => recipe.includes.push(unescaped(path)),
                ("tolerance", value) => recipe.tolerance = Some(tolerance(value).map_err(Error::Usage)?),
                ("compare", value) => recipe.comparison = Some(value.parse().map_err(Error::Usage)?),
                _ => return Err(Error::Usage(format!("`{part}` has no meaning in the problem name `{name}`"))),
            }
        }
        Ok(Some(recipe))
    }

    pub fn changed(self, changes: Self) -> Self {
        Self {
            folder: self.folder,
            generators: if changes.generators.is_empty() { self.generators } else { changes.generators },
            spec: changes.spec.or(self.spec),
            reference: changes.reference.or(self.reference),
            validator: changes.validator.or(self.validator),
            checker: changes.checker.or(self.checker),
            interactor: changes.interactor.or(self.interactor),
            tests: if changes.tests.is_empty() { self.tests } else { changes.tests },
            includes: if changes.includes.is_empty() { self.includes } else { changes.includes },
            tolerance: changes.tolerance.or(self.tolerance),
            comparison: changes.comparison.or(self.comparison),
        }
    }

    /// `None` if it names nothing that a problem has.
    pub(super) fn describe(&self) -> Result<Option<Description>> {
        let mut found = match self.folder.as_deref() {
            Some(path) if package::is_at(path) => package::describe(path)?,
            Some(path) => folder::describe(path, self)?,
            None => Description::default(),
        };
        let [reference, validator, checker, interactor] =
            [&self.reference, &self.validator, &self.checker, &self.interactor]
                .map(|path| path.as_deref().map(ProgramFile::at));
        if !self.generators.is_empty() {
            found.generators = self.generators.iter().map(|typed| ProgramFile::commanded(typed)).collect();
        }
        if let Some(reference) = reference {
            let known = found.references.extract_if(.., |other| other.path == reference.path).next();
            found.references.insert(0, known.unwrap_or(reference));
        }
        found.validators = validator.map_or(found.validators, |validator| vec![validator]);
        found.spec = self.spec.as_deref().map(ProgramFile::at).or(found.spec);
        found.checker = checker.or(found.checker);
        found.interactor = interactor.or(found.interactor);
        self.tests.iter().rev().try_for_each(|place| add_samples(&mut found, place))?;
        if self.comparison.is_some() || self.tolerance.is_some() {
            let (comparison, tolerance) =
                (self.comparison.unwrap_or(found.rule.comparison), self.tolerance.or(found.rule.tolerance));
            (found.rule, found.is_rule_chosen) = (Rule { comparison, tolerance, package_flags: None }, true);
        }
        let rule = found.is_rule_chosen.then(|| found.rule.tolerance.map_or("`compare`", |_| "a tolerance"));
        if let Some((checker, rule)) = found.checker.as_ref().or(found.interactor.as_ref()).zip(rule) {
            return Err(Error::Usage(format!("{} judges every answer, so {rule} would have no effect", checker.shown)));
        }
        (found.recipe, found.location) = (self.name(), self.absolute().name());
        found.includes.extend(self.includes.clone());
        let has_input = found.tests.iter().any(|test| matches!(test.content, Content::File(_)));
        let has_program = !found.references.is_empty() || !found.generators.is_empty() || !found.validators.is_empty();
        Ok((has_input || has_program || found.spec.is_some() || !self.tests.is_empty()).then_some(found))
    }

    /// The same problem, from any folder.
    fn absolute(&self) -> Self {
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let command = |typed: &PathBuf| match ProgramFile::commanded(typed) {
            ProgramFile { path, arguments, .. } if arguments.is_empty() => absolute(&path),
            ProgramFile { path, arguments, .. } => {
                let file = absolute(&path).display().to_string();
                shell_command([&file].into_iter().chain(&arguments).map(String::as_str)).into()
            }
        };
        Self {
            folder: self.folder.as_ref().map(absolute),
            tests: self.tests.iter().map(absolute).collect(),
            generators: self.generators.iter().map(command).collect(),
            interactor: self.interactor.as_ref().map(absolute),
            spec: self.spec.as_ref().map(absolute),
            reference: self.reference.as_ref().map(absolute),
            validator: self.validator.as_ref().map(absolute),
            checker: self.checker.as_ref().map(absolute),
            includes: self.includes.iter().map(absolute).collect(),
            ..*self
        }
    }

    /// Those that were named one by one.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let generators = self.generators.iter().map(|typed| ProgramFile::commanded(typed).path);
        let single = [&self.spec, &self.reference, &self.validator, &self.checker, &self.interactor];
        generators.chain(single.into_iter().flatten().chain(&self.tests).cloned())
    }

    pub(super) fn of_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..Self::default() }
    }
}

fn add_samples(problem: &mut Description, place: &Path) -> Result<()> {
    let mut listing = Listing::at(place)?;
    if problem.references.is_empty() && problem.interactor.is_none() {
        listing.keep_answered();
    }
    problem.warnings.extend(listing.warnings());
    let samples = listing.tests.into_iter().map(|TestFiles { name, input, answer }| FixedTest {
        name,
        shown: input.shown,
        family: SAMPLE_FAMILY.to_owned(),
        content: Content::File(input.path),
        answer: answer.map(|file| (file.path, file.shown)),
        ..FixedTest::default()
    });
    problem.tests.splice(..0, samples);
    problem.conditions.stated = listing.limits.unwrap_or(problem.conditions.stated);
    problem.passing_folders.extend(listing.staged);
    problem.has_brought_samples = true;
    Ok(())
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value: &f64| (0.0..1.0).contains(value));
    value.ok_or_else(|| format!("a tolerance is a number from 0 to below 1, such as 1e-6, and not `{text}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            tolerance: Some(1e-9),
            comparison: Some(Comparison::IgnoreCase),
            ..Recipe::default()
        };
        for recipe in [Recipe::of_folder(&folder), Recipe { folder: Some(folder), ..files.clone() }, files] {
            assert_eq!(Recipe::named(&recipe.name()).unwrap(), Some(recipe));
        }
    }
}
