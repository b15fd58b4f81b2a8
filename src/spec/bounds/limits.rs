//! Collects the conditions that narrow the range of a name. Some are written in the spec, and others are implied, as a
//! tree implies that there are `n - 1` edges.

use itertools::Itertools;

use crate::spec::collinear::most_points;
use crate::spec::convex::most_corners;
use crate::spec::error::Span;
use crate::spec::expr::{Expr, HUGE, Int, Op};
use crate::spec::model::{BlockId, GraphKind, Kind, NameId, Piece, Property, Spec};

pub struct Limit {
    pub test: Expr,
    /// The condition holds in each repetition of this block.
    pub home: BlockId,
    /// The condition narrows only the names whose `Location::order` is less than this.
    pub before: usize,
    pub at: Span,
}

pub fn all(spec: &Spec) -> Vec<Limit> {
    let mut limits: Vec<Limit> = Vec::new();
    let mut add = |test: Expr, home: BlockId, before: usize, at: Span| limits.push(Limit { test, home, before, at });
    for (test, rule) in spec.conditions() {
        // A rule for one position does not limit the others. Any other position is taken to exist.
        let test = match test {
            _ if test.as_pin().is_some() => continue,
            Expr::Binary(Op::When, _, test) => test,
            _ => test,
        };
        add(test.clone(), rule.loc.block, usize::MAX, rule.at);
        if let Expr::Inside(part, whole, _) = *test {
            add(Expr::Value(part).with(Op::AtMost, Expr::Value(whole)), rule.loc.block, usize::MAX, rule.at);
        }
        // Before the values of a sum are drawn, it is estimated as their count times one value. This lets `sum(a) <=
        // 100` limit the length of `a`.
        for total in test.names().into_iter().unique() {
            if let Kind::Total { term, trigger } = &spec.names[total].kind
                && let Some(count) = spec.values_in(spec.block_of(total), *trigger)
            {
                let expected = test.replacing(total, &count.with(Op::Multiply, term.clone()));
                add(expected, rule.loc.block, spec.names[*trigger].loc.order, rule.at);
            }
        }
    }
    for (id, name) in spec.names.iter().enumerate() {
        let Kind::Word(alternatives) = &name.kind else { continue };
        let fits = alternatives.iter().map(|pieces| between(length_of(pieces), Expr::Value(id)));
        let fits = fits.reduce(|a, b| a.with(Op::Or, b)).expect("a pattern has an alternative");
        let test = Expr::Number(0).with(Op::AtMost, Expr::Value(id)).with(Op::And, fits);
        add(test, name.loc.block, usize::MAX, name.at);
    }
    for (property, names, rule) in spec.lists() {
        let (rule, first) = (&spec.rules[rule], names[0]);
        let (scope, Some(count)) = (rule.loc.block, spec.values_in(rule.loc.block, first)) else { continue };
        let size = |(low, high): (Expr, Expr)| high.with(Op::Subtract, low).plus(1);
        let test = match property {
            Property::Permutation => {
                add(between((Expr::Number(1), count), Expr::Value(first)), spec.block_of(first), usize::MAX, rule.at);
                continue;
            }
            Property::Distinct if names.iter().all(|&name| !spec.names[name].is_word()) => {
                let sizes: Option<Vec<Expr>> =
                    names.iter().map(|&name| range_of(spec, scope, &Expr::Value(name)).map(size)).collect();
                let room = sizes.and_then(|sizes| sizes.into_iter().reduce(|a, b| a.with(Op::Multiply, b)));
                // The count may not exceed the number of possible values. An empty range still allows a count of 0.
                let Some(room) = room else { continue };
                count.with(Op::AtMost, room.with(Op::Max, Expr::Number(0)))
            }
            Property::Graph(kind, low, high) => {
                let vertices = size((low.clone(), high.clone()));
                let others = vertices.clone().plus(-1);
                match kind {
                    GraphKind::Tree => count.with(Op::Equal, others),
                    GraphKind::Connected => others.with(Op::AtMost, count),
                    GraphKind::Simple => {
                        count.with(Op::AtMost, vertices.with(Op::Multiply, others).with(Op::Divide, Expr::Number(2)))
                    }
                    GraphKind::Unrepeated => {
                        let partners = others.plus(if may_be_equal(spec, first, names[1]) { 2 } else { 0 });
                        count.with(Op::AtMost, vertices.with(Op::Multiply, partners).with(Op::Divide, Expr::Number(2)))
                    }
                    GraphKind::Forest => count.with(Op::AtMost, others),
                    GraphKind::Bipartite if is_simple(spec, names) => {
                        let square = vertices.clone().with(Op::Multiply, vertices);
                        count.with(Op::AtMost, square.with(Op::Divide, Expr::Number(4)))
                    }
                    GraphKind::Acyclic | GraphKind::Bipartite => continue,
                }
            }
            Property::Reachable { vertices, goal: None, .. } => size(vertices.clone()).plus(-1).with(Op::AtMost, count),
            Property::Reachable { start, goal: Some(goal), .. } => {
                start.clone().with(Op::Differ, goal.clone()).with(Op::AtMost, count)
            }
            Property::Noncollinear => {
                let sides = names.iter().filter(|&&name| spec.names[name].places() == 0);
                let sides = sides.filter_map(|&name| spec.written_range(scope, name).map(size));
                let fixed = sides.filter_map(|side| if let Expr::Number(side) = side { Some(side) } else { None });
                let Some(side) = fixed.min() else { continue };
                count.with(Op::AtMost, Expr::Number(most_points(side)))
            }
            Property::Degree { vertices, times: (least, most), has_others } => {
                let ends = count.with(Op::Multiply, Expr::Number(names.len() as Int));
                let total = |each: &Expr| size(vertices.clone()).with(Op::Multiply, each.clone());
                let most = if *has_others || *most == Expr::Number(HUGE) { Expr::Number(HUGE) } else { total(most) };
                between((total(least), most), ends)
            }
            Property::Parents { first: ..2, is_forest: false } => Expr::Number(1).with(Op::AtMost, count),
            Property::Disjoint { may_touch } => {
                let Some(range) = spec.vertex_range(scope, first, names[1]) else { continue };
                let each = spec.least_length(first, names[1]) + Int::from(!may_touch);
                let room = size(range).plus(-Int::from(*may_touch)).with(Op::Max, Expr::Number(0));
                count.with(Op::Multiply, Expr::Number(each)).with(Op::AtMost, room)
            }
            Property::Convex => {
                let side = |name: NameId| match spec.written_range(scope, name).map(size) {
                    Some(Expr::Number(points)) => Some(points - 1),
                    _ => None,
                };
                let most = side(first).zip(side(names[1])).and_then(|(width, height)| most_corners(width, height));
                between((Expr::Number(3), Expr::Number(most.unwrap_or(HUGE))), count)
            }
            _ => continue,
        };
        add(test, scope, spec.names[first].loc.order, rule.at);
    }
    limits
}

/// Returns the ends of the range of an expression, if they follow from the written bounds of its names.
fn range_of(spec: &Spec, scope: BlockId, term: &Expr) -> Option<(Expr, Expr)> {
    match term {
        Expr::Value(name) | Expr::Parallel(name, _) => match &spec.names[*name].kind {
            Kind::Derived { term, .. } => range_of(spec, scope, term),
            _ => spec.written_range(scope, *name),
        },
        Expr::Number(_) => Some((term.clone(), term.clone())),
        Expr::Binary(Op::Remainder, _, modulus) if spec.is_invariant_in(scope, modulus) => {
            Some((Expr::Number(0), Expr::Abs(modulus.clone()).plus(-1)))
        }
        Expr::Binary(op @ (Op::Add | Op::Subtract | Op::Min | Op::Max), a, b) => {
            let ((low, high), (least, most)) = range_of(spec, scope, a).zip(range_of(spec, scope, b))?;
            let (least, most) = if *op == Op::Subtract { (most, least) } else { (least, most) };
            Some((low.with(*op, least), high.with(*op, most)))
        }
        _ => None,
    }
}

fn may_be_equal(spec: &Spec, a: NameId, b: NameId) -> bool {
    let parts = |op: Op| [(a, b), (b, a)].map(|(a, b)| Expr::Value(a).with(op, Expr::Value(b)));
    let apart = [parts(Op::Differ), parts(Op::Less)].concat();
    spec.conditions().all(|(test, _)| !apart.contains(test))
}

fn is_simple(spec: &Spec, ends: &[NameId]) -> bool {
    spec.lists().any(|(property, names, _)| {
        matches!(property, Property::Graph(GraphKind::Simple, ..)) && names.contains(&ends[0])
    })
}

/// Returns the least and the greatest length of a string that matches these pieces.
pub fn length_of(pieces: &[Piece]) -> (Expr, Expr) {
    let add = |(least, most): (Expr, Expr), piece: &Piece| {
        (least.with(Op::Add, piece.least.clone()), most.with(Op::Add, piece.most.clone()))
    };
    pieces.iter().fold((Expr::Number(0), Expr::Number(0)), add)
}

fn between((low, high): (Expr, Expr), value: Expr) -> Expr {
    low.with(Op::AtMost, value.clone()).with(Op::And, value.with(Op::AtMost, high))
}
