//! Joins inputs that each hold a few tests into one that holds them all.

use super::expr::Expr;
use super::generate::Drawn;
use super::generate::analysis::Role;
use super::input_spec::InputSpec;
use super::model::{Node, ROOT, Repeat};

/// Where no count bounds the tests, a pack joins at most this many inputs, since a statement seldom allows more tests.
const MAX_UNCOUNTED: usize = 20;

impl InputSpec {
    pub fn is_one_list(&self) -> bool {
        self.list().is_some()
    }

    /// Whether the input is plainly a list of independent tests. Other lists can be joined too, but only the answers
    /// can show that their items are independent.
    pub fn holds_tests(&self) -> bool {
        let is_closed = matches!(self.list(), Some(Repeat::Until(_)));
        self.list().is_some() && (is_closed || self.counts_tests(0) || self.analysis.facts[0].role == Role::Tests)
    }

    /// Joins as many of the first inputs as the rules allow, and says how many that is. Gives `None` unless the whole
    /// input is one list and at least two fit.
    pub fn packed(&self, inputs: &[Vec<u8>]) -> Option<(Drawn, usize)> {
        let list = self.list()?;
        let joined = |count: usize| join(list, &inputs[..count]).filter(|text| self.spec.accepts(text));
        let most = if matches!(list, Repeat::Until(_)) { inputs.len().min(MAX_UNCOUNTED) } else { inputs.len() };
        let count = 1 + Vec::from_iter(2..=most).partition_point(|&count| joined(count).is_some());
        (count > 1).then(|| Some((Drawn { text: joined(count)?, extent: vec![0; self.spec.names.len()] }, count)))?
    }

    /// Gives the way in which the one block that makes up the input repeats.
    fn list(&self) -> Option<&Repeat> {
        let nodes = Vec::from_iter(self.spec.blocks[ROOT].steps.iter().map(|step| &step.node));
        let (Node::Block(block), before) = nodes.split_last()? else { return None };
        let block = Some(&self.spec.blocks[*block]).filter(|block| !block.is_array)?;
        match (before, &block.repeat) {
            ([Node::Value(0), Node::LineEnd], Repeat::Times(Expr::Value(0))) | ([], Repeat::Until(_)) => {
                Some(&block.repeat)
            }
            _ => None,
        }
    }
}

fn join(list: &Repeat, inputs: &[Vec<u8>]) -> Option<Vec<u8>> {
    if let Repeat::Until(closing) = list {
        let closing = closing.as_ref().map(|line| format!("{line}\n")).unwrap_or_default();
        let bodies: Vec<&[u8]> =
            inputs.iter().map(|input| input.strip_suffix(closing.as_bytes())).collect::<Option<_>>()?;
        return Some([bodies.concat(), closing.into_bytes()].concat());
    }
    let (mut tests, mut bodies) = (0, Vec::new());
    for input in inputs {
        let (count, body) = input.split_at(input.iter().position(|&byte| byte == b'\n')?);
        tests += str::from_utf8(count).ok()?.parse::<u64>().ok()?;
        bodies.extend_from_slice(&body[1..]);
    }
    Some([format!("{tests}\n").into_bytes(), bodies].concat())
}

#[cfg(test)]
mod tests {
    use crate::spec::tests::spec;

    fn packed(text: &str, inputs: &[&str]) -> Option<(String, usize)> {
        let inputs = Vec::from_iter(inputs.iter().map(|input| input.as_bytes().to_vec()));
        spec(text).packed(&inputs).map(|(drawn, count)| (String::from_utf8(drawn.text).unwrap(), count))
    }

    #[test]
    fn inputs_are_joined_up_to_the_bound_on_their_sum() {
        let text = "t\nt times:\n  n\n  a[n]\n1 <= t <= 9\n1 <= n <= 5\n1 <= a <= 9\nsum(n) <= 5";
        let inputs = ["2\n1\n7\n1\n8\n", "1\n2\n3 4\n", "1\n2\n5 6\n"];
        assert_eq!(packed(text, &inputs), Some(("3\n1\n7\n1\n8\n2\n3 4\n".to_owned(), 2)));
        assert!(spec(text).holds_tests());
    }

    #[test]
    fn a_closing_line_comes_once() {
        let text = "until \"0\":\n  x\n1 <= x <= 9";
        assert_eq!(packed(text, &["1\n0\n", "2\n3\n0\n"]), Some(("1\n2\n3\n0\n".to_owned(), 2)));
    }

    #[test]
    fn an_input_with_more_than_a_list_is_not_joined() {
        assert_eq!(packed("n k\nn times:\n  x\n1 <= n, k, x <= 9", &["1 1\n1\n", "1 1\n2\n"]), None);
        assert!(!spec("n\nn times:\n  x\n1 <= n, x <= 9").holds_tests());
    }
}
