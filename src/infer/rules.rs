//! Lists the rules that inputs might obey, which are called claims. One valid input that breaks a claim refutes it.

use itertools::Itertools;

use super::layout::{Line, Part, Var};
use super::values::{Kind, Value};
use crate::spec::{Int, spelled_exactly};

type Formula = (&'static str, fn(Int, Int) -> Int);

/// These are candidate upper bounds in terms of the earlier names `A` and `B`, with the most likely first.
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
    /// The name is at most the formula with this index in `FORMULAS`, applied to the two other names.
    AtMostFormula(Var, usize, [Var; 2]),
    /// The name is at most its own index, or that of its row, minus a margin. A parent array obeys such a rule.
    AtMostIndex {
        var: Var,
        is_row: bool,
        margin: u8,
    },
    /// No value occurs twice in the whole matrix.
    DistinctInMatrix(Var),
    /// `lesser` is at most `greater`, or less than it if `is_strict` is set.
    Ordered {
        lesser: Var,
        greater: Var,
        is_strict: bool,
    },
    Differ(Var, Var),
    Parity(Var, Int),
    /// The names obey this rule on a list, such as `distinct`.
    List(&'static str, Vec<Var>),
    Falling(Var),
    /// The fields are a graph rule such as `tree`, the ends of the edges, the name that counts the vertices, and the
    /// lowest vertex.
    Graph(&'static str, [Var; 2], Var, Int),
    /// This character or number occurs exactly once. It is stored as the rule spells it.
    Once(Var, String),
    /// Each value of the name obeys this function, such as `prime`.
    Each(&'static str, Var),
    /// The sum of the name over the whole input is at most this number.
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

    /// If the claim is about a list, returns the list's name. Such a rule must be written next to that list.
    pub fn list_of(&self) -> Option<Var> {
        matches!(self, Self::List(..) | Self::DistinctInMatrix(_) | Self::Falling(_) | Self::Graph(..) | Self::Once(..))
            .then(|| self.vars()[0])
    }

    /// Returns whether the claim bounds this name from above by a formula or by its index.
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
            Self::List(function, _) | Self::Graph(function, ..) | Self::Each(function, _) => {
                format!("{function}({all})")
            }
            Self::Falling(_) => format!("sorted(-{all})"),
            Self::Once(_, counted) => format!("count({all}, {counted}) == 1"),
            Self::SumAtMost(_, most) => format!("sum({all}) <= {}", round(*most)),
        }
    }

    /// Returns whether this claim makes the other one redundant.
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
            )
            | (Self::Graph("tree" | "simple" | "acyclic", ..), Self::Differ(..))
            | (Self::List("permutation", _), Self::List("distinct", _)) => true,
            (Self::Graph("tree" | "simple", ..) | Self::DistinctInMatrix(_), Self::List("distinct", _)) => true,
            (Self::Graph("tree", ..), Self::Graph(function, ..)) => *function != "tree",
            _ => false,
        }
    }
}

/// Proposes the claims that are plausible for the kinds and ranges seen. The caller checks them against the samples.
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
            let forms = rows.cartesian_product(0..3);
            claims.extend(forms.map(|(is_row, margin)| Claim::AtMostIndex { var, is_row, margin }));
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

/// Proposes graph rules and `distinct` for the first two names of a repeated line or of an array's element.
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

/// Writes a number as a problem statement would, such as `2*10^5`.
pub fn round(number: Int) -> String {
    let digits = number.abs().to_string();
    let (lead, sign) = (digits.trim_end_matches('0'), if number < 0 { "-" } else { "" });
    match digits.len() - lead.len() {
        zeros @ 4.. if lead == "1" => format!("{sign}10^{zeros}"),
        zeros @ 4.. if lead.len() == 1 => format!("{sign}{lead}*10^{zeros}"),
        _ => spelled_exactly(number),
    }
}
