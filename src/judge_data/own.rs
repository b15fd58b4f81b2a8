//! The judge data and the package of a problem that a user brings.

use std::collections::HashMap;

use super::TestCase;
use crate::export::{Format, Package, Program, adapt};
use crate::files::{self, Hash};
use crate::interrupt;
use crate::model::{Error, Problem, Result, SAMPLE_FAMILY, Selection};
use crate::problems::{Folder, SourceFile};

/// The seed of the set that `judge` and `audit` use, and that `gen` writes by default.
pub const DEFAULT_SEED: u64 = 1;
/// The most that some judges take. A folder with more fixed inputs keeps them all.
const SET_SIZE: usize = 100;
/// A generator with few inputs to give repeats itself.
const MOST_REPEATS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Tests keep their own names, and may repeat.
    Judging,
    /// Names sort in the tests' order, nothing repeats, and every answer is confirmed.
    Export,
}

/// The fixed inputs, then distinct generated ones. Also gives a note for each fixed input that is left out.
pub fn tests(problem: &dyn Problem, seed: u64, purpose: Purpose) -> Result<(Vec<TestCase>, Vec<String>)> {
    let (mut tests, mut notes): (Vec<TestCase>, Vec<String>) = Default::default();
    let mut seen: HashMap<Hash, String> = HashMap::new();
    let stream_of = |family: Option<String>| problem.stream(&Selection { seed, family, ..Selection::default() });
    let mut streams =
        problem.families().into_iter().map(|info| stream_of(Some(info.name))).collect::<Result<Vec<_>>>()?;
    streams.retain(|stream| stream.end().is_some());
    streams.extend(Some(stream_of(None)?).filter(|stream| stream.end().is_none()));
    for stream in streams {
        let mut repeats: usize = 0;
        for index in 0..stream.end().unwrap_or(u64::MAX) {
            interrupt::check()?;
            let (id, own_name) = (stream.id(index), stream.test_name(index));
            if stream.end().is_none() && (tests.len() >= SET_SIZE || repeats > MOST_REPEATS) {
                break;
            } else if stream.end().is_none() && own_name.is_some() {
                continue;
            }
            let Some(case) = stream.case(index)? else { continue };
            let label = own_name.as_ref().unwrap_or(&id.family);
            match (seen.insert(files::hash(&case.text()), label.clone()), &own_name) {
                (Some(_), None) => {
                    repeats += 1;
                    continue;
                }
                (Some(earlier), Some(name)) if purpose == Purpose::Export => {
                    notes.push(format!("test {name} is left out, since it repeats {earlier}"));
                    continue;
                }
                _ => {}
            }
            let safe = label.replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-");
            let numbered =
                format!("{:03}-{}", tests.len() + 1, safe.trim_matches('-')).trim_end_matches('-').to_owned();
            let (answer, name) = match purpose {
                Purpose::Judging => (problem.answer(&case)?, own_name.unwrap_or(numbered)),
                Purpose::Export => (problem.confirmed_answer(&case, &numbered)?, numbered),
            };
            tests.push(TestCase { is_sample: id.family == SAMPLE_FAMILY, ..TestCase::new(name, &case, answer)? });
        }
    }
    Ok((tests, notes))
}

/// A package without its tests. `rejected*` programs are left out: a package files each under the
/// verdict that it must get, and their names do not say.
pub fn package(folder: &Folder, format: &Format) -> Result<Package> {
    let program = |file: SourceFile| Program { file_name: file.name, source: file.bytes, headers: file.headers };
    let sources = folder.sources()?;
    let adapted = |file: SourceFile, adapt: fn(Program) -> Result<Program>| match format.is_problem_package {
        true => adapt(program(file)),
        false => Ok(program(file)),
    };
    if format.is_problem_package && sources.validator.is_none() {
        let (name, format) = (folder.name(), format.name);
        return Err(Error::Usage(format!(
            "format `{format}` needs a validator, and {name} has none; add one, or use `plain`"
        )));
    }
    let checker = sources.checker.map(|file| adapted(file, adapt::checker));
    let checker = checker.or_else(|| sources.tolerance.map(adapt::tolerant_checker));
    Ok(Package {
        name: sources.name,
        statement: sources.statement,
        limits: folder.limits(),
        samples: Vec::new(),
        secret: Vec::new(),
        input_validator: sources.validator.map(|file| adapted(file, adapt::validator)).transpose()?,
        answer_validator: None,
        checker: checker.transpose()?,
        accepted: sources.references.into_iter().map(program).collect(),
        wrong: Vec::new(),
        rights: Default::default(),
    })
}
