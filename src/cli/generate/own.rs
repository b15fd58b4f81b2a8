//! `gen` on a problem that a user brings, which needs no plan.

use serde_json::json;

use super::Args;
use super::output::Output;
use crate::cli::{Console, Exit};
use crate::judge_data::own;
use crate::model::{Error, Problem, Result};
use crate::report::text::{counted, printable};

pub fn run(problem: &dyn Problem, args: &Args, output: Option<&Output>, console: Console) -> Result<Exit> {
    let Some(output) = output.filter(|_| !args.check && args.save_plan.is_none()) else {
        return Err(Error::Usage(
            "a problem folder has no plan to check or save; its files and --seed fix its tests".to_owned(),
        ));
    };
    let seed = args.stream.seed.unwrap_or(own::DEFAULT_SEED);
    let (tests, left_out) = own::tests(problem, seed, own::Purpose::Export)?;
    let count = tests.len() as u64;
    let notes = [output.write(problem, tests)?.1, left_out, problem.notes()].concat();
    let (out, format) = (output.name(), output.format.name);
    let document = json!({ "problem": problem.name(), "seed": seed, "cases": count, "format": format, "out": out, "notes": notes });
    console.print(document, || {
        let notes: String = notes.iter().map(|note| format!("note: {}\n", printable(note))).collect();
        format!("Wrote {} of seed {seed} in format {format} to {}\n{notes}", counted(count, "test"), printable(&out))
    })?;
    Ok(Exit::Passed)
}
