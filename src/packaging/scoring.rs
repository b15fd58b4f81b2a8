//! Writes a statement's table of subtasks.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::export::escape_markdown;
use crate::problem::SubtaskDefinition;

/// The operators that a rule may use and still be typeset as a formula, each with its TeX.
const OPERATORS: [(&str, &str); 5] = [("<=", "\\le "), (">=", "\\ge "), ("!=", "\\ne "), ("==", "="), ("*", "\\cdot ")];

/// Returns the statement with the table at its end, unless the setter's own section names the points of every subtask.
/// Also returns notes on the rows that a contestant could not follow.
pub fn with_subtasks(statement: &str, subtasks: &[SubtaskDefinition]) -> (String, Vec<String>) {
    let is_heading = |line: &&str| line.trim_start().starts_with('#');
    let is_about_points = |line: &&str| {
        let title = line.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
        is_heading(line) && ["scoring", "subtasks", "grading"].contains(&&*title)
    };
    let mut lines = statement.lines();
    let has_section = lines.any(|line| is_about_points(&line));
    let words = lines.take_while(|line| !is_heading(line)).flat_map(|line| line.split(|it: char| !it.is_ascii_digit()));
    let stated = words.counts();
    let needed = subtasks.iter().map(|one| one.subtask.points.to_string()).counts();
    if needed.iter().all(|(points, count)| stated.get(&**points) >= Some(count)) {
        return (statement.to_owned(), Vec::new());
    }
    let (mut rows, mut notes) = (String::new(), Vec::new());
    for (number, SubtaskDefinition { subtask, rules, description, .. }) in (1..).zip(subtasks) {
        let rules = rules.lines().map(str::trim).filter(|rule| !rule.is_empty()).collect_vec();
        let formulas: Option<Vec<String>> = rules.iter().map(|rule| formula(rule)).collect();
        let (constraints, is_clear) = match (description, formulas) {
            (Some(text), _) => (text.split_whitespace().join(" ").replace("\\|", "|").replace('|', "\\|"), true),
            (None, _) if rules.is_empty() => ("No further constraints".to_owned(), number == subtasks.len()),
            (None, Some(formulas)) => (formulas.join(", "), true),
            (None, None) => (escape_markdown(&rules.join(", ")), false),
        };
        rows += &format!("| {number} | {} | {constraints} |\n", subtask.points);
        if !is_clear {
            notes.push(format!(
                "the statement's table does not say well what subtask `{}` is; give it a `description`",
                subtask.name
            ));
        }
    }
    let heading = if has_section { "Points" } else { "Scoring" };
    let rule = "A subtask earns its points only if all of its tests pass.";
    (
        format!(
            "{}\n\n## {heading}\n\n{rule}\n\n| Subtask | Points | Constraints |\n|---|---|---|\n{rows}",
            statement.trim_end()
        ),
        notes,
    )
}

/// Typesets a rule that is plain arithmetic.
fn formula(rule: &str) -> Option<String> {
    static EXPONENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b([0-9.]+)[eE]([0-9]+)").expect("it is valid"));
    static POWER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" *(?:\^|\*\*) *(\w*)").expect("it is valid"));
    let is_name = |word: &str| !["and", "or", "in", "not"].contains(&word);
    let powers = POWER.replace_all(&EXPONENT.replace_all(rule, "$1*10^$2"), "^{$1}").into_owned();
    let is_plain = rule.chars().all(|letter| letter.is_ascii_alphanumeric() || " ,.<>=!+-*^".contains(letter))
        && !powers.contains("}^")
        && !powers.contains("{}");
    let tex = OPERATORS.iter().fold(powers, |text, (operator, tex)| text.replace(operator, tex));
    (is_plain && rule.split_whitespace().all(is_name)).then(|| format!("${}$", tex.split_whitespace().join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Subtask;

    fn subtasks(rules: &str) -> [SubtaskDefinition; 2] {
        [("small", 30.0, rules), ("full", 70.0, "")].map(|(name, points, rules)| SubtaskDefinition {
            subtask: Subtask { name: name.into(), points, ..Subtask::default() },
            rules: rules.into(),
            ..SubtaskDefinition::default()
        })
    }

    #[test]
    fn rules_are_typeset_where_they_are_plain_and_a_description_is_asked_for_elsewhere() {
        let (text, notes) = with_subtasks("Add.", &subtasks("n <= 2*10^12\na == 1"));
        assert!(
            text.ends_with("| 1 | 30 | $n \\le 2\\cdot 10^{12}$, $a = 1$ |\n| 2 | 70 | No further constraints |\n"),
            "{text}"
        );
        assert!(notes.is_empty());
        assert_eq!(formula("a <= 10**2 + 3e4").unwrap(), "$a \\le 10^{2} + 3\\cdot 10^{4}$");
        assert_eq!(formula("a <= 2^3^1"), None);
        let (text, notes) = with_subtasks("Add.", &subtasks("|a| <= index(a)"));
        assert!(text.contains("| \\|a\\| &lt;= index(a) |") && notes[0].contains("`small`"), "{text}");
    }

    #[test]
    fn a_section_of_the_setter_is_enough_only_if_it_has_all_the_points() {
        let has_table = |text: &str| with_subtasks(text, &subtasks("n <= 5")).0.contains("| 2 | 70 |");
        assert!(!has_table("## Scoring\n\n30 points for small n, and the rest gives 70."));
        assert!(has_table("## Scoring\n\n30 points for small n.") && has_table("# High Scores\n\nAdd 30 and 70."));
        assert!(has_table("## Scoring\n\n## Input\n\nAt most 30 or 70."));
    }
}
