//! Lists every element and attribute of `problem.xml`, and what gridstress does with it.

use roxmltree::Node;

use super::Reader;
use crate::load::treatment::Treatment::*;
use crate::load::treatment::{self, Rows};
use crate::model::Result;

/// Each entry holds the names of elements, and what may stand in them. An attribute's name starts with `@`.
const CONTENTS: [(&str, Rows); 17] = [
    (
        "problem",
        &[
            ("@url names judging files assets tags", Honoured),
            ("@revision @short-name statements tutorials documents materials properties stresses", WithoutBearing),
        ],
    ),
    (
        "judging",
        &[
            ("@input-file @output-file @run-count @treat-points-from-checker-as-percent testset", Honoured),
            ("@cpu-name @cpu-speed", WithoutBearing),
        ],
    ),
    (
        "testset",
        &[
            ("@name time-limit memory-limit test-count input-path-pattern answer-path-pattern tests groups", Honoured),
            ("output-path-pattern", WithoutBearing),
        ],
    ),
    ("tests groups dependencies", &[("test group dependency", Honoured)]),
    ("test", &[("@cmd @from-file @sample @points @group", Honoured), ("@method @description", WithoutBearing)]),
    ("group", &[("@name @points @points-policy dependencies", Honoured), ("@feedback-policy", WithoutBearing)]),
    ("dependency", &[("@group", Honoured)]),
    ("files", &[("resources executables", Honoured), ("attachments", WithoutBearing)]),
    ("resources executables", &[("file executable", Honoured)]),
    ("file", &[("@path @for-types assets", Honoured), ("@type @main stages", WithoutBearing)]),
    (
        "assets",
        &[
            ("checker interactor validators validator solutions asset", Honoured),
            ("scorer arbiter strategy programs", Refused("a program of the package decides how it is judged")),
        ],
    ),
    ("checker", &[("@type source", Honoured), ("@name binary copy testset", WithoutBearing)]),
    ("interactor", &[("source", Honoured), ("binary", WithoutBearing), ("runs", Refused("the problem is multi-pass"))]),
    ("validators solutions", &[("validator solution", Honoured)]),
    ("validator executable", &[("source", Honoured), ("binary testset", WithoutBearing)]),
    ("solution", &[("@tag source extra-tags", Honoured), ("@note binary", WithoutBearing)]),
    ("extra-tag", &[("@tag @group @testset", Honoured)]),
];

impl Reader<'_> {
    /// Fails on anything within `node` that is unknown or refused, since it may bear on a verdict.
    pub(super) fn check(&self, node: Node<'_, '_>) -> Result<()> {
        let tag = node.tag_name().name();
        let rows = CONTENTS.iter().find(|(names, _)| names.split(' ').any(|name| name == tag));
        let Some(&(_, rows)) = rows else { return node.children().try_for_each(|child| self.check(child)) };
        let attributes =
            node.attributes().filter(|it| it.namespace().is_none()).map(|it| (format!("@{}", it.name()), None));
        let children = node.children().filter(Node::is_element).map(|it| (it.tag_name().name().to_owned(), Some(it)));
        for (name, child) in attributes.chain(children) {
            let fault = |message: String| Err(self.fault(child.unwrap_or(node), message));
            match treatment::of(rows, &name) {
                Some(Honoured) => child.map_or(Ok(()), |child| self.check(child))?,
                Some(WithoutBearing) => {}
                Some(Refused(need)) => return fault(treatment::refusal(&format!("by <{name}>, {need}"))),
                None => {
                    let name = name.strip_prefix('@').map_or(format!("<{name}>"), |it| format!("the attribute `{it}`"));
                    return fault(format!("{name} is unknown in <{tag}>, and may bear on a verdict"));
                }
            }
        }
        Ok(())
    }

    /// Gives an attribute's value, which must be one of these words if it is there.
    pub(super) fn choice(&self, node: Node<'_, '_>, key: &str, words: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = node.attribute(key) else { return Ok(None) };
        let known = words.iter().copied().find(|word| word.eq_ignore_ascii_case(value.trim()));
        known
            .map(Some)
            .ok_or_else(|| self.fault(node, format!("`{key}` takes {}, and not `{value}`", words.join(" or "))))
    }

    pub(super) fn is_set(&self, node: Node<'_, '_>, key: &str) -> Result<bool> {
        Ok(self.choice(node, key, &["true", "false"])? == Some("true"))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_manual_has_this_table() {
        for (names, rows) in CONTENTS {
            let place = names.split(' ').map(|name| format!("`<{name}>`")).join(", ");
            treatment::require_in_manual(&place, treatment::names(rows));
        }
    }
}
