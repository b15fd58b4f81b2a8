//! The `new` command, which writes a small working problem folder to start from.

use std::path::PathBuf;

use serde_json::json;

use super::{Console, Exit};
use crate::model::Result;
use crate::support::files;
use crate::support::text::{printable, table};

/// Write a small working problem folder to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress new sums
  gridstress stress sums sums/rejected_empty_range.py   watch it catch a wrong solution")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

macro_rules! example {
    ($($name:literal: $role:literal,)*) => {
        [$(($name, $role, include_str!(concat!("../../examples/max-subarray/", $name)))),*]
    };
}

/// Each entry holds the name, the role and the contents of one file of the example problem.
const FILES: [(&str, &str, &str); 6] = example! {
    "input.spec": "the input's layout and bounds, from which inputs are made, checked and shrunk",
    "correct.py": "the reference: slow, but right",
    "rejected_empty_range.py": "a solution that is known to be wrong",
    "sample_1.in": "a fixed input",
    "sample_1.out": "its answer",
    "metadata.yaml": "the title, the limits, and the UUID that judges know it by",
};

pub fn run(Args { ref folder }: Args, console: Console) -> Result<Exit> {
    let name = folder.to_string_lossy();
    files::require_vacant(folder)
        .map_err(|_| usage!("{name} already exists and is not an empty folder; nothing is overwritten"))?;
    let staged = files::staging_folder(folder)?;
    for (file, _, contents) in FILES {
        let uuid = if file == "metadata.yaml" { format!("uuid: {}\n", uuid::Uuid::new_v4()) } else { String::new() };
        fs_err::write(staged.path().join(file), [contents, &uuid].concat())?;
    }
    files::fill_vacancy(staged, folder)?;
    console.print(json!({ "problem": name, "files": FILES.map(|(file, ..)| file) }), || {
        let rows = table(&FILES.map(|(file, role, _)| vec![format!("  {file}"), role.to_owned()])).join("\n");
        // A folder that is named like a built-in problem needs `./`, or the built-in one would be opened.
        let problem = if crate::load::is_built_in(&name) { format!("./{name}") } else { name.to_string() };
        let wrong = folder.join("rejected_empty_range.py");
        let command = shlex::try_join(["gridstress", "stress", &problem, &wrong.to_string_lossy()]).unwrap_or_default();
        let (name, command) = (printable(&name), printable(&command));
        format!("Wrote {name}\n{rows}\n\nTry it, then make each file your own:\n  {command}\n")
    })?;
    Ok(Exit::Passed)
}
