//! Writes a spec's meaning: a JSON text of everything that decides which inputs it accepts and generates.
//!
//! The hash of this text is the version in every case id, so users' plans and locks depend on each byte of it. The
//! keys are spelled out here, and not derived, so that renaming a Rust type or field cannot change them.

mod additions;

use std::fmt::Display;

use itertools::Itertools;
use serde_json::Value as Json;

use super::expr::{Expr, Op};
use super::generate::ALGORITHM;
use super::model::{Block, GraphKind, Kind, Location, Name, Node, Piece, Property, Repeat, Rule, Spec, Test};

impl Spec {
    /// Returns the same text for any two specs that differ only in names, comments and the spelling of numbers.
    pub fn meaning(&self) -> String {
        let (names, blocks) = (list(self.names.iter().map(name)), list(self.blocks.iter().map(block)));
        format!(r#"[{ALGORITHM},{{"names":{names},"blocks":{blocks},"rules":{}}}]"#, list(self.rules.iter().map(rule)))
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().format(","))
}

fn tagged(tag: &str, body: impl Display) -> String {
    format!(r#"{{"{tag}":{body}}}"#)
}

fn loc(Location { block, step, order }: &Location) -> String {
    format!(r#"{{"block":{block},"step":{step},"order":{order}}}"#)
}

fn name(name: &Name) -> String {
    let piece = |Piece { letters, least, most }: &Piece| {
        format!(r#"{{"letters":{},"least":{},"most":{}}}"#, list(letters), expr(least), expr(most))
    };
    let kind = match &name.kind {
        Kind::Number(places) => format!(r#"{{"Number":{{"start":{},"end":{}}}}}"#, places.start(), places.end()),
        Kind::Word(patterns) => tagged("Word", list(patterns.iter().map(|pieces| list(pieces.iter().map(piece))))),
        Kind::Total { term, trigger } => format!(r#"{{"Total":{{"term":{},"trigger":{trigger}}}}}"#, expr(term)),
        Kind::Previous(name) => tagged("Previous", name),
        Kind::Extreme { op, term, trigger } => additions::extreme(*op, term, *trigger),
        Kind::Lines(alternatives) => additions::lines(alternatives),
        Kind::Derived { term, trigger } => additions::derived(term, *trigger),
        Kind::Before(total) => additions::before(*total),
    };
    format!(r#"{{"kind":{kind},"place":{}}}"#, loc(&name.loc))
}

fn block(block: &Block) -> String {
    let repeat = match &block.repeat {
        Repeat::Once => r#""Once""#.to_owned(),
        Repeat::Times(count) => tagged("Times", expr(count)),
        Repeat::Until(closing) => tagged("Until", Json::from(closing.as_deref())),
        Repeat::If(test) => tagged("If", expr(test)),
    };
    let nodes = block.steps.iter().map(|step| match &step.node {
        Node::Value(name) => tagged("Value", name),
        Node::Literal(text) => tagged("Literal", Json::from(&**text)),
        Node::LineEnd => r#""LineEnd""#.to_owned(),
        Node::Block(inner) => tagged("Block", inner),
        Node::Either(alternatives) => tagged("Either", list(alternatives)),
    });
    let steps = list(nodes.map(|node| tagged("node", node)));
    format!(r#"{{"repeat":{repeat},"steps":{steps},"place":{},"is_array":{}}}"#, loc(&block.loc), block.is_array)
}

fn rule(rule: &Rule) -> String {
    let test = match &rule.test {
        Test::Holds(test) => tagged("Holds", expr(test)),
        Test::List(own, names) => tagged("List", list([property(own), list(names)])),
    };
    format!(r#"{{"test":{test},"place":{}}}"#, loc(&rule.loc))
}

fn property(property: &Property) -> String {
    let graph = |kind: &str, low, high| format!(r#"{{"Graph":["{kind}",{},{}]}}"#, expr(low), expr(high));
    match property {
        Property::Distinct => r#""Distinct""#.to_owned(),
        Property::Sorted { is_falling } => tagged("Sorted", tagged("is_falling", is_falling)),
        Property::Permutation => r#""Permutation""#.to_owned(),
        Property::Among => r#""Among""#.to_owned(),
        Property::Graph(GraphKind::Tree, low, high) => graph("Tree", low, high),
        Property::Graph(GraphKind::Connected, low, high) => graph("Connected", low, high),
        Property::Graph(GraphKind::Acyclic, low, high) => graph("Acyclic", low, high),
        Property::Graph(GraphKind::Simple, low, high) => graph("Simple", low, high),
        Property::Graph(GraphKind::Forest, low, high) => graph(additions::FOREST, low, high),
        Property::Graph(GraphKind::Bipartite, low, high) => graph(additions::BIPARTITE, low, high),
        Property::Held { width, is_absent, exempt } => additions::held(*width, *is_absent, *exempt),
        Property::Parents { first, is_forest } => additions::parents(*first, *is_forest),
        Property::Degree { vertices, times, has_others } => additions::degree(vertices, times, *has_others),
        Property::Graph(GraphKind::Unrepeated, low, high) => graph(additions::UNREPEATED, low, high),
        Property::Noncollinear => additions::NONCOLLINEAR.to_owned(),
        Property::Region(letters) => additions::region(letters),
        Property::Reachable { vertices, start, goal } => additions::reachable(vertices, start, goal.as_ref()),
        Property::Disjoint { may_touch } => additions::disjoint(*may_touch),
        Property::Convex => additions::CONVEX.to_owned(),
    }
}

fn expr(whole: &Expr) -> String {
    match whole {
        Expr::Number(number) => tagged("Number", number),
        Expr::Value(name) => tagged("Value", name),
        Expr::Parallel(name, block) => tagged("Beside", list([name, block])),
        Expr::Index(block) => tagged("Index", block),
        Expr::Abs(inner) => tagged("Abs", expr(inner)),
        Expr::Prime(inner) => tagged("Prime", expr(inner)),
        Expr::Binary(op, a, b) => format!(r#"{{"Binary":["{}",{},{}]}}"#, operator(*op), expr(a), expr(b)),
        Expr::Occurrences(name, letter) => tagged("Occurrences", format!("[{name},{letter}]")),
        Expr::Spelled(name, text) => tagged("Spelled", format!("[{name},{}]", Json::from(&**text))),
        Expr::Same(a, b) => tagged("Same", list([a, b])),
        Expr::Inside(part, whole, is_unbroken) => additions::inside(*part, *whole, *is_unbroken),
        Expr::Balanced(name) => tagged("Balanced", name),
        Expr::Pick(pick) => additions::pick(pick),
    }
}

fn operator(op: Op) -> &'static str {
    match op {
        Op::Add => "Add",
        Op::Subtract => "Subtract",
        Op::Multiply => "Multiply",
        Op::Divide => "Divide",
        Op::Remainder => "Remainder",
        Op::Power => "Power",
        Op::Min => "Min",
        Op::Max => "Max",
        Op::Gcd => "Gcd",
        Op::Less => "Less",
        Op::AtMost => "AtMost",
        Op::Equal => "Equal",
        Op::Differ => "Differ",
        Op::And => "And",
        Op::Or => "Or",
        Op::When => additions::WHEN,
    }
}
