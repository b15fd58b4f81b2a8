//! The `new` command, which writes a small working problem folder to start from.

use std::path::PathBuf;

use serde_json::json;

use super::{Console, Exit};
use crate::model::Result;
use crate::support::files;
use crate::support::text::{printable, shell_command, table};

/// Write a small working problem folder to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress new sums
  gridstress stress sums sums/rejected_empty_range.py   watch it catch a wrong solution
  gridstress new route --subtasks                       a problem to set for a contest")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start a problem for a contest: with subtasks, a statement, a checker and C++ solutions
    #[arg(long)]
    subtasks: bool,
}

/// Lists the name, the role and the contents of each file of an example problem.
macro_rules! example {
    ($folder:literal, $($name:literal: $role:literal,)*) => {
        &[$(($name, $role, include_str!(concat!("../../examples/", $folder, "/", $name)))),*]
    };
}

const PLAIN: &[(&str, &str, &str)] = example! {
    "max-subarray",
    "input.spec": "the input's layout and bounds, from which inputs are made, checked and shrunk",
    "correct.py": "the reference: slow, but right",
    "rejected_empty_range.py": "a solution that is known to be wrong",
    "sample_1.in": "a fixed input",
    "sample_1.out": "its answer",
    "metadata.yaml": "the title, the limits, and the UUID that judges know it by",
};

const WITH_SUBTASKS: &[(&str, &str, &str)] = example! {
    "shortest-path",
    "description.md": "the statement, to which an export adds the samples and the table of subtasks",
    "input.spec": "the input's layout and bounds, from which tests and the validator are made",
    "metadata.yaml": "the title, the limits, the subtasks, and the verdict that each solution should get",
    "correct.cpp": "the reference",
    "queue.cpp": "a solution for the small subtask",
    "stale.cpp": "a solution that is too slow",
    "low_infinity.cpp": "a wrong solution",
    "one_way.cpp": "another",
    "checker.cpp": "judges an output; delete it if each input has one right answer",
    "sample_1.in": "a sample",
    "sample_1.out": "its answer",
};

/// The example's credits are not the new problem's.
const CREDITS: [&str; 2] = ["author:", "license:"];

pub fn run(Args { ref folder, subtasks }: Args, console: Console) -> Result<Exit> {
    let (name, example) = (folder.to_string_lossy(), if subtasks { WITH_SUBTASKS } else { PLAIN });
    files::require_vacant(folder)
        .map_err(|_| usage!("{name} already exists and is not an empty folder; nothing is overwritten"))?;
    let staged = files::staging_folder(folder)?;
    for &(file, _, contents) in example {
        let kept = contents.split_inclusive('\n').filter(|line| !CREDITS.iter().any(|key| line.starts_with(key)));
        let uuid = (file == "metadata.yaml").then(|| format!("uuid: {}\n", uuid::Uuid::new_v4()));
        fs_err::write(staged.path().join(file), kept.chain(uuid.as_deref()).collect::<String>())?;
    }
    files::fill_vacancy(staged, folder)?;
    console.print(
        json!({ "problem": name, "files": Vec::from_iter(example.iter().map(|(file, ..)| file)) }),
        || {
            let rows =
                Vec::from_iter(example.iter().map(|&(file, role, _)| vec![format!("  {file}"), role.to_owned()]));
            // A folder that is named like a built-in problem needs `./`, or the built-in one would be opened.
            let problem = if crate::load::is_built_in(&name) { format!("./{name}") } else { name.to_string() };
            let wrong = folder.join("rejected_empty_range.py");
            let command = match subtasks {
                true => shell_command(["gridstress", "gen", &problem, "--format", "kattis", "--out", "package"]),
                false => shell_command(["gridstress", "stress", &problem, &wrong.to_string_lossy()]),
            };
            let (name, rows) = (printable(&name), table(&rows).join("\n"));
            format!("Wrote {name}\n{rows}\n\nTry it, then make each file your own:\n  {command}\n")
        },
    )?;
    Ok(Exit::Passed)
}
