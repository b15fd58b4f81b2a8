//! The `list` command, which shows the problems, families, solvers and languages that can be chosen.

use anstyle::Style;
use serde_json::{Value, json};

use super::{Console, Exit};
use crate::load;
use crate::model::{Resources, Result, Role, SolverEntry};
use crate::problem::Problem;
use crate::runner::{self, Language, Table};
use crate::support::text::{memory, printable, table};

const BOLD: Style = Style::new().bold();

/// List the problems, families and solvers, and the languages found on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress list
  gridstress list corridor --json")]
pub struct Args {
    /// Only this problem
    problem: Option<String>,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let problems = match &args.problem {
        Some(name) => vec![load::open(name)?],
        None => load::built_in(),
    };
    let languages = &Table::get()?.languages;
    let document = json!({
        "problems": problems.iter().map(as_json).collect::<Vec<Value>>(),
        "languages": languages.values().map(language_as_json).collect::<Vec<Value>>(),
    });
    console.print(document, || {
        let mut parts: Vec<String> = problems.iter().map(as_text).collect();
        let rows: Vec<Vec<String>> = languages.values().map(language_as_row).collect();
        parts.push(format!("{BOLD}languages{BOLD:#}\n") + &indented(&rows));
        parts.join("\n")
    })?;
    Ok(Exit::Passed)
}

fn as_json(problem: &Problem) -> Value {
    let solver =
        |entry: &SolverEntry| json!({ "name": entry.name, "role": entry.role, "description": entry.description });
    json!({
        "name": problem.recipe,
        "summary": &problem.summary,
        "limits": Resources::from(problem.conditions.limits()),
        "time_limit_is_derived": problem.conditions.derivation.is_some(),
        "families": problem.families(),
        "makes_cases": problem.makes_cases(),
        "solvers": problem.solvers.iter().map(solver).collect::<Vec<Value>>(),
    })
}

fn as_text(problem: &Problem) -> String {
    let families = problem.families().into_iter().map(|family| (family.name, family.description));
    let heading = |entry: &SolverEntry| match entry.role {
        Role::Faulty if entry.is_brute_force() => "brute forces",
        Role::Faulty => "faulty solvers",
        _ => "solvers",
    };
    let solvers = |title: &str| {
        let chosen = problem.solvers.iter().filter(|entry| heading(entry) == title);
        section(title, chosen.map(|entry| (entry.name.clone(), entry.description.clone())))
    };
    let (name, limits) = (printable(&problem.label), problem.conditions.limits());
    let limits = match problem.conditions.derivation {
        Some(_) => format!("a time that follows from its accepted submissions, {}", memory(limits.memory_bytes)),
        None => Resources::from(limits).to_string(),
    };
    format!("{BOLD}{name}{BOLD:#}: {} ({limits})\n", printable(&problem.summary))
        + &section("families", families)
        + &["solvers", "brute forces", "faulty solvers"].map(solvers).concat()
}

fn section(title: &str, entries: impl Iterator<Item = (String, String)>) -> String {
    let rows: Vec<Vec<String>> =
        entries.map(|(name, description)| vec![printable(&name), printable(&description)]).collect();
    let lines = indented(&rows);
    if rows.is_empty() { lines } else { format!("\n  {BOLD}{title}{BOLD:#}\n{lines}") }
}

fn indented(rows: &[Vec<String>]) -> String {
    table(rows).iter().map(|line| format!("    {line}\n")).collect()
}

fn language_as_json(language: &Language) -> Value {
    let missing = runner::missing_tool(language);
    json!({ "name": language.name, "extensions": language.extensions, "found": missing.is_none(), "missing": missing })
}

fn language_as_row(language: &Language) -> Vec<String> {
    let extensions: Vec<String> = language.extensions.iter().map(|extension| format!(".{extension}")).collect();
    let advice = language.install.as_deref().unwrap_or("install it");
    let state =
        runner::missing_tool(language).map_or_else(|| "found".to_owned(), |tool| format!("no `{tool}`: {advice}"));
    [&language.name, &extensions.join(" "), &state].map(|cell| printable(cell)).to_vec()
}
