//! Runs a generator command of a plan, such as `gen -n 5`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::sources::Sources;
use crate::model::{Case, Result};
use crate::problem::{Description, ProgramFile};
use crate::runner::Table;
use crate::support::files;
use crate::support::text::shell_command;

impl Sources {
    /// The first word names a source file, with or without its extension. It is looked for in `folder`, in the
    /// problem's folder, and among the problem's generators.
    pub fn commanded_case(&self, command: &[String], folder: &Path) -> Result<Case> {
        let (name, arguments) = command.split_first().ok_or_else(|| usage!("this command is empty"))?;
        let (wanted, table) = (PathBuf::from(name.replace('\\', "/")), Table::get()?);
        let sources_in = |folder: &Path| {
            let paths = files::entries_in(files::parent_of(&folder.join(&wanted))).unwrap_or_default().into_iter();
            paths.filter(|path| table.of_file(path).is_some()).map(|path| ProgramFile::at(&path)).collect_vec()
        };
        let is_named = |file: &ProgramFile| {
            let names = [file.path.file_name(), file.path.file_stem()];
            names
                .into_iter()
                .flatten()
                .any(|actual| wanted.file_name().is_some_and(|name| name.eq_ignore_ascii_case(actual)))
        };
        let Description { location, generators, .. } = &self.description;
        let candidates = [sources_in(folder), sources_in(Path::new(location)), generators.clone()];
        let matches = candidates.map(|files| files.into_iter().filter(is_named).collect_vec());
        let found = matches.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        let generator = match &found[..] {
            [only] => only,
            [] => bail!("there is no source file `{name}` beside the plan"),
            [a, b, ..] => {
                bail!("`{name}` may be {} or {}; add its extension", a.shown, b.shown);
            }
        };
        let shown = format!("`{}`", shell_command(command.iter().map(String::as_str)));
        let bytes = self.print(generator, arguments, &format!("for {shown}"))?;
        self.printed_input(bytes, &shown).map(Case::new)
    }
}
