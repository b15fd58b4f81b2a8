//! The `show` command, which prints a few inputs of a spec, so that a user can see them before trusting it.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::{Console, Exit};
use crate::commands::draft;
use crate::model::Result;
use crate::spec::Family;
use crate::support::progress::status;
use crate::support::random::{Key, fresh_seed};
use crate::support::text::counted;

/// The first is the easiest to read, and the others show how far the spec goes.
const FAMILIES: [Family; 5] = [Family::Tiny, Family::Uniform, Family::Mixed, Family::Largest, Family::Bounds];
/// A spec may have few inputs, so repeats are left out only for this many draws for each input wanted.
const DRAWS_EACH: usize = 4;
const MAX_BYTES: usize = 64 << 20;

/// Print a few inputs of an input spec
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress show                                      five small inputs of input.spec or statement.*
  gridstress show tree.spec --cases 1 --max-size 1000 > case.in")]
pub struct Args {
    /// A spec, a statement, or the folder that holds one
    #[arg(value_name = "SPEC", default_value = ".")]
    path: PathBuf,
    /// How many inputs to print
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    cases: u16,
    /// The greatest value of each count, unless its lower bound is greater
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    max_size: u32,
    /// The seed that fixes every input [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let spec = draft::spec_at(&args.path)?;
    let (seed, wanted) = (args.seed.map_or_else(fresh_seed, Ok)?, usize::from(args.cases));
    let draw = |index: usize| {
        // A single input is likely wanted for its size.
        let family = if wanted == 1 { Family::Largest } else { FAMILIES[index % FAMILIES.len()] };
        spec.generate(family, Some(args.max_size as usize), &mut Key::new(&format!("show {seed}")).stream(index as u64))
    };
    let (mut inputs, mut bytes) = (Vec::new(), 0);
    for text in (0..DRAWS_EACH * wanted).filter_map(draw).map(|drawn| drawn.text).unique().take(wanted) {
        bytes += text.len();
        if bytes > MAX_BYTES && !inputs.is_empty() {
            bail!("these inputs pass {} MiB together; lower --cases or --max-size", MAX_BYTES >> 20);
        }
        inputs.push(String::from_utf8_lossy(&text).into_owned());
    }
    if inputs.is_empty() {
        bail!("{}: no input was found at this size; raise --max-size", spec.spec.file());
    }
    let titled = |(index, input): (usize, &String)| format!("--- input {}\n{input}", index + 1);
    let text = || if wanted == 1 { inputs.concat() } else { inputs.iter().enumerate().map(titled).collect() };
    console.print(json!({ "seed": seed, "inputs": inputs }), text)?;
    if spec.spec.require_no_guess().is_err() {
        status("some lines of this spec are marked `# guess`, so these inputs may be invalid");
    }
    status(&format!("{} from --seed {seed} --max-size {}", counted(inputs.len() as u64, "input"), args.max_size));
    Ok(Exit::Passed)
}
