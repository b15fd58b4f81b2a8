//! Names and lays out a problem's programs so that a judge can build and start them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::export::ProgramFiles;
use crate::model::Result;
use crate::programs::ProblemProgram;
use crate::runner::{self, BuildOptions, Language, Refusal};
use crate::support::files;

const C_SOURCES: [&str; 5] = ["c", "cc", "cpp", "cxx", "c++"];

pub struct SourceFile {
    pub name: String,
    /// The file name that the compiler needs, such as `Main.java`.
    pub build_name: String,
    pub language: &'static Language,
    pub bytes: Vec<u8>,
    /// The names and contents of the local files that it includes or imports, testlib.h among them.
    pub headers: Vec<(String, Vec<u8>)>,
    /// The class that starts the program, if it runs on the JVM.
    pub main_class: Option<String>,
}

pub fn source_of(original: &ProblemProgram) -> Result<SourceFile> {
    let language = original.language()?;
    let source = runner::Source::read(original.path(), language, &original.include_folders())?;
    if let Some(outside) = source.headers.keys().find(|path| path.starts_with("..")) {
        let (name, outside) = (original.name(), outside.display());
        bail!("{name} includes {outside}, which an export cannot carry; move it beside the program");
    }
    let is_jvm = [".java", ".kt"].iter().any(|extension| source.name.ends_with(extension));
    let program = is_jvm.then(|| original.program()).transpose()?;
    let headers = source.headers.into_iter().map(|(path, bytes)| (path.to_string_lossy().replace('\\', "/"), bytes));
    Ok(SourceFile {
        name: files::name_of(original.path()),
        main_class: program.and_then(|program| Some(program.executable.built()?.main_class()?.to_owned())),
        build_name: source.name,
        language,
        bytes: source.bytes,
        headers: headers.collect(),
    })
}

/// Lays out the solutions, and renames any whose names would collide.
pub fn references(files: &[SourceFile], notes: &mut Vec<String>) -> Vec<ProgramFiles> {
    let mut taken: BTreeSet<String> = BTreeSet::new();
    let reference = |file: &SourceFile| {
        let mut program = program(file, notes);
        while !taken.insert(program.file_name.replace('.', "_").to_lowercase()) {
            program.file_name = program.file_name.replacen('.', "_.", 1);
        }
        let folder = program.file_name.replace('.', "_");
        if let Some(class) = &file.main_class {
            name_after_class(&mut program, file, class, notes);
            program.folder = Some(folder);
        } else if !program.headers.is_empty() {
            // Among several scripts, a judge starts the one that is called `main`.
            let main = format!("main.{}", extension(file));
            if !is_c(file) && program.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(&main)) {
                notes.push(format!("a judge would start {main} in the place of {}; rename {main}", file.name));
            } else if !is_c(file) {
                program.file_name = main;
            }
            program.folder = Some(folder);
        }
        program
    };
    files.iter().map(reference).collect()
}

/// Lays out one program under a name that a package allows, with the extension of its language.
pub fn program(file: &SourceFile, notes: &mut Vec<String>) -> ProgramFiles {
    let stem = Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
    let (mut source, mut headers) = (file.bytes.clone(), file.headers.clone());
    if is_c(file) {
        source = with_local_includes(&file.bytes, "", file);
        headers.iter_mut().for_each(|(name, bytes)| *bytes = with_local_includes(bytes, name, file));
        let text = String::from_utf8_lossy(&file.bytes);
        let is_source = |name: &str| files::has_any_extension(Path::new(name), &C_SOURCES);
        for (name, _) in headers.iter().filter(|(name, _)| is_source(name) && text.contains(&format!("\"{name}\""))) {
            let program = &file.name;
            notes.push(format!("{program} includes {name}, which a judge also compiles by itself; end its name in .h"));
        }
    }
    ProgramFiles { file_name: format!("{stem}.{}", extension(file)), folder: None, source, headers }
}

/// Names a JVM program's file after its main class, since a judge starts the class of that name and looks in no
/// package.
fn name_after_class(program: &mut ProgramFiles, file: &SourceFile, class: &str, notes: &mut Vec<String>) {
    let (package, simple) = class.rsplit_once('.').unwrap_or(("", class));
    let is_alone = file.headers.is_empty();
    if !package.is_empty() && is_alone {
        let text = String::from_utf8_lossy(&file.bytes);
        let text = text.replacen(&format!("package {package};"), "", 1);
        program.source = text.replacen(&format!("package {package}"), "", 1).into();
    }
    let stem = file.build_name.split('.').next().unwrap_or_default();
    let is_java = extension(file) == "java";
    // The build name differs from `Main` only if the file has a public class, and such a file cannot be renamed.
    let may_rename = is_java && stem == "Main" && !simple.contains('$');
    program.file_name = if may_rename { format!("{simple}.java") } else { file.build_name.clone() };
    let is_named = may_rename || simple == if is_java { stem.to_owned() } else { format!("{stem}Kt") };
    if !is_named || !is_alone && (!package.is_empty() || !program.file_name.starts_with("Main.")) {
        notes.push(format!("a judge may not find `{class}`, the main class of {}; start it from `Main`", file.name));
    }
}

/// Rewrites `<testlib.h>` to `"testlib.h"` for each carried header, since a judge adds no include folders. `path` is
/// where `text` lies within the program.
fn with_local_includes(text: &[u8], path: &str, file: &SourceFile) -> Vec<u8> {
    let up = "../".repeat(path.matches('/').count());
    let local = |line: &[u8]| {
        let (directive, rest) = str::from_utf8(line).ok()?.split_once('<')?;
        let (name, rest) = rest.split_once('>')?;
        let is_include = directive.trim().strip_prefix('#')?.trim() == "include";
        let is_carried = file.headers.iter().any(|(header, _)| header == name);
        (is_include && is_carried).then(|| format!("{directive}\"{up}{name}\"{rest}").into_bytes())
    };
    text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| local(line).unwrap_or_else(|| line.to_vec())).collect()
}

/// Checks that `adapted` compiles when its files are laid out as they will be in the package.
pub fn require_builds(adapted: &ProgramFiles, original: &SourceFile, notes: &mut Vec<String>) -> Result<()> {
    let name = &original.name;
    if is_c(original) && !cfg!(all(target_os = "linux", target_env = "gnu")) {
        notes.push(format!("the package's {name} needs glibc, so it was not built here"));
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let headers = adapted.headers.iter().map(|(name, bytes)| (name, bytes));
    for (name, bytes) in headers.chain([(&adapted.file_name, &adapted.source)]) {
        let path = folder.path().join(name);
        fs_err::create_dir_all(files::parent_of(&path))?;
        fs_err::write(path, bytes)?;
    }
    let options = BuildOptions { include: vec![folder.path().to_owned()], ..BuildOptions::default() };
    match runner::build(&folder.path().join(&adapted.file_name), original.language, &options)? {
        Ok(_) => {}
        Err(Refusal::Unavailable(reason)) => notes.push(format!("the package's {name} was not built here: {reason}")),
        Err(Refusal::Rejected(words)) => {
            bail!("{name} does not compile once it is adapted to a package:\n{words}");
        }
    }
    Ok(())
}

fn extension(file: &SourceFile) -> &str {
    file.build_name.rsplit('.').next().unwrap_or_default()
}

fn is_c(file: &SourceFile) -> bool {
    C_SOURCES.contains(&extension(file))
}
