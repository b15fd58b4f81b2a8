//! Compiles what is gathered over many values: `sum`, `count`, `max`, `min`, `gcd` and `lines`, and `before` around them.

use itertools::Itertools;

use super::context::{Compiler, Context};
use super::terms::{Term, covers_one_value, misused};
use crate::spec::error::{Checked, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{BlockId, Kind, Location, NameId, Node, Repeat};
use crate::spec::syntax::{Ast, Form};

impl Compiler {
    pub(super) fn total(
        &mut self,
        function: &str,
        arguments: &[Ast],
        at: Span,
        context: &mut Context,
    ) -> Checked<Term> {
        let mut inner = Context::within(context.scope);
        let (term, places) = match (self.term(&arguments[0], &mut inner)?, arguments.get(1)) {
            (Term::Word(name), Some(Ast { form: Form::Quoted(text), .. })) if text.len() == 1 => {
                (Expr::Occurrences(name, text.as_bytes()[0]), 0)
            }
            (_, Some(value)) => (self.comparison(Op::Equal, &arguments[0], value, &mut inner)?, 0),
            (Term::Truth(test), None) => (test, 0),
            (term, None) if function != "count" => self.as_number(term, arguments[0].at)?,
            _ => return Err(misused(function, at)),
        };
        let last = inner.mentions.iter().map(|&(name, _)| name).max_by_key(|&name| self.spec.names[name].loc.order);
        let trigger = last
            .filter(|&name| !self.spec.names[name].is_hidden() && (function != "gcd" || places == 0))
            .filter(|&name| inner.carried.iter().all(|&block| block == self.spec.block_of(name)))
            .ok_or_else(|| misused(function, at))?;
        let better = [("max", Op::Max), ("min", Op::Min), ("gcd", Op::Gcd)];
        let better = better.into_iter().find(|(name, _)| *name == function).map(|(_, op)| op);
        let carried = std::mem::take(&mut inner.carried);
        let mut term = self.seen_from(self.spec.names[trigger].loc, term, &inner)?;
        // The first repetition has no previous one, so it gives a value that changes nothing.
        if let Some(&block) = carried.first() {
            let index = |op: Op| Expr::Index(block).with(op, Expr::Number(1));
            let nothing = better.map(Op::of_nothing).filter(|&nothing| nothing != 0);
            let at_first =
                nothing.map_or(Expr::Number(0), |nothing| index(Op::Equal).with(Op::Multiply, Expr::Number(nothing)));
            term = term.with(Op::Multiply, index(Op::Differ)).with(Op::Add, at_first);
        }
        let (home, scope) = (self.spec.block_of(trigger), self.scope_of(self.spec.block_of(trigger), at, context)?);
        let loc = self.loc_within(scope, trigger, at)?;
        if home == scope && !matches!(term, Expr::Occurrences(..)) {
            return Err(covers_one_value(at));
        }
        let is_twin = |&&total: &&NameId| {
            let (op, found) = match &self.spec.names[total].kind {
                Kind::Total { term, .. } => (None, term),
                Kind::Extreme { op, term, .. } => (Some(*op), term),
                _ => return false,
            };
            self.spec.block_of(total) == loc.block && op == better && *found == term
        };
        let total = match self.spec.names[trigger].totals.iter().find(is_twin) {
            Some(&twin) => twin,
            None => {
                let kind = match better {
                    Some(op) => Kind::Extreme { op, term, trigger },
                    None => Kind::Total { term, trigger },
                };
                let total = self.declare(format!("the {function}"), at, kind, loc)?;
                self.spec.names[trigger].totals.push(total);
                self.spec.blocks[loc.block].hidden.push(total);
                total
            }
        };
        self.mention(total, home, at, context).map(|value| Term::Number(value, places))
    }

    /// Returns a name that takes the values of an expression. A plain name stands for itself.
    pub(super) fn derived(&mut self, ast: &Ast, scope: BlockId) -> Checked<NameId> {
        if matches!(ast.form, Form::Name(_)) {
            return self.named(ast, scope);
        }
        let mut context = Context::within(scope);
        let (term, _) = self.number(ast, &mut context)?;
        let last = context.mentions.iter().map(|&(name, _)| name).max_by_key(|&name| self.spec.names[name].loc.order);
        let Some(trigger) = last.filter(|&name| !self.spec.names[name].is_hidden()) else {
            return ast.at.fail("this uses no value of a list", "Write such as `distinct(x + y)`.");
        };
        let (loc, label) = (self.spec.names[trigger].loc, self.spec.source.excerpt(ast.at).to_owned());
        let term = self.seen_from(loc, term, &context)?;
        let name = self.declare(label, ast.at, Kind::Derived { term, trigger }, loc)?;
        self.spec.names[trigger].totals.push(name);
        Ok(name)
    }

    pub(super) fn lines(&mut self, literal: &Ast, at: Span, context: &mut Context) -> Checked<Term> {
        let text = match &literal.form {
            Form::Quoted(text) => text.clone(),
            Form::Number(number, 0) => number.to_string(),
            _ => return Err(misused("lines", at)),
        };
        let spec = &self.spec;
        let starts_so = |&block: &BlockId| {
            let own = &spec.blocks[block];
            matches!((&own.repeat, &own.steps[0].node), (Repeat::Once, Node::Literal(first)) if *first == text)
        };
        let all = (1..spec.blocks.len()).filter(starts_so).collect_vec();
        // The lines nearest to the rule are meant, and a total that looks back may lie outside the rule's block.
        let within = |scope: BlockId| all.iter().copied().filter(|&one| spec.encloses(scope, one)).collect_vec();
        let scopes = spec.outward(context.scope).filter(|&scope| !all.contains(&scope));
        let found = scopes.map(within).find(|found| !found.is_empty()).unwrap_or_default();
        let Ok(either) = found.iter().map(|&one| spec.blocks[one].loc.order).all_equal_value() else {
            let message = format!(
                "{} `either` has a line that starts with `{text}`",
                if found.is_empty() { "no" } else { "more than one" }
            );
            return at.fail(message, "`lines` counts the lines of one `either` by their first literal.");
        };
        let (home, scope) = (found[0], self.scope_of(found[0], at, context)?);
        if !spec.encloses(scope, home) || spec.between(scope, home).all(|block| !spec.blocks[block].repeats()) {
            return Err(covers_one_value(at));
        }
        let outermost = spec.between(scope, home).last().map(|block| spec.blocks[block].loc);
        let loc = outermost.unwrap_or(Location { order: either, ..Location::default() });
        let is_twin = |&name: &NameId| {
            spec.block_of(name) == scope && matches!(&spec.names[name].kind, Kind::Lines(own) if *own == found)
        };
        let total = match (0..spec.names.len()).find(is_twin) {
            Some(twin) => twin,
            None => {
                let label = self.spec.source.excerpt(at).to_owned();
                let total = self.declare(label, at, Kind::Lines(found.clone()), loc)?;
                found.iter().for_each(|&one| self.spec.blocks[one].counters.push(total));
                self.spec.blocks[scope].hidden.push(total);
                total
            }
        };
        self.mention(total, home, at, context).map(|value| Term::Number(value, 0))
    }

    pub(super) fn before(&mut self, ast: &Ast, at: Span, context: &mut Context) -> Checked<Term> {
        let (outside, earlier) = (std::mem::replace(&mut context.looks_back, true), context.mentions.len());
        let term = self.term(ast, context);
        context.looks_back = outside;
        let term = term?;
        let (totals, others): (Vec<NameId>, Vec<NameId>) =
            context.mentions[earlier..].iter().map(|&(name, _)| name).partition(|&name| self.is_before(name));
        let varies = |name: NameId| {
            totals.iter().any(|&total| self.spec.encloses(self.spec.block_of(total), self.spec.block_of(name)))
        };
        if totals.is_empty() || others.into_iter().any(varies) {
            let advice = "Write such as `before(sum(a))`. The value before one of `a` is `previous(a)`.";
            return at.fail("`before` needs a `sum`, `count`, `lines`, `max` or `min`", advice);
        }
        Ok(term)
    }

    pub(super) fn is_before(&self, name: NameId) -> bool {
        matches!(self.spec.names[name].kind, Kind::Before(_))
    }

    /// Returns an order that comes before every name in the block, for what is known when a repetition starts.
    pub(super) fn order_at_start(&self, block: BlockId) -> usize {
        let within =
            self.spec.names.iter().filter(|name| !name.is_hidden() && self.spec.encloses(block, name.loc.block));
        within.map(|name| name.loc.order).min().unwrap_or(self.spec.blocks[block].loc.order) - 1
    }

    fn innermost_loop(&self, home: BlockId, at: Span) -> Checked<BlockId> {
        let alone = || at.error("nothing comes before this, since it is not repeated", "Leave `before` out.");
        self.spec.outward(home).find(|&block| self.spec.blocks[block].repeats()).ok_or_else(alone)
    }

    /// Returns the block in each repetition of which a total over the values in `home` starts anew.
    fn scope_of(&self, home: BlockId, at: Span, context: &Context) -> Checked<BlockId> {
        Ok(if context.looks_back { self.spec.blocks[self.innermost_loop(home, at)?].loc.block } else { context.scope })
    }

    /// Gives the total itself, or inside `before` its value at the start of the current repetition.
    fn mention(&mut self, total: NameId, home: BlockId, at: Span, context: &mut Context) -> Checked<Expr> {
        let mut name = total;
        if context.looks_back {
            let block = self.innermost_loop(home, at)?;
            let is_twin = |&&other: &&NameId| matches!(self.spec.names[other].kind, Kind::Before(own) if own == total);
            name = match self.spec.blocks[block].hidden.iter().find(is_twin) {
                Some(&twin) => twin,
                None => {
                    let loc = Location { block, step: 0, order: self.order_at_start(block) };
                    let label = format!("{} so far", self.spec.source.excerpt(at));
                    let name = self.declare(label, at, Kind::Before(total), loc)?;
                    self.spec.blocks[block].hidden.push(name);
                    name
                }
            };
        }
        context.mentions.push((name, at));
        Ok(Expr::Value(name))
    }

    /// A value has no single value at a bound that is read after it. So this rewrites `a <= k` as `max(a) <= k`, and
    /// `k <= a` with `min`. Returns `None` for any other rule.
    pub(super) fn with_extreme(&self, ast: &Ast, loc: Location, context: &Context) -> Option<Ast> {
        let Form::Binary(op @ (Op::Less | Op::AtMost), low, high) = &ast.form else { return None };
        let (spec, mentions) = (&self.spec, &context.mentions);
        let is_past = |name: NameId| {
            let home = spec.block_of(name);
            spec.encloses(loc.block, home) && spec.between(loc.block, home).any(|block| spec.blocks[block].repeats())
        };
        let is_side = |side: &Ast| {
            let is_inside = |at: Span| side.at.start <= at.start && at.end <= side.at.end;
            let last =
                mentions.iter().filter(|(_, at)| is_inside(*at)).max_by_key(|(name, _)| spec.names[*name].loc.order);
            last.is_some_and(|&(name, _)| is_past(name) && !spec.names[name].is_hidden())
                && mentions.iter().all(|&(name, at)| is_inside(at) || !is_past(name))
        };
        let has_wider_total =
            loc.block != context.scope && mentions.iter().any(|&(name, _)| spec.names[name].is_total());
        // `a >= a[1]` can be checked at each value, which is better for a generator.
        let starts_own_array = context.picks.iter().any(|picked| {
            picked.pick.at == [Expr::Number(1)]
                && mentions.iter().any(|&(name, _)| picked.blocks == [spec.block_of(name)])
        });
        let wrapped =
            |function: &str, side: &Ast| Ast::new(side.at, Form::Call(function.into(), vec![side.clone()])).into();
        let form = match (is_side(low), is_side(high)) {
            _ if has_wider_total || starts_own_array => return None,
            (true, _) => Form::Binary(*op, wrapped("max", low), high.clone()),
            (_, true) => Form::Binary(*op, low.clone(), wrapped("min", high)),
            _ => return None,
        };
        Some(Ast::new(ast.at, form))
    }
}
