//! From a source file, as its author saved it, to something that runs.

mod cache;
mod classes;
mod compile;
mod folder;
mod installed;
mod mentions;
mod parts;
mod source;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::executable::{Executable, Setup};
use super::language::{Kind, Language};
use super::sys::{Caps, Launch};
use super::warm;
use crate::model::{Error, Result};
pub use cache::folder as cache_folder;
pub use classes::WARM_CLASSES;
pub use parts::Reach;
pub use source::Source;

#[derive(Clone, Default)]
pub struct BuildOptions {
    pub sanitize: bool,
    pub unconfined: bool,
    /// Folders in which headers and modules are looked for, after the source's own.
    pub include: Vec<PathBuf>,
    /// The real paths of other people's programs.
    pub hidden: Vec<PathBuf>,
    /// And of the problem's folder.
    pub problem: Option<PathBuf>,
}

/// Why a source file gives nothing to run.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The compiler's words.
    Rejected(String),
    /// No fault of the program's. Says what to do.
    Unavailable(String),
}

impl Refusal {
    pub fn words(&self) -> &str {
        let (Self::Rejected(words) | Self::Unavailable(words)) = self;
        words
    }
}

pub struct Built {
    pub setup: Setup,
    /// Where a judge would be stricter than we are.
    pub notes: Vec<String>,
    pub is_sanitized: bool,
    pub source: Source,
    pub(super) manifest: Manifest,
    entry: cache::Entry,
}

/// What a build found out. It is cached with the build.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// Present if the language's first dialect did not do.
    dialect: Option<String>,
    pub class: String,
    /// Why a warm runner cannot take this program, though its language has one.
    pub warm_obstacle: Option<String>,
}

/// `path` is a file, or a folder that is one program. An error is ours, and a refusal concerns this program alone.
pub fn build(path: &Path, language: &'static Language, options: &BuildOptions) -> Result<Result<Executable, Refusal>> {
    let reach = Reach { include: &options.include, hidden: &options.hidden, problem: options.problem.as_deref() };
    let built = Source::read_within(path, language, reach).and_then(|source| build_source(source, language, options));
    match built {
        Ok(built) => Ok(built.map(|built| Executable::Source(Box::new(built)))),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => Ok(Err(Refusal::Unavailable(error.to_string()))),
    }
}

pub(super) fn build_source(
    source: Source,
    language: &'static Language,
    options: &BuildOptions,
) -> Result<Result<Built, Refusal>> {
    let setup = installed::setup(language, !options.unconfined)?;
    let is_sanitized = options.sanitize && language.kind == Kind::C;
    // Everything that can change the result: the table's entry holds the flags.
    let recipe = format!(
        "{} {language:?} {:?} {} {is_sanitized} {} {}",
        env!("CARGO_PKG_VERSION"),
        source.libraries,
        setup.toolchain.identity,
        setup.is_confined,
        warm::SERVER_SOURCES.concat(),
    );
    let slot = cache::Slot::new(&recipe, &source);
    let (entry, manifest) = match slot.open() {
        Some(cached) => cached,
        None => {
            let staged = slot.stage()?;
            match compile::compile(&setup, &source, is_sanitized, staged.path())? {
                Ok(manifest) => (slot.fill(staged, &manifest)?, manifest),
                Err(words) => {
                    return installed::require_working(&setup, is_sanitized).map(|()| Err(Refusal::Rejected(words)));
                }
            }
        }
    };
    let mut notes = source.notes.clone();
    notes.extend(manifest.dialect.iter().map(|dialect| match dialect.contains("-fpermissive") {
        true => "is old-style C, with implicit types or declarations; a judge may be stricter".to_owned(),
        false => format!("builds only with {dialect}; choose that version on a judge"),
    }));
    if language.kind == Kind::Java && manifest.class != "Main" {
        notes.push(format!("its main class is `{}`; a judge wants `Main`, with no package line", manifest.class));
    } else if language.kind == Kind::Kotlin && manifest.class != "MainKt" {
        notes.push(format!("its main class is `{}`; a judge wants `MainKt`, with no package line", manifest.class));
    }
    if options.sanitize && !is_sanitized {
        notes.push("built as usual, since --sanitize is for C and C++".to_owned());
    }
    Ok(Ok(Built { setup, notes, is_sanitized, source, manifest, entry }))
}

impl Built {
    /// The same program with another text in its main file. A failure costs one run of the compiler.
    pub fn rebuilt_in_its_dialect(
        &self,
        text: String,
        language: &'static Language,
    ) -> Result<Result<Executable, Refusal>> {
        let mut source = self.source.clone();
        source.bytes = text.into();
        source.dialect = self.manifest.dialect.clone().or_else(|| language.dialects.first().cloned());
        let options = BuildOptions { unconfined: !self.setup.is_confined, ..BuildOptions::default() };
        Ok(build_source(source, language, &options)?.map(|built| Executable::Source(Box::new(built))))
    }

    /// On the JVM, the class that starts it.
    pub fn main_class(&self) -> Option<&str> {
        matches!(self.setup.language.kind, Kind::Java | Kind::Kotlin).then_some(&self.manifest.class)
    }

    pub(super) fn folder(&self) -> &Path {
        self.entry.path()
    }

    /// What a program does without its files is no verdict on it.
    pub(super) fn require_intact(&self) -> Result<()> {
        self.entry.is_intact().then_some(()).ok_or_else(|| {
            let folder = self.folder().display();
            Error::Usage(format!(
                "the build in {folder} was removed or changed during the run; run again to rebuild it"
            ))
        })
    }

    /// Fills in a command that runs this build.
    pub(super) fn launch(&self, template: &[String], folder: &Path, caps: Caps, memory_bytes: u64) -> Launch {
        // Below this a JVM does not start. Resident memory is held to the true limit regardless.
        let mebibytes = (memory_bytes >> 20).max(16).to_string();
        let values = [
            ("{source}", &*self.folder().join(&self.source.name)),
            ("{build}", self.folder()),
            ("{class}", Path::new(&self.manifest.class)),
            ("{memory_mib}", Path::new(&mebibytes)),
        ];
        let mut launch = self.setup.launch(template, &values, folder, caps);
        launch.access.iter_mut().for_each(|access| access.read.push(self.folder().to_owned()));
        self.source.libraries.show_to(&mut launch);
        if self.is_sanitized {
            // A judge minds no leak, and the leak check needs ptrace.
            let options = "detect_leaks=0:print_legend=0:disable_coredump=0";
            launch.environment.push(("ASAN_OPTIONS".to_owned(), options.into()));
        }
        launch
    }

    /// Puts the author's name for the file in the place of ours.
    pub(super) fn in_authors_terms(&self, words: &str) -> String {
        self.source.in_authors_terms(&words.replace(&format!("{}/", self.folder().display()), ""))
    }
}
