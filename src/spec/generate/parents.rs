//! Generates the parent array of a tree or a forest, with its root anywhere and marked as the bounds allow.

use super::graphs::{Tree, shapes};
use super::limited_graphs::grown;
use super::numbers::Distribution;
use super::writer::Cursor;
use crate::spec::bounds::View;
use crate::spec::expr::{Expr, Int, NameId, Op};
use crate::spec::model::Kind;
use crate::support::random::Random;

pub struct ParentArray {
    pub name: NameId,
    /// This is the vertex of the first position.
    pub first: Int,
    pub is_forest: bool,
}

impl ParentArray {
    pub fn draw(
        &self,
        cursor: &Cursor<'_>,
        count: usize,
        most_children: Int,
        dist: &Distribution,
        random: &mut Random,
    ) -> Option<Vec<Int>> {
        // Vertex 1 has no position if the array starts at vertex 2.
        let unlisted = usize::from(self.first == 2 && !self.is_forest);
        let (vertices, lowest) = (count + unlisted, self.first - unlisted as Int);
        let tree = dist.tree.unwrap_or_else(|| if dist.is_plain { Tree::Random } else { shapes(random).0 });
        let above = grown(tree, vertices, |_| most_children, random)?;
        let mut labels = Vec::from_iter(0..vertices);
        let stays = usize::from(unlisted > 0 || !cursor.narrower.bounds.pins[self.name].is_empty());
        match self.has_lower_parents(cursor) {
            Some(true) => {}
            Some(false) => labels[unlisted..].reverse(),
            None => match if dist.is_plain && dist.tree.is_none() { 0 } else { random.below(4) } {
                0 | 1 => random.shuffle(labels.get_mut(stays..)?),
                2 => labels.get_mut(stays..)?.reverse(),
                _ => {}
            },
        }
        let mark = self.mark(cursor, count);
        let roots_percent =
            if self.is_forest && dist.tree.is_none() { random.pick(&[0, 2, 20, 20, 50, 100]) } else { 0 };
        let mut parents = vec![0; vertices];
        for vertex in 0..vertices {
            let label = |vertex: usize| lowest + labels[vertex] as Int;
            let is_root = vertex == 0 || random.percent(roots_percent);
            parents[labels[vertex]] = if is_root { mark.unwrap_or(label(vertex)) } else { label(above[vertex - 1]) };
        }
        Some(parents.split_off(unlisted))
    }

    fn own_tests<'a>(&self, cursor: &Cursor<'a>) -> impl Iterator<Item = &'a Expr> {
        let (spec, name) = (cursor.state.spec, self.name);
        spec.conditions().filter(move |(_, rule)| rule.loc.order == spec.names[name].loc.order).map(|(test, _)| test)
    }

    /// Tells whether a rule keeps each parent below its child, as `p < index(p)` does, or above it.
    fn has_lower_parents(&self, cursor: &Cursor<'_>) -> Option<bool> {
        let has_index = |side: &Expr| side.leaves().iter().any(|leaf| matches!(leaf, Expr::Index(_)));
        let parts =
            self.own_tests(cursor).flat_map(|test| test.operands(Op::Or)).flat_map(|test| test.operands(Op::And));
        parts.into_iter().find_map(|test| match test {
            Expr::Binary(Op::Less | Op::AtMost, own, end) if **own == Expr::Value(self.name) && has_index(end) => {
                Some(true)
            }
            Expr::Binary(Op::Less | Op::AtMost, end, own) if **own == Expr::Value(self.name) && has_index(end) => {
                Some(false)
            }
            _ => None,
        })
    }

    /// Returns the number that marks a root, or `None` if the rules allow none and a root is its own parent.
    fn mark(&self, cursor: &Cursor<'_>, count: usize) -> Option<Int> {
        let (spec, view) = (cursor.state.spec, cursor.narrower.view(&cursor.state, self.name));
        let counted = spec.names[self.name].totals.iter().filter_map(|&total| match &spec.names[total].kind {
            Kind::Total { term: Expr::Binary(Op::Equal, _, value), .. } if view.ranges[total].low > 0 => {
                view.of(value).only()
            }
            _ => None,
        });
        let vertices = self.first..self.first + count as Int;
        let is_allowed =
            |&mark: &Int| self.own_tests(cursor).all(|test| View { assumed: Some(mark), ..view }.of(test).high > 0);
        counted.chain([-1, 0, 1, vertices.end]).filter(|mark| !vertices.contains(mark)).find(is_allowed)
    }
}
