//! Adapts a validator, a checker or an interactor from testlib's conventions to those of a problem package.

use std::path::Path;

use super::{ProgramFiles, yaml_string};
use crate::model::Result;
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
        bail!(
            "a problem package can carry its {role} in C, C++ or Python, but not {}; rewrite it, or use `plain`",
            program.file_name
        );
    };
    Ok(program)
}
