//! Looks up names, and checks that each has a single value at the point where it is used.

use itertools::Itertools;

use super::context::{Compiler, Context};
use crate::spec::error::{Checked, Span, SpecError};
use crate::spec::expr::Expr;
use crate::spec::model::{BlockId, Location, NameId};
use crate::spec::syntax::{Ast, Form};

/// Problem statements write an element of `a` as `a_i`, `a_{i,j}` or `ai`, so these endings are stripped from a name.
const SUBSCRIPTS: [&str; 9] = ["_ij", "_i", "_j", "ᵢⱼ", "ᵢ", "ⱼ", "ij", "i", "j"];

impl Compiler {
    /// Returns the names that this text may mean. There are several if alternatives share a name.
    pub(super) fn candidates(&self, text: &str) -> Vec<NameId> {
        let declared = || (0..self.spec.names.len()).filter(|&name| !self.spec.names[name].is_hidden());
        let spelled = |text: &str| -> Vec<NameId> {
            let exact = Vec::from_iter(declared().filter(|&name| self.spec.names[name].text == text));
            let loose = declared().filter(|&name| self.spec.names[name].text.eq_ignore_ascii_case(text));
            if exact.is_empty() { loose.collect() } else { exact }
        };
        let repeated = |stem: &str| {
            Vec::from_iter(spelled(stem).into_iter().filter(|&name| self.spec.loops_around(name).next().is_some()))
        };
        let stems = SUBSCRIPTS.iter().filter_map(|subscript| text.strip_suffix(subscript)).map(repeated);
        std::iter::once(spelled(text)).chain(stems).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Rejects a rule that mixes subscripts, such as `a_i != b_j`. It would be about every pair of values, which the
    /// notation cannot express.
    pub(super) fn require_one_position(&self, ast: &Ast) -> Checked<()> {
        let is_declared = |text: &str| self.spec.names.iter().any(|name| name.text.eq_ignore_ascii_case(text));
        let subscripted =
            ast.names().into_iter().filter(|text| !is_declared(text) && !self.candidates(text).is_empty());
        match subscripted.map(|text| text.ends_with(['j', 'ⱼ'])).all_equal() {
            true => Ok(()),
            false => ast.at.fail(
                "a rule cannot compare every pair of values",
                "See `distinct(a)` and `previous(a)`, or put this in a validator.",
            ),
        }
    }

    /// Returns the declaration of a name that is visible from `scope`, or all of them if they are in alternatives.
    pub(super) fn all_named(&self, ast: &Ast, scope: BlockId) -> Checked<Vec<NameId>> {
        let Form::Name(text) = &ast.form else {
            return ast.at.fail("expected a name", "Only a name of the layout can stand here.");
        };
        let all = self.candidates(text);
        let is_here = |&name: &NameId| self.spec.encloses(self.branch_of(self.spec.block_of(name)), scope);
        match all.iter().copied().find(is_here) {
            Some(name) => Ok(vec![name]),
            None if all.is_empty() => Err(self.unknown(text, ast.at)),
            None => Ok(all),
        }
    }

    pub(super) fn named(&self, ast: &Ast, scope: BlockId) -> Checked<NameId> {
        match self.all_named(ast, scope)?[..] {
            [only] => Ok(only),
            _ => ast.at.fail("several alternatives have this name", "Give the one that is meant a name of its own."),
        }
    }

    fn unknown(&self, text: &str, at: Span) -> SpecError {
        let names = self.spec.names.iter().filter(|name| !name.is_hidden()).map(|name| name.text.as_str());
        let advice = match nearest(text, names.clone()) {
            _ if text == "i" => "The position of a value of `a` is `index(a)`.".to_owned(),
            _ if text.ends_with("_ji") => "A matrix that equals its transpose is `symmetric(a)`.".to_owned(),
            _ if text.contains(['+', '-']) => {
                "The value before one of `a` is `previous(a)`; see also `sorted(a)`.".to_owned()
            }
            _ if text.rsplit_once('_').is_some_and(|(_, index)| index.parse::<u32>().is_ok()) => {
                "A rule for one value of `a` is written `a[1] == 0`.".to_owned()
            }
            Some(name) => format!("Did you mean `{name}`?"),
            None => format!("Its names are {}. A constant is written `const {text} = 5`.", names.take(12).join(", ")),
        };
        at.error(format!("the layout has no `{text}`"), advice)
    }

    /// Returns the location of the step of `scope` that reads the name, either itself or in an inner block.
    pub(super) fn loc_within(&self, scope: BlockId, name: NameId, at: Span) -> Checked<Location> {
        let own = &self.spec.names[name];
        if !self.spec.encloses(scope, own.loc.block) {
            let advice = format!("Move it to the block around `{}`.", own.text);
            return at.fail(format!("this rule stands in a block that has no `{}`", own.text), advice);
        }
        Ok(self.spec.between(scope, own.loc.block).last().map_or(own.loc, |block| self.spec.blocks[block].loc))
    }

    /// Checks that each name in the expression has a single value at `loc`. An earlier array of the same length as a
    /// block around `loc` is allowed, and stands for its element at the same index.
    pub(super) fn seen_from(&mut self, loc: Location, mut expr: Expr, context: &Context) -> Checked<Expr> {
        context.picks.iter().try_for_each(|picked| self.require_read_whole(picked, loc))?;
        for &(name, at) in &context.mentions {
            if !context.carried.is_empty() {
                let advice = "Use it in a comparison, which then starts at the second.";
                return at.fail("`previous` has no value in the first repetition", advice);
            }
            let (own, spec) = (&self.spec.names[name], &self.spec);
            let home = &spec.blocks[own.loc.block];
            let is_parallel = |&block: &BlockId| {
                let other = &spec.blocks[block];
                home.count().is_some()
                    && home.count() == other.count()
                    && spec.encloses(home.loc.block, other.loc.block)
            };
            let is_plain = |leaf: &&Expr| match **leaf {
                Expr::Value(found) => found != name || !own.is_hidden(),
                Expr::Parallel(..) => true,
                Expr::Index(block) => spec.encloses(block, loc.block),
                _ => !leaf.names().contains(&name),
            };

            let parallel = spec.outward(loc.block).find(is_parallel);
            if own.loc.order > loc.order {
                return at.fail(format!("`{}` is read only after this", own.text), "Use a name from an earlier place.");
            } else if spec.encloses(own.loc.block, loc.block) {
                continue;
            } else if let Some(block) = parallel
                && expr.leaves().iter().all(is_plain)
            {
                expr = expr.replacing(name, &Expr::Parallel(name, block));
                (self.spec.names[name].is_kept, self.spec.blocks[block].is_parallel) = (true, true);
            } else {
                let text = &own.text;
                let advice =
                    format!("A name means its value in this repetition or one around it. See also `sum({text})`.");
                return at.fail(format!("`{text}` has no single value here"), advice);
            }
        }
        Ok(expr)
    }
}

pub fn nearest<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distance = |other: &&str| strsim::damerau_levenshtein(&text.to_lowercase(), &other.to_lowercase());
    known.min_by_key(distance).filter(|found| text.len() > 1 && distance(found) <= 1 + text.len() / 4)
}
