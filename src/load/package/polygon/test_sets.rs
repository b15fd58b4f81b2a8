//! Reads the test sets of a Polygon package: their limits, their tests and their points.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use roxmltree::Node;

use super::Reader;
use crate::model::{Limits, Result, RunSettings, SAMPLE_FAMILY, Subtask};
use crate::problem::{Arguments, Conditions, Content, FixedTest, SubtaskDefinition, Supplier};
use crate::runner::{self, Judge, Options};
use crate::testset::MAX_TESTS;

impl<'a> Reader<'a> {
    /// Gives the test sets that have tests, with the one named `tests` first. Its limits and points are the problem's.
    pub(super) fn test_sets(&self, judging: Node<'a, 'a>) -> Result<Vec<Node<'a, 'a>>> {
        let name = |set: &Node<'a, 'a>| set.attribute("name").unwrap_or_default();
        let sets = judging.children().filter(|node| node.has_tag_name("testset"));
        let sets = sets.filter(|set| name(set) == "tests" || set.descendants().any(|node| node.has_tag_name("test")));
        let sets = sets.sorted_by_key(|set| name(set) != "tests").collect_vec();
        let (&first, others) = sets.split_first().ok_or_else(|| self.fault(judging, "there is no <testset>"))?;
        if let Some(second) = sets.iter().duplicates_by(|set| name(set)).next() {
            return Err(self.fault(*second, format!("this is a second <testset> named `{}`", name(second))));
        }
        for &set in others {
            let has_points =
                set.descendants().any(|node| node.attribute("points").is_some_and(|it| it.parse() != Ok(0.0)));
            if has_points || self.conditions(judging, set)?.stated != self.conditions(judging, first)?.stated {
                let message = "this test set has points or limits of its own, which gridstress cannot judge yet";
                return Err(self.fault(set, message));
            }
        }
        Ok(sets)
    }

    pub(super) fn conditions(&self, judging: Node<'_, '_>, set: Node<'_, '_>) -> Result<Conditions> {
        let number = |tag: &str, max: u64| {
            let node = self.one(set, tag)?;
            let number =
                node.text().and_then(|text| text.trim().parse().ok()).filter(|number| (1..=max).contains(number));
            number.ok_or_else(|| self.fault(node, format!("<{tag}> holds a whole number from 1 to {max}")))
        };
        let file =
            |key: &str, stream: &str| match judging.attribute(key).filter(|name| !name.is_empty() && *name != stream) {
                Some(name) if !runner::can_supply(name) => {
                    Err(self.fault(judging, format!("`{name}` is no name for a file")))
                }
                name => Ok(name.map(str::to_owned)),
            };
        let (input_files, output_file) = (Vec::from_iter(file("input-file", "stdin")?), file("output-file", "stdout")?);
        let settings =
            RunSettings { input_files, needs_output_file: output_file.is_some(), output_file, ..<_>::default() };
        Ok(Conditions {
            stated: Limits {
                time: Duration::from_millis(number("time-limit", 3_600_000)?),
                memory_bytes: number("memory-limit", 1 << 40)?,
            },
            judge: Some(Judge::Polygon),
            options: Options { settings, ..<_>::default() },
            ..Conditions::default()
        })
    }

    pub(super) fn tests(
        &self,
        set: Node<'_, '_>,
        is_main: bool,
        validators: usize,
        tells_checker: bool,
    ) -> Result<Vec<FixedTest>> {
        let set_name = set.attribute("name").unwrap_or_default();
        let list = self.one(set, "tests")?;
        let nodes = list.children().filter(|node| node.has_tag_name("test")).collect_vec();
        let count = self.one(set, "test-count")?;
        let listed = nodes.len();
        if count.text().map(str::trim) != Some(&listed.to_string()) || !(1..=MAX_TESTS).contains(&(listed as u64)) {
            let message = format!("{listed} tests are listed; the count must be the same, and from 1 to {MAX_TESTS}");
            return Err(self.fault(count, message));
        }
        let (inputs, answers) = (self.one(set, "input-path-pattern")?, self.one(set, "answer-path-pattern")?);
        let executables = self.all("executable").collect_vec();
        // Only the leading samples count as samples. Samples run first, so a later one would change the order of the
        // tests.
        let samples = nodes.iter().take_while(|node| is_main && node.attribute("sample") == Some("true")).count();
        let is_percent = self.is_set(self.one(self.problem, "judging")?, "treat-points-from-checker-as-percent")?;
        let test = |(number, &node): (usize, &Node<'_, '_>)| {
            let (input, answer) = (self.numbered(inputs, number)?, self.numbered(answers, number)?);
            let group = node.attribute("group").map(|group| ["--group", group]);
            let words = Vec::from_iter(
                ["--testset", set_name].into_iter().chain(group.into_iter().flatten()).map(String::from),
            );
            // A checker's points mean nothing on a test that has none, except that they pass a sample.
            let points = self.points(node)?.filter(|&points| points > 0.0);
            let worth = if is_percent { Some(100.0) } else { points.or(self.is_set(node, "sample")?.then_some(0.0)) };
            Ok(FixedTest {
                supplier: Supplier::Judge,
                name: test_name(set_name, is_main, number),
                shown: self.root.shown(&input),
                family: if number <= samples { SAMPLE_FAMILY } else { set_name }.replace(':', "-"),
                subtask: None,
                answer: answer.is_file().then(|| (answer.clone(), self.root.shown(&answer))),
                content: if input.is_file() { Content::File(input) } else { self.printer(node, &input, &executables)? },
                arguments: Arc::new(Arguments {
                    checker: if tells_checker { words.clone() } else { Vec::new() },
                    validators: vec![words; validators],
                    rule: None,
                    worth,
                }),
            })
        };
        (1..).zip(&nodes).map(test).collect()
    }

    /// Gives the names of the tests in a set and a group. `None` stands for any.
    pub(super) fn tests_in(&self, set: Option<&str>, group: Option<&str>) -> BTreeSet<String> {
        let sets = self.one(self.problem, "judging").and_then(|judging| self.test_sets(judging)).unwrap_or_default();
        let names = |(index, node): (usize, &Node<'_, '_>)| {
            let name = node.attribute("name").unwrap_or_default();
            let tests =
                (1..).zip(node.descendants().filter(|it| it.has_tag_name("test") && set.is_none_or(|set| set == name)));
            let tests = tests.filter(|(_, test)| group.is_none() || test.attribute("group") == group);
            tests.map(|(number, _)| test_name(name, index == 0, number)).collect_vec()
        };
        sets.iter().enumerate().flat_map(names).collect()
    }

    fn points(&self, node: Node<'_, '_>) -> Result<Option<f64>> {
        let number = |text: &str| text.trim().parse().ok().filter(|points: &f64| (0.0..=1e9).contains(points));
        let stated = node.attribute("points");
        stated.map(|text| number(text).ok_or_else(|| self.fault(node, "`points` takes a number"))).transpose()
    }

    /// Returns the subtasks, and sets the subtask of each test.
    pub(super) fn subtasks(&self, set: Node<'_, '_>, tests: &mut [FixedTest]) -> Result<Vec<SubtaskDefinition>> {
        let within = |tag: &'static str| set.descendants().filter(move |node| node.has_tag_name(tag));
        let mut all: Vec<SubtaskDefinition> = Vec::new();
        if !within("test").chain(within("group")).any(|node| node.has_attribute("points")) {
            return Ok(all);
        }
        for (node, test) in within("test").zip(tests) {
            let name = test.subtask.insert(node.attribute("group").unwrap_or("tests").to_owned());
            let index = all.iter().position(|definition| definition.subtask.name == *name).unwrap_or_else(|| {
                let subtask = Subtask { name: name.clone(), only_depends: true, ..Subtask::default() };
                let arguments = Arc::clone(&test.arguments);
                all.push(SubtaskDefinition { subtask, arguments, ..<_>::default() });
                all.len() - 1
            });
            let share = self.points(node)?.unwrap_or(0.0);
            all[index].subtask.points += share;
            all[index].subtask.shares.insert(test.name.clone(), share);
        }
        let has_tests = |name: &str| all.iter().any(|definition| definition.subtask.name == name);
        for group in within("group").filter(|node| !has_tests(node.attribute("name").unwrap_or_default())) {
            if self.points(group)?.is_some_and(|points| points > 0.0) {
                return Err(self.fault(group, "this group has points, but no test"));
            }
        }
        let is_known = |name: &str| has_tests(name) || within("group").any(|node| node.attribute("name") == Some(name));
        if let Some(node) = within("dependency").find(|node| !node.attribute("group").is_some_and(is_known)) {
            return Err(self.fault(node, "this names no group"));
        }
        for index in 0..all.len() {
            let earlier = all[..index].iter().map(|definition| definition.subtask.clone()).collect_vec();
            let subtask = &mut all[index].subtask;
            let Some(group) = within("group").find(|node| node.attribute("name") == Some(&subtask.name)) else {
                continue;
            };
            if self.choice(group, "points-policy", &["complete-group", "each-test"])? == Some("complete-group") {
                subtask.shares.clear();
                subtask.points = self.points(group)?.unwrap_or(subtask.points);
            }
            for other in group.descendants().filter_map(|node| node.attribute("group")) {
                // A group may depend on one whose tests come later. That one is then included by its name alone.
                subtask.include(other, &earlier).unwrap_or_else(|| subtask.includes.push(other.to_owned()));
            }
        }
        Ok(all)
    }

    /// Fills in a pattern such as `tests/%02d`.
    fn numbered(&self, pattern: Node<'_, '_>, number: usize) -> Result<PathBuf> {
        let filled = pattern.text().and_then(|text| {
            let (before, rest) = text.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some(format!("{before}{number:0width$}{after}"))
        });
        self.path(pattern, &filled.ok_or_else(|| self.fault(pattern, "a pattern looks like tests/%02d"))?)
    }

    fn printer(&self, test: Node<'_, '_>, input: &Path, executables: &[Node<'_, '_>]) -> Result<Content> {
        let missing = |cause: &str| self.fault(test, format!("{} is missing{cause}", self.root.shown(input)));
        let mut words = test.attribute("cmd").and_then(shlex::split).ok_or_else(|| missing(""))?.into_iter();
        let name = words.next().unwrap_or_default();
        let is_named = |source: Node<'_, '_>| {
            let path = source.attribute("path").filter(|_| source.has_tag_name("source"));
            path.is_some_and(|path| Path::new(path).file_stem().is_some_and(|stem| stem == &*name))
        };
        let generator = executables.iter().find(|executable| executable.children().any(is_named));
        let generator = generator.ok_or_else(|| missing(&format!(", and so is its generator `{name}`")))?;
        let (program, arguments) = (self.program(*generator)?.into(), words.collect());
        Ok(match test.attribute("from-file") {
            Some(file) => Content::WrittenBy(program, arguments, file.to_owned()),
            None => Content::PrintedBy(program, arguments),
        })
    }
}

fn test_name(set: &str, is_main: bool, number: usize) -> String {
    if is_main { format!("{number:02}") } else { format!("{set}/{number:02}") }
}
