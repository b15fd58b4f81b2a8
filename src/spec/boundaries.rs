//! Lists the boundary conditions of a spec, such as `n = 1` or each of its alternatives, and finds those that an input
//! reaches.

use super::bounds::Bounds;
use super::expr::{Expr, Int, Op};
use super::model::{BlockId, Kind, NameId, Node, Repeat, RuleId, Spec, Step, Test};
use super::state::State;
use crate::support::text::thousands;

pub struct Boundary {
    /// Reports show this text, such as `k = n`.
    pub label: String,
    /// Whether a number is at a constant bound that is far from zero, which only a large input or value reaches.
    pub is_extreme: bool,
    trigger: Trigger,
}

#[derive(PartialEq)]
enum Trigger {
    /// The boundary is reached if this expression is true at the point where the rule is checked.
    Holds(RuleId, Expr),
    /// The boundary is reached if the block runs (`true`) or if it is skipped (`false`).
    Runs(BlockId, bool),
    /// The boundary is reached if the string matches its pattern with this index.
    Fits(NameId, usize),
}

/// Holds the boundaries that an input has not reached yet. The reader updates it after each step.
pub struct BoundaryTracker<'a> {
    pub pending: Vec<&'a Boundary>,
}

impl BoundaryTracker<'_> {
    /// Removes the boundaries that the step has reached. `fits` tells whether the string just read matches the pattern
    /// with a given index.
    pub fn after_step(&mut self, state: &State<'_>, step: &Step, fits: impl Fn(NameId, usize) -> bool) {
        self.pending.retain(|boundary| match &boundary.trigger {
            Trigger::Holds(rule, test) => !step.rules.contains(rule) || state.eval(test) == 0,
            Trigger::Fits(name, pattern) => {
                !matches!(step.node, Node::Value(read) if read == *name && fits(read, *pattern))
            }
            Trigger::Runs(..) => true,
        });
    }

    pub fn after_block(&mut self, block: BlockId, has_run: bool) {
        self.pending.retain(|boundary| boundary.trigger != Trigger::Runs(block, has_run));
    }
}

impl Spec {
    pub(super) fn boundaries(&self, bounds: &Bounds) -> Vec<Boundary> {
        let rules = self.rules.iter().enumerate().filter_map(|(id, rule)| match &rule.test {
            Test::Holds(test) => Some(self.of_rule(bounds, id, test)),
            Test::List(..) => None,
        });
        rules.flatten().chain(self.alternatives()).collect()
    }

    fn of_rule(&self, bounds: &Bounds, rule: RuleId, test: &Expr) -> Vec<Boundary> {
        let parts = test.operands(Op::Or).into_iter().flat_map(|choice| choice.operands(Op::And));
        let equations = parts.filter_map(|part| match part {
            Expr::Binary(op @ (Op::Less | Op::AtMost), low, high) => {
                let gap = Int::from(*op == Op::Less);
                Some(match (&**low, &**high) {
                    (Expr::Number(least), other) => (other.clone(), Expr::Number(least + gap)),
                    (other, Expr::Number(most)) => (other.clone(), Expr::Number(most - gap)),
                    (low, high) => (low.clone(), high.clone().plus(-gap)),
                })
            }
            Expr::Binary(Op::Equal, a, b) if part != test => Some((Expr::clone(a), Expr::clone(b))),
            _ => None,
        });
        let boundary = |(subject, end): (Expr, Expr)| {
            let value = match (&subject, &end) {
                (Expr::Index(_), _) => return None,
                (&(Expr::Value(name) | Expr::Parallel(name, _)), &Expr::Number(number)) => {
                    bounds.ranges[name].contains(number).then(|| self.names[name].readable(number))?
                }
                _ => self.spelled(&end)?,
            };
            let label = format!("{} = {value}", self.spelled(&subject)?);
            let is_extreme = matches!(end, Expr::Number(number) if number.abs() > 2);
            Some(Boundary { label, is_extreme, trigger: Trigger::Holds(rule, subject.with(Op::Equal, end)) })
        };
        equations.filter_map(boundary).collect()
    }

    fn alternatives(&self) -> Vec<Boundary> {
        let line_of = |block: BlockId| format!("`{}`", self.source.excerpt(self.blocks[block].at));
        let mut all = Vec::new();
        let mut add = |label: String, trigger: Trigger| all.push(Boundary { label, is_extreme: false, trigger });
        for step in self.blocks.iter().flat_map(|block| &block.steps) {
            match step.node {
                Node::Either(ref kinds) => {
                    for &kind in kinds {
                        add(format!("a line {}", line_of(kind)), Trigger::Runs(kind, true));
                    }
                }
                Node::Block(block) if matches!(self.blocks[block].repeat, Repeat::If(_)) => {
                    add(format!("{} met", line_of(block)), Trigger::Runs(block, true));
                    add(format!("{} not met", line_of(block)), Trigger::Runs(block, false));
                }
                Node::Value(name) => {
                    if let Kind::Word(patterns) = &self.names[name].kind
                        && patterns.len() > 1
                    {
                        for index in 0..patterns.len() {
                            let label = format!("{} fits its pattern {}", self.names[name].text, index + 1);
                            add(label, Trigger::Fits(name, index));
                        }
                    }
                }
                _ => {}
            }
        }
        all
    }

    /// Writes an expression as text for a label. Returns `None` for anything but plain arithmetic.
    fn spelled(&self, expr: &Expr) -> Option<String> {
        Some(match expr {
            Expr::Number(number) => u64::try_from(*number).map_or_else(|_| number.to_string(), thousands),
            Expr::Value(name) | Expr::Parallel(name, _) => match &self.names[*name] {
                own if own.is_total() => self.source.excerpt(own.at).to_owned(),
                own => own.label(),
            },
            Expr::Index(_) => "its index".to_owned(),
            Expr::Abs(inner) => format!("|{}|", self.spelled(inner)?),
            Expr::Binary(op, a, b) => {
                let (sign, b) = match (op, &**b) {
                    (Op::Add, &Expr::Number(less @ ..0)) => (" - ", &Expr::Number(-less)),
                    (Op::Add, b) => (" + ", b),
                    (Op::Subtract, b) => (" - ", b),
                    (Op::Multiply, b) => ("*", b),
                    (Op::Divide, b) => ("/", b),
                    (Op::Power, b) => ("^", b),
                    (Op::Min, b) => return Some(format!("min({}, {})", self.spelled(a)?, self.spelled(b)?)),
                    (Op::Max, b) => return Some(format!("max({}, {})", self.spelled(a)?, self.spelled(b)?)),
                    _ => return None,
                };
                let operand = |inner: &Expr| {
                    let is_sum = matches!(inner, Expr::Binary(Op::Add | Op::Subtract, ..));
                    self.spelled(inner).map(|text| if is_sum { format!("({text})") } else { text })
                };
                format!("{}{sign}{}", operand(a)?, operand(b)?)
            }
            _ => return None,
        })
    }
}
