//! The rules that an input might obey. Any valid input that breaks one is the end of it.

use itertools::Itertools;

use super::layout::{Line, Part, Var};
use super::values::{Kind, Value};
use crate::spec::Int;

type Formula = (&'static str, fn(Int, Int) -> Int);

/// Upper bounds in terms of earlier names, the likeliest first.
pub const FORMULAS: [Formula; 13] = [
    ("A", |a, _| a),
    ("A-1", |a, _| a - 1),
    ("A*B", |a, b| a * b),
    ("A*(A-1)/2", |a, _| a * (a - 1) / 2),
    ("A*A", |a, _| a * a),
    ("A+1", |a, _| a + 1),
    ("2*A", |a, _| 2 * a),
    ("A+B", |a, b| a + b),
    ("A-B", |a, b| a - b),
    ("A*B-1", |a, b| a * b - 1),
    ("A/2", |a, _| a / 2),
    ("2^A", |a, _| 1 << a.clamp(0, 100)),
    ("2^A-1", |a, _| (1 << a.clamp(0, 100)) - 1),
];

#[derive(Clone, PartialEq)]
pub enum Claim {
    /// At most one of the `FORMULAS`, of these names.
    AtMostFormula(Var, usize, [Var; 2]),
    /// At most its position, or that of its row, less a margin. So is a parent.
    AtMostIndex {
        var: Var,
        is_row: bool,
        margin: u8,
    },
    /// No value twice in a whole matrix.
    DistinctInMatrix(Var),
    /// The first is at most the second, or below it.
    Ordered {
        lesser: Var,
        greater: Var,
        is_strict: bool,
    },
    Differ(Var, Var),
    Parity(Var, Int),
    /// A function of a list, such as `distinct`.
    List(&'static str, Vec<Var>),
    Falling(Var),
    /// Its function, its ends, the number of its vertices, and the first of them.
    Graph(&'static str, [Var; 2], Var, Int),
    /// A character or a number, as a rule writes it.
    Once(Var, String),
    /// A function of one value, such as `prime`.
    Each(&'static str, Var),
    /// Over the whole input.
    SumAtMost(Var, Int),
}

impl Claim {
    pub fn vars(&self) -> Vec<Var> {
        match *self {
            Self::Ordered { lesser: a, greater: b, .. } | Self::Differ(a, b) | Self::Graph(_, [a, b], ..) => vec![a, b],
            Self::List(_, ref vars) => vars.clone(),
            Self::AtMostFormula(var, _, [a, b]) => vec![var, a, b],
            Self::Parity(var, _)
            | Self::Falling(var)
            | Self::AtMostIndex { var, .. }
            | Self::DistinctInMatrix(var)
            | Self::Once(var, _)
            | Self::Each(_, var)
            | Self::SumAtMost(var, _) => vec![var],
        }
    }

    /// The name in whose list it holds, if it must stand beside that.
    pub fn list_of(&self) -> Option<Var> {
        matches!(self, Self::List(..) | Self::DistinctInMatrix(_) | Self::Falling(_) | Self::Graph(..) | Self::Once(..))
            .then(|| self.vars()[0])
    }

    /// Whether it bounds a name from above by a formula.
    pub fn caps(&self, name: Var) -> bool {
        matches!(*self, Self::AtMostFormula(var, ..) | Self::AtMostIndex { var, .. } if var == name)
    }

    pub fn spelled(&self, values: &[Value]) -> String {
        let names = self.vars().into_iter().map(|var| &values[var].name).collect_vec();
        let all = names.iter().join(", ");
        match self {
            Self::Ordered { is_strict, .. } => names.iter().join(if *is_strict { " < " } else { " <= " }),
            Self::AtMostFormula(_, id, _) => {
                format!("{} <= {}", names[0], FORMULAS[*id].0.replace('A', names[1]).replace('B', names[2]))
            }
            Self::AtMostIndex { is_row, margin, .. } => {
                let (before, after) = [("<=", ""), ("<", ""), ("<", " - 1")][usize::from(*margin)];
                format!("{all} {before} index({all}{}){after}", if *is_row { ", 2" } else { "" })
            }
            Self::DistinctInMatrix(_) => format!("distinct({all})"),
            Self::Differ(..) => names.iter().join(" != "),
            Self::Parity(_, remainder) => format!("{all} % 2 == {remainder}"),
            Self::List(function, _) | Self::Graph(function, ..) => format!("{function}({all})"),
            Self::Falling(_) => format!("sorted(-{all})"),
            Self::Once(_, counted) => format!("count({all}, {counted}) == 1"),
            Self::Each(function, _) => format!("{function}({all})"),
            Self::SumAtMost(_, most) => format!("sum({all}) <= {}", round(*most)),
        }
    }

    /// Whether it makes the other needless.
    pub fn implies(&self, other: &Self) -> bool {
        let is_same_pair = self.vars().iter().sorted().eq(other.vars().iter().sorted());
        match (self, other) {
            (Self::List("permutation", own), Self::Ordered { lesser, .. }) => own[0] == *lesser,
            (Self::List("distinct" | "permutation", own), Self::List("distinct", others))
                if own.len() < others.len() =>
            {
                others.contains(&own[0])
            }
            _ if !is_same_pair || self == other => false,
            (
                Self::AtMostIndex { is_row, margin, .. },
                Self::AtMostIndex { is_row: is_other_row, margin: other, .. },
            ) => is_row == is_other_row && margin > other,
            (
                Self::Ordered { is_strict: true, .. },
                Self::Ordered { .. } | Self::Differ(..) | Self::Graph("acyclic", ..),
            ) => true,
            (Self::Graph("tree" | "simple" | "acyclic", ..), Self::Differ(..))
            | (Self::List("permutation", _), Self::List("distinct", _)) => true,
            (Self::Graph("tree" | "simple", ..) | Self::DistinctInMatrix(_), Self::List("distinct", _)) => true,
            (Self::Graph("tree", ..), Self::Graph(function, ..)) => *function != "tree",
            _ => false,
        }
    }
}

/// Those that the ranges seen do not rule out at once.
pub fn claims(parts: &[Part], values: &[Value]) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for (var, value) in values.iter().enumerate() {
        let Part::Lines(lines) = &parts[value.part] else { continue };
        let is_list = value.is_in_array || lines.len() == 1 && value.depth > 0 && value.fills_block(parts);
        let is_in_record = |other: Var| other + value.neighbours >= var;
        let are_numbers =
            |other: &&Var| matches!((&values[**other].kind, &value.kind), (Kind::Number(..), Kind::Number(..)));
        for &other in value.visible.iter().rev().take(6).filter(are_numbers) {
            for (lesser, greater) in [(var, other), (other, var)] {
                if lesser == var || is_in_record(other) || !value.is_repeated() {
                    claims.extend([false, true].map(|is_strict| Claim::Ordered { lesser, greater, is_strict }));
                }
            }
            if other + 1 == var && is_in_record(other) {
                claims.push(Claim::Differ(other, var));
            }
        }
        if value.is_integer() {
            claims.extend([Claim::Parity(var, 0), Claim::Parity(var, 1)]);
            if !value.is_count {
                claims.push(Claim::Each("prime", var));
            }
        }
        if value.is_integer() && value.is_in_array && value.depth > 0 && value.seen.low >= -1 && value.seen.high <= 9 {
            claims.extend((value.seen.low..=value.seen.high).map(|mark| Claim::Once(var, mark.to_string())));
        }
        match &value.kind {
            Kind::Word(letters, length) => {
                let is_mark = |letter: &&u8| length.is_some() && **letter != b'"' && !letter.is_ascii_lowercase();
                let marks = letters.iter().filter(is_mark);
                claims.extend(marks.take(12).map(|&letter| Claim::Once(var, format!("\"{}\"", char::from(letter)))));
                if letters.contains(&b'(') {
                    claims.push(Claim::Each("balanced", var));
                }
            }
            Kind::Number(..) if is_list => claims.extend([Claim::List("sorted", vec![var]), Claim::Falling(var)]),
            _ => {}
        }
        if value.is_integer() && value.is_repeated() && value.seen.high > 1 {
            let rows = [false, true].into_iter().filter(|&is_row| !is_row || value.is_in_array && value.depth > 0);
            claims.extend(rows.cartesian_product(0..3).map(|(is_row, margin)| Claim::AtMostIndex {
                var,
                is_row,
                margin,
            }));
        }
        if value.is_in_array && value.fills_block(parts) {
            claims.push(Claim::DistinctInMatrix(var));
        }
        if is_list {
            claims.extend(["distinct", "permutation"].map(|function| Claim::List(function, vec![var])));
            claims.extend(pair_claims(var, &lines[0], values));
        }
    }
    claims
}

/// For the first two names of a repeated line, or of an array's element.
fn pair_claims(var: Var, line: &Line, values: &[Value]) -> Vec<Claim> {
    let first = line.first + if values[var].is_in_array { line.scalars } else { 0 };
    if var != first + 1 {
        return Vec::new();
    }
    let ends = values[first].seen.hull(values[var].seen);
    let is_enough =
        |&&count: &&Var| values[count].is_integer() && ends.high <= values[count].seen.high && count < line.first;
    let vertices = values[first].visible.iter().filter(is_enough).take(if ends.low >= 0 { 3 } else { 0 });
    let graphs = vertices.flat_map(|&count| {
        ["tree", "connected", "simple", "acyclic"]
            .map(|function| Claim::Graph(function, [first, var], count, ends.low.min(1)))
    });
    graphs.chain([Claim::List("distinct", vec![first, var])]).collect()
}

/// As a statement would write it.
pub fn round(number: Int) -> String {
    let digits = number.abs().to_string();
    let (lead, sign) = (digits.trim_end_matches('0'), if number < 0 { "-" } else { "" });
    match digits.len() - lead.len() {
        zeros @ 4.. if lead == "1" => format!("{sign}10^{zeros}"),
        zeros @ 4.. if lead.len() == 1 => format!("{sign}{lead}*10^{zeros}"),
        _ => number.to_string(),
    }
}
