//! Adapts a validator, a checker or an interactor from testlib's conventions to those of a problem package.

use std::path::Path;

use itertools::Itertools;

use super::ProgramFiles;
use super::yaml::yaml_string;
use crate::model::{Error, Result};
use crate::support::files;

pub fn validator(program: ProgramFiles) -> Result<ProgramFiles> {
    adapted(program, "validator")
}

pub fn checker(program: ProgramFiles) -> Result<ProgramFiles> {
    adapted(program, "checker")
}

pub fn interactor(program: ProgramFiles) -> Result<ProgramFiles> {
    adapted(program, "interactor")
}

/// Makes one output validator of an interactor and the checker that judges what it wrote. All its files lie in one
/// folder, since DOMjudge keeps no others.
pub fn joined(interactor: ProgramFiles, checker: ProgramFiles) -> Result<ProgramFiles> {
    let (mut build, mut files) = ("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_owned(), Vec::new());
    for (role, program) in [("interactor", interactor), ("checker", checker)] {
        let (ending, compiler) = match program.file_name.rsplit('.').next() {
            Some("py") => ("py", None),
            Some("c") => ("c", Some("cc")),
            Some("cc" | "cpp" | "cxx" | "c++") => ("cpp", Some("c++ -std=gnu++20")),
            _ => return Err(in_another_language(role, &program)),
        };
        build.extend(compiler.map(|compiler| format!("{compiler} -O2 -o {role} {role}.{ending} -lm\n")));
        files.push((format!("{role}.{ending}"), program.source));
        files.extend(program.headers);
    }
    files = files.into_iter().unique().collect();
    if let Some(name) = files.iter().map(|(name, _)| name).duplicates().next() {
        bail!("the interactor and the checker each have a {name} of their own; rename one, or use `plain`");
    }
    files.push(("run".to_owned(), include_bytes!("joined.sh").to_vec()));
    Ok(ProgramFiles { headers: files, ..ProgramFiles::new("build", build) })
}

/// Whether Hydro can run a checker. It calls it in testlib's way, which our adapters know, and copies no other header.
pub fn suits_hydro(checker: &ProgramFiles) -> bool {
    let is_adapted = String::from_utf8_lossy(&checker.source).contains("IS_INTERACTOR");
    is_adapted && checker.headers.iter().all(|(name, _)| name == "testlib.h")
}

fn in_another_language(role: &str, program: &ProgramFiles) -> Error {
    let name = &program.file_name;
    usage!("a problem package can carry its {role} in C, C++ or Python, but not {name}; rewrite it, or use `plain`")
}

fn adapted(mut program: ProgramFiles, role: &str) -> Result<ProgramFiles> {
    let path = Path::new(&program.file_name);
    let [is_checker, is_interactor] = [role != "validator", role == "interactor"].map(u8::from);
    program.source = if files::has_any_extension(path, &["c", "cc", "cpp", "cxx", "c++"]) {
        let switches =
            format!("#define GRIDSTRESS_IS_CHECKER {is_checker}\n#define GRIDSTRESS_IS_INTERACTOR {is_interactor}");
        let opening = format!("{switches}\n{}#line 1\n", include_str!("prelude.h"));
        [opening.into_bytes(), program.source].concat()
    } else if files::has_extension(path, "py") {
        let literal = |bytes: &[u8]| yaml_string(&String::from_utf8_lossy(bytes));
        let modules = program.headers.extract_if(.., |(name, _)| name.ends_with(".py"));
        let modules: String =
            modules.map(|(name, text)| format!("{}: {}, ", yaml_string(&name), literal(&text))).collect();
        let filled = |line: &str| match line.split_once(" = ") {
            Some(("IS_CHECKER", _)) => format!("IS_CHECKER = {is_checker}\n"),
            Some(("IS_INTERACTOR", _)) => format!("IS_INTERACTOR = {is_interactor}\n"),
            Some(("SOURCE", _)) => format!("SOURCE = {}\n", literal(&program.source)),
            Some((name, _)) if name.starts_with("MODULES") => format!("MODULES = {{{modules}}}\n"),
            _ => format!("{line}\n"),
        };
        include_str!("wrapper.py").lines().map(filled).collect::<String>().into()
    } else {
        return Err(in_another_language(role, &program));
    };
    Ok(program)
}
