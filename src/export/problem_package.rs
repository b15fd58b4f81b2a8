//! What the versions of the problem package format share.

use sha2::{Digest, Sha256};

use super::{Destination, Package, Program, Tree, add_test, statement, yaml_string};
use crate::model::{Error, Result};

/// The tests, the input validator and the submissions.
pub fn common_files(package: &Package) -> Result<Tree> {
    if package.secret.is_empty() {
        return Err(Error::Usage(
            "a problem package needs a test that is not a sample; add one to the plan".to_owned(),
        ));
    }
    let mut tree = Tree::new();
    for (folder, tests) in [("sample", &package.samples), ("secret", &package.secret)] {
        tests.iter().for_each(|test| add_test(&mut tree, &format!("data/{folder}/{}", test.name), "ans", test));
    }
    if let Some(validator) = &package.input_validator {
        add_program(&mut tree, "input_validators", validator);
    }
    add_submissions(&mut tree, package);
    Ok(tree)
}

pub fn add_submissions(tree: &mut Tree, package: &Package) {
    for (verdict, programs) in [("accepted", &package.accepted), ("wrong_answer", &package.wrong)] {
        programs.iter().for_each(|program| add_program(tree, &format!("submissions/{verdict}"), program));
    }
}

/// A program is one file in `parent`, or else a folder of its own.
pub fn add_program(tree: &mut Tree, parent: &str, program: &Program) {
    let stem = program.file_name.split('.').next().unwrap_or_default();
    match program.headers.is_empty() {
        true => add_sources(tree, parent, program),
        false => add_sources(tree, &format!("{parent}/{stem}"), program),
    }
}

pub fn add_sources(tree: &mut Tree, folder: &str, program: &Program) {
    tree.insert(format!("{folder}/{}", program.file_name), (&program.source).into());
    tree.extend(program.headers.iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes.into())));
}

/// The lines of `problem.yaml` that say what the problem is, and whose.
pub fn identity(package: &Package) -> String {
    let mut yaml = format!(
        "name: {}\nuuid: {}\nlicense: {}\n",
        yaml_string(statement::title(package)),
        uuid(package),
        package.rights.licence.name()
    );
    if let Some(owner) = &package.rights.owner {
        yaml += &format!("rights_owner: {}\n", yaml_string(owner));
    }
    yaml
}

/// Follows from the name and the owner, so that a judge takes new data as an update of the problem.
fn uuid(package: &Package) -> String {
    let owner = package.rights.owner.as_deref().unwrap_or_default();
    let mut bytes = Sha256::digest(format!("gridstress\n{}\n{owner}", package.name));
    // Version 8, whose other bits are the maker's own, and the usual variant.
    bytes[6] = bytes[6] & 0x0f | 0x80;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex = |from: usize, to: usize| bytes[from..to].iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    [hex(0, 4), hex(4, 6), hex(6, 8), hex(8, 10), hex(10, 16)].join("-")
}

/// The format takes the problem's id from the name of its folder or archive.
pub fn naming_advice(package: &Package, destination: &Destination) -> Option<String> {
    let (name, id) = (destination.stem(), package.short_name());
    if destination.is_archive() {
        return (name != id).then(|| format!("the archive must be named after the folder in it: rename it {id}.zip"));
    }
    let is_id = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (!is_id).then(|| format!("a package's folder is named in lower-case letters and digits only: rename it `{id}`"))
}
