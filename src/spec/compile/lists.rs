//! Adds the rules that cover a whole list or graph.

use itertools::Itertools;

use super::context::{Compiler, Context, ScopedRule};
use super::rules::{Part, parts, require_unguarded};
use super::terms::{covers_one_value, misused};
use crate::spec::error::{Checked, Span};
use crate::spec::expr::{self, Expr, HUGE, Int, Op, Pick};
use crate::spec::model::{BlockId, GraphKind, Location, NameId, Property, Test};
use crate::spec::syntax::{Ast, Form};

/// This stands for `distinct(min(u, v), max(u, v))` where the name of a function is expected.
const UNORDERED: &str = "distinct ends";

/// Splits a sum such as `r - 1` into its first operand and the whole number that is added to it.
fn shifted(ast: &Ast) -> (&Ast, Int) {
    match &ast.form {
        Form::Binary(op @ (Op::Add | Op::Subtract), base, amount) => match amount.form {
            Form::Number(amount, 0) => (base, op.apply(0, amount)),
            _ => (ast, 0),
        },
        _ => (ast, 0),
    }
}

/// Recognises the arguments `p, index(p) + 1` in either order. Gives both names and the vertex of the first position.
fn parent_array<'a>(arguments: &[&'a Ast]) -> Option<([&'a Ast; 2], Int)> {
    let &[a, b] = arguments else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(parent, child)| match shifted(child) {
        (Ast { form: Form::Call(function, names), .. }, shift) if function.eq_ignore_ascii_case("index") => {
            names.iter().exactly_one().ok().map(|indexed| ([parent, indexed], 1 + shift))
        }
        _ => None,
    })
}

/// Looks inside `before(a)`, and tells whether there was one.
fn without_before(ast: &Ast) -> (Vec<&Ast>, bool) {
    match &ast.form {
        Form::Call(function, names) if function.eq_ignore_ascii_case("before") => {
            (names.iter().flat_map(Ast::conjuncts).collect(), true)
        }
        _ => (ast.conjuncts(), false),
    }
}

impl Compiler {
    /// Records the trees for `subtree`, which is compiled before them. A faulty rule is reported later.
    pub(super) fn note_trees(&mut self, rule: &ScopedRule<'_>) {
        for (_, part) in parts(rule) {
            let Part::List(function, arguments) = part else { continue };
            let first = parent_array(&arguments).map_or(arguments[0], |([parent, _], _)| parent);
            if let ("tree" | "path", Ok(name)) = (&*function, self.named(first, rule.scope)) {
                self.trees.push((name, rule.scope));
            }
        }
    }

    pub(super) fn add_lists(&mut self, rule: &ScopedRule<'_>) -> Checked<()> {
        for (ast, part) in parts(rule) {
            match part {
                Part::Condition | Part::Decimals(_) | Part::Words(..) => {}
                Part::List(function, arguments) if function == "distinct" && require_unguarded(rule).is_err() => {
                    self.add_distinct_but_one(rule, &arguments, ast.at)?
                }
                Part::Degree => self.add_degree(ast, rule)?,
                _ if require_unguarded(rule).is_err() => return require_unguarded(rule),
                Part::List(function, arguments) => self.add_call(&function, arguments, rule.scope, ast.at)?,
                Part::Held(asked, set, is_absent) => self.add_held(asked, set, is_absent, rule.scope, ast.at)?,
            }
        }
        Ok(())
    }

    fn add_call(&mut self, function: &str, mut arguments: Vec<&Ast>, scope: BlockId, at: Span) -> Checked<()> {
        if let ("tree" | "forest", Some((both, first))) = (function, parent_array(&arguments)) {
            return self.add_parents(function, both, first, scope, at);
        }
        // The mark is the minus of `sorted(-a)`, or that of `disjoint(l, r - 1)`.
        let mut is_marked = false;
        match (function, &arguments[..]) {
            ("distinct", [Ast { form: Form::Call(inner, words), .. }]) if inner.eq_ignore_ascii_case("letters") => {
                let [word] = &words[..] else { return Err(misused("letters", at)) };
                let name = Some(self.named(word, scope)?).filter(|&name| self.spec.names[name].is_word());
                let name = name.ok_or_else(|| misused("letters", at))?;
                let test = Pick { name, at: Vec::new(), part: expr::Part::Unique }.into();
                return self.add_rule(Test::Holds(test), self.spec.names[name].loc, at);
            }
            ("distinct", _) => return self.add_distinct(&arguments, scope, at),
            ("reachable", _) => return self.add_reachable(&arguments, scope, at),
            ("connected", [row, Ast { form: Form::Quoted(letters), .. }]) => {
                return self.add_region(self.named(row, scope)?, letters, scope, at);
            }
            ("symmetric", [name]) => return self.add_symmetric(self.named(name, scope)?, at),
            ("sorted", [Ast { form: Form::Binary(Op::Subtract, zero, name), .. }, ..])
                if matches!(zero.form, Form::Number(0, _)) =>
            {
                (arguments[0], is_marked) = (name, true);
            }
            ("disjoint", &[_, end]) if shifted(end).1 == -1 => (arguments[1], is_marked) = (shifted(end).0, true),
            _ => {}
        }
        let names = self.names_of(&arguments, scope)?;
        self.end_of_lists(&names, scope, at)?;
        let property = self.property(function, &names, is_marked, scope, at)?;
        let mut path = None;
        if let ("path", Property::Graph(_, low, high)) = (function, &property) {
            path = Some(Property::Degree {
                vertices: (low.clone(), high.clone()),
                times: (Expr::Number(0), Expr::Number(2)),
                has_others: false,
            });
        }
        [property].into_iter().chain(path).try_for_each(|property| self.add_list(property, names.clone(), scope, at))
    }

    fn add_distinct(&mut self, arguments: &[&Ast], scope: BlockId, at: Span) -> Checked<()> {
        // Unordered pairs of vertices are a graph, which has a generator of its own.
        let (function, names) = match self.unordered_ends(arguments, scope) {
            Some(ends) => (UNORDERED, ends),
            None => ("distinct", arguments.iter().map(|ast| self.derived(ast, scope)).try_collect()?),
        };
        self.end_of_lists(&names, scope, at)?;
        let property = self.property(function, &names, false, scope, at)?;
        self.add_list(property, names, scope, at)
    }

    /// Recognises the arguments `min(u, v), max(u, v)` in any order, where `u` and `v` are the ends of an edge.
    fn unordered_ends(&self, arguments: &[&Ast], scope: BlockId) -> Option<Vec<NameId>> {
        let ends = |wanted: &str| {
            arguments.iter().find_map(|ast| match &ast.form {
                Form::Call(function, ends) if function.eq_ignore_ascii_case(wanted) => {
                    self.names_of(&ends.iter().collect_vec(), scope).ok()?.into_iter().sorted().collect_tuple()
                }
                _ => None,
            })
        };
        let (from, to) = ends("min").filter(|&own| arguments.len() == 2 && ends("max") == Some(own))?;
        let is_graph = self.spec.look_like_edges(from, to) && self.spec.vertex_range(scope, from, to).is_some();
        is_graph.then(|| vec![from, to])
    }

    /// Adds `distinct(a)` under `if a != -1:`, where one number marks the values that are missing.
    fn add_distinct_but_one(&mut self, rule: &ScopedRule<'_>, arguments: &[&Ast], at: Span) -> Checked<()> {
        let names = self.names_of(arguments, rule.scope)?;
        let guards = rule.guards.iter().filter(|(_, block)| block.is_none());
        let guards: Vec<Expr> =
            guards.map(|(guard, _)| self.truth(guard, &mut Context::within(rule.scope))).try_collect()?;
        if let (&[name], [Expr::Binary(Op::Differ, own, mark)]) = (&names[..], &guards[..])
            && let (Expr::Value(found), Expr::Number(mark)) = (&**own, &**mark)
            && *found == name
            && !self.spec.names[name].is_word()
        {
            self.end_of_lists(&names, rule.scope, at)?;
            self.property("distinct", &names, false, rule.scope, at)?;
            let property = Property::Held { width: 1, is_absent: true, exempt: Some(*mark) };
            return self.add_list(property, vec![name, name], rule.scope, at);
        }
        at.fail("`distinct` can depend only on an `if` that leaves out one number", "Write it below `if a != -1:`.")
    }

    fn add_parents(&mut self, function: &str, both: [&Ast; 2], first: Int, scope: BlockId, at: Span) -> Checked<()> {
        let names = self.names_of(&both, scope)?;
        let (own, home) = (&self.spec.names[names[0]], self.spec.block_of(names[0]));
        if own.is_word() || own.places() > 0 || home != self.spec.block_of(names[1]) || !(0..=2).contains(&first) {
            return Err(misused(function, at));
        }
        self.end_of_lists(&names, scope, at)?;
        let loops = self.spec.between(scope, home).filter(|&block| self.spec.blocks[block].repeats()).collect_vec();
        match loops[..] {
            [] => Err(covers_one_value(at)),
            [only] if only == home => {
                self.add_list(Property::Parents { first, is_forest: function == "forest" }, vec![names[0]], scope, at)
            }
            _ => at.fail("this covers more than one array", "With several tests, indent this rule into their block."),
        }
    }

    fn add_held(&mut self, asked: &Ast, set: &Ast, is_absent: bool, scope: BlockId, at: Span) -> Checked<()> {
        let (entering, leaving) = match &set.form {
            Form::Binary(Op::Subtract, entering, leaving) => (&**entering, Some(&**leaving)),
            _ => (set, None),
        };
        let is_running = leaving.is_some() || without_before(entering).1;
        let groups =
            [asked, entering].into_iter().chain(leaving).map(|group| self.names_of(&without_before(group).0, scope));
        let groups: Vec<Vec<NameId>> = groups.try_collect()?;
        let (spec, width) = (&self.spec, groups[0].len());
        self.end_of_lists(&groups.concat(), scope, at)?;
        let kinds = |group: &Vec<NameId>| {
            group.iter().map(|&name| (spec.names[name].is_word(), spec.names[name].places())).collect_vec()
        };
        let is_one_row = |group: &Vec<NameId>| group.iter().map(|&name| spec.block_of(name)).all_equal();
        let loops =
            |name: NameId| spec.between(scope, spec.block_of(name)).filter(|&block| spec.blocks[block].repeats());
        // A value may come before another if the layout has it first, or if one block repeats both.
        let may_precede = |a: NameId, b: NameId| a < b || loops(a).any(|block| spec.encloses(block, spec.block_of(b)));
        let (x, a) = (groups[0][0], groups[1][0]);
        let is_mutual = is_absent && !is_running;
        if !groups.iter().map(kinds).all_equal() || !groups.iter().all(is_one_row) {
            let advice =
                "Write `x in a - b` or `(x, y) in (a, b) - (c, d)`, with values of one kind and each pair on one line.";
            return at.fail("these cannot be compared", advice);
        } else if is_mutual && groups[0] == groups[1] || groups.get(2) == Some(&groups[1]) {
            return at.fail("this compares a value with itself", "See `distinct(a)`, and `a not in a - b`.");
        } else if !is_mutual
            && (!may_precede(a, x) || groups.len() > 2 && groups.iter().all(|group| loops(group[0]).next().is_none()))
        {
            let advice = "Write this rule outside the block of the operations, with less indentation.";
            return at.fail(format!("no `{}` is read before this here", spec.names[a].text), advice);
        }
        let forward = may_precede(a, x).then(|| groups.concat());
        let backward = (is_mutual && may_precede(x, a)).then(|| [groups[1].clone(), groups[0].clone()].concat());
        forward
            .into_iter()
            .chain(backward)
            .try_for_each(|names| self.add_list(Property::Held { width, is_absent, exempt: None }, names, scope, at))
    }

    pub(super) fn names_of(&self, arguments: &[&Ast], scope: BlockId) -> Checked<Vec<NameId>> {
        arguments.iter().map(|name| self.named(name, scope)).collect()
    }

    /// Returns the step of `scope` after which all values of the names have been read.
    pub(super) fn end_of_lists(&self, names: &[NameId], scope: BlockId, at: Span) -> Checked<Location> {
        let locs: Vec<Location> = names.iter().map(|&name| self.loc_within(scope, name, at)).try_collect()?;
        Ok(locs.into_iter().max_by_key(|loc| loc.order).expect("a call has an argument"))
    }

    pub(super) fn add_list(&mut self, property: Property, names: Vec<NameId>, scope: BlockId, at: Span) -> Checked<()> {
        let loc = self.end_of_lists(&names, scope, at)?;
        names.iter().for_each(|&name| self.spec.names[name].is_kept = true);
        self.spec.blocks[scope].lists.push(self.spec.rules.len());
        self.add_rule(Test::List(property, names), loc, at)
    }

    pub(super) fn property(
        &self,
        function: &str,
        names: &[NameId],
        is_marked: bool,
        scope: BlockId,
        at: Span,
    ) -> Checked<Property> {
        let (spec, first) = (&self.spec, &self.spec.names[names[0]]);
        let are_integers = names.iter().all(|&name| !spec.names[name].is_word() && spec.names[name].places() == 0);
        let is_beside_first = |&name: &NameId| {
            let count = spec.values_in(scope, name);
            spec.block_of(name) == first.loc.block || count.is_some() && count == spec.values_in(scope, names[0])
        };
        if function != "in" && spec.between(scope, first.loc.block).all(|block| !spec.blocks[block].repeats()) {
            return Err(covers_one_value(at));
        } else if function != "in" && !names.iter().all(is_beside_first) {
            return at.fail("these names do not come in pairs", "Give each its own rule.");
        }
        let misplaced = || {
            let advice =
                format!("Give `{}` its bounds. With several tests, indent this rule into their block.", first.text);
            at.error("the range that this rule covers is not known here", advice)
        };
        let kind = match (function, names) {
            ("distinct", _) => return Ok(Property::Distinct),
            ("sorted", [_]) if !first.is_word() => return Ok(Property::Sorted { is_falling: is_marked }),
            ("permutation", [name]) if are_integers => {
                return spec.values_in(scope, *name).map(|_| Property::Permutation).ok_or_else(misplaced);
            }
            ("in", [_, set]) => {
                let set = &spec.names[*set];
                let fits = set.is_word() == first.is_word()
                    && set.places() == first.places()
                    && set.loc.order < first.loc.order;
                let advice = "`x in a` needs an earlier `a` of the same kind.";
                return if fits { Ok(Property::Among) } else { at.fail("these cannot be compared", advice) };
            }
            ("disjoint" | "convex", &[a, b])
                if a != b
                    && !first.is_word()
                    && !spec.names[b].is_word()
                    && first.places() == spec.names[b].places() =>
            {
                return Ok(if function == "convex" {
                    Property::Convex
                } else {
                    Property::Disjoint { may_touch: is_marked }
                });
            }
            ("noncollinear", &[a, b]) if a != b && !first.is_word() && !spec.names[b].is_word() => {
                return Ok(Property::Noncollinear);
            }
            (UNORDERED, _) => GraphKind::Unrepeated,
            ("forest", [_, _]) if are_integers => GraphKind::Forest,
            ("bipartite", [_, _]) if are_integers => GraphKind::Bipartite,
            ("degree", [_, _]) | ("frequency", [_]) if are_integers => {
                let vertices = spec.vertex_range(scope, names[0], names[names.len() - 1]).ok_or_else(misplaced)?;
                return Ok(Property::Degree {
                    vertices,
                    times: (Expr::Number(0), Expr::Number(HUGE)),
                    has_others: false,
                });
            }
            ("tree" | "path", [_, _]) if are_integers => GraphKind::Tree,
            ("connected" | "reachable", [_, _]) if are_integers => GraphKind::Connected,
            ("acyclic", [_, _]) if are_integers => GraphKind::Acyclic,
            ("simple", [_, _]) if are_integers => GraphKind::Simple,
            _ => return Err(misused(function, at)),
        };
        let (low, high) = spec.vertex_range(scope, names[0], names[1]).ok_or_else(misplaced)?;
        Ok(Property::Graph(kind, low, high))
    }
}
