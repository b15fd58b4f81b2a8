//! Holds the mutation operators, which each propose replacements for one node of the syntax tree.

use super::MutationOperator;
use super::declarations::Declarations;
use super::numbers::{self, MIN_INFINITY, MODULI};
use super::syntax::{Grammar, Site};
use crate::support::text::words;

/// A statement with one of these words is never dropped, since the program would then print nothing, which any test
/// shows.
const OUTPUT: [&str; 8] = ["cout", "printf", "puts", "print", "println", "write", "flush", "main"];

/// Returns each mutation of a site, as its operator and the text that replaces the site's.
pub fn edits(site: &Site<'_>, declarations: &Declarations<'_>) -> Vec<(MutationOperator, String)> {
    if site.is_boilerplate() {
        return Vec::new();
    }
    let mut edits = of_constant(site);
    edits.extend(of_operation(site));
    edits.extend(of_call(site));
    edits.extend(never_true(site).map(|text| (MutationOperator::DroppedCondition, text.to_owned())));
    edits.extend(dropped(site, declarations).map(|text| (MutationOperator::DroppedStatement, text.to_owned())));
    edits.extend(narrowed(site, declarations).map(|text| (MutationOperator::Narrower, text)));
    edits.extend(swapped(site, declarations).map(|text| (MutationOperator::SwappedName, text)));
    edits
}

fn of_operation(site: &Site<'_>) -> Vec<(MutationOperator, String)> {
    let Some((left, operator, right)) = site.operation().filter(|_| numbers::value(site).is_none()) else {
        return Vec::new();
    };
    let (a, b, is_by_number) = (left.text(), right.text(), numbers::value(&right).is_some());
    let compared = |others: &[&str]| {
        others.iter().map(|other| (MutationOperator::Comparison, format!("{a} {other} {b}"))).collect()
    };
    match operator {
        "<" => compared(&["<="]),
        "<=" => compared(&["<"]),
        ">" => compared(&[">="]),
        ">=" => compared(&[">"]),
        "==" if is_by_number => compared(&["<=", ">="]),
        "!=" if is_by_number => compared(&["<", ">"]),
        "&&" | "||" | "and" | "or" => [a, b].map(|kept| (MutationOperator::DroppedCondition, kept.to_owned())).into(),
        "%" if !left.kind().contains("string") => vec![(MutationOperator::DroppedOperation, a.to_owned())],
        _ => Vec::new(),
    }
}

fn of_call(site: &Site<'_>) -> Vec<(MutationOperator, String)> {
    let Some((function, arguments)) = site.call() else { return Vec::new() };
    let kept = |argument: &Site<'_>| (MutationOperator::DroppedOperation, format!("({})", argument.text()));
    match (function, &arguments[..]) {
        ("min" | "max", [a, b]) if b.kind() != "keyword_argument" => vec![kept(a), kept(b)],
        ("abs" | "llabs" | "fabs", [only]) => vec![kept(only)],
        ("range", [end]) if site.grammar == Grammar::Python => {
            let ranges = [format!("range(1, {})", end.text()), format!("range({} - 1)", end.text())];
            ranges.map(|text| (MutationOperator::OffByOne, text)).into()
        }
        _ => Vec::new(),
    }
}

/// Returns `false` in the site's language if the site is the condition of an `if` without an `else`. This models a
/// forgotten special case.
fn never_true(site: &Site<'_>) -> Option<&'static str> {
    let owner = site.governed().filter(|owner| matches!(owner.kind(), "if_statement" | "elif_clause"))?;
    owner.part("alternative").is_none().then_some(match site.grammar {
        Grammar::Cpp => "0",
        Grammar::Java => "false",
        Grammar::Python => "False",
    })
}

fn dropped(site: &Site<'_>, declarations: &Declarations<'_>) -> Option<&'static str> {
    let is_droppable = match site.kind() {
        "break_statement" | "continue_statement" => true,
        "expression_statement" => {
            let action = site.children().pop()?;
            let target = action.text_of("left");
            let is_plain =
                !action.text()[target.len()..].trim_start().starts_with(['+', '-', '*', '/', '%', '^', '|', '&']);
            // An assignment that first gives a variable its value is kept, since the variable would otherwise be
            // undefined.
            let makes_name = is_plain
                && (declarations.is_unset(target)
                    || action.kind() == "assignment" && !target.ends_with(']') && !is_repeated(site));
            !makes_name && !action.kind().contains("string") && !words(site.text()).any(|word| OUTPUT.contains(&word))
        }
        _ => false,
    };
    is_droppable.then_some(if site.grammar == Grammar::Python { "pass" } else { ";" })
}

fn is_repeated(site: &Site<'_>) -> bool {
    site.outward().any(|outer| matches!(outer.kind(), "for_statement" | "while_statement"))
}

/// Returns the site rewritten as if a 64-bit variable or product had only 32 bits.
fn narrowed(site: &Site<'_>, declarations: &Declarations<'_>) -> Option<String> {
    // `int` may be a macro for `long long`.
    let cast = match site.grammar {
        Grammar::Cpp if declarations.is_wide_type("int") => "(signed)",
        Grammar::Cpp | Grammar::Java => "(int)",
        Grammar::Python => return None,
    };
    let varies = |value: &Site<'_>| numbers::value(value).is_none();
    match site.kind() {
        "assignment_expression" if declarations.is_wide(site.text_of("left")) && varies(&site.part("right")?) => {
            let (target, value) = (site.text_of("left"), site.text_of("right"));
            Some(match site.text_of("operator").trim_end_matches('=') {
                "" => format!("{target} = {cast}({value})"),
                operator => format!("{target} = {cast}({target} {operator} ({value}))"),
            })
        }
        "cast_expression" if declarations.is_wide_type(site.text_of("type")) && varies(site) => {
            Some(format!("{cast}{}", site.text_of("value")))
        }
        _ if numbers::value(site).is_some() => {
            let is_factor = site.parent()?.operation().is_some_and(|(_, operator, _)| ["*", "<<"].contains(&operator));
            (is_factor && varies(site.parent()?)).then(|| site.text().trim_end_matches(['l', 'L']).to_owned())
        }
        _ if site.field == "value"
            && site.parent_kind().ends_with("_declarator")
            && !site.kind().ends_with("_list") =>
        {
            let name = site.parent()?.text().split('=').next()?.trim();
            declarations.is_wide(name).then(|| format!("{cast}({})", site.text()))
        }
        _ => None,
    }
}

fn swapped(site: &Site<'_>, declarations: &Declarations<'_>) -> Option<String> {
    let is_read = ["subscript", "array_access", "binary_", "comparison_", "argument_list"];
    if site.kind() != "identifier" || !is_read.iter().any(|start| site.parent_kind().starts_with(start)) {
        return None;
    }
    declarations.confusable_with(site).map(str::to_owned)
}

/// Returns the mutations of a numeric constant. Only a whole constant expression is mutated, and not its parts.
fn of_constant(site: &Site<'_>) -> Vec<(MutationOperator, String)> {
    let is_whole = site.parent().is_none_or(|parent| numbers::value(parent).is_none());
    let Some(value) = numbers::value(site).filter(|value| is_whole && !MODULI.contains(value)) else {
        return Vec::new();
    };
    let is_fixed = site.grammar != Grammar::Python && site.switch_point().is_none();
    let (operator, others) = match value.abs() {
        size @ MIN_INFINITY.. => (
            MutationOperator::Smaller,
            [1e15, 1e12, 1e9, 1e6].into_iter().filter(|lower| lower * 50.0 < size).take(3).collect(),
        ),
        size if size.fract() != 0.0 => return Vec::new(),
        size @ 100.0.. => (MutationOperator::Smaller, vec![(size / 2.0).floor()]),
        size @ 10.0.. => (MutationOperator::Smaller, vec![size - 1.0, (size * 0.75).floor()]),
        _ if is_fixed => return Vec::new(),
        0.0 => (MutationOperator::OffByOne, vec![1.0]),
        size => (MutationOperator::OffByOne, vec![size - 1.0, size + 1.0]),
    };
    others.into_iter().map(|other| (operator, spelled(site, other.copysign(value), value))).collect()
}

/// Writes `number` as a literal of the same type as the constant `old` that it replaces.
fn spelled(site: &Site<'_>, number: f64, old: f64) -> String {
    let (text, whole) = (site.text(), number as i64);
    let is_float = numbers::literal(text.split([' ', '+']).next().unwrap_or_default()).is_some()
        && !text.starts_with("0x")
        && text.contains(['.', 'e', 'E']);
    let is_long = text.contains(['l', 'L']) || old.abs() > f64::from(i32::MAX);
    let suffix = match site.grammar {
        _ if is_float && site.field != "value" => ".0",
        Grammar::Cpp if is_long => "LL",
        Grammar::Java if is_long => "L",
        _ => "",
    };
    format!("{whole}{suffix}")
}
