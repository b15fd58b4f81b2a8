//! A folder's programs and statement as files, for an export to carry.

use std::path::Path;

use super::helper::Helper;
use super::{Folder, layout};
use crate::model::{Comparison, Error, Result};
use crate::{files, runner};

pub struct Sources {
    pub name: String,
    /// Markdown that opens with the title.
    pub statement: String,
    pub validator: Option<SourceFile>,
    pub checker: Option<SourceFile>,
    pub comparison: Comparison,
    pub tolerance: Option<f64>,
    pub references: Vec<SourceFile>,
}

pub struct SourceFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The names and contents of the local files that it includes, testlib.h among them.
    pub headers: Vec<(String, Vec<u8>)>,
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
        let description =
            self.recipe.folder.iter().map(|folder| folder.join("description.md")).find(|path| path.is_file());
        let description = description.as_deref().map(text_of).transpose()?.unwrap_or_default();
        let title = self.metadata.title.as_ref().unwrap_or(&name);
        Ok(Sources {
            statement: if description.starts_with("# ") { description } else { format!("# {title}\n\n{description}") },
            name,
            validator: self.validator.as_ref().map(source_of).transpose()?,
            checker: self.checker.as_ref().map(source_of).transpose()?,
            comparison: self.comparison_rule().map(|(how, _)| how).unwrap_or_default(),
            tolerance: self.metadata.tolerance,
            references: self.references().map(source_of).collect::<Result<_>>()?,
        })
    }
}

fn text_of(path: &Path) -> Result<String> {
    files::decode(&files::read(path)?).map_err(|error| error.in_file(&path.display().to_string()))
}

fn source_of(helper: &Helper) -> Result<SourceFile> {
    let source = runner::Source::read(helper.path(), helper.language()?, &helper.include_folders())?;
    if let Some(outside) = source.headers.keys().find(|path| path.starts_with("..")) {
        let (name, outside) = (helper.name(), outside.display());
        return Err(Error::Usage(format!(
            "{name} includes {outside}, which an export cannot carry; move it beside the program"
        )));
    }
    let headers = source.headers.into_iter().map(|(path, bytes)| (path.to_string_lossy().replace('\\', "/"), bytes));
    Ok(SourceFile { name: layout::name_of(helper.path()), bytes: source.bytes, headers: headers.collect() })
}
