//! Compiles rules about single positions, such as `a[1] == 0`, `y <= a[x]` and `symmetric(a)`.

use itertools::Itertools;

use super::context::{Compiler, Context, Picked};
use super::terms::{Term, misused};
use crate::spec::bounds::length_of;
use crate::spec::error::{Checked, Span};
use crate::spec::expr::{Expr, Op, Part, Pick};
use crate::spec::model::{BlockId, Kind, Location, NameId, Test};
use crate::spec::syntax::Ast;

impl Compiler {
    pub(super) fn pick(&mut self, ast: &Ast, positions: &[Ast], at: Span, context: &mut Context) -> Checked<Term> {
        let name = self.named(ast, context.branch)?;
        let (is_word, places) = (self.spec.names[name].is_word(), self.spec.names[name].places());
        let dimensions = if positions.is_empty() { 2 } else { positions.len() };
        let blocks = self.blocks_picked(name, dimensions, at)?;
        let at_each = match positions {
            [] => vec![Expr::Index(blocks[0]); 2],
            _ => positions.iter().map(|position| self.whole_number(position, context)).try_collect()?,
        };
        if let Some(Expr::Number(number)) = at_each.iter().find(|at| matches!(at, Expr::Number(..=0))) {
            return at.fail(format!("there is no position {number}"), "Positions are counted from 1.");
        } else if blocks.is_empty() {
            context.mentions.push((name, ast.at));
        }
        let pick = Pick { name, at: at_each, part: Part::Value };
        context.picks.push(Picked { pick: pick.clone(), blocks, at });
        Ok(if is_word { Term::Letter(pick.into()) } else { Term::Number(pick.into(), places) })
    }

    /// Returns the blocks that so many positions select from, the outermost first, and has the name's values stored.
    fn blocks_picked(&mut self, name: NameId, dimensions: usize, at: Span) -> Checked<Vec<BlockId>> {
        let (own, home) = (&self.spec.names[name], self.spec.block_of(name));
        let wanted = dimensions - usize::from(own.is_word());
        let loops = self.spec.outward(home).take_while(|&block| self.spec.blocks[block].repeats());
        let mut blocks = loops.take(wanted).collect_vec();
        if blocks.len() < wanted || dimensions > 2 {
            let advice =
                "An array or a string has one, and a matrix or a grid two. A value in an `if` or an `either` has none.";
            return at.fail(format!("`{}` does not have this many positions", own.text), advice);
        } else if wanted > 0 && !self.spec.blocks[home].picked.contains(&name) {
            self.spec.names[name].is_kept = true;
            self.spec.blocks[home].picked.push(name);
        }
        blocks.reverse();
        Ok(blocks)
    }

    pub(super) fn subtree(&mut self, vertex: &Ast, at: Span, context: &mut Context) -> Checked<Term> {
        let earlier = context.mentions.len();
        let vertex = self.whole_number(vertex, context)?;
        let spec = &self.spec;
        let last =
            context.mentions[earlier..].iter().map(|&(name, _)| spec.names[name].loc).max_by_key(|loc| loc.order);
        let loc = last.ok_or_else(|| misused("subtree", at))?;
        let is_read = |&&(name, scope): &&(NameId, BlockId)| {
            spec.encloses(scope, loc.block) && self.loc_within(scope, name, at).is_ok_and(|end| end.order < loc.order)
        };
        let Some(&(name, _)) = self.trees.iter().filter(is_read).max() else {
            return at.fail("no tree is read before this vertex", "Add a rule such as `tree(u, v)`.");
        };
        Ok(Term::Number(Pick { name, at: vec![vertex], part: Part::Subtree }.into(), 0))
    }

    /// Returns where the array of a position ends.
    pub(super) fn end_of(&self, picked: &Picked) -> Option<Location> {
        picked.blocks.first().map(|&block| self.spec.blocks[block].loc)
    }

    pub(super) fn require_read_whole(&self, picked: &Picked, loc: Location) -> Checked<()> {
        let is_open = |leaf: &Expr| !matches!(*leaf, Expr::Index(block) if !self.spec.encloses(block, loc.block));
        let is_read = |end: Location| end.order <= loc.order && self.spec.encloses(end.block, loc.block);
        if self.end_of(picked).is_none_or(is_read) && picked.pick.at.iter().flat_map(Expr::leaves).all(is_open) {
            return Ok(());
        }
        let text = &self.spec.names[picked.pick.name].text;
        let advice =
            format!("Compare it with values from before or after all of `{text}`. See also `previous({text})`.");
        picked.at.fail("this position is not known here", advice)
    }

    /// Adds a comparison that mentions positions. `loc` is where all that it mentions has been read.
    pub(super) fn add_positional(&mut self, test: Expr, loc: Location, mut context: Context, at: Span) -> Checked<()> {
        let all = context.picks.clone();
        let exists = |picked: &Picked| Expr::from(Pick { part: Part::Exists, ..picked.pick.clone() });
        let guard = all.iter().map(exists).reduce(|a, b| a.with(Op::And, b)).expect("a position is mentioned");
        let whole = guard.with(Op::When, test);
        let last_mention =
            context.mentions.iter().map(|&(name, _)| self.spec.names[name].loc).max_by_key(|loc| loc.order);
        let is_last = |picked: &Picked| self.end_of(picked).is_some_and(|end| end.order == loc.order);
        let (own, others): (Vec<Picked>, Vec<Picked>) = all.into_iter().partition(is_last);
        let inner =
            last_mention.filter(|last| own.iter().any(|picked| self.spec.encloses(picked.blocks[0], last.block)));
        if own.is_empty() || last_mention.is_some_and(|last| last.order == loc.order) {
            let whole = self.seen_from(loc, whole, &context)?;
            return self.add_rule(Test::Holds(whole), loc, at);
        } else if let Some(inner) = inner {
            // While an array is being read, only its first value is sure to be known.
            let is_first = |picked: &Picked| {
                picked.pick.at[..picked.blocks.len()].iter().all(|at| *at == Expr::Number(1))
                    && self.spec.names[picked.pick.name].loc.order <= inner.order
            };
            context.picks = own.into_iter().filter(|picked| !is_first(picked)).chain(others).collect();
            let whole = self.seen_from(inner, whole, &context)?;
            return self.add_rule(Test::Holds(whole), inner, at);
        }
        // The positions are known before the array, so the rule is checked at each of them and can guide its value.
        context.picks = others;
        let whole = self.seen_from(loc, whole, &context)?;
        let Expr::Binary(Op::When, guard, test) = &whole else { unreachable!("a guard is never a constant") };
        let blocks_of =
            |pick: &Pick| own.iter().find(|one| one.pick.name == pick.name && one.pick.at.len() == pick.at.len());
        let mut done: Vec<&Pick> = Vec::new();
        for (pick, picked) in test.picks().filter_map(|pick| Some((pick, blocks_of(pick)?))) {
            if pick.part != Part::Value || done.contains(&pick) {
                continue;
            }
            done.push(pick);
            let (place, test) = self.at_position(pick, &picked.blocks, guard, test);
            self.add_rule(Test::Holds(place.with(Op::When, test)), self.spec.names[pick.name].loc, at)?;
        }
        Ok(())
    }

    /// Rewrites a rule for the moment at which one of its positions is read: the condition for that, and the test.
    fn at_position(&self, pick: &Pick, blocks: &[BlockId], guard: &Expr, test: &Expr) -> (Expr, Expr) {
        let rest = pick.at[blocks.len()..].to_vec();
        let at_hand = |part: &Expr| match part {
            Expr::Pick(found) if found.name == pick.name && found.at == pick.at => Some(match found.part {
                Part::Value if rest.is_empty() => Expr::Value(pick.name),
                Part::Exists if rest.is_empty() => Expr::Number(1),
                part => Pick { name: pick.name, at: rest.clone(), part }.into(),
            }),
            _ => None,
        };
        let indices = blocks.iter().zip(&pick.at).map(|(&block, at)| Expr::Index(block).with(Op::Equal, at.clone()));
        (indices.fold(guard.mapped(&at_hand), |all, one| all.with(Op::And, one)), test.mapped(&at_hand))
    }

    pub(super) fn add_symmetric(&mut self, name: NameId, at: Span) -> Checked<()> {
        let blocks = self.blocks_picked(name, 2, at).map_err(|_| misused("symmetric", at))?;
        let (own, rows) = (&self.spec.names[name], self.spec.blocks[blocks[0]].count());
        let (is_square, test) = match &own.kind {
            Kind::Word(patterns) => {
                let is_as_long = |(least, most): (Expr, Expr)| least == most && Some(&least) == rows;
                let test = Pick { name, at: Vec::new(), part: Part::Mirrors }.into();
                (patterns.iter().all(|pieces| is_as_long(length_of(pieces))), test)
            }
            _ => {
                let [row, column] = [blocks[0], blocks[1]].map(Expr::Index);
                let mirror = Pick { name, at: vec![column.clone(), row.clone()], part: Part::Value };
                let test = column.with(Op::Less, row).with(Op::When, Expr::Value(name).with(Op::Equal, mirror.into()));
                (rows.is_some() && rows == self.spec.blocks[blocks[1]].count(), test)
            }
        };
        if !is_square {
            let advice =
                "Use the same count for the rows and for their length, as `n times:` with `a[n]` or `[01]{n}`.";
            return at.fail(format!("`{}` is not square", own.text), advice);
        }
        self.add_rule(Test::Holds(test), own.loc, at)
    }
}
