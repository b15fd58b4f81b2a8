//! Evaluates the constant expressions in a source, and recognises those that stand for infinity.

use super::MutationOperator;
use super::syntax::{Grammar, Site};

const MODULI: [f64; 3] = [1e9 + 7.0, 1e9 + 9.0, 998_244_353.0];
const NAMED: [(&str, f64); 10] = [
    ("LLONG_MAX", 9e18),
    ("LONG_MAX", 9e18),
    ("INT64_MAX", 9e18),
    ("Long.MAX_VALUE", 9e18),
    ("INT_MAX", 2e9),
    ("Integer.MAX_VALUE", 2e9),
    ("math.inf", f64::INFINITY),
    ("sys.maxsize", 9e18),
    ("float('inf')", f64::INFINITY),
    ("float(\"inf\")", f64::INFINITY),
];
const MIN_INFINITY: f64 = 1e8;
const MAX_CONSTANT_BYTES: usize = 40;

pub fn is_infinity(site: &Site<'_>) -> bool {
    value(site).is_some_and(|value| value.abs() >= MIN_INFINITY && !MODULI.contains(&value))
}

/// Evaluates an expression that holds no variable. Returns `None` for any other.
pub fn value(site: &Site<'_>) -> Option<f64> {
    let text = Some(site.text().trim()).filter(|text| text.len() <= MAX_CONSTANT_BYTES)?;
    if let Some((left, operator, right)) = site.operation() {
        let (left, right) = (value(&left)?, value(&right)?);
        return match operator {
            "+" => Some(left + right),
            "-" => Some(left - right),
            "*" => Some(left * right),
            "/" | "//" => Some((left / right).floor()),
            "<<" => Some(left * right.exp2()),
            "**" => Some(left.powf(right)),
            _ => None,
        };
    }
    match site.kind() {
        "cast_expression" | "parenthesized_expression" => value(&site.children().pop()?),
        kind if kind.ends_with("_literal") || ["integer", "float", "preproc_arg"].contains(&kind) => literal(text),
        _ => NAMED.iter().find(|(name, _)| *name == text).map(|&(_, value)| value),
    }
}

fn literal(text: &str) -> Option<f64> {
    let plain = text.trim_end_matches(['l', 'L', 'u', 'U']).replace(['_', '\''], "");
    let starts_number = text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    let hexadecimal = plain.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    hexadecimal.map(|value| value as f64).or_else(|| plain.parse().ok()).filter(|_| starts_number)
}

/// Returns the mutations of a numeric constant. Only a whole constant expression is mutated, and not its parts.
pub fn edits(site: &Site<'_>) -> Vec<(MutationOperator, String)> {
    let is_whole = site.parent().is_none_or(|parent| value(parent).is_none());
    let Some(value) = value(site).filter(|value| is_whole && !MODULI.contains(value)) else { return Vec::new() };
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
    let is_float = literal(text.split([' ', '+']).next().unwrap_or_default()).is_some()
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
