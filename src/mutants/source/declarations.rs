//! Reads a program's declarations to learn which variables are 64-bit integers, which names are easily confused, and
//! which code is unused.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;

use super::syntax::Site;
use crate::support::text::words;

#[derive(Default)]
pub struct Declarations<'a> {
    wide_types: HashSet<&'a str>,
    /// The names of the 64-bit variables, each with whether it is an array or a container.
    wide_names: HashMap<&'a str, bool>,
    /// The local variables that have no initial value. They would be read as garbage if an assignment to them were
    /// dropped.
    unset: HashSet<&'a str>,
    /// The variables that are read from the input, so that their initial values do not matter.
    read: HashSet<&'a str>,
    /// For each name, the names that it may be confused with, each with the byte range in which both are in scope.
    confusable: HashMap<&'a str, Vec<(&'a str, Range<usize>)>>,
    mentions: HashMap<&'a str, usize>,
}

const MAX_CONFUSABLE: usize = 64;
const READS: [&str; 3] = ["scanf(", "cin >>", "std::cin >>"];

impl<'a> Declarations<'a> {
    pub fn of(sites: &[Site<'a>]) -> Self {
        let mut found = Self { wide_types: ["long", "int64_t", "uint64_t", "__int128"].into(), ..Self::default() };
        found.mentions = words(sites.first().map_or("", Site::text)).counts();
        let reads_input = |site: &Site<'_>| READS.iter().any(|start| site.text().starts_with(start));
        for site in sites {
            match site.kind() {
                "alias_declaration" => found.note_alias(site.text_of("name"), site.text_of("type")),
                "type_definition" => found.note_alias(site.text_of("declarator"), site.text_of("type")),
                "preproc_def" => found.note_alias(site.text_of("name"), site.text_of("value")),
                "declaration" | "field_declaration" | "local_variable_declaration" => found.note_variables(site),
                "parameter_list" | "formal_parameters" => found.note_parameters(site),
                "parameters" | "pattern_list" | "structured_binding_declarator" => {
                    let names = site.children().into_iter().filter(|name| name.kind() == "identifier");
                    found.note_confusable(names.map(|name| name.text()), site);
                }
                "identifier" if site.outward().take(8).any(reads_input) => _ = found.read.insert(site.text()),
                "for_statement" => {
                    let outer = site.outward().skip(1).find(|outer| outer.kind() == "for_statement");
                    let pair = [outer, Some(site)].into_iter().flatten().filter_map(counter);
                    if let Some(body) = site.part("body") {
                        found.note_confusable_in(pair, body.node.byte_range());
                    }
                }
                _ => {}
            }
        }
        found
    }

    pub fn is_wide_type(&self, text: &str) -> bool {
        words(text).any(|word| self.wide_types.contains(word)) && !text.contains("double")
    }

    /// Whether a variable or an element of an array is a 64-bit integer.
    pub fn is_wide(&self, target: &str) -> bool {
        let holds_many = words(target).next().and_then(|name| self.wide_names.get(name));
        holds_many.is_some_and(|&holds_many| holds_many == target.ends_with(']'))
    }

    pub fn is_unset(&self, name: &str) -> bool {
        self.unset.contains(name)
    }

    pub fn confusable_with(&self, name: &Site<'a>) -> Option<&'a str> {
        let is_here = |(_, scope): &&(&str, Range<usize>)| scope.contains(&name.node.start_byte());
        self.confusable.get(name.text())?.iter().rfind(is_here).map(|&(other, _)| other)
    }

    /// Whether mutating this site cannot matter: it lies in a function that nothing calls, as much of a contestant's
    /// template does, or is an initial 0 that the input overwrites.
    pub fn is_unused(&self, site: &Site<'_>) -> bool {
        let is_read_over = |parent: &Site<'_>| site.text() == "0" && self.read.contains(parent.text_of("declarator"));
        let is_implicit =
            |name: &str| ["main", "run", "compare", "compareTo"].contains(&name) || name.starts_with("__");
        let is_never_called = |function: &Site<'_>| {
            let head = function.part("name").or_else(|| function.part("declarator")?.part("declarator"));
            head.is_some_and(|name| self.mentions.get(name.text()) == Some(&1) && !is_implicit(name.text()))
        };
        let is_function = |outer: &&Site<'_>| matches!(outer.kind(), "function_definition" | "method_declaration");
        site.parent().is_some_and(is_read_over) || site.outward().filter(is_function).any(is_never_called)
    }

    fn note_alias(&mut self, name: &'a str, meaning: &str) {
        if self.is_wide_type(meaning) && !meaning.contains('<') {
            self.wide_types.insert(name);
        }
    }

    fn note_variables(&mut self, declaration: &Site<'a>) {
        let (kind, mut plain) = (declaration.text_of("type"), Vec::new());
        for declarator in declaration.children().into_iter().filter(|child| child.field == "declarator") {
            let (head, value) = declarator.text().split_once('=').unwrap_or((declarator.text(), ""));
            let Some(name) = words(head).next() else { continue };
            if self.is_wide_type(kind) {
                self.wide_names.insert(name, kind.contains(['<', '[']) || head.contains('['));
            }
            if head.trim() == name {
                plain.push(name);
            }
            let is_local = !matches!(declaration.parent_kind(), "translation_unit" | "class_body");
            if is_local && value.is_empty() && head == name {
                self.unset.insert(name);
            }
        }
        self.note_confusable(plain, declaration);
    }

    fn note_parameters(&mut self, list: &Site<'a>) {
        for alike in list.children().chunk_by(|a, b| a.text_of("type") == b.text_of("type")) {
            let names = alike.iter().filter_map(|one| one.part("name").or_else(|| one.part("declarator")));
            self.note_confusable(names.filter(|name| name.kind() == "identifier").map(|name| name.text()), list);
        }
    }

    /// Records that neighbouring `names` may be confused, from their declaration to the end of its scope.
    fn note_confusable(&mut self, names: impl IntoIterator<Item = &'a str>, declaration: &Site<'a>) {
        let functions = ["function_definition", "lambda", "method_declaration"];
        let scopes = ["block", "compound_statement", "for_", "class_body"];
        let is_scope = |site: &&Site<'_>| scopes.iter().chain(&functions).any(|start| site.kind().starts_with(start));
        let end = declaration.outward().find(is_scope).map_or(usize::MAX, |scope| scope.node.end_byte());
        self.note_confusable_in(names, declaration.node.end_byte()..end);
    }

    fn note_confusable_in(&mut self, names: impl IntoIterator<Item = &'a str>, scope: Range<usize>) {
        for (name, other) in names.into_iter().tuple_windows().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let confusable = self.confusable.entry(name).or_default();
            if confusable.len() < MAX_CONFUSABLE && name != other && other != "self" {
                confusable.push((other, scope.clone()));
            }
        }
    }
}

fn counter<'a>(counting_loop: &Site<'a>) -> Option<&'a str> {
    let start = ["left", "initializer", "init"].into_iter().find_map(|field| counting_loop.part(field))?;
    words(start.text().split('=').next()?).last()
}
