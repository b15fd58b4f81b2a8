//! What the versions of the problem package format share.

use sha2::{Digest, Sha256};

use super::{Destination, Package, ProgramFiles, Tree, add_test, statement, yaml_string};
use crate::model::{Error, Result};

/// In MiB. DOMjudge has the same.
const DEFAULT_OUTPUT_LIMIT: u64 = 8;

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
    for validator in &package.input_validators {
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
pub fn add_program(tree: &mut Tree, parent: &str, program: &ProgramFiles) {
    let stem = program.file_name.split('.').next().unwrap_or_default();
    match program.folder.as_deref().or((!program.headers.is_empty()).then_some(stem)) {
        None => add_sources(tree, parent, program),
        Some(folder) => add_sources(tree, &format!("{parent}/{folder}"), program),
    }
}

pub fn add_sources(tree: &mut Tree, folder: &str, program: &ProgramFiles) {
    tree.insert(format!("{folder}/{}", program.file_name), (&program.source).into());
    tree.extend(program.headers.iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes.into())));
}

/// The lines of `problem.yaml` that say what the problem is, and whose.
pub fn identity(package: &Package) -> String {
    let mut yaml = format!(
        "name: {}\nuuid: {}\nlicense: {}\n",
        yaml_string(&package.statement.title()),
        package.uuid.clone().unwrap_or_else(|| uuid(package)),
        package.rights.licence.name()
    );
    if let Some(owner) = &package.rights.owner {
        yaml += &format!("rights_owner: {}\n", yaml_string(owner));
    }
    yaml
}

/// The lines under `limits` that both versions have.
pub fn size_limits(package: &Package) -> String {
    let output = package.output_limit(DEFAULT_OUTPUT_LIMIT).map(|limit| format!("  output: {limit}\n"));
    format!("  memory: {}\n{}", package.mebibytes(), output.unwrap_or_default())
}

/// `folder` ends in `/`.
pub fn add_statement(tree: &mut Tree, folder: &str, package: &Package) {
    tree.insert(format!("{folder}problem.en.tex"), statement::latex(&package.statement).into());
    package.statement.add_images(tree, folder);
}

pub fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    Ok(statement::latex_notes(&package.statement).into_iter().chain(naming_advice(package, destination)).collect())
}

/// Follows from the name and the owner, so that a judge takes new data as an update of the problem.
fn uuid(package: &Package) -> String {
    let owner = package.rights.owner.as_deref().unwrap_or_default();
    let hash = Sha256::digest(format!("gridstress\n{}\n{owner}", package.name));
    uuid::Builder::from_custom_bytes(std::array::from_fn(|place| hash[place])).into_uuid().to_string()
}

/// The format takes the problem's id from the name of its folder or archive.
fn naming_advice(package: &Package, destination: &Destination) -> Option<String> {
    let (name, id) = (destination.stem(), package.short_name());
    if destination.is_archive() {
        return (name != id).then(|| format!("the archive must be named after the folder in it: rename it {id}.zip"));
    }
    let is_id = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (!is_id).then(|| format!("a package's folder is named in lower-case letters and digits only: rename it `{id}`"))
}
