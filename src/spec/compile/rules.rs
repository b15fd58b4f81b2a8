//! Adds each kind of rule to the spec.

use itertools::Itertools;

use super::context::{Compiler, Context, ScopedRule};
use crate::spec::error::{Checked, Span};
use crate::spec::expr::{Expr, HUGE, Int, Op};
use crate::spec::model::{BlockId, InvariantBound, Kind, Location, Node, Piece, ROOT, Repeat, Rule, Test};
use crate::spec::syntax::{Ast, Form, StatementKind, WrittenPiece};

#[rustfmt::skip]
const LISTS: [&str; 15] = [
    "distinct", "sorted", "permutation", "tree", "connected", "acyclic", "simple", "forest", "path", "bipartite", "disjoint",
    "convex", "symmetric", "noncollinear", "reachable",
];
const MAX_RULES: usize = 1_000;
const MAX_PLACES: i128 = 18;

pub(super) enum Part<'a> {
    Decimals(&'a [Ast]),
    /// This is a choice of fixed strings, such as `s in {"YES", "NO"}`.
    Words(&'a Ast, Vec<Vec<WrittenPiece>>),
    List(String, Vec<&'a Ast>),
    /// This is `x in a - b` or `x not in a`, with what is asked about, the set, and whether it must be absent.
    Held(&'a Ast, &'a Ast, bool),
    /// This is a comparison with `degree` or `frequency` on one side.
    Degree,
    Condition,
}

pub(super) fn parts<'a>(rule: &ScopedRule<'a>) -> Vec<(&'a Ast, Part<'a>)> {
    let StatementKind::Rule(whole) = &rule.statement.kind else { return Vec::new() };
    let spelling = |member: &Ast| match &member.form {
        Form::Quoted(text) if !text.is_empty() => Some(WrittenPiece::spelling(text, member.at)),
        _ => None,
    };
    let part = |ast: &'a Ast| match &ast.form {
        Form::Call(function, arguments) if function.eq_ignore_ascii_case("decimals") => Part::Decimals(arguments),
        Form::Call(function, arguments) if LISTS.contains(&&*function.to_lowercase()) => {
            Part::List(function.to_lowercase(), arguments.iter().collect())
        }
        Form::In(one, set) => match &set.form {
            Form::Name(_) => Part::List("in".to_owned(), vec![one, set]),
            Form::Binary(..) | Form::Call(..) => Part::Held(one, set, false),
            Form::Set(members) if is_unguarded(rule) && !matches!(one.form, Form::Pick(..)) => {
                let words: Option<Vec<_>> = members.iter().map(spelling).collect();
                words.map_or(Part::Condition, |words| Part::Words(one, words))
            }
            _ => Part::Condition,
        },
        Form::NotIn(one, set) if !matches!(set.form, Form::Set(_)) => Part::Held(one, set, true),
        Form::Binary(op, a, b) if op.is_comparison() && degree_call(a).or(degree_call(b)).is_some() => Part::Degree,
        _ => Part::Condition,
    };
    whole.conjuncts().into_iter().map(|ast| (ast, part(ast))).collect()
}

/// If this is a call of `degree` or `frequency`, returns its name and its arguments.
pub fn degree_call(ast: &Ast) -> Option<(String, &[Ast])> {
    let Form::Call(function, arguments) = &ast.form else { return None };
    Some((function.to_lowercase(), &arguments[..])).filter(|(name, _)| ["degree", "frequency"].contains(&&**name))
}

/// Returns whether the rule is free of conditions. An `if` with layout lines does not count, since it is a block.
fn is_unguarded(rule: &ScopedRule<'_>) -> bool {
    rule.guards.iter().all(|(_, block)| block.is_some())
}

pub(super) fn require_unguarded(rule: &ScopedRule<'_>) -> Checked<()> {
    let message = "only a comparison can depend on an `if`";
    if is_unguarded(rule) { Ok(()) } else { rule.statement.at.fail(message, "Move this rule out of it.") }
}

impl Compiler {
    /// Marks names as strings or decimals. It runs twice, first without lengths, because the length in a pattern may
    /// refer to another string.
    pub(super) fn declare_kinds(&mut self, rule: &ScopedRule<'_>, with_lengths: bool) -> Checked<()> {
        if let StatementKind::Matches(names, alternatives) = &rule.statement.kind {
            return names.iter().try_for_each(|name| self.declare_word(rule, name, alternatives, with_lengths));
        }
        for (ast, part) in parts(rule) {
            match part {
                Part::Words(name, words) => self.declare_word(rule, name, &words, with_lengths)?,
                Part::Decimals([name, places @ ..]) if !with_lengths => {
                    let places = places.iter().map(|ast| self.whole_number(ast, &mut Context::within(rule.scope)));
                    let (least, most) = match places.collect::<Checked<Vec<Expr>>>()?[..] {
                        [Expr::Number(most @ 1..=MAX_PLACES)] => (0, most),
                        [Expr::Number(least @ 0..), Expr::Number(most @ 1..=MAX_PLACES)] if least <= most => {
                            (least, most)
                        }
                        _ => {
                            let advice =
                                "`decimals(x, 3)` allows up to 3 places, and `decimals(x, 3, 3)` asks for just 3.";
                            return ast.at.fail(format!("a decimal has from 1 to {MAX_PLACES} places"), advice);
                        }
                    };
                    self.set_kind(rule, name, &Kind::Number(least as u32..=most as u32))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn set_kind(&mut self, rule: &ScopedRule<'_>, ast: &Ast, kind: &Kind) -> Checked<()> {
        require_unguarded(rule)?;
        for name in self.all_named(ast, rule.scope)? {
            let own = &mut self.spec.names[name];
            if own.is_word() || own.places() > 0 {
                return ast.at.fail(format!("another rule already says what `{}` is", own.text), "Keep one of them.");
            }
            own.kind = kind.clone();
        }
        Ok(())
    }

    fn declare_word(
        &mut self,
        rule: &ScopedRule<'_>,
        ast: &Ast,
        written: &[Vec<WrittenPiece>],
        with_lengths: bool,
    ) -> Checked<()> {
        if !with_lengths {
            return self.set_kind(rule, ast, &Kind::Word(Vec::new()));
        }
        for name in self.all_named(ast, rule.scope)? {
            let loc = self.spec.names[name].loc;
            let mut piece = |WrittenPiece { letters, least, most }: &WrittenPiece| {
                let most = most.as_ref().map_or(Ok(Expr::Number(HUGE)), |most| self.whole_number_at(loc, most))?;
                Ok(Piece { letters: letters.clone(), least: self.whole_number_at(loc, least)?, most })
            };
            let alternatives: Vec<Vec<Piece>> =
                written.iter().map(|run| run.iter().map(&mut piece).collect()).collect::<Checked<_>>()?;
            if alternatives.iter().any(|run| run.iter().filter(|piece| piece.is_flexible()).count() > 1) {
                let advice = "Spell out the choices with `|`, as in `[0-9]{1,9}|-[0-9]{1,9}`.";
                return rule.statement.at.fail("only one part of a pattern may vary in length", advice);
            }
            self.spec.names[name].kind = Kind::Word(alternatives);
        }
        Ok(())
    }

    pub(super) fn add_conditions(&mut self, rule: &ScopedRule<'_>) -> Checked<()> {
        for (ast, _) in parts(rule).into_iter().filter(|(_, part)| matches!(part, Part::Condition)) {
            let names = ast.names().into_iter().chain(rule.guards.iter().flat_map(|(guard, _)| guard.names()));
            let shared = names.map(|text| self.all_named(&Ast::new(ast.at, Form::Name(text.to_owned())), rule.scope));
            let shared = shared.flatten().filter(|found| found.len() > 1).flatten();
            let branches =
                shared.map(|name| self.spec.block_of(name)).unique().pad_using(1, |_| rule.scope).collect_vec();
            // The rule is added to each alternative that has all of its names. It is an error only if none has.
            let (added, mut errors): (Vec<()>, Vec<_>) =
                branches.into_iter().map(|branch| self.add_condition(rule, ast, branch)).partition_result();
            if added.is_empty() || self.spec.rules.len() == MAX_RULES && !errors.is_empty() {
                return Err(errors.swap_remove(0));
            }
        }
        Ok(())
    }

    fn add_condition(&mut self, rule: &ScopedRule<'_>, ast: &Ast, branch: BlockId) -> Checked<()> {
        let mut context = Context { branch, ..Context::within(rule.scope) };
        self.require_one_position(ast)?;
        let mut test = self.truth(ast, &mut context)?;
        let last_loc = |compiler: &Self, context: &Context| {
            let arrays = context.picks.iter().filter_map(|picked| compiler.end_of(picked));
            arrays
                .chain(context.mentions.iter().map(|&(name, _)| compiler.spec.names[name].loc))
                .max_by_key(|loc| loc.order)
        };
        let advice = "In a list, put a space after each comma; `200,000` is one number.";
        let nameless = || ast.at.error("this compares no value of the input", advice);
        let mut loc = last_loc(self, &context).ok_or_else(nameless)?;
        for &(guard, block) in &rule.guards {
            if block.is_none_or(|block| !self.spec.encloses(block, loc.block)) {
                test = self.truth(guard, &mut context)?.negated().with(Op::Or, test);
                loc = last_loc(self, &context).unwrap_or(loc);
            }
        }
        for &block in context.carried.iter().unique() {
            test = Expr::Index(block).with(Op::Equal, Expr::Number(1)).with(Op::Or, test);
        }
        if let Some(rewritten) = self.with_extreme(ast, loc, &context) {
            let guards = rule.guards.clone();
            return self.add_condition(&ScopedRule { scope: loc.block, guards, ..*rule }, &rewritten, branch);
        }
        // A rule on what came before a line may mention no value of that line, but applies only where it is taken.
        let is_on_line = rule.scope != ROOT && matches!(self.spec.blocks[rule.scope].repeat, Repeat::Once);
        if is_on_line
            && loc.block != rule.scope
            && self.spec.encloses(loc.block, rule.scope)
            && context.mentions.iter().any(|&(name, _)| self.is_before(name))
        {
            let line = &self.spec.blocks[rule.scope];
            loc = Location { block: rule.scope, step: line.steps.len() - 1, order: line.loc.order };
        }
        let context = Context { carried: Vec::new(), ..context };
        if !context.picks.is_empty() {
            return self.add_positional(test, loc, context, rule.statement.at);
        }
        let test = self.seen_from(loc, test, &context)?;
        self.add_rule(Test::Holds(test), loc, rule.statement.at)
    }

    fn invariant_bound(&self, test: &Test, loc: Location) -> Option<InvariantBound> {
        let (spec, block) = (&self.spec, &self.spec.blocks[loc.block]);
        let Test::Holds(Expr::Binary(op @ (Op::Less | Op::AtMost), a, b)) = test else { return None };
        let Node::Value(name) = block.steps[loc.step].node else { return None };
        let is_upper = **a == Expr::Value(name);
        let (own, end) = if is_upper { (a, b) } else { (b, a) };
        let is_invariant = block.repeats()
            && spec.is_invariant_in(block.loc.block, end)
            && end.names().iter().all(|&other| !spec.names[other].is_hidden());
        let margin = Int::from(*op == Op::Less) * if is_upper { -1 } else { 1 };
        let end = end.clone().plus(margin);
        (is_invariant && **own == Expr::Value(name)).then_some(InvariantBound { name, is_upper, end })
    }

    pub(super) fn add_rule(&mut self, test: Test, loc: Location, at: Span) -> Checked<()> {
        if self.spec.rules.len() == MAX_RULES {
            return at.fail(format!("a spec holds at most {MAX_RULES} comparisons"), "Write a validator for the rest.");
        }
        let (invariant, id) = (self.invariant_bound(&test, loc), self.spec.rules.len());
        let block = &mut self.spec.blocks[loc.block];
        block.steps[loc.step].rules.push(id);
        match invariant {
            Some(bound) => block.invariant_bounds.push(bound),
            None => block.steps[loc.step].varying_rules.push(id),
        }
        self.spec.rules.push(Rule { test, loc, at });
        Ok(())
    }
}
