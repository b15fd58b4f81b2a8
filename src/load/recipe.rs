//! A recipe lists the files and options that a user gives for a problem.
//!
//! Its name carries all of them, since a case id holds nothing else about the problem. Examples are
//! `sums,tolerance=0.001` and `brute.cpp,generator=gen.py`.

use std::path::{Path, PathBuf};

use crate::model::{Comparison, Result};
use crate::problem::{ProgramFile, STATEMENT_KEY};
use crate::support::text::shell_command;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// A problem folder, or a package's folder or zip.
    pub folder: Option<PathBuf>,
    /// Files or folders of samples, which run before the problem's own tests.
    pub tests: Vec<PathBuf>,
    /// This field and those below override the folder's own parts. A generator may be a command, such as `gen.py 5`.
    pub generators: Vec<PathBuf>,
    pub spec: Option<PathBuf>,
    pub statement: Option<PathBuf>,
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
        parts.extend(self.statement.iter().map(|path| format!("{STATEMENT_KEY}{}", escaped(path))));
        parts.join(",")
    }

    /// Whether the recipe is enough to describe a problem without a folder.
    pub fn is_whole(&self) -> bool {
        self.reference.is_some() || self.spec.is_some() || self.statement.is_some() || !self.generators.is_empty()
    }

    pub fn changed(self, changes: Self) -> Self {
        Self {
            folder: self.folder,
            generators: if changes.generators.is_empty() { self.generators } else { changes.generators },
            spec: changes.spec.or(self.spec),
            statement: changes.statement.or(self.statement),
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

    /// Makes every path absolute, so that the recipe opens the same problem from any folder.
    pub(super) fn absolute(&self) -> Self {
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let command = |typed: &PathBuf| match ProgramFile::commanded(typed) {
            ProgramFile { path, arguments, .. } if arguments.is_empty() => absolute(&path),
            ProgramFile { path, arguments, .. } => {
                let file = absolute(&path).display().to_string();
                shell_command([&file].into_iter().chain(&arguments).map(String::as_str)).into()
            }
        };
        let mut recipe = Self { generators: self.generators.iter().map(command).collect(), ..self.clone() };
        let Self { folder, spec, statement, reference, validator, checker, interactor, tests, includes, .. } =
            &mut recipe;
        let single = [folder, spec, statement, reference, validator, checker, interactor].into_iter().flatten();
        for path in single.chain(tests).chain(includes) {
            *path = absolute(path);
        }
        recipe
    }

    /// Checks that each program and spec that the recipe names exists.
    pub fn require_files(&self) -> Result<()> {
        for typed in &self.generators {
            let path = ProgramFile::commanded(typed).path;
            if !path.exists() && typed.to_string_lossy().contains(' ') && path == *typed {
                bail!("`{}` names no source file, such as gen.cpp", path.display());
            }
            fs_err::metadata(path)?;
        }
        let single = [&self.spec, &self.statement, &self.reference, &self.validator, &self.checker, &self.interactor];
        Ok(single.into_iter().flatten().try_for_each(|path| fs_err::metadata(path).map(drop))?)
    }

    pub(super) fn of_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..Self::default() }
    }
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value: &f64| (0.0..1.0).contains(value));
    value.ok_or_else(|| format!("a tolerance is a number from 0 to below 1, such as 1e-6, and not `{text}`"))
}
