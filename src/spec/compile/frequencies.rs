//! Adds the rules that bound how often each number occurs: `degree` and `frequency`.

use itertools::Itertools;

use super::context::{Compiler, Context, ScopedRule};
use super::rules::{degree_call, require_unguarded};
use super::terms::misused;
use crate::spec::error::Checked;
use crate::spec::expr::{Expr, HUGE, Int, NameId, Op};
use crate::spec::model::Property;
use crate::spec::syntax::{Ast, Form};

impl Compiler {
    pub(super) fn add_degree(&mut self, ast: &Ast, rule: &ScopedRule<'_>) -> Checked<()> {
        let Form::Binary(op, a, b) = &ast.form else { unreachable!("a degree is compared") };
        let (is_upper, scope) = (degree_call(a).is_some(), rule.scope);
        let (call, bound) = if is_upper { (a, b) } else { (b, a) };
        let (function, arguments) = degree_call(call).expect("one side is a degree");
        let names = self.names_of(&arguments.iter().collect_vec(), scope)?;
        let loc = self.end_of_lists(&names, scope, ast.at)?;
        let has_others = require_unguarded(rule).is_err();
        let vertices = match (&*function, &names[..]) {
            ("frequency", &[name]) if has_others => self.selected_numbers(name, rule)?,
            _ if has_others => return require_unguarded(rule),
            _ => match self.property(&function, &names, false, scope, ast.at)? {
                Property::Degree { vertices, .. } => vertices,
                _ => unreachable!("a degree is asked for"),
            },
        };
        let (bound, gap) = (self.whole_number_at(loc, bound)?, Int::from(*op == Op::Less));
        let times = match op {
            Op::Differ => return Err(misused(&function, ast.at)),
            Op::Equal => (bound.clone(), bound),
            _ if is_upper => (Expr::Number(0), bound.plus(-gap)),
            _ => (bound.plus(gap), Expr::Number(HUGE)),
        };
        self.add_list(Property::Degree { vertices, times, has_others }, names, scope, ast.at)
    }

    /// Returns the range of the numbers that the `if`s around a rule select from those of a name.
    fn selected_numbers(&mut self, name: NameId, rule: &ScopedRule<'_>) -> Checked<(Expr, Expr)> {
        let (own, at) = (Expr::Value(name), rule.statement.at);
        let no_range = || {
            let advice = "Write it below `if 1 <= a <= k:`, or below `if a != 0:` if 0 is the lower bound of `a`.";
            at.error("`frequency` can depend only on an `if` that selects a range of its numbers", advice)
        };
        // A list that can be sorted is one of numbers, and has more than one value here.
        self.property("sorted", &[name], false, rule.scope, at).map_err(|_| misused("frequency", at))?;
        let (mut low, mut high) = self.spec.written_range(rule.scope, name).unzip();
        for (guard, _) in rule.guards.iter().filter(|(_, block)| block.is_none()) {
            let mut context = Context::within(rule.scope);
            for test in self.truth(guard, &mut context)?.operands(Op::And) {
                let Expr::Binary(op, a, b) = test else { return Err(no_range()) };
                let (other, gap) = (if **a == own { &**b } else { &**a }.clone(), Int::from(*op == Op::Less));
                let is_early = |&one: &NameId| self.spec.names[one].loc.order < self.spec.names[name].loc.order;
                let is_fixed = self.spec.is_invariant_in(rule.scope, &other) && other.names().iter().all(is_early);
                let tighter =
                    |end: Option<Expr>, op: Op, new: Expr| end.into_iter().chain([new]).reduce(|a, b| a.with(op, b));
                match op {
                    _ if !is_fixed || **a != own && **b != own || self.spec.names[name].places() > 0 => {
                        return Err(no_range());
                    }
                    Op::Less | Op::AtMost if **a == own => high = tighter(high, Op::Min, other.plus(-gap)),
                    Op::Less | Op::AtMost => low = tighter(low, Op::Max, other.plus(gap)),
                    Op::Differ if low.as_ref() == Some(&other) => low = Some(other.plus(1)),
                    Op::Differ if high.as_ref() == Some(&other) => high = Some(other.plus(-1)),
                    _ => return Err(no_range()),
                }
            }
        }
        low.zip(high).ok_or_else(no_range)
    }
}
