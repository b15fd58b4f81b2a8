//! Finds the parts of a package that DOMjudge would read otherwise than the format says.

use super::Reader;
use super::data::Data;
use crate::problem::{FixedTest, ProgramFile};
use crate::support::files;

/// Names the first such part.
pub fn misread(reader: &Reader<'_>, data: &Data, checker: Option<&ProgramFile>) -> Option<&'static str> {
    // It takes the flags of a test's own folder in place of the problem's, and knows only the legacy format's key.
    let has_other_flags = |test: &FixedTest| {
        let folder = test.name.rsplit_once('/').map(|(folder, _)| folder);
        let group = data.groups.iter().find(|group| Some(&*group.name) == folder);
        let own = group.map(|group| group.settings.words("output_validator_flags")).filter(|own| !own.is_empty());
        own.unwrap_or_else(|| reader.problem.words("validator_flags")) != test.arguments.checker
    };
    let has_subfolder = |checker: &ProgramFile| {
        checker.path.is_dir() && files::entries_in(&checker.path).is_ok_and(|all| all.iter().any(|it| it.is_dir()))
    };
    let parts = [
        (reader.problem.get(&["type"]).is_some_and(|node| node.is_array()), "list of types"),
        (!reader.constants.copies.is_empty(), "constants"),
        (data.tests.iter().any(has_other_flags), "groups' arguments for the output validator"),
        (checker.is_some_and(has_subfolder), "checker's subfolder"),
    ];
    parts.into_iter().find(|(applies, _)| *applies).map(|(_, part)| part)
}
