//! Recognises what pasting from a statement does to a spec: bullets, and powers that lost their caret.

use super::tokens::Token;
use crate::spec::error::{Checked, Span};
use crate::spec::expr::Int;

/// `exactly(105)` is the number 105, which would otherwise be refused as a pasted 10^5.
pub const EXACTLY: &str = "exactly";

/// Gives the power that this number is when its exponent is pasted as plain digits, if statements use that power.
pub fn lost_power(number: Int) -> Option<String> {
    let digits = number.to_string();
    match number {
        102..=109 | 1010..=1018 | 10100 => Some(format!("10^{}", &digits[2..])),
        215 | 216 | 220 | 230..=232 | 260..=264 => Some(format!("2^{}", &digits[1..])),
        _ => None,
    }
}

/// Writes a whole number so that a spec reads it back as that number.
pub fn spelled_exactly(number: Int) -> String {
    match lost_power(number.abs()) {
        Some(_) => format!("{}{EXACTLY}({})", if number < 0 { "-" } else { "" }, number.abs()),
        None => number.to_string(),
    }
}

/// Removes the bullet of a list from the start of a line. A dash is refused if it could also be a minus sign.
pub fn drop_bullet(tokens: &mut Vec<(Token, Span)>, text: &str) -> Checked<()> {
    let [(Token::Sign(sign @ ("-" | "*" | "•")), bullet), (next, start), rest @ ..] = &tokens[..] else {
        return Ok(());
    };
    let gap = &text[bullet.end..start.start];
    if *sign == "-" {
        let is_rule = rest.iter().any(|(token, _)| token.comparison().is_some());
        if is_rule && gap.starts_with(['$', '`']) {
            return bullet
                .fail("this dash may be a bullet, or a minus sign", "Remove it, or put it inside the formula.");
        } else if !gap.starts_with(char::is_whitespace) || !is_rule && matches!(next, Token::Number(..)) {
            return Ok(());
        }
        // A formula that opens after the dash, or a second sign, leaves the dash outside the formula.
        if is_rule && !next.is("-") && gap.trim().is_empty() {
            let advice = "Remove a bullet. Write a minus sign with no space after it, as in `-5 <= x`.";
            return bullet.fail("this dash may be a bullet, or a minus sign", advice);
        }
    }
    tokens.remove(0);
    Ok(())
}
