//! Writes a guess as the text of a spec.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::layout::{Line, Part, Var};
use super::rules::{Claim, round};
use super::values::{Kind, Value};
use crate::spec::{GUESS_MARK, Int, spelled_exactly};

const INDENT: &str = "    ";

/// Pairs a claim with whether it is confirmed, which means that the validator rejected an input that broke only this
/// claim.
pub type Rule = (Claim, bool);

/// Writes the layout with all bounds and rules. A name that another name bounds from above gets a constant upper bound
/// only if that was confirmed.
pub fn spec(parts: &[Part], values: &[Value], rules: &[Rule]) -> String {
    let mut rules =
        rules.iter().filter(|(claim, _)| !rules.iter().any(|(other, _)| other.implies(claim))).cloned().collect_vec();
    let mut lines: Vec<String> = Vec::new();
    for (var, value) in values.iter().enumerate() {
        let (name, [has_low, has_high]) =
            (&value.name, value.is_confirmed.map(|is_confirmed| is_confirmed && !value.is_doubtful));
        let (low, high) = (bound(value, value.seen.low), bound(value, value.seen.high));
        let graph = rules.iter().find_map(|(claim, is_confirmed)| match *claim {
            Claim::Graph(_, ends, count, first) if ends.contains(&var) => Some((count, first, *is_confirmed)),
            _ => None,
        });
        let is_upper = |claim: &Claim| matches!(*claim, Claim::Ordered { lesser, greater, .. } if lesser == var && (greater < var || !values[greater].is_count));
        let formula = rules.iter().position(|(claim, _)| claim.caps(var));
        let upper = formula.or_else(|| rules.iter().position(|(claim, _)| is_upper(claim)));
        lines.extend(kind(value, values, false).map(|line| marked(line, has_low)));
        lines.extend(match (&value.kind, graph, upper) {
            (Kind::Word(_, None), ..) => Some(marked(format!("{low} <= len({name}) <= {high}"), has_low && has_high)),
            (Kind::Word(..) | Kind::Choice(_), ..) => None,
            _ if rules.iter().any(|(claim, _)| *claim == Claim::List("permutation", vec![var])) => None,
            (_, Some((count, first, is_confirmed)), _) => {
                rules.retain(|(claim, _)| !matches!(*claim, Claim::Ordered { lesser, greater, .. } if (lesser, greater) == (var, count)));
                Some(marked(vertex_bounds(name, &values[count].name, first), is_confirmed))
            }
            (.., Some(index)) if !value.is_confirmed[1] => {
                let (claim, is_confirmed) = rules.remove(index);
                Some(marked(format!("{low} <= {}", claim.spelled(values)), has_low && is_confirmed))
            }
            _ => Some(marked(format!("{low} <= {name} <= {high}"), has_low && has_high)),
        });
    }
    // A claim `a <= b` is dropped if the constant bounds already imply it.
    rules.retain(|(claim, _)| {
        !matches!(*claim, Claim::Ordered { lesser, greater, .. } if values[lesser].is_confirmed[1] && values[lesser].whole(values[lesser].seen.high) < values[greater].whole(values[greater].seen.low))
    });
    with_rules(parts, values, &rules, lines)
}

/// Writes the layout with one claim and only the bounds that it needs, so that the claim can be tested on inputs.
pub fn claim_alone(parts: &[Part], values: &[Value], claim: &Claim) -> String {
    let mut lines = loose_kinds(values);
    if let Claim::Graph(_, ends, count, first) = *claim {
        lines.extend(ends.map(|end| vertex_bounds(&values[end].name, &values[count].name, first)));
    }
    with_rules(parts, values, &[(claim.clone(), true)], lines)
}

/// Acts as `claim_alone`, for a rule that is written out already.
pub fn rule_alone(parts: &[Part], values: &[Value], rule: String) -> String {
    with_rules(parts, values, &[], [loose_kinds(values), vec![rule]].concat())
}

fn loose_kinds(values: &[Value]) -> Vec<String> {
    values.iter().filter_map(|value| kind(value, values, true)).collect()
}

fn vertex_bounds(name: &str, count: &str, first: Int) -> String {
    format!("{first} <= {name} {} {count}", if first == 0 { "<" } else { "<=" })
}

fn marked(line: String, is_confirmed: bool) -> String {
    if is_confirmed { line } else { format!("{line}  {GUESS_MARK}") }
}

fn with_rules(parts: &[Part], values: &[Value], rules: &[Rule], mut bounds: Vec<String>) -> String {
    let (mut lines, mut depth): (Vec<String>, usize) = (Vec::new(), 0);
    let spelled = |(claim, is_confirmed): &Rule| marked(claim.spelled(values), *is_confirmed);
    for (index, part) in parts.iter().enumerate() {
        let (indent, name) = (INDENT.repeat(depth), |var: Var| values[var].name.clone());
        match part {
            Part::Lines(one) if one.len() == 1 => lines.push(format!("{indent}{}", line(&one[0], values))),
            Part::Lines(several) => {
                lines.push(format!("{indent}either:"));
                lines.extend(several.iter().map(|one| format!("{indent}{INDENT}{}", line(one, values))));
            }
            Part::Times(count) => lines.push(format!("{indent}{} times:", count.spelled(name))),
            Part::Until(Some(closing)) => lines.push(format!("{indent}until \"{closing}\":")),
            Part::Until(None) => lines.push(format!("{indent}until end:")),
            Part::Close => depth -= 1,
        }
        depth += usize::from(matches!(part, Part::Times(_) | Part::Until(_)));
        // A rule on a list is written after the list's line, or after its block if that has only the one line.
        let is_due = |claim: &Claim, value: &Value| {
            let covers_block = !value.is_in_array || matches!(claim, Claim::Once(..) | Claim::DistinctInMatrix(_));
            value.part + usize::from(covers_block && value.fills_block(parts)) == index
        };
        let due = rules.iter().filter(|(claim, _)| claim.list_of().is_some_and(|var| is_due(claim, &values[var])));
        lines.extend(due.map(|rule| INDENT.repeat(depth) + &spelled(rule)));
    }
    bounds.extend(rules.iter().filter(|(claim, _)| claim.list_of().is_none()).map(spelled));
    format!("{}\n\n{}\n", lines.join("\n"), bounds.join("\n"))
}

fn line(line: &Line, values: &[Value]) -> String {
    let names = line.vars().map(|var| values[var].name.as_str()).collect_vec();
    let (scalars, element) = names.split_at(line.scalars);
    let key = line.key.iter().map(|key| if key.parse::<u8>().is_ok() { key.clone() } else { format!("\"{key}\"") });
    let array = line.array.map(|(count, width)| {
        let count = count.spelled(|var| values[var].name.clone());
        if width == 1 { format!("{}[{count}]", element[0]) } else { format!("({})[{count}]", element.join(" ")) }
    });
    key.chain(scalars.iter().map(|&name| name.to_owned())).chain(array).pad_using(1, |_| "\"\"".to_owned()).join(" ")
}

fn kind(value: &Value, values: &[Value], is_loose: bool) -> Option<String> {
    let name = &value.name;
    match &value.kind {
        Kind::Number(_, 0) => None,
        Kind::Number(least @ 1.., most) if !is_loose => Some(format!("decimals({name}, {least}, {most})")),
        Kind::Number(_, most) => Some(format!("decimals({name}, {most})")),
        Kind::Word(letters, _) if is_loose && letters.contains(&b' ') => Some(format!("{name} matches [ -~]+")),
        _ if is_loose => Some(format!("{name} matches [!-~]+")),
        Kind::Word(letters, Some(length)) => {
            Some(format!("{name} matches [{}]{{{}}}", set(letters), length.spelled(|var| values[var].name.clone())))
        }
        Kind::Word(letters, None) => Some(format!("{name} matches [{}]+", set(letters))),
        Kind::Choice(words) => Some(format!("{name} matches {}", words.iter().join("|"))),
    }
}

fn set(letters: &BTreeSet<u8>) -> String {
    let spelled = |letter: u8| format!("{}{}", if b"\\]^-".contains(&letter) { "\\" } else { "" }, char::from(letter));
    let letters = letters.iter().copied().collect_vec();
    let runs = letters.chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", spelled(*first), spelled(*last)),
        _ => run.iter().copied().map(spelled).join(""),
    };
    runs.map(run).collect()
}

fn bound(value: &Value, units: Int) -> String {
    match value.kind {
        Kind::Number(_, places @ 1..) if units % Int::pow(10, places) == 0 => spelled_exactly(value.whole(units)),
        Kind::Number(_, 1..) => value.spelled(units).trim_end_matches('0').to_owned(),
        _ => round(units),
    }
}
