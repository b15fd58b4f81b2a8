//! Writes terms and layouts in the notation of a spec.

use itertools::Itertools;

use super::formula::{Chain, Term};
use super::layout::{Item, Layout, Part, Tests};
use crate::spec::spelled_exactly;

pub const INDENT: &str = "    ";

pub struct Speller {
    names: Vec<String>,
}

impl Speller {
    pub fn new(layout: &Layout) -> Self {
        Self { names: layout.names() }
    }

    pub fn name(&self, field: usize) -> &str {
        &self.names[field]
    }

    pub fn term(&self, term: &Term) -> String {
        let list = |terms: &[Term]| terms.iter().map(|term| self.term(term)).join(", ");
        match term {
            Term::Number(number) => spelled_exactly(*number),
            Term::Decimal(text) | Term::Name(text, _) => text.clone(),
            Term::Text(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Term::Field(field) => self.names[*field].clone(),
            Term::Binary('-', zero, negated) if **zero == Term::Number(0) => format!("-{}", self.operand(negated, 2)),
            Term::Binary(sign, left, right) => {
                let (own, sign) = (precedence(*sign), spelled_sign(*sign));
                format!("{}{sign}{}", self.operand(left, own + own / 3), self.operand(right, own + 1))
            }
            Term::Call(function, terms) if function == "at" => {
                self.term(&terms[0]) + &terms[1..].iter().map(|position| format!("[{}]", self.term(position))).join("")
            }
            Term::Call(function, terms) if function == "distinctbut" => {
                format!("if {0} != {1}:\n{INDENT}distinct({0})", self.term(&terms[0]), self.term(&terms[1]))
            }
            Term::Call(function, terms) => format!("{}({})", function.replace("total", "sum"), list(terms)),
            Term::List(terms) => format!("{{{}}}", list(terms)),
            Term::Sequence(_) | Term::Dots => "…".to_owned(),
        }
    }

    fn operand(&self, term: &Term, least: u8) -> String {
        match term {
            Term::Binary(sign, ..) if precedence(*sign) < least => format!("({})", self.term(term)),
            Term::Number(..0) if least > 2 => format!("({})", self.term(term)),
            _ => self.term(term),
        }
    }

    pub fn alternatives(&self, chains: &[Chain]) -> String {
        let list = |terms: &Vec<Term>| terms.iter().map(|term| self.term(term)).join(", ");
        chains
            .iter()
            .map(|chain| {
                chain.lists.iter().map(list).interleave(chain.signs.iter().copied().map(spelled_sign)).join("")
            })
            .join(" or ")
    }

    /// Returns each line of the layout, with the fields on it.
    pub fn layout(&self, layout: &Layout) -> Vec<(String, Vec<usize>)> {
        let mut lines = Vec::new();
        match &layout.tests {
            Some((tests, start)) => {
                self.parts(&layout.parts[..*start], 0, &mut lines);
                let header = match tests {
                    Tests::Counted(count) => format!("{} times:", self.term(count)),
                    Tests::Until(Some(closing)) => format!("until {}:", self.term(&Term::Text(closing.clone()))),
                    Tests::Until(None) => "until end:".to_owned(),
                };
                lines.push((header, Vec::new()));
                self.parts(&layout.parts[*start..], 1, &mut lines);
            }
            None => self.parts(&layout.parts, 0, &mut lines),
        }
        lines
    }

    fn parts(&self, parts: &[Part], depth: usize, lines: &mut Vec<(String, Vec<usize>)>) {
        let indent = INDENT.repeat(depth);
        for part in parts {
            match part {
                Part::Line(items) => {
                    let text = items.iter().map(|item| self.item(item)).pad_using(1, |_| "\"\"".to_owned()).join(" ");
                    lines.push((indent.clone() + &text, items.iter().flat_map(Item::fields).copied().collect()));
                }
                Part::Repeat(count, body) => {
                    lines.push((format!("{indent}{} times:", self.term(count)), Vec::new()));
                    self.parts(body, depth + 1, lines);
                }
                Part::Either(kinds) => {
                    lines.push((format!("{indent}either:"), Vec::new()));
                    self.parts(&kinds.iter().cloned().map(Part::Line).collect_vec(), depth + 1, lines);
                }
            }
        }
    }

    fn item(&self, item: &Item) -> String {
        let names = item.fields().iter().map(|&field| self.name(field)).join(" ");
        match item {
            Item::Value(_) => names,
            Item::Array(fields, count) if fields.len() == 1 => format!("{names}[{}]", self.term(count)),
            Item::Array(_, count) => format!("({names})[{}]", self.term(count)),
            Item::Literal(text) => self.term(&literal(text)),
        }
    }
}

pub fn literal(text: &str) -> Term {
    match text.parse() {
        Ok(number @ 0..100) if number.to_string() == text => Term::Number(number),
        _ => Term::Text(text.to_owned()),
    }
}

fn spelled_sign(sign: char) -> String {
    match sign {
        '≤' => " <= ".to_owned(),
        '≥' => " >= ".to_owned(),
        '=' => " == ".to_owned(),
        '≠' => " != ".to_owned(),
        '∈' => " in ".to_owned(),
        '∉' => " not in ".to_owned(),
        '<' | '>' | '%' => format!(" {sign} "),
        _ => sign.to_string(),
    }
}

fn precedence(sign: char) -> u8 {
    match sign {
        '+' | '-' => 1,
        '^' => 3,
        '*' | '/' | '%' => 2,
        _ => 0,
    }
}
