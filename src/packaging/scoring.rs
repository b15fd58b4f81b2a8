//! Writes a statement's table of subtasks.

use itertools::Itertools;

use crate::export::escape_markdown;
use crate::problem::SubtaskDefinition;

/// The operators that a rule may use and still be typeset as a formula, each with its TeX.
const OPERATORS: [(&str, &str); 5] = [("<=", "\\le "), (">=", "\\ge "), ("!=", "\\ne "), ("==", "="), ("*", "\\cdot ")];

/// Returns the statement with the table at its end, unless the setter's own section names the points of every subtask.
/// Also returns notes on the rows that a contestant could not follow.
pub fn with_subtasks(statement: &str, subtasks: &[SubtaskDefinition]) -> (String, Vec<String>) {
    let is_heading = |line: &str| {
        line.trim_start().starts_with('#')
            && ["scor", "subtask", "grading"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let section = statement.lines().skip_while(|line| !is_heading(line)).join("\n");
    let numbers =
        section.split(|letter: char| !letter.is_ascii_digit() && letter != '.').map(|word| word.trim_end_matches('.'));
    if subtasks.iter().all(|one| numbers.clone().any(|word| word.parse() == Ok(one.subtask.points))) {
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
    let heading = if section.is_empty() { "Scoring" } else { "Points" };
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
    let is_plain = rule.chars().all(|letter| letter.is_ascii_alphanumeric() || " ,.<>=!+-*^".contains(letter));
    let is_name = |word: &str| !["and", "or", "in", "not"].contains(&word);
    let mut parts = rule.split('^');
    let powers = parts.next()?.to_owned()
        + &parts
            .map(|part| part.split_at(part.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(part.len())))
            .map(|(power, rest)| format!("^{{{power}}}{rest}"))
            .join("");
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
        let (text, notes) = with_subtasks("Add.", &subtasks("|a| <= index(a)"));
        assert!(text.contains("| \\|a\\| &lt;= index(a) |") && notes[0].contains("`small`"), "{text}");
    }

    #[test]
    fn a_section_of_the_setter_is_enough_only_if_it_has_all_the_points() {
        let has_table = |text: &str| with_subtasks(text, &subtasks("n <= 5")).0.contains("| 2 | 70 |");
        assert!(!has_table("## Scoring\n\n30 points for small n, and the rest gives 70."));
        assert!(has_table("## Scoring\n\n30 points for small n.") && has_table("Add 30 and 70."));
    }
}
