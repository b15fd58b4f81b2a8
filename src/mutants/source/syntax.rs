//! Parses a source file into a list of sites, which are syntax nodes that know their ancestors.

use std::iter::successors;

use std::rc::Rc;

use tree_sitter::{Node, Parser, Tree};

use crate::support::text::words;

/// Nodes that are nested deeper than this are ignored, since the work for each site grows with its depth.
const MAX_DEPTH: usize = 120;
const MAX_CONTEXT_BYTES: usize = 40;
/// Statements that start with one of these are not mutated, since they only read input, assert or set up the runtime.
const BOILERPLATE: [&str; 14] = [
    "assert",
    "static_assert",
    "cin",
    "cerr",
    "scanf",
    "freopen",
    "ios",
    "ios_base",
    "cout.tie",
    "sys.setrecursionlimit",
    "threading",
    "System.err",
    "import",
    "if __name__ ==",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// The C++ grammar, which is also used for C.
    Cpp,
    Java,
    Python,
}

#[derive(Clone)]
pub struct Site<'a> {
    pub grammar: Grammar,
    pub node: Node<'a>,
    /// The name of the field that this node fills in its parent, such as `condition`.
    pub field: &'a str,
    source: &'a str,
    parent: Option<Rc<Site<'a>>>,
}

impl Grammar {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "c" | "cpp" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    pub(super) fn parse(self, text: &str) -> Option<Tree> {
        let language = match self {
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).expect("the grammars are built with the parser");
        parser.parse(text, None)
    }
}

/// Lists the sites of a tree in the order of the text. Strings are skipped.
pub fn sites<'a>(grammar: Grammar, source: &'a str, tree: &'a Tree) -> Vec<Site<'a>> {
    let root = Site { grammar, node: tree.root_node(), field: "", source, parent: None };
    let (mut waiting, mut sites) = (vec![(root, 0)], Vec::new());
    while let Some((site, depth)) = waiting.pop() {
        if depth < MAX_DEPTH && !site.kind().contains("string") {
            waiting.extend(site.children().into_iter().rev().map(|child| (child, depth + 1)));
            sites.push(site);
        }
    }
    sites
}

impl<'a> Site<'a> {
    pub fn kind(&self) -> &'a str {
        self.node.kind()
    }

    pub fn text(&self) -> &'a str {
        &self.source[self.node.byte_range()]
    }

    /// Returns the child nodes, without punctuation and comments.
    pub fn children(&self) -> Vec<Self> {
        let (parent, mut cursor, mut children) = (Rc::new(self.clone()), self.node.walk(), Vec::new());
        let mut has_more = cursor.goto_first_child();
        while has_more {
            let (node, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
            if node.is_named() && !node.kind().contains("comment") {
                children.push(Self { node, field, parent: Some(Rc::clone(&parent)), ..*self });
            }
            has_more = cursor.goto_next_sibling();
        }
        children
    }

    pub fn part(&self, field: &'static str) -> Option<Self> {
        let node = self.node.child_by_field_name(field)?;
        Some(Self { node, field, parent: Some(Rc::new(self.clone())), ..*self })
    }

    /// Returns the text of the child in `field`, or an empty text if there is none.
    pub fn text_of(&self, field: &'static str) -> &'a str {
        self.node.child_by_field_name(field).map_or("", |node| &self.source[node.byte_range()])
    }

    pub fn parent(&self) -> Option<&Self> {
        self.parent.as_deref()
    }

    pub fn parent_kind(&self) -> &'a str {
        self.parent().map_or("", Self::kind)
    }

    /// Iterates over this site and then its ancestors, up to the root.
    pub fn outward(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |site| site.parent())
    }

    /// Returns the left operand, the operator and the right operand, if this is a binary operation.
    pub fn operation(&self) -> Option<(Self, &'a str, Self)> {
        let kinds = ["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"];
        let [left, right] = <[Self; 2]>::try_from(kinds.contains(&self.kind()).then(|| self.children())?).ok()?;
        let operator = self.source[left.node.end_byte()..right.node.start_byte()].trim();
        Some((left, operator, right))
    }

    /// Returns the function's unqualified name and the arguments, if this is a call.
    pub fn call(&self) -> Option<(&'a str, Vec<Self>)> {
        let field = match self.kind() {
            "call" | "call_expression" => "function",
            "method_invocation" => "name",
            _ => return None,
        };
        Some((self.text_of(field).rsplit([':', '.']).next()?, self.part("arguments")?.children()))
    }

    /// Returns the statement, such as an `if` or a `while`, of which this site is the whole condition.
    pub fn governed(&self) -> Option<&Self> {
        let is_wrapper = |site: &Self| matches!(site.kind(), "condition_clause" | "parenthesized_expression");
        let outer = self.parent().filter(|parent| is_wrapper(parent)).unwrap_or(self);
        let is_whole = outer.field == "condition" && !is_wrapper(self) && !self.kind().contains("declaration");
        outer.parent().filter(|owner| is_whole && self.field != "initializer" && !owner.kind().contains("expression"))
    }

    pub fn is_boilerplate(&self) -> bool {
        let opens = |site: &Self| {
            let text = site.text().trim_start_matches("std::");
            let ends_word = |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
            BOILERPLATE.iter().any(|start| text.strip_prefix(start).is_some_and(ends_word))
        };
        let statement = self.outward().find(|site| site.kind().ends_with("statement"));
        statement.is_some_and(opens) || self.outward().any(|site| site.kind() == "template_argument_list")
    }

    /// Returns the code to quote before and after a replacement. A lone token is quoted with its parent, if that is
    /// short, so that a reader can find it.
    pub fn in_context(&self, replacement: &str) -> [String; 2] {
        let is_leaf = self.node.named_child_count() == 0;
        let outer = self.parent().filter(|parent| is_leaf && parent.text().len() <= MAX_CONTEXT_BYTES).unwrap_or(self);
        let before = &self.source[outer.node.start_byte()..self.node.start_byte()];
        let after = &self.source[self.node.end_byte()..outer.node.end_byte()];
        [outer.text().to_owned(), [before, replacement, after].concat()]
    }

    pub fn java_entry(&self) -> Option<(usize, String)> {
        if self.kind() != "method_declaration" || self.text_of("name") != "main" {
            return None;
        }
        let arguments = words(self.text_of("parameters")).last()?;
        Some((self.part("body")?.node.start_byte() + 1, arguments.to_owned()))
    }
}
