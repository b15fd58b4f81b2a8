//! Reads a Polygon package. If its generated tests or its answers are missing, its own programs make them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use roxmltree::{Document, Node};

use super::{POLYGON_MARKER, Root, archive, left_out};
use crate::model::Verdict::{self, *};
use crate::model::{
    Error, ExpectedVerdict, InputError, Limits, Requirement, Result, RunSettings, SAMPLE_FAMILY, Subtask,
};
use crate::problem::{
    Arguments, Conditions, Content, Convention, Description, FixedTest, ProgramFile, SubtaskDefinition, Supplier,
};
use crate::runner::{self, Options, Table};
use crate::support::files;
use crate::testset::MAX_TESTS;

/// Each row holds a solution's tag, the failures that the tag permits, and whether one of them must occur.
const TAGS: [(&str, &[Verdict], bool); 10] = [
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
];

struct Reader<'a> {
    root: &'a Root,
    problem: Node<'a, 'a>,
}

pub fn describe(root: &Root) -> Result<Description> {
    let file = root.real.join(POLYGON_MARKER);
    let text = root.text(&file)?;
    let document = Document::parse(&text).map_err(|error| root.fault(&file, error.to_string()))?;
    let reader = Reader { root, problem: document.root_element() };
    let judging = reader.one(reader.problem, "judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(root.unsupported(&file, "the problem is multi-pass"));
    } else if let Some(resource) = reader.all("asset").find(|asset| asset.attribute("name") == Some("solution")) {
        return Err(reader.fault(resource, "a file is built into each solution, which gridstress cannot judge yet"));
    }
    let sets = reader.test_sets(judging)?;

    let judge = |node: Node<'_, '_>| Ok(ProgramFile { convention: Some(Convention::Testlib), ..reader.program(node)? });
    let validators: Vec<ProgramFile> = reader.all("validator").map(judge).collect::<Result<_>>()?;
    let names = reader.all("name").filter(|name| name.has_attribute("value"));
    let title = names.find_or_first(|name| name.attribute("language") == Some("english"));
    let checker = judge(reader.one(reader.one(reader.problem, "assets")?, "checker")?)?;
    // An older testlib refuses arguments that it does not know, so a checker gets them only if it asks.
    let source = String::from_utf8_lossy(&files::read(&checker.path)?).into_owned();
    let asks = [".group()", ".testset()", "--group", "--testset"].iter().any(|call| source.contains(call));
    let tests = sets.iter().map(|&set| reader.tests(set, set == sets[0], validators.len(), asks));
    let mut description = Description {
        title: title.and_then(|name| name.attribute("value")).map(str::to_owned),
        conditions: reader.conditions(judging, sets[0])?,
        checker: Some(checker),
        interactor: reader.all("interactor").next().map(judge).transpose()?,
        includes: vec![root.real.join("files")],
        tests: tests.flatten_ok().try_collect()?,
        validators,
        mends_line_ends: true,
        ..Description::default()
    };
    reader.add_solutions(&mut description)?;
    description.subtasks = reader.subtasks(sets[0], &mut description.tests)?;
    Ok(description)
}

impl<'a> Reader<'a> {
    fn all(&self, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
        self.problem.descendants().filter(move |node| node.has_tag_name(tag))
    }

    fn one<'b>(&self, parent: Node<'b, 'b>, tag: &str) -> Result<Node<'b, 'b>> {
        match parent.children().filter(|node| node.has_tag_name(tag)).collect_vec()[..] {
            [only] => Ok(only),
            [] => Err(self.fault(parent, format!("<{}> has no <{tag}>", parent.tag_name().name()))),
            [_, second, ..] => Err(self.fault(second, format!("this is a second <{tag}>; keep one"))),
        }
    }

    fn fault(&self, node: Node<'_, '_>, message: impl Into<String>) -> Error {
        let position = node.document().text_pos_at(node.range().start);
        InputError::new(position.row as usize, position.col as usize, message)
            .in_file(&self.root.shown(&self.root.real.join(POLYGON_MARKER)))
    }

    fn path(&self, node: Node<'_, '_>, name: &str) -> Result<PathBuf> {
        let within = archive::within("".as_ref(), &name.replace('\\', "/"));
        Ok(self.root.real.join(within.ok_or_else(|| self.fault(node, format!("`{name}` leads out of the package")))?))
    }

    fn program(&self, owner: Node<'_, '_>) -> Result<ProgramFile> {
        let source = self.one(owner, "source")?;
        let path = self.path(source, source.attribute("path").unwrap_or_default())?;
        if !path.is_file() {
            return Err(self.fault(source, format!("{} is missing", self.root.shown(&path))));
        }
        let language = match source.attribute("type").unwrap_or_default() {
            "python.2" | "python.pypy2" => Some("python2"),
            kind if kind.starts_with("python.pypy") => Some("pypy"),
            _ => None,
        };
        Ok(ProgramFile { language: language.map(String::from), ..self.root.program(&path) })
    }

    /// Gives the test sets that have tests, with the one named `tests` first. Its limits and points are the problem's.
    fn test_sets(&self, judging: Node<'a, 'a>) -> Result<Vec<Node<'a, 'a>>> {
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

    fn conditions(&self, judging: Node<'_, '_>, set: Node<'_, '_>) -> Result<Conditions> {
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
            options: Options { settings, ..<_>::default() },
            ..Conditions::default()
        })
    }

    fn tests(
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
        let test = |(number, &node): (usize, &Node<'_, '_>)| {
            let (input, answer) = (self.numbered(inputs, number)?, self.numbered(answers, number)?);
            let group = node.attribute("group").map(|group| ["--group", group]);
            let words = Vec::from_iter(
                ["--testset", set_name].into_iter().chain(group.into_iter().flatten()).map(String::from),
            );
            Ok(FixedTest {
                supplier: Supplier::Judge,
                name: if is_main { format!("{number:02}") } else { format!("{set_name}/{number:02}") },
                shown: self.root.shown(&input),
                family: if number <= samples { SAMPLE_FAMILY } else { set_name }.replace(':', "-"),
                subtask: None,
                answer: answer.is_file().then(|| (answer.clone(), self.root.shown(&answer))),
                content: if input.is_file() { Content::File(input) } else { self.printer(node, &input, &executables)? },
                arguments: Arc::new(Arguments {
                    checker: if tells_checker { words.clone() } else { Vec::new() },
                    validators: vec![words; validators],
                    rule: None,
                }),
            })
        };
        (1..).zip(&nodes).map(test).collect()
    }

    /// Returns the subtasks, and sets the subtask of each test.
    fn subtasks(&self, set: Node<'_, '_>, tests: &mut [FixedTest]) -> Result<Vec<SubtaskDefinition>> {
        let within = |tag: &'static str| set.descendants().filter(move |node| node.has_tag_name(tag));
        let points = |node: Node<'_, '_>| {
            let number = |text: &str| text.trim().parse().ok().filter(|points: &f64| (0.0..=1e9).contains(points));
            node.attribute("points").map(|text| number(text).ok_or_else(|| self.fault(node, "`points` takes a number")))
        };
        let mut all: Vec<SubtaskDefinition> = Vec::new();
        if !within("test").chain(within("group")).any(|node| node.has_attribute("points")) {
            return Ok(all);
        }
        for (node, test) in within("test").zip(tests) {
            let name = test.subtask.insert(node.attribute("group").unwrap_or("tests").to_owned());
            let index = all.iter().position(|definition| definition.subtask.name == *name).unwrap_or_else(|| {
                let subtask = Subtask { name: name.clone(), ..Subtask::default() };
                let arguments = Arc::clone(&test.arguments);
                all.push(SubtaskDefinition { subtask, arguments, only_depends: true, ..<_>::default() });
                all.len() - 1
            });
            let share = points(node).transpose()?.unwrap_or(0.0);
            all[index].subtask.points += share;
            all[index].subtask.shares.insert(test.name.clone(), share);
        }
        for index in 0..all.len() {
            let earlier = all[..index].iter().map(|definition| definition.subtask.clone()).collect_vec();
            let subtask = &mut all[index].subtask;
            let Some(group) = within("group").find(|node| node.attribute("name") == Some(&subtask.name)) else {
                continue;
            };
            if group.attribute("points-policy") == Some("complete-group") {
                subtask.shares.clear();
                subtask.points = points(group).transpose()?.unwrap_or(subtask.points);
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
        if test.has_attribute("from-file") {
            return Err(missing(
                ", and its generator writes several tests at once; run doall.sh, or download the Linux package",
            ));
        }
        let name = words.next().unwrap_or_default();
        let is_named = |source: Node<'_, '_>| {
            let path = source.attribute("path").filter(|_| source.has_tag_name("source"));
            path.is_some_and(|path| Path::new(path).file_stem().is_some_and(|stem| stem == &*name))
        };
        let generator = executables.iter().find(|executable| executable.children().any(is_named));
        let generator = generator.ok_or_else(|| missing(&format!(", and so is its generator `{name}`")))?;
        Ok(Content::PrintedBy(self.program(*generator)?.into(), words.collect()))
    }

    fn add_solutions(&self, description: &mut Description) -> Result<()> {
        let solutions = self.all("solution").filter(|node| node.attribute("tag") != Some("do-not-run")).collect_vec();
        if let Some(&second) = solutions.iter().filter(|node| node.attribute("tag") == Some("main")).nth(1) {
            return Err(self.fault(second, "this is a second main solution; keep one"));
        }
        for node in solutions {
            let (tag, program) = (node.attribute("tag").unwrap_or_default(), self.program(node)?);
            let Some(&(_, failures, must_fail)) = TAGS.iter().find(|(name, ..)| *name == tag) else {
                description.warnings.push(left_out(&program.shown, &format!("its tag `{tag}` is unknown")));
                continue;
            };
            if Table::get()?.of_program(&program.path).is_none() {
                description.warnings.push(left_out(&program.shown, "its language is unknown"));
                continue;
            }
            let permitted = if failures == Verdict::FAILURES { Vec::new() } else { [&[Accepted], failures].concat() };
            let required = if must_fail { failures.to_vec() } else { Vec::new() };
            let requirements = vec![Requirement { tests: None, permitted, required }];
            let expectation = ExpectedVerdict { name: tag.to_owned(), requirements, ..ExpectedVerdict::default() };
            let program = ProgramFile { expectation: Some(expectation), ..program };
            match tag {
                "main" => description.references.insert(0, program),
                "accepted" => description.references.push(program),
                _ => description.rejected.push(program),
            }
        }
        Ok(())
    }
}
