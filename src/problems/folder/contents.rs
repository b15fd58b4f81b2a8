//! A folder's programs and statement as files, for an export to carry.

use std::path::{Path, PathBuf};

use super::helper::Helper;
use super::{Folder, layout};
use crate::model::{Comparison, Error, Result};
use crate::runner::Language;
use crate::{files, runner};

pub struct Sources {
    pub name: String,
    pub title: Option<String>,
    pub uuid: Option<String>,
    /// The text of `description.md`, unless that is missing or blank.
    pub description: Option<String>,
    /// Where the description's images are looked for.
    pub folder: PathBuf,
    pub validator: Option<SourceFile>,
    pub checker: Option<SourceFile>,
    pub comparison: Comparison,
    pub tolerance: Option<f64>,
    pub references: Vec<SourceFile>,
}

pub struct SourceFile {
    pub name: String,
    /// What a compiler wants it called, such as `Main.java`.
    pub build_name: String,
    pub language: &'static Language,
    pub bytes: Vec<u8>,
    /// The names and contents of the local files that it includes or imports, testlib.h among them.
    pub headers: Vec<(String, Vec<u8>)>,
    /// On the JVM, the class that starts it.
    pub main_class: Option<String>,
}

impl Folder {
    pub fn sources(&self) -> Result<Sources> {
        if self.lacks_checker() {
            return Err(Error::Usage(format!(
                "{} sets isSpecialJudge, so its tests need a checker; add one",
                self.name
            )));
        }
        let path = self.recipe.folder.as_ref().or(self.recipe.reference.as_ref());
        let name =
            path.map_or_else(|| Ok(Default::default()), fs_err::canonicalize).map(|path| layout::name_of(&path))?;
        Ok(Sources {
            name,
            title: self.metadata.title.clone(),
            uuid: self.metadata.uuid.map(|uuid| uuid.to_string()),
            description: self.recipe.folder.as_deref().map(description_in).transpose()?.flatten(),
            folder: self.recipe.folder.clone().unwrap_or_default(),
            validator: self.validator.as_ref().map(source_of).transpose()?,
            checker: self.checker.as_ref().map(source_of).transpose()?,
            comparison: self.comparison_rule().map(|(how, _)| how).unwrap_or_default(),
            tolerance: self.metadata.tolerance,
            references: self.accepted_references().into_iter().map(source_of).collect::<Result<_>>()?,
        })
    }
}

fn description_in(folder: &Path) -> Result<Option<String>> {
    let mut paths: Vec<PathBuf> = fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| layout::name_of(path).eq_ignore_ascii_case("description.md") && path.is_file());
    paths.sort();
    let path = match paths.as_slice() {
        [] => return Ok(None),
        [path] => path,
        [a, b, ..] => {
            return Err(Error::Usage(format!("{} and {} are both the statement; keep one", a.display(), b.display())));
        }
    };
    let text = files::decode(&files::read(path)?).map_err(|error| error.in_file(&path.display().to_string()))?;
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}

fn source_of(helper: &Helper) -> Result<SourceFile> {
    let language = helper.language()?;
    let source = runner::Source::read(helper.path(), language, &helper.include_folders())?;
    if let Some(outside) = source.headers.keys().find(|path| path.starts_with("..")) {
        let (name, outside) = (helper.name(), outside.display());
        return Err(Error::Usage(format!(
            "{name} includes {outside}, which an export cannot carry; move it beside the program"
        )));
    }
    let is_jvm = [".java", ".kt"].iter().any(|extension| source.name.ends_with(extension));
    let program = is_jvm.then(|| helper.program()).transpose()?;
    let headers = source.headers.into_iter().map(|(path, bytes)| (path.to_string_lossy().replace('\\', "/"), bytes));
    Ok(SourceFile {
        name: layout::name_of(helper.path()),
        main_class: program.and_then(|program| Some(program.executable.built()?.main_class()?.to_owned())),
        build_name: source.name,
        language,
        bytes: source.bytes,
        headers: headers.collect(),
    })
}
