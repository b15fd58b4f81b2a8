//! Defines the flags that say how to build and run a user's programs.

use std::path::PathBuf;
use std::time::Duration;

use super::options::duration;
use crate::model::RunSettings;
use crate::runner::{self, Options};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Running programs")]
pub struct ProgramOptions {
    /// Run this command in place of a source file; it is not confined
    #[arg(long, value_name = "COMMAND")]
    cmd: Vec<String>,
    /// The language, in place of the extension's; with --cmd, whose allowance to give
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// CPU time for a case, such as 1s, with no allowance for the language
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Memory for a case, such as 256MiB, with no allowance for the language
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    /// Also supply each input as this file, such as input.txt
    #[arg(long, value_name = "NAME", value_parser = relative_file, conflicts_with = "cmd")]
    input_file: Vec<String>,
    /// Take the output from this file, such as output.txt, if the program makes it
    #[arg(long, value_name = "NAME", value_parser = relative_file, conflicts_with = "cmd")]
    output_file: Option<String>,
    /// Also look for headers and modules in this folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Start a new process for every case
    #[arg(long)]
    cold: bool,
    /// Let programs and compilers reach your files and the network
    #[arg(long)]
    unconfined: bool,
}

impl From<ProgramOptions> for Options {
    fn from(flags: ProgramOptions) -> Self {
        let settings = RunSettings {
            needs_output_file: false,
            time_limit_seconds: flags.time_limit.map(|time| time.as_secs_f64()),
            memory_limit_bytes: flags.memory_limit,
            sanitize: flags.sanitize,
            input_files: flags.input_file,
            output_file: flags.output_file,
            include: flags.include,
        };
        Self { settings, commands: flags.cmd, language: flags.lang, cold: flags.cold, unconfined: flags.unconfined }
    }
}

fn size(text: &str) -> Result<u64, String> {
    match text.parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
        Ok(bytes) if (1_000_000..=1 << 40).contains(&bytes) => Ok(bytes),
        _ => Err("a size is a number with a unit, from 1MB to 1TiB, such as 256MiB".to_owned()),
    }
}

fn relative_file(name: &str) -> Result<String, String> {
    if runner::can_supply(name) { Ok(name.into()) } else { Err("give the relative name that the program opens".into()) }
}
