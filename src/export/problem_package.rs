//! Holds what the legacy and the 2025-09 versions of the problem package format have in common.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::yaml::yaml_string;
use super::{Destination, Package, ProgramFiles, SolutionVerdicts, Tree, add_test, statement};
use crate::model::{Error, Result, Subtask, TestCase, Verdict};

/// The format's default limit on output, in MiB. DOMjudge has the same default.
pub const DEFAULT_OUTPUT_LIMIT: u64 = 8;

/// Says how a format arranges its secret tests and its wrong submissions.
pub struct Layout {
    /// Each subtask's tests go into a folder of their own.
    pub has_groups: bool,
    /// Subtasks are scored, so a subtask's folder also holds the tests of the subtasks that it includes.
    pub has_points: bool,
    /// This is the legacy format, in which a submission's first failure alone decides its verdict.
    pub is_legacy: bool,
}

impl Layout {
    /// Returns each secret test with the path of its files, without their extension.
    pub fn secret<'a>(&self, package: &'a Package) -> Vec<(String, &'a TestCase)> {
        let placed = |folder: &str, test: &'a TestCase| (format!("{folder}/{}", test.name), test);
        if !self.has_groups || package.subtasks.is_empty() {
            return package.secret.iter().map(|test| placed("data/secret", test)).collect();
        }
        let of_group = |(index, (subtask, _)): (usize, &'a (Subtask, _))| {
            let is_here = move |test: &&TestCase| {
                self.has_points || !test.is_sample && test.subtask.as_ref() == Some(&subtask.name)
            };
            package
                .tests_of(subtask)
                .filter(is_here)
                .map(move |test| placed(&folder_within(index, subtask, package.home_of(test)), test))
        };
        package.subtasks.iter().enumerate().flat_map(of_group).collect()
    }

    /// Lays out the files that every version has: the tests, the input validators and the submissions.
    pub fn common_files(&self, package: &Package) -> Result<Tree> {
        if package.secret.is_empty() {
            let message = "a problem package needs a test that is not a sample; add one to the plan";
            return Err(Error::Usage(message.to_owned()));
        }
        let mut tree = Tree::default();
        let samples = package.samples.iter().map(|test| (format!("data/sample/{}", test.name), test));
        samples.chain(self.secret(package)).for_each(|(stem, test)| add_test(&mut tree, &stem, "ans", test));
        for (name, text) in &package.dialogues {
            // Our transcripts have a blank after each `<` and `>`, which the format does not allow.
            let lines = text.split_inclusive(|&byte| byte == b'\n');
            let lines = lines.flat_map(|line| line.iter().take(1).chain(line.iter().skip(2)).copied());
            tree.insert(format!("data/sample/{name}.interaction"), lines.collect_vec().into());
        }
        for validator in &package.input_validators {
            add_program(&mut tree, "input_validators", validator);
        }
        self.add_submissions(&mut tree, package);
        Ok(tree)
    }

    pub fn add_submissions(&self, tree: &mut Tree, package: &Package) {
        package.accepted.iter().for_each(|program| add_program(tree, "submissions/accepted", program));
        for (program, SolutionVerdicts { failures, passed, .. }) in &package.wrong {
            let folder = |verdict: &Verdict| match verdict {
                Verdict::WrongAnswer => "wrong_answer",
                Verdict::TimeLimit => "time_limit_exceeded",
                _ => "run_time_error",
            };
            let counted = failures.iter().take(if self.is_legacy { 1 } else { usize::MAX });
            let passes_a_group = package.subtasks.iter().any(|(subtask, _)| passed.contains(&subtask.name));
            let folder = match counted.map(folder).all_equal_value() {
                _ if self.has_points && passes_a_group => "partially_accepted",
                only => only.unwrap_or("rejected"),
            };
            add_program(tree, &format!("submissions/{folder}"), program);
        }
    }
}

/// Returns the folder for a subtask's tests. It starts with a number, since judges take groups in the order of their
/// names.
pub fn group_folder(index: usize, subtask: &Subtask) -> String {
    let name: String = subtask.name.chars().filter(char::is_ascii_alphanumeric).collect();
    format!("data/secret/{:02}-{name}", index + 1).trim_end_matches('-').to_owned()
}

/// Returns the folder in which a subtask keeps the tests of the one at `home`. A test that it only depends on need not
/// obey its rules, and so goes into an inner group, which has the validator's arguments of that home.
pub fn folder_within(index: usize, subtask: &Subtask, home: Option<usize>) -> String {
    let folder = group_folder(index, subtask);
    match home {
        Some(home) if subtask.only_depends && home != index => format!("{folder}/from-{:02}", home + 1),
        None if subtask.only_depends => format!("{folder}/from-sample"),
        _ => folder,
    }
}

/// Adds a program under `parent`, as a single file if it can be, and otherwise in a folder of its own.
pub fn add_program(tree: &mut Tree, parent: &str, program: &ProgramFiles) {
    match program.folder_name() {
        None => add_sources(tree, parent, program),
        Some(folder) => add_sources(tree, &format!("{parent}/{folder}"), program),
    }
}

pub fn add_sources(tree: &mut Tree, folder: &str, program: &ProgramFiles) {
    tree.insert(format!("{folder}/{}", program.file_name), (&program.source).into());
    tree.extend(program.headers.iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes.into())));
    let scripts = ["build", "run"].map(|script| format!("{folder}/{script}"));
    let scripts = scripts.into_iter().filter(|path| tree.contains_key(path)).collect_vec();
    tree.executables.extend(scripts);
}

/// Returns the lines of `problem.yaml` that give the problem's name, UUID, licence and authors.
pub fn identity(package: &Package, author_key: &str) -> String {
    let (name, rights) = (yaml_string(&package.statement.title()), &package.rights);
    let uuid = uuid(package);
    let mut yaml = format!("name: {name}\nuuid: {uuid}\nlicense: {}\n", rights.licence.name());
    for (key, value) in [("rights_owner", &rights.owner), (author_key, &rights.author), ("source", &rights.source)] {
        yaml.extend(value.iter().map(|value| format!("{key}: {}\n", yaml_string(value))));
    }
    yaml
}

/// Returns the lines of `problem.yaml` that give the memory and output limits.
pub fn size_limits(package: &Package) -> String {
    let output = package.output_limit(DEFAULT_OUTPUT_LIMIT).map(|limit| format!("  output: {limit}\n"));
    format!("  memory: {}\n{}", package.mebibytes(), output.unwrap_or_default())
}

/// Adds the LaTeX statement and its images under `folder`, which must end in `/`.
pub fn add_statement(tree: &mut Tree, folder: &str, package: &Package) -> Result<()> {
    let typeset = package.typeset_statement.as_ref();
    let text = statement::latex(&package.statement) + &typeset.map(|it| it.body()).transpose()?.unwrap_or_default();
    tree.insert(format!("{folder}problem.en.tex"), text.into());
    package.statement.add_images(tree, folder);
    typeset.map_or(Ok(()), |typeset| typeset.add_images(tree, folder))
}

pub fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    Ok(statement::latex_notes(&package.statement).into_iter().chain(naming_advice(package, destination)).collect())
}

pub fn uuid(package: &Package) -> String {
    let owner = package.rights.owner.as_deref().unwrap_or_default();
    let contents = package.identity.as_ref().map(|identity| format!("\n{identity}")).unwrap_or_default();
    package.uuid.clone().unwrap_or_else(|| derived_uuid(&format!("{}\n{owner}{contents}", package.name)))
}

/// Makes the UUID of the problem that `text` identifies.
pub fn derived_uuid(text: &str) -> String {
    let hash = Sha256::digest(format!("gridstress\n{text}"));
    uuid::Builder::from_custom_bytes(std::array::from_fn(|index| hash[index])).into_uuid().to_string()
}

/// Says how to rename the destination if needed, since the format takes the problem's id from the name of its folder or
/// archive.
pub fn naming_advice(package: &Package, destination: &Destination) -> Option<String> {
    let (name, id) = (destination.stem(), package.short_name());
    if destination.is_archive() {
        return (name != id).then(|| format!("the archive must be named after the folder in it: rename it {id}.zip"));
    }
    let is_id = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (!is_id).then(|| format!("a package's folder is named in lower-case letters and digits only: rename it `{id}`"))
}
