//! The reader gives the right spec for statements in each style, and marks what it does not understand.

mod formats;
mod honesty;
mod korean;
mod pictures;
mod promises;
mod prose;

use itertools::Itertools;

use super::Statement;

/// Returns the spec with `/` between its lines and `>` for each indentation. In a sample, `/` ends a line.
fn spec_of(file: &str, text: &str, samples: &[&str]) -> String {
    let samples = samples.iter().map(|sample| sample.replace('/', "\n") + "\n").collect_vec();
    let spec = Statement::parse(file, text).unwrap().spec(&samples.iter().map(String::as_bytes).collect_vec()).unwrap();
    spec.lines().filter(|line| !line.is_empty()).map(|line| line.replace("    ", ">")).join(" / ")
}

/// Reads a picture of the input, whose lines `/` separates, with a list of constraints.
fn pictured(picture: &str, constraints: &[&str], sample: &str) -> String {
    let picture = picture.split(" / ").map(|line| format!("> ${line}$")).join("\n>\n");
    let constraints = constraints.iter().map(|line| format!("- {line}")).join("\n");
    spec_of("a.md", &format!("## Constraints\n\n{constraints}\n\n## Input\n\n{picture}\n"), &[sample])
}

fn in_prose(story: &str, input: &str, samples: &[&str]) -> String {
    spec_of("a.md", &format!("{story}\n\n## Input\n\n{input}\n"), samples)
}
