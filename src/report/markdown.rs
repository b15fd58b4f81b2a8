//! Renders `summary.md` in the Markdown of a GitHub job summary.

use std::path::Path;

use super::{audit, failure, headline, overview};
use crate::model::Report;
use crate::support::text::{counted, printable, printable_lines};

/// GitHub drops a summary of over 1 MiB, so details stop well short of that.
const MAX_DETAIL_BYTES: usize = 500_000;

pub fn render(report: &Report, folder: &Path) -> String {
    let (_, headline) = headline::headline(report);
    let mut blocks = vec![format!("## gridstress {}: {}", prose(&report.command), prose(&headline))];
    blocks.extend(overview::warning(report).map(|warning| format!("> {}", code(&warning))));
    let settings = overview::settings(report).into_iter().map(|(name, value)| format!("{name} {}", code(&value)));
    blocks.push(settings.collect::<Vec<String>>().join(" · "));
    // An audit shows only its findings, since a table of all the rejected solvers would bury them.
    if report.audit.is_some() {
        for (heading, list) in audit::findings(report) {
            blocks.push(list.iter().fold(format!("### {heading}\n"), |all, item| format!("{all}\n- {}", prose(item))));
        }
        return blocks.join("\n\n") + "\n";
    }
    blocks.extend(overview::notes(report).iter().map(|note| format!("Note: {}", prose(note))));
    blocks.push(table(report));
    let (mut room, mut left_out): (usize, u64) = (MAX_DETAIL_BYTES, 0);
    for result in &report.results {
        let message = result.message.iter().map(|text| (result.verdict, "", printable_lines(text).join("\n")));
        let details = |failure| failure::plain(result, failure, Some(folder));
        let failures = result.failures.iter().map(|failure| (failure.verdict, &*failure.cause, details(failure)));
        for (verdict, cause, text) in message.chain(failures) {
            let Some(left) = room.checked_sub(text.len()) else {
                left_out += 1;
                continue;
            };
            room = left;
            let heading =
                format!("### {verdict} on {}: {} {}", prose(result.label()), code(&result.solution), prose(cause));
            let fence = "`".repeat(backticks_around(&text).max(3));
            blocks.push(format!("{}\n\n{fence}text\n{text}\n{fence}", heading.trim_end()));
        }
    }
    if left_out > 0 {
        blocks.push(format!("For {}, see report.html.", counted(left_out, "more failure")));
    }
    blocks.join("\n\n") + "\n"
}

fn table(report: &Report) -> String {
    let rows = report.results.iter().map(|result| {
        let covered = overview::covered(report, result).map(|covered| format!(", {covered}")).unwrap_or_default();
        let (problem, solution) = (prose(result.label()), code(&result.solution).replace('|', "\\|"));
        let (tried, remark) = (overview::tried(result), prose(&overview::remark(result)));
        format!("\n| **{}** | {problem} | {solution} | {tried}{covered} | {remark} |", result.verdict)
    });
    "| Verdict | Problem | Solution | Tried | Remark |\n|---|---|---|---|---|".to_owned() + &rows.collect::<String>()
}

/// Escapes text for use within a line, so that it cannot start markup, a link, an emoji or a formula.
fn prose(text: &str) -> String {
    let escape = |character: char| ["\\`*_[]<>&|~$#!@:.".contains(character).then_some('\\'), Some(character)];
    printable(text).chars().flat_map(escape).flatten().collect()
}

fn code(text: &str) -> String {
    let text = printable(text);
    let ticks = "`".repeat(backticks_around(&text));
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Returns how many backticks are needed to quote `text`, which is one more than its longest run of them.
fn backticks_around(text: &str) -> usize {
    text.split(|character: char| character != '`').map(str::len).max().unwrap_or(0) + 1
}
