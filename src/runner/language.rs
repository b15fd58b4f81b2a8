//! Loads the table of languages, which is the built-in `languages.toml` merged with the user's config file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use etcetera::BaseStrategy;
use itertools::Itertools;
use serde::Deserialize;

use crate::model::{Error, InputError, Limits, Result};
use crate::support::files;

const VERSION: u32 = 1;
const PLACEHOLDERS: [&str; 6] = ["source", "build", "dialect", "class", "memory_mib", "cache"];
/// Room for what a JVM needs beside its heap: its stacks, its classes and its compiled code.
const RUNTIME_BYTES: u64 = 512 << 20;
const CONFIG_VARIABLE: &str = "GRIDSTRESS_CONFIG";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    version: Option<u32>,
    /// Whether programs may run on a system that cannot confine them.
    pub allow_unconfined: bool,
    pub languages: BTreeMap<String, Language>,
    pub tools: BTreeMap<String, Tool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub build: Vec<String>,
    /// The values for `{dialect}` in the build command. They are tried in turn until one builds.
    pub dialects: Vec<String>,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// Further paths that the toolchain needs to read.
    pub read: Vec<PathBuf>,
    /// The environment variables that list the user's library folders, such as `PYTHONPATH`.
    pub library_variables: Vec<String>,
    pub kind: Kind,
    modules: Option<Modules>,
    /// The name of the language that is used instead if this one is not installed.
    fallback: Option<String>,
    time_factor: Option<f64>,
    extra_seconds: f64,
    memory_factor: Option<f64>,
    extra_mib: f64,
    /// A crash counts as exceeding the memory limit if standard error shows one of these markers.
    pub out_of_memory: Vec<String>,
    /// The text of a program that does nothing. If even this fails to build, a compile error is the toolchain's fault.
    pub empty_program: Option<String>,
    pub install: Option<String>,
    /// The user's config sets this language's extensions, so it wins over other languages that claim them.
    #[serde(skip)]
    is_preferred: bool,
    /// The memory limit is that of the heap, which the runtime enforces itself. Its own memory comes on top.
    #[serde(skip)]
    pub limits_heap_only: bool,
}

/// Selects the special support that a language gets beyond running its commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Plain,
    /// C and C++ get local includes, sanitizers and a fork server.
    C,
    Python,
    Java,
    Kotlin,
    /// The program is a folder with `build` or `run` scripts, which may use any tool that is installed.
    Scripts,
}

/// How a source file names the other files of its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Modules {
    C,
    Python,
    JavaScript,
    Rust,
    /// A file refers to another by using a name that it declares, as in Java, Kotlin and C#.
    Classes,
    /// A file refers to another in the same folder by using a name that it declares.
    Go,
}

/// How to find the real program behind a name on the PATH.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    /// Arguments that make the tool print its real path, or the folder above its `bin`. Any further lines are
    /// `VARIABLE=value` settings, or paths that it needs to read.
    pub locate: Option<Vec<String>>,
    /// The label that precedes the path in the output of `locate`, on either stream. A tool with such a label starts
    /// slowly, so it is asked only if it is a shim.
    pub locate_after: Option<String>,
    /// The names of folders beside the tool that it needs to read.
    pub beside: Vec<PathBuf>,
    /// The path of a program to use instead if it exists, relative to the folder of the tool that was found.
    pub prefer: Option<PathBuf>,
    /// Arguments that make the tool print its version, which becomes part of the build cache's key.
    pub version: Option<Vec<String>>,
    /// Arguments that make the tool start and do nothing, to check that it works when confined.
    pub probe: Option<Vec<String>>,
}

impl Language {
    pub fn has_sanitizers(&self) -> bool {
        self.kind == Kind::C
    }

    pub fn modules(&self) -> Option<Modules> {
        self.modules.or((self.kind == Kind::C).then_some(Modules::C))
    }

    pub fn has_extension_of(&self, path: &Path) -> bool {
        self.extensions.iter().any(|extension| files::has_extension(path, extension))
    }

    /// Returns the stated limits with the extra time and memory that this language is allowed.
    pub fn allow(&self, stated: Limits) -> Limits {
        let seconds = stated.time.as_secs_f64() * self.time_factor.unwrap_or(1.0) + self.extra_seconds;
        let bytes =
            stated.memory_bytes as f64 * self.memory_factor.unwrap_or(1.0) + self.extra_mib * f64::from(1 << 20);
        Limits { time: Duration::from_secs_f64(seconds), memory_bytes: bytes as u64 }
    }

    /// Gives the memory that the whole process may use under a limit.
    pub fn process_memory(&self, limit: u64) -> u64 {
        if self.limits_heap_only { limit.saturating_add(limit / 4 + RUNTIME_BYTES) } else { limit }
    }

    fn fault(&self) -> Option<&'static str> {
        let factors_fit =
            [self.time_factor, self.memory_factor].iter().flatten().all(|factor| (0.01..=1e3).contains(factor));
        let extras_fit = [self.extra_seconds, self.extra_mib].iter().all(|extra| (0.0..=1e6).contains(extra));
        let commands = || [&self.build, &self.run].into_iter();
        let is_one_string = commands().filter_map(|command| command.first()).any(|word| word.contains(" {"));
        let is_unknown = |after: &str| {
            let name = after.split_once('}').map_or("", |(name, _)| name);
            !name.is_empty()
                && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
                && !PLACEHOLDERS.contains(&name)
        };
        // `${name}` is no placeholder of ours: it is meant for a shell that the command starts.
        let has_unknown = commands().flatten().any(|word| word.replace("${", "").split('{').skip(1).any(is_unknown));
        let faults = [
            (is_one_string, "a command is a list with one word in each string, such as [\"ruby\", \"{source}\"]"),
            (has_unknown, "the placeholders are {source}, {build}, {dialect}, {class}, {memory_mib} and {cache}"),
            (self.run.is_empty(), "`run` is missing; it is a list such as [\"ruby\", \"{source}\"]"),
            (!factors_fit, "a factor is from 0.01 to 1000"),
            (!extras_fit, "`extra_seconds` and `extra_mib` are from 0 to 1000000"),
        ];
        faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
    }
}

impl Table {
    pub fn get() -> Result<&'static Self> {
        static TABLE: OnceLock<Table> = OnceLock::new();
        if let Some(table) = TABLE.get() {
            return Ok(table);
        }
        let config = Self::config_path().filter(|path| path.exists() || std::env::var_os(CONFIG_VARIABLE).is_some());
        let table = match config {
            Some(path) => Self::with_config(&path.display().to_string(), &files::read(&path)?)?,
            None => Self::with_config("", b"")?,
        };
        Ok(TABLE.get_or_init(|| table))
    }

    /// Returns the path of the user's config. The current folder is never searched, since a config there may have come
    /// with the programs under test.
    pub fn config_path() -> Option<PathBuf> {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("gridstress/languages.toml"));
        std::env::var_os(CONFIG_VARIABLE).map(PathBuf::from).or_else(usual)
    }

    fn with_config(file: &str, bytes: &[u8]) -> Result<Self> {
        let text = files::decode(bytes).map_err(|error| error.in_file(file))?;
        let placed = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            InputError::after(before, error.message()).in_file(file)
        };
        let changes: toml::Table = text.parse().map_err(placed)?;
        if changes.get("version").and_then(toml::Value::as_integer).is_some_and(|version| version > VERSION.into()) {
            bail!("{file}: is for a later release; this one reads version {VERSION}");
        }
        let theirs: Self = toml::from_str(&text).map_err(placed)?;
        let mut merged: toml::Table = include_str!("languages.toml").parse().expect("our table is valid");
        merge(&mut merged, changes);
        let mut table: Self = merged.try_into().map_err(placed)?;
        for (name, language) in &mut table.languages {
            language.name = name.clone();
            language.is_preferred = theirs.languages.get(name).is_some_and(|theirs| !theirs.extensions.is_empty());
            language.extensions.iter_mut().for_each(|known| *known = known.trim_start_matches('.').to_lowercase());
            if language.title.is_empty() {
                language.title = name.clone();
            }
            if let Some(fault) = language.fault() {
                bail!("{file}: [languages.{name}]: {fault}");
            }
        }
        Ok(table)
    }

    /// Finds a language by its name, an alias or an extension, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let answers = |language: &&Language| {
            std::iter::once(&language.name).chain(&language.aliases).any(|known| known.eq_ignore_ascii_case(name))
        };
        let by_name = self.languages.values().find(answers).map(|found| self.or_fallback(found));
        let found = by_name.or_else(|| self.with_extension(name));
        found.ok_or_else(|| Error::unknown("language", name, self.languages.keys().map(String::as_str)))
    }

    /// Finds the language of a file or a folder. A folder with a `build` or `run` script is a `Scripts` program, and
    /// any other has the language of most of its files.
    pub fn of_program(&self, path: &Path) -> Option<&Language> {
        if !path.is_dir() {
            return self.of_file(path);
        }
        if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return self.languages.values().find(|language| language.kind == Kind::Scripts);
        }
        let paths = files::files_under(path).ok()?;
        let counts = paths.iter().filter_map(|file| self.of_file(file)).counts_by(|language| &language.name);
        self.languages.get(counts.into_iter().max_by_key(|&(name, count)| (count, name))?.0)
    }

    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        // To gcc, `.C` means C++, but a file from Windows may be plain C with its name in capitals, so the text
        // decides.
        let signs = ["std::", "namespace", "<iostream>", "<bits/", "<cstdio>"];
        let mentions = |text: &str| signs.iter().any(|sign| text.contains(sign));
        let is_cpp =
            extension == "C" && files::read(path).is_ok_and(|bytes| mentions(&String::from_utf8_lossy(&bytes)));
        self.with_extension(if is_cpp { "cpp" } else { extension })
    }

    fn with_extension(&self, extension: &str) -> Option<&Language> {
        let extension = extension.to_lowercase();
        let claimants = self.languages.values().filter(|language| language.extensions.contains(&extension));
        let rank =
            |language: &&Language| (language.is_preferred, language.kind != Kind::Plain, language.fallback.is_some());
        claimants.max_by_key(rank).map(|found| self.or_fallback(found))
    }

    fn or_fallback<'a>(&'a self, language: &'a Language) -> &'a Language {
        let fallback = language.fallback.as_ref().and_then(|name| self.languages.get(name));
        let is_installed = |language: &Language| missing_tool(language).is_none();
        fallback.filter(|fallback| !is_installed(language) && is_installed(fallback)).unwrap_or(language)
    }
}

fn merge(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(changes)) => merge(inner, changes),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}

/// Returns the names of the programs that the build and run commands start.
pub fn tool_names(language: &Language) -> Vec<&str> {
    let first_words = [&language.build, &language.run].into_iter().filter_map(|command| command.first());
    first_words.map(String::as_str).filter(|word| !word.contains('{')).dedup().collect()
}

/// Returns the first of a language's tools that is not on the PATH.
pub fn missing_tool(language: &Language) -> Option<&str> {
    tool_names(language).into_iter().find(|name| on_path(name).is_none())
}

/// Finds an executable as a shell would, by its path or else on the PATH.
pub fn on_path(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| files::is_executable(path));
    }
    // Links to ccache or sccache are skipped, since they need the user's home folder and we cache builds ourselves.
    let is_stand_in =
        |path: &Path| path.canonicalize().is_ok_and(|real| real.ends_with("ccache") || real.ends_with("sccache"));
    let folders = std::env::var_os("PATH")?;
    let mut candidates =
        std::env::split_paths(&folders).filter_map(|folder| std::path::absolute(folder.join(name)).ok());
    candidates.find(|path| files::is_executable(path) && !is_stand_in(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATED: Limits = Limits { time: Duration::from_secs(2), memory_bytes: 256 << 20 };

    fn table(config: &str) -> Result<Table> {
        Table::with_config("mine.toml", config.as_bytes())
    }

    #[test]
    fn allowances_are_the_home_judges() {
        let table = table("").unwrap();
        #[rustfmt::skip]
        let expected = [
            ("c", 2, 256), ("cpp", 2, 256), ("rust", 2, 272), ("java", 5, 528), ("kotlin", 5, 528),
            ("python", 8, 544), ("pypy", 8, 640), ("javascript", 8, 512), ("go", 4, 768), ("mono", 7, 528),
        ];
        for (name, seconds, mebibytes) in expected {
            let limits = Limits { time: Duration::from_secs(seconds), memory_bytes: mebibytes << 20 };
            assert_eq!(table.named(name).unwrap().allow(STATED), limits, "{name}");
        }
    }

    #[test]
    fn a_config_changes_one_key_and_can_take_over_an_extension() {
        assert_eq!(table("").unwrap().of_file(Path::new("A.PY")).unwrap().name, "python");
        let table = table("[languages.pypy]\nextensions = ['.py']\ntime_factor = 1").unwrap();
        let language = table.of_file(Path::new("a.py")).unwrap();
        assert_eq!((&*language.run[0], language.allow(STATED).time.as_secs()), ("pypy3", 4));
    }

    #[test]
    fn mistakes_in_a_config_are_placed() {
        let error = |config| table(config).err().unwrap().to_string();
        assert!(error("\n[languages.c]\nbuidl = []").starts_with("mine.toml: line 3, column 1: unknown field `buidl`"));
        assert!(error("[languages.ruby]\nextensions = ['rb']").contains("[languages.ruby]: `run` is missing"));
        assert!(error("[languages.c]\ntime_factor = nan").contains("a factor"));
        assert!(error("[languages.c]\nrun = ['sh {source}']").contains("one word in each string"));
        assert!(error("[languages.c]\nrun = ['sh', '{src}']").contains("the placeholders are"));
        assert!(error("version = 2\nnew = 1").contains("later release"));
    }
}
