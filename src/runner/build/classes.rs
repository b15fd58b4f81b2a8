//! Finds the main class among a JVM program's compiled classes, and copies them for the warm runner.

use std::io::{self, Read};
use std::path::Path;

use super::class_file::ClassFile;
use super::servers::WARM_CLASSES;
use super::{Source, mentions};
use crate::model::Result;

use crate::support::files;

/// Returns the name of the main class, and the reason why the program cannot run in a reused JVM, if there is one.
pub fn prepare(build: &Path, source: &Source) -> Result<(String, Option<String>)> {
    let (source_stem, text) = (source.stem(), String::from_utf8_lossy(&source.bytes));
    let declared = mentions::declared(&text);
    let own = own_classes(build)?;
    let parsed: Vec<Option<ClassFile<'_>>> = own.iter().map(|bytes| ClassFile::parse(bytes)).collect();
    let classes: Vec<&ClassFile<'_>> = parsed.iter().flatten().collect();
    let names: Vec<&str> = classes.iter().map(|class| &*class.name).collect();
    let unreadable = (classes.len() < own.len()).then(|| "has a class that we cannot read".to_owned());
    let obstacle = classes.iter().find_map(|class| class.uncontainable_use(&names)).map(|used| format!("uses {used}"));
    fs_err::create_dir(build.join(WARM_CLASSES))?;
    for class in &classes {
        fs_err::write(build.join(WARM_CLASSES).join(class.name.replace('/', ".")), class.with_exit_redirected())?;
    }
    let preference = |name: &&str| {
        let simple = name.rsplit('/').next().unwrap_or(name);
        let usual = ["Main", "MainKt", source_stem].iter().position(|usual| *usual == simple);
        let is_in_another_file = simple != "MainKt" && !declared.contains(simple.split('$').next().unwrap_or(simple));
        (is_in_another_file, usual.unwrap_or(3 + name.matches('$').count()))
    };
    // If no class has a `main`, the file's stem is tried, since the JVM's own error is the best message.
    let main = classes.iter().filter(|class| class.has_main).map(|class| &*class.name).min_by_key(preference);
    Ok((main.unwrap_or(source_stem).replace('/', "."), unreadable.or(obstacle)))
}

/// Reads the program's own class files, whether loose or in a jar. Those of Kotlin's runtime are left out.
fn own_classes(build: &Path) -> io::Result<Vec<Vec<u8>>> {
    let is_own = |name: &str| {
        name.ends_with(".class")
            && !["kotlin/", "org/jetbrains/", "org/intellij/", "META-INF/"].iter().any(|part| name.starts_with(part))
    };
    let mut classes = Vec::new();
    for path in files::files_under(build).map_err(io::Error::other)? {
        if files::has_extension(&path, "class") {
            classes.push(fs_err::read(path)?);
        } else if files::has_extension(&path, "jar") {
            let mut jar = zip::ZipArchive::new(fs_err::File::open(path)?)?;
            for index in 0..jar.len() {
                let mut entry = jar.by_index(index)?;
                if is_own(&String::from_utf8_lossy(entry.name_raw())) {
                    let mut bytes = Vec::new();
                    entry.read_to_end(&mut bytes)?;
                    classes.push(bytes);
                }
            }
        }
    }
    Ok(classes)
}
