//! Evaluates the constant expressions in a source, and recognises those that stand for infinity.

use super::syntax::Site;

pub const MODULI: [f64; 3] = [1e9 + 7.0, 1e9 + 9.0, 998_244_353.0];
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
pub const MIN_INFINITY: f64 = 1e8;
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

pub fn literal(text: &str) -> Option<f64> {
    let plain = text.trim_end_matches(['l', 'L', 'u', 'U']).replace(['_', '\''], "");
    let starts_number = text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    let hexadecimal = plain.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    hexadecimal.map(|value| value as f64).or_else(|| plain.parse().ok()).filter(|_| starts_number)
}
