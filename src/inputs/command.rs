//! Runs a generator command of a plan, such as `gen -n 5`.

use std::path::Path;

use super::sources::Sources;
use crate::model::{Case, Result};
use crate::problem::{Description, ProgramFile};
use crate::support::text::shell_command;

impl Sources {
    /// The first word names a source file, with or without its extension. It is looked for in `folder`, in the
    /// problem's folder, and among the problem's generators.
    pub fn commanded_case(&self, command: &[String], folder: &Path) -> Result<Case> {
        let (name, arguments) = command.split_first().ok_or_else(|| usage!("this command is empty"))?;
        let Description { location, generators, .. } = &self.description;
        let generator = ProgramFile::named(name, &[folder, Path::new(location)], generators)?;
        let generator = &generator.ok_or_else(|| usage!("there is no source file `{name}` beside the plan"))?;
        let shown = format!("`{}`", shell_command(command.iter().map(String::as_str)));
        let bytes = self.print(generator, arguments, &format!("for {shown}"))?;
        self.printed_input(bytes, &shown).map(Case::new)
    }
}
