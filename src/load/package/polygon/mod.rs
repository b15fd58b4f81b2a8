//! Reads a Polygon package. If its generated tests or its answers are missing, its own programs make them.

mod elements;
mod solutions;
mod test_sets;

use std::path::PathBuf;

use itertools::Itertools;
use roxmltree::{Document, Node};

use super::{POLYGON_MARKER, Root, archive};
use crate::export::{TypesetStatement, derived_uuid};
use crate::model::{Error, InputError, Result};
use crate::problem::{Conditions, Convention, Description, ProgramFile};
use crate::support::files;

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
    reader.check(reader.problem)?;
    let is_run_twice = reader.all("tag").any(|tag| tag.attribute("value") == Some("run-twice"));
    if is_run_twice || judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(root.unsupported(&file, "the problem is multi-pass"));
    }
    let sets = reader.test_sets(judging)?;

    let judge = |node: Node<'_, '_>| Ok(ProgramFile { convention: Some(Convention::Testlib), ..reader.program(node)? });
    let validators: Vec<ProgramFile> = reader.all("validator").map(judge).collect::<Result<_>>()?;
    let names = reader.all("name").filter(|name| name.has_attribute("value"));
    let title = names.find_or_first(|name| name.attribute("language") == Some("english"));
    let checker = reader.one(reader.one(reader.problem, "assets")?, "checker")?;
    let checker = reader.choice(checker, "type", &["testlib"]).and_then(|_| judge(checker))?;
    // An older testlib refuses arguments that it does not know, so a checker gets them only if it asks.
    let source = String::from_utf8_lossy(&files::read(&checker.path)?).into_owned();
    let asks = [".group()", ".testset()", "--group", "--testset"].iter().any(|call| source.contains(call));
    let tests = sets.iter().map(|&set| reader.tests(set, set == sets[0], validators.len(), asks));
    let mut description = Description {
        title: title.and_then(|name| name.attribute("value")).map(str::to_owned),
        uuid: reader.problem.attribute("url").filter(|url| !url.trim().is_empty()).map(derived_uuid),
        typeset_statement: reader.typeset_statement()?,
        conditions: Conditions { included: reader.graders()?, ..reader.conditions(judging, sets[0])? },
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

    /// Gives the file that an element's `path` names.
    fn existing(&self, node: Node<'_, '_>) -> Result<PathBuf> {
        let path = self.path(node, node.attribute("path").unwrap_or_default())?;
        if path.is_file() { Ok(path) } else { Err(self.fault(node, format!("{} is missing", self.root.shown(&path)))) }
    }

    fn program(&self, owner: Node<'_, '_>) -> Result<ProgramFile> {
        let source = self.one(owner, "source")?;
        let path = self.existing(source)?;
        let language = match source.attribute("type").unwrap_or_default() {
            "python.2" | "python.pypy2" => Some("python2"),
            kind if kind.starts_with("python.pypy") => Some("pypy"),
            _ => None,
        };
        Ok(ProgramFile { language: language.map(String::from), ..self.root.program(&path) })
    }

    /// Finds the statement in English, or else in the first language that it has.
    fn typeset_statement(&self) -> Result<Option<TypesetStatement>> {
        let languages = self.root.entries(&self.root.real.join("statement-sections"))?;
        let sections =
            languages.into_iter().filter(|path| path.is_dir()).find_or_first(|path| path.ends_with("english"));
        Ok(sections.map(|sections| {
            let pdf = self.root.real.join("statements/.pdf").join(files::name_of(&sections)).join("problem.pdf");
            TypesetStatement { sections, pdf: Some(pdf).filter(|pdf| pdf.is_file() && !pdf.is_symlink()) }
        }))
    }
}
