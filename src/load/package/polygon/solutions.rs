//! Reads a Polygon package's solutions with their tags, and the files that are built into each of them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use itertools::Itertools;
use roxmltree::Node;

use super::Reader;
use crate::load::package::left_out;
use crate::model::Verdict::{self, *};
use crate::model::{ExpectedVerdict, Requirement, Result};
use crate::problem::{Description, FixedTest, ProgramFile};
use crate::runner::Table;

/// Each row holds a solution's tag, the failures that the tag permits, and whether one of them must occur.
const TAGS: [(&str, &[Verdict], bool); 11] = [
    ("main", &[], false),
    ("accepted", &[], false),
    ("wrong-answer", &[WrongAnswer], true),
    ("presentation-error", &[WrongAnswer], true),
    ("time-limit-exceeded", &[TimeLimit], true),
    ("memory-limit-exceeded", &[MemoryLimit], true),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[TimeLimit, MemoryLimit], true),
    ("time-limit-exceeded-or-accepted", &[TimeLimit], false),
    ("rejected", Verdict::FAILURES, true),
    ("failed", Verdict::FAILURES, true),
    (DO_NOT_RUN, Verdict::FAILURES, false),
];
const DO_NOT_RUN: &str = "do-not-run";

impl Reader<'_> {
    pub(super) fn add_solutions(&self, description: &mut Description) -> Result<()> {
        let solutions = self.all("solution").filter(|node| node.attribute("tag") != Some(DO_NOT_RUN)).collect_vec();
        if let Some(&second) = solutions.iter().filter(|node| node.attribute("tag") == Some("main")).nth(1) {
            return Err(self.fault(second, "this is a second main solution; keep one"));
        }
        for node in solutions {
            let (tag, program) = (node.attribute("tag").unwrap_or_default(), self.program(node)?);
            let whole = self.tagged(node)?;
            if Table::get()?.of_program(&program.path).is_none() {
                description.warnings.push(left_out(&program.shown, "its language is unknown"));
                continue;
            }
            let requirements = self.with_extra_tags(node, whole, &description.tests)?;
            let expectation = ExpectedVerdict { name: tag.to_owned(), requirements, ..ExpectedVerdict::default() };
            let is_right = tag == "accepted" && !expectation.must_fail();
            let program = ProgramFile { expectation: Some(expectation), ..program };
            match tag {
                "main" => description.references.insert(0, program),
                _ if is_right => description.references.push(program),
                _ => description.rejected.push(program),
            }
        }
        Ok(())
    }

    /// A tag for a group or a test set takes the place of the solution's own on those tests.
    fn with_extra_tags(
        &self,
        solution: Node<'_, '_>,
        whole: Requirement,
        tests: &[FixedTest],
    ) -> Result<Vec<Requirement>> {
        let (mut all, mut others) = (Vec::new(), BTreeSet::from_iter(tests.iter().map(|test| test.name.clone())));
        for extra in solution.descendants().filter(|node| node.has_tag_name("extra-tag")) {
            let own = self.tagged(extra)?;
            let names = self.tests_in(extra.attribute("testset"), extra.attribute("group"));
            others.retain(|name| !names.contains(name));
            all.extend((!names.is_empty()).then_some(Requirement { tests: Some(names), ..own }));
        }
        if all.is_empty() {
            return Ok(vec![whole]);
        }
        let Requirement { permitted, required, .. } = whole;
        all.push(Requirement { tests: Some(others), permitted, required: Vec::new() });
        all.push(Requirement { required, ..Requirement::default() });
        Ok(all)
    }

    /// Lists the files that go into each solution, such as a grader and its header, each with its language.
    pub(super) fn graders(&self) -> Result<Vec<(String, PathBuf)>> {
        let is_for_solutions = |file: &Node<'_, '_>| {
            file.descendants().any(|node| node.has_tag_name("asset") && node.attribute("name") == Some("solution"))
        };
        let mut all = Vec::new();
        for file in self.all("file").filter(is_for_solutions) {
            let path = self.existing(file)?;
            let languages = file.attribute("for-types").unwrap_or("*").split([';', ',']).flat_map(languages_of);
            all.extend(languages.map(|language| (language.to_owned(), path.clone())));
        }
        Ok(all)
    }

    /// Gives what the `tag` of an element requires.
    fn tagged(&self, node: Node<'_, '_>) -> Result<Requirement> {
        let tag = node.attribute("tag").unwrap_or_default();
        let known = TAGS.iter().find(|(name, ..)| *name == tag);
        let &(_, failures, must_fail) = known.ok_or_else(|| self.fault(node, format!("the tag `{tag}` is unknown")))?;
        let permitted = if failures == Verdict::FAILURES { Vec::new() } else { [&[Accepted], failures].concat() };
        Ok(Requirement { tests: None, permitted, required: if must_fail { failures.to_vec() } else { Vec::new() } })
    }
}

/// Names the languages of a type, which is a language and a compiler, such as `cpp.g++17`, `java11` or `python.*`.
fn languages_of(kind: &str) -> Vec<&str> {
    match kind.trim() {
        "python.2" | "python.pypy2" => vec!["python2"],
        "python.*" => vec!["python", "python2"],
        kind => {
            let language = kind.split(|letter: char| !letter.is_ascii_alphabetic()).next();
            vec![language.filter(|name| !name.is_empty()).unwrap_or("default")]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_tells_the_versions_of_python_apart() {
        let kinds = ["python.2", "python.pypy3-64", "python.*", " cpp.g++17", "java11", "*"];
        let languages = ["python2", "python", "python python2", "cpp", "java", "default"];
        assert_eq!(kinds.map(|kind| languages_of(kind).join(" ")), languages);
    }
}
