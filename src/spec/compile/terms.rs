//! Turns a written expression into integer arithmetic, and checks that its parts fit together.

use itertools::Itertools;

use super::context::{Compiler, Context};
use super::names::nearest;
use crate::spec::error::{Checked, Span, SpecError};
use crate::spec::expr::{Expr, Int, MAX_VALUE, Op, Part, Pick};
use crate::spec::model::{Kind, Location, NameId, ROOT};
use crate::spec::syntax::{Ast, FRACTION, Form, too_many_digits};

/// Error messages show these examples of how each function is called.
#[rustfmt::skip]
const USAGES: [&str; 36] = [
    "len(s)", "index(a)", "previous(a)", "abs(x)", "min(x, y)", "max(x, y)", "gcd(x, y)", "sum(a)", "count(s, \"x\")", "prime(x)",
    "balanced(s)", "decimals(x, 3)", "distinct(a)", "sorted(a)", "permutation(a)", "tree(u, v)", "connected(u, v)",
    "acyclic(u, v)", "simple(u, v)", "forest(u, v)", "path(u, v)", "bipartite(u, v)", "degree(u, v) <= 3", "frequency(a) <= 2",
    "disjoint(l, r)", "convex(x, y)", "symmetric(a)", "subtree(x)", "letters(s)", "lines(1)", "before(sum(a))",
    "noncollinear(x, y)", "reachable(u, v, 1, n)", "subsequence(t, s)", "substring(t, s)", "prefix(s)",
];

pub(super) enum Term {
    /// The second field is the number of decimal places by which the expression is scaled.
    Number(Expr, u32),
    Truth(Expr),
    Word(NameId),
    Quoted(String),
    /// This is the code of one character of a string.
    Letter(Expr),
}

impl Compiler {
    pub(super) fn define(&mut self, name: &str, ast: &Ast) -> Checked<()> {
        if self.constants.contains_key(name) || self.spec.names.iter().any(|other| other.text == name) {
            return ast.at.fail(format!("the name `{name}` is taken"), "Give the constant another name.");
        }
        let (Expr::Number(units), places) = self.number(ast, &mut Context::within(ROOT))? else {
            return ast.at.fail("a constant cannot depend on the input", "Write this out where it is used.");
        };
        self.constants.insert(name.to_owned(), (units, places));
        Ok(())
    }

    pub(super) fn whole_number_at(&mut self, loc: Location, ast: &Ast) -> Checked<Expr> {
        let mut context = Context { is_length: true, ..Context::within(loc.block) };
        let expr = self.whole_number(ast, &mut context)?;
        let is_inside = |&&(name, _): &&(NameId, Span)| self.spec.names[name].loc.order == loc.order;
        match context.mentions.iter().find(is_inside) {
            Some((_, at)) => at.fail("a length cannot depend on itself", "Use a name from an earlier place."),
            None => self.seen_from(loc, expr, &context),
        }
    }

    pub(super) fn truth(&mut self, ast: &Ast, context: &mut Context) -> Checked<Expr> {
        match self.term(ast, context)? {
            Term::Truth(test) => Ok(test),
            Term::Number(Expr::Number(_), _) => {
                ast.at.fail("expected a comparison", "A comma groups three digits, as in `200,000`.")
            }
            _ => ast.at.fail("expected a comparison", "A rule looks like `1 <= n <= 2*10^5`, on a line of its own."),
        }
    }

    pub(super) fn whole_number(&mut self, ast: &Ast, context: &mut Context) -> Checked<Expr> {
        match self.number(ast, context)? {
            (expr, 0) => Ok(expr),
            _ => ast.at.fail("expected a whole number", "Decimals can be added, subtracted and multiplied."),
        }
    }

    pub(super) fn number(&mut self, ast: &Ast, context: &mut Context) -> Checked<(Expr, u32)> {
        self.term(ast, context).and_then(|term| self.as_number(term, ast.at))
    }

    pub(super) fn as_number(&self, term: Term, at: Span) -> Checked<(Expr, u32)> {
        match term {
            Term::Number(expr, places) => Ok((expr, places)),
            Term::Word(name) => {
                let name = &self.spec.names[name].text;
                at.fail(format!("`{name}` is a string"), format!("Its length is `len({name})`."))
            }
            Term::Quoted(_) => {
                at.fail("expected a number", "A name is a string only with a rule such as `s matches [a-z]+`.")
            }
            Term::Letter(_) => at.fail("this is a character", "Compare it with one in quotes, as in `s[1] != \"0\"`."),
            Term::Truth(_) => {
                at.fail("expected a number", "A rule stands on a line of its own, apart from the layout.")
            }
        }
    }

    fn word(&mut self, ast: &Ast, context: &mut Context) -> Checked<NameId> {
        match self.term(ast, context)? {
            Term::Word(name) => Ok(name),
            _ => ast.at.fail("expected a string", "A name is a string only with a rule such as `s matches [a-z]+`."),
        }
    }

    pub(super) fn term(&mut self, ast: &Ast, context: &mut Context) -> Checked<Term> {
        let term = match &ast.form {
            Form::Number(units, places) => Term::Number(Expr::Number(*units), *places),
            Form::Quoted(text) => Term::Quoted(text.clone()),
            Form::Name(text) if self.constants.contains_key(text) => {
                Term::Number(Expr::Number(self.constants[text].0), self.constants[text].1)
            }
            Form::Name(_) => {
                let name = self.named(ast, context.branch)?;
                context.mentions.push((name, ast.at));
                let own = &self.spec.names[name];
                if own.is_word() { Term::Word(name) } else { Term::Number(Expr::Value(name), own.places()) }
            }
            Form::Bars(inner) => match self.term(inner, context)? {
                Term::Word(name) => Term::Number(Expr::Value(name), 0),
                term => self.as_number(term, inner.at).map(absolute)?,
            },
            Form::Call(function, arguments) => self.call(function, arguments, ast.at, context)?,
            Form::Binary(op, a, b) => self.binary(*op, a, b, context)?,
            // LaTeX puts an exponent in braces, as in `10^{9}`, which parses as a set of one member.
            Form::Set(only) if only.len() == 1 => self.term(&only[0], context)?,
            Form::Set(_) => return ast.at.fail("a set follows `in`", "Write `x in {1, 2, 5}`."),
            Form::Pick(name, positions) => self.pick(name, positions, ast.at, context)?,
            Form::NotIn(one, set) => {
                Term::Truth(self.truth(&Ast::new(ast.at, Form::In(one.clone(), set.clone())), context)?.negated())
            }
            Form::In(one, set) => {
                let Form::Set(members) = &set.form else {
                    return set.at.fail("expected a set", "Write `x in {1, 2, 5}`, or `x in a` on a line of its own.");
                };
                let any: Vec<Expr> =
                    members.iter().map(|member| self.comparison(Op::Equal, one, member, context)).try_collect()?;
                Term::Truth(any.into_iter().reduce(|a, b| a.with(Op::Or, b)).expect("a set is never empty"))
            }
        };
        match term {
            Term::Number(Expr::Number(mut units), mut places) => {
                while places > 0 && units % 10 == 0 {
                    (units, places) = (units / 10, places - 1);
                }
                let fits = units.abs() <= MAX_VALUE && places <= 36;
                if fits { Ok(Term::Number(Expr::Number(units), places)) } else { Err(too_many_digits(ast.at)) }
            }
            Term::Number(_, places) if places > 36 => Err(too_many_digits(ast.at)),
            term => Ok(term),
        }
    }

    fn binary(&mut self, op: Op, a: &Ast, b: &Ast, context: &mut Context) -> Checked<Term> {
        Ok(match op {
            Op::And | Op::Or => Term::Truth(self.truth(a, context)?.with(op, self.truth(b, context)?)),
            _ if op.is_comparison() => Term::Truth(self.comparison(op, a, b, context)?),
            Op::Multiply => {
                let (a, b) = (self.number(a, context)?, self.number(b, context)?);
                Term::Number(a.0.with(op, b.0), a.1 + b.1)
            }
            Op::Divide | Op::Remainder | Op::Power | Op::Gcd => {
                match (op, self.whole_number(a, context)?, self.whole_number(b, context)?) {
                    (Op::Power, Expr::Number(10), Expr::Number(power @ -36..0)) => {
                        Term::Number(Expr::Number(1), -power as u32)
                    }
                    (Op::Divide | Op::Remainder, _, Expr::Number(0)) => {
                        return b.at.fail("this is zero", "Divide by something else.");
                    }
                    (_, a, b) => Term::Number(a.with(op, b), 0),
                }
            }
            _ => aligned(op, self.number(a, context)?, self.number(b, context)?)
                .map_or_else(|| Err(too_many_digits(a.at.to(b.at))), |(expr, places)| Ok(Term::Number(expr, places)))?,
        })
    }

    pub(super) fn comparison(&mut self, op: Op, a: &Ast, b: &Ast, context: &mut Context) -> Checked<Expr> {
        let (is_equality, at) = (matches!(op, Op::Equal | Op::Differ), a.at.to(b.at));
        if let (left @ [_, _, ..], right, true) = (&a.conjuncts()[..], b.conjuncts(), is_equality) {
            if left.len() != right.len() {
                return at.fail("these have different numbers of members", "Write such as `(x, y) != (0, 0)`.");
            }
            let members: Vec<Expr> =
                left.iter().zip(right).map(|(a, b)| self.comparison(op, a, b, context)).try_collect()?;
            let joint = if op == Op::Equal { Op::And } else { Op::Or };
            return Ok(members.into_iter().reduce(|a, b| a.with(joint, b)).expect("a pair has members"));
        }
        if let (Op::AtMost, Some((first, behind)), Some((second, ahead))) = (op, in_prefix(a), in_prefix(b)) {
            let name = self.word(first, context)?;
            if self.word(second, context)? == name && ahead != behind {
                return Ok(Pick { name, at: Vec::new(), part: Part::Leads(ahead, behind) }.into());
            }
        }
        let code = |text: &str| Expr::Number(text.as_bytes()[0].into());
        let same = match (self.term(a, context)?, self.term(b, context)?) {
            (Term::Letter(a), Term::Letter(b)) => return Ok(a.with(op, b)),
            (Term::Letter(a), Term::Quoted(b)) if b.len() == 1 => return Ok(a.with(op, code(&b))),
            (Term::Quoted(a), Term::Letter(b)) if a.len() == 1 => return Ok(code(&a).with(op, b)),
            (Term::Letter(letter), Term::Word(name)) | (Term::Word(name), Term::Letter(letter))
                if is_equality && self.spec.names[name].is_word() =>
            {
                let first = Pick { name, at: vec![Expr::Number(1)], part: Part::Value };
                Expr::Value(name).with(Op::Equal, Expr::Number(1)).with(Op::And, letter.with(Op::Equal, first.into()))
            }
            (Term::Word(a), Term::Word(b)) if is_equality => Expr::Same(a, b),
            (Term::Word(name), Term::Quoted(text)) | (Term::Quoted(text), Term::Word(name)) if is_equality => {
                Expr::Spelled(name, text)
            }
            (Term::Number(Expr::Value(first), _), Term::Number(Expr::Value(second), _)) if first == second => {
                let text = &self.spec.names[first].text;
                let advice = format!("For two values of an array, see `distinct({text})` and `sorted({text})`.");
                return at.fail("this compares a value with itself", advice);
            }
            (first, second) => {
                let (first, second) = (self.as_number(first, a.at)?, self.as_number(second, b.at)?);
                self.reject_likely_slip(a, &first, &second)?;
                self.reject_likely_slip(b, &second, &first)?;
                return aligned(op, first, second).map(|(test, _)| test).ok_or_else(|| too_many_digits(at));
            }
        };
        Ok(if op == Op::Equal { same } else { same.negated() })
    }

    /// Rejects one side of a comparison that is legal but almost surely a slip, such as `1/2` compared with a decimal.
    /// Each side comes with its number of decimal places.
    fn reject_likely_slip(&self, ast: &Ast, (side, places): &(Expr, u32), other: &(Expr, u32)) -> Checked<()> {
        let written = self.spec.source.excerpt(ast.at);
        let is_literal =
            written.trim_start_matches(['-', '−', '–']).bytes().all(|byte| b"0123456789.,".contains(&byte));
        let is_decimal = *places > 0 || is_literal && written.contains('.');
        let has_one_group = is_literal && written.matches(',').count() == 1 && !written.ends_with(",000");
        let is_one_letter = |name: NameId| {
            let Kind::Word(alternatives) = &self.spec.names[name].kind else { return false };
            matches!(&alternatives[..], [pieces] if matches!(&pieces[..], [only] if !only.is_flexible() && only.most == Expr::Number(1)))
        };
        match (&ast.form, side) {
            (_, Expr::Number(_)) if is_decimal && matches!(other, (Expr::Value(_), 0)) => {
                let name = self.spec.names[other.0.names()[0]].label();
                let advice =
                    format!("Add a rule such as `decimals({name}, 3)`, or write a whole number with no point.");
                ast.at.fail(format!("this is a decimal, but `{name}` is a whole number"), advice)
            }
            _ if has_one_group && other.1 > 0 => {
                ast.at.fail("this comma may group digits, or start the decimals", "Write a point, or leave it out.")
            }
            (Form::Binary(Op::Divide, ..), _) if other.1 > 0 => {
                ast.at.fail("`/` rounds down", "Write a decimal, or multiply the other side.")
            }
            (_, &Expr::Value(name)) if is_one_letter(name) => {
                ast.at.fail("its pattern allows just one character", "End the pattern with `+`, as in `[a-z]+`.")
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, function: &str, arguments: &[Ast], at: Span, context: &mut Context) -> Checked<Term> {
        let lower = function.to_lowercase();
        Ok(match (lower.as_str(), arguments) {
            ("len", [word]) => Term::Number(Expr::Value(self.word(word, context)?), 0),
            ("balanced", [word]) => Term::Truth(Expr::Balanced(self.word(word, context)?)),
            ("subsequence" | "substring", [part, whole]) => {
                Term::Truth(Expr::Inside(self.word(part, context)?, self.word(whole, context)?, lower == "substring"))
            }
            ("prime", [number]) => Term::Truth(Expr::Prime(self.whole_number(number, context)?.into())),
            ("abs", [number]) => absolute(self.number(number, context)?),
            ("min" | "max" | "gcd", [first, middle @ .., last]) => {
                let op = match lower.as_str() {
                    "min" => Op::Min,
                    "max" => Op::Max,
                    _ => Op::Gcd,
                };
                let joined = |a: Ast, b: &Ast| Ast::new(at, Form::Binary(op, a.into(), b.clone().into()));
                self.binary(op, &middle.iter().fold(first.clone(), joined), last, context)?
            }
            ("index", [ast, level @ ..]) => {
                let name = self.named(ast, context.branch)?;
                let outward = match level {
                    [] => 0,
                    [Ast { form: Form::Number(level @ 1..=9, 0), .. }] => *level as usize - 1,
                    _ => return Err(misused(function, at)),
                };
                let alone =
                    || ast.at.error("this value is not repeated", "Only a value in an array or a block has an index.");
                let block = self.spec.loops_around(name).nth(outward).ok_or_else(alone)?;
                if context.is_length && self.spec.encloses(block, context.scope) {
                    self.spec.blocks[block].is_parallel = true;
                } else {
                    context.mentions.push((name, ast.at));
                }
                Term::Number(Expr::Index(block), 0)
            }
            ("previous", [ast]) => self.previous(ast, at, context)?,
            ("sum" | "count", [_]) | ("count", [_, _]) => self.total(&lower, arguments, at, context)?,
            (FRACTION, _) => {
                let advice = "Multiply both sides, or write `/`, which rounds down.";
                return at.fail("`\\frac` can only be a whole bound, as in `m <= \\frac{n}{2}`", advice);
            }
            // A name before a bracket, as in `n(n-1)`, is a product and not a call.
            (_, [factor]) if !self.candidates(function).is_empty() && usage_of(&lower).is_none() => {
                self.binary(Op::Multiply, &Ast::new(at, Form::Name(function.to_owned())), factor, context)?
            }
            ("max" | "min" | "gcd", [_]) => self.total(&lower, arguments, at, context)?,
            ("lines", [literal]) => self.lines(literal, at, context)?,
            ("before", [inner]) => self.before(inner, at, context)?,
            ("subtree", [vertex]) => self.subtree(vertex, at, context)?,
            _ => return Err(misused(function, at)),
        })
    }

    fn previous(&mut self, ast: &Ast, at: Span, context: &mut Context) -> Checked<Term> {
        let name = self.named(ast, context.branch)?;
        let (own, block) = (&self.spec.names[name], self.spec.block_of(name));
        if !self.spec.blocks[block].repeats() {
            return at.fail("only a repeated value has a previous one", "Use it on an array, or on a name in a block.");
        }
        // The previous value is known from the start of a repetition, so it is ordered before every name in the block.
        let (text, places, is_word) = (format!("the previous {}", own.text), own.places(), own.is_word());
        let loc = Location { order: self.order_at_start(block), ..own.loc };
        let hidden = self.declare(text, at, Kind::Previous(name), loc)?;
        self.spec.names[name].is_kept = true;
        self.spec.blocks[block].hidden.push(hidden);
        context.mentions.extend([(name, at), (hidden, at)]);
        context.carried.push(block);
        Ok(if is_word { Term::Word(hidden) } else { Term::Number(Expr::Value(hidden), places) })
    }
}

/// Recognises `count(prefix(s), "x")`, and gives the string and the character.
fn in_prefix(ast: &Ast) -> Option<(&Ast, u8)> {
    let Form::Call(count, arguments) = &ast.form else { return None };
    let (Form::Call(prefix, word), Form::Quoted(letter)) = arguments.iter().map(|one| &one.form).collect_tuple()?
    else {
        return None;
    };
    let is_meant = count.eq_ignore_ascii_case("count") && prefix.eq_ignore_ascii_case("prefix");
    word.iter().exactly_one().ok().zip(letter.bytes().exactly_one().ok()).filter(|_| is_meant)
}

fn absolute((expr, places): (Expr, u32)) -> Term {
    Term::Number(Expr::Abs(expr.into()), places)
}

/// Scales both sides to the same number of decimal places and joins them with `op`. Returns `None` if scaling makes a
/// constant too large.
fn aligned(op: Op, a: (Expr, u32), b: (Expr, u32)) -> Option<(Expr, u32)> {
    let places = a.1.max(b.1);
    let scaled = |(expr, own): (Expr, u32)| {
        Some(expr.with(Op::Multiply, Expr::Number(Int::pow(10, places - own))))
            .filter(|scaled| !matches!(scaled, Expr::Number(units) if units.abs() > MAX_VALUE))
    };
    Some((scaled(a)?.with(op, scaled(b)?), places))
}

fn usage_of(function: &str) -> Option<&'static str> {
    USAGES.into_iter().find(|usage| usage.split('(').next() == Some(function))
}

pub fn misused(function: &str, at: Span) -> SpecError {
    if let Some(usage) = usage_of(&function.to_lowercase()) {
        let also = match usage {
            "tree(u, v)" => ", or for parents `tree(p, index(p))`, with `+ 1` if they start at vertex 2",
            "gcd(x, y)" => ", or `gcd(a)` for an array of whole numbers",
            "connected(u, v)" => ", or for a grid `connected(row, \"#\")`",
            "reachable(u, v, 1, n)" => ", or `reachable(u, v, 1)` for a path to every vertex",
            "prefix(s)" => ", only as in `count(prefix(s), \"+\") >= count(prefix(s), \"-\")`",
            "letters(s)" => ", inside `distinct`",
            "forest(u, v)" => ", or for parents `forest(p, index(p))`",
            "disjoint(l, r)" => ", or `disjoint(l, r - 1)` if the intervals may touch",
            _ => "",
        };
        return at.error(format!("`{function}` cannot be used like this"), format!("It is written `{usage}`{also}."));
    }
    let functions = || USAGES.into_iter().filter_map(|usage| usage.split('(').next());
    let advice = match nearest(function, functions()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("There are {}.", functions().join(", ")),
    };
    at.error(format!("there is no function `{function}`"), advice)
}

pub fn covers_one_value(at: Span) -> SpecError {
    let advice = "It covers one repetition of its block. Indent it less, or use `!=` and `<`.";
    at.error("here this rule covers only one value", advice)
}
