//! Parses the command line and prints results. Each command has its own file, and no other module uses clap.

mod add_sample;
mod audit;
mod console;
mod exit;
mod fuzz;
mod generate;
mod judge;
mod list;
mod merge;
mod new;
mod options;
mod problem_flags;
mod programs;
mod replay;
mod show;
mod shrink;
mod solve;
mod spec;
mod stress;
mod target;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::model::Result;
use crate::{report, runner};
use console::Console;
use exit::Exit;

/// Generates test cases for contest problems, finds inputs on which a solution fails, and shrinks them
#[derive(Parser)]
#[command(
    name = "gridstress",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  gridstress stress mine.cpp                       with its statement and a brute force beside it
  gridstress replay                                the last failure again, after a fix
  gridstress judge --tests samples mine.cpp        samples alone
  gridstress stress castle Main.java               the smallest input that breaks a program
  gridstress judge corridor class/                 a table of verdicts for a folder of programs
  gridstress gen castle --out tests                judge data
  gridstress fuzz                                  test the built-in solvers
  gridstress fuzz castle --solver shared-visited   watch a bug being caught and shrunk

Exit codes: 0 nothing failed, 1 the thing under test failed, 2 the tool could not do its job"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Log each build, run and decision on standard error
    #[arg(long, short, global = true, display_order = 101)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Stress(stress::Args),
    Judge(judge::Args),
    Fuzz(fuzz::Args),
    Gen(generate::Args),
    Audit(audit::Args),
    Solve(solve::Args),
    Validate(validate::Args),
    Shrink(shrink::Args),
    Replay(replay::Args),
    AddSample(add_sample::Args),
    Merge(merge::Args),
    Spec(spec::Args),
    Show(show::Args),
    New(new::Args),
    List(list::Args),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  gridstress completions bash > ~/.local/share/bash-completion/completions/gridstress
  gridstress completions fish > ~/.config/fish/completions/gridstress.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `gridstress` command on this process's arguments.
pub fn run() -> ExitCode {
    if let Some(code) = runner::keep_if_asked() {
        return code;
    }
    let cli = Cli::parse();
    if cli.verbose {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(std::io::stderr);
        log.with_timer(tracing_subscriber::fmt::time::uptime()).with_level(false).log_internal_errors(false).init();
    }
    let console = Console { json: cli.json };
    // These three commands work on inputs that the user already has, so an input that causes an error is not saved.
    let saves_inputs = !matches!(cli.command, Command::Solve(_) | Command::Validate(_) | Command::Replay(_));
    let outcome = dispatch(cli.command, console);
    let outcome = if saves_inputs { outcome.map_err(report::with_saved_input) } else { outcome };
    let exit = outcome.unwrap_or_else(|error| console.fail(&error));
    runner::shut_down();
    exit.into()
}

fn dispatch(command: Command, console: Console) -> Result<Exit> {
    match command {
        Command::Stress(args) => stress::run(args, console),
        Command::Judge(args) => judge::run(args, console),
        Command::Fuzz(args) => fuzz::run(args, console),
        Command::Gen(args) => generate::run(args, console),
        Command::Solve(args) => solve::run(args, console),
        Command::Validate(args) => validate::run(args, console),
        Command::Shrink(args) => shrink::run(args, console),
        Command::Replay(args) => replay::run(args, console),
        Command::AddSample(args) => add_sample::run(args, console),
        Command::Audit(args) => audit::run(args, console),
        Command::Merge(args) => merge::run(args, console),
        Command::Spec(args) => spec::run(args, console),
        Command::Show(args) => show::run(args, console),
        Command::New(args) => new::run(args, console),
        Command::List(args) => list::run(args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridstress", &mut script);
            console.print_bytes(&script).map(|()| Exit::Passed)
        }
    }
}
