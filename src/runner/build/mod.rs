//! Turns a source file, as its author saved it, into a program that can be run.

mod cache;
mod class_file;
mod classes;
mod compile;
mod encoding;
mod folder;
mod installed;
mod memo;
mod mentions;
mod parts;
mod precompiled;
pub mod servers;
mod source;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::judges::Judge;
use super::language::{Kind, Language};
use super::sys::{Launch, ProcessLimits};
use super::toolchain::Setup;
use crate::model::Result;
use cache::{Entry, Slot};

pub(super) use memo::Memo;
pub use parts::SearchPaths;
pub use source::Source;

/// Without this variable, a sanitized program reports an overflow and runs on.
pub(super) const HALTING_VARIABLE: &str = "UBSAN_OPTIONS";

#[derive(Clone, Default)]
pub struct BuildOptions {
    pub sanitize: bool,
    pub unconfined: bool,
    /// Folders in which headers and modules are looked for, after the source's own.
    pub include: Vec<PathBuf>,
    /// The canonical paths of other people's programs and of tests, which must never be copied into this build.
    pub hidden: Vec<PathBuf>,
    /// The canonical path of the hand-in, if the program is a student's.
    pub hand_in: Option<PathBuf>,
    /// The canonical path of the problem's folder, from which only headers may be copied.
    pub problem: Option<PathBuf>,
    /// The judge whose way of building and limiting is followed. It also gives a folder's data files to its program.
    pub judge: Option<Judge>,
    /// The file within a folder at which its program starts, if the judge names one.
    pub main: Option<PathBuf>,
}

/// The reason why a source file could not be built.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The compiler rejected the program with these messages.
    Rejected(String),
    /// The build failed through no fault of the program's, as when a compiler is missing. The message says what to do.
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
    /// Warnings about things that we accept but a judge may not.
    pub notes: Vec<String>,
    pub is_sanitized: bool,
    pub source: Source,
    pub(super) manifest: Manifest,
    /// A hash of all that went into the build.
    pub key: String,
    entry: Entry,
}

/// The facts that were learned while building a program. They are cached with the build.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The dialect with which the program built, if the language's first dialect failed.
    pub dialect: Option<String>,
    pub class: String,
    /// The reason why this program cannot use its language's warm runner, if there is one.
    pub warm_obstacle: Option<String>,
}

/// The compiler's messages for each build that failed. A thread also waits here for another that is making the same
/// build.
static REJECTIONS: Memo<String, String> = Memo::new();

pub(super) fn build_source(
    source: Source,
    language: &'static Language,
    options: &BuildOptions,
) -> Result<Result<Built, Refusal>> {
    let setup = installed::setup(language, !options.unconfined)?;
    let is_sanitized = options.sanitize && language.has_sanitizers();
    // The cache key covers everything that can change the result. The compiler's flags are part of `language`.
    let recipe = format!(
        "{} {language:?} {:?} {} {:?} {} {}",
        env!("CARGO_PKG_VERSION"),
        source.libraries,
        setup.toolchain.identity,
        is_sanitized.then_some(compile::SANITIZERS),
        setup.is_confined,
        servers::SERVER_SOURCES.concat(),
    );
    let slot = Slot::new(&recipe, &source);
    let (began, mut is_cached) = (Instant::now(), true);
    let built = REJECTIONS.with(slot.key.clone(), |rejection| -> Result<Result<(Entry, Manifest), String>> {
        if let Some(known) = slot.open().map(Ok).or(rejection.clone().map(Err)) {
            return Ok(known);
        }
        is_cached = false;
        let staged = slot.stage()?;
        Ok(match compile::compile(&setup, &source, is_sanitized, staged.path())? {
            Ok(manifest) => Ok((slot.fill(staged, &manifest)?, manifest)),
            Err(words) => Err(rejection.insert(words).clone()),
        })
    })?;
    let (name, time) = (&source.authors_name, began.elapsed());
    tracing::debug!(source = ?name, language = ?language.name, is_cached, compiles = built.is_ok(), ?time, "build");
    let (entry, manifest) = match built {
        Ok(built) => built,
        Err(words) => return installed::require_working(&setup, is_sanitized).map(|()| Err(Refusal::Rejected(words))),
    };
    let mut notes = source.notes.clone();
    notes.extend(manifest.dialect.iter().map(|dialect| match dialect.contains("-fpermissive") {
        true => "is old-style C, with implicit types or declarations; a judge may be stricter".to_owned(),
        false => format!("builds only with {dialect}; choose that version on a judge"),
    }));
    let wanted = if language.kind == Kind::Kotlin { "MainKt" } else { "Main" };
    if matches!(language.kind, Kind::Java | Kind::Kotlin) && manifest.class != wanted {
        notes.push(format!("its main class is `{}`; a judge wants `{wanted}`, with no package line", manifest.class));
    }
    if options.sanitize && !is_sanitized {
        notes.push("built as usual, since --sanitize is for C and C++".to_owned());
    }
    Ok(Ok(Built { setup, notes, is_sanitized, source, manifest, key: slot.key, entry }))
}

impl Built {
    /// Returns the main class of a JVM program, and `None` for any other language.
    pub fn main_class(&self) -> Option<&str> {
        matches!(self.setup.language.kind, Kind::Java | Kind::Kotlin).then_some(&self.manifest.class)
    }

    /// Whether a string of the source is part of the program. In C and C++, `#ifndef ONLINE_JUDGE` often removes one.
    pub(super) fn keeps_literal(&self, text: &str) -> bool {
        let holds = |code: Vec<u8>| code.windows(text.len()).any(|window| window == text.as_bytes());
        self.setup.language.kind != Kind::C || std::fs::read(self.folder().join("Main")).is_ok_and(holds)
    }

    pub fn folder(&self) -> &Path {
        &self.entry.path
    }

    /// Fails if the build's files were removed or changed, since the program must not be blamed for what it then does.
    pub(super) fn require_intact(&self) -> Result<()> {
        if self.entry.is_intact() {
            return Ok(());
        }
        let folder = self.folder().display();
        Err(usage!("the build in {folder} was removed or changed during the run; run again to rebuild it"))
    }

    /// Fills in the placeholders of a command that runs this build, and lets the command read the build's files.
    pub(super) fn launch(&self, template: &[String], folder: &Path, caps: ProcessLimits, memory_bytes: u64) -> Launch {
        // A JVM does not start with a heap below 16 MiB. The true memory limit is enforced separately.
        let mebibytes = (memory_bytes >> 20).max(16).to_string();
        let values = [
            ("{source}", &*self.folder().join(&self.source.name)),
            ("{build}", self.folder()),
            ("{class}", Path::new(&self.manifest.class)),
            ("{memory_mib}", Path::new(&mebibytes)),
        ];
        let mut launch = self.setup.launch(template, &values, folder, caps);
        launch.allow_reading([self.folder()]);
        self.source.libraries.show_to(&mut launch);
        if self.is_sanitized {
            // Judges do not mind leaks or the wrong kind of `delete`. Handling SIGABRT gives a failed assertion its line.
            let options = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:handle_abort=1:print_legend=0:disable_coredump=0";
            launch.environment.push(("ASAN_OPTIONS".to_owned(), options.into()));
            launch.environment.push((HALTING_VARIABLE.to_owned(), "halt_on_error=1".into()));
        }
        launch
    }

    /// Rewrites a message so that it shows the author's name for the source file, and not the path of our copy.
    pub(super) fn in_authors_terms(&self, words: &str) -> String {
        self.source.in_authors_terms(&words.replace(&format!("{}/", self.folder().display()), ""))
    }
}
