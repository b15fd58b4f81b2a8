//! Finds a language's compiler and interpreter on this machine, and the files that they need to read.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::language::{Kind, Language, Table, Tool, on_path, tool_names};
use super::sys::{Access, Launch, ProcessLimits, Purpose};
use crate::support::files;

#[derive(Default)]
pub struct Toolchain {
    /// The real path of each tool, by the name that the language's commands use.
    pub tools: BTreeMap<String, PathBuf>,
    /// A text that changes whenever a tool does. It is part of the build cache's key.
    pub identity: String,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, OsString)>,
}

impl Toolchain {
    /// Finds the tools of a language. The error says which one is missing, and what to install.
    pub fn find(table: &Table, language: &Language) -> Result<Self, String> {
        let mut toolchain = Self { readable: language.read.clone(), ..Self::default() };
        for name in tool_names(language) {
            toolchain.add(table, name).map_err(|fault| {
                let advice = language.install.as_deref().unwrap_or("install it");
                format!("{} needs `{name}`, which {fault}: {advice}", language.title)
            })?;
        }
        // A script may call any compiler or interpreter, so all are added. It will report a missing one itself.
        if language.kind == Kind::Scripts {
            for name in table.tools.keys() {
                let _ = toolchain.add(table, name);
            }
        }
        Ok(toolchain)
    }

    fn add(&mut self, table: &Table, name: &str) -> Result<(), &'static str> {
        let tool = table.tools.get(name).cloned().unwrap_or_default();
        let (path, needs) = real_tool(on_path(name).ok_or("was not found")?, name, &tool)?;
        for need in needs {
            match need.split_once('=').filter(|_| Path::new(&need).is_relative()) {
                Some((variable, value)) => self.environment.push((variable.to_owned(), value.into())),
                None => self.readable.push(need.into()),
            }
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let stamp = real.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        let version = tool.version.and_then(|arguments| Some(output_of(&path, &arguments)?.0));
        self.identity += &format!("{real:?} {stamp:?} {version:?}\n");
        self.readable.extend(root_of(&real).into_iter().flat_map(parts).chain([real.clone()]));
        // A tool that is a script also needs its interpreter.
        let interpreter = interpreter_of(&real).and_then(|path| path.canonicalize().ok());
        self.readable.extend(interpreter.iter().filter_map(|path| root_of(path)).flat_map(parts));
        self.readable.extend(tool.beside.iter().map(|folder| real.with_file_name(folder)));
        // In a Python virtual environment the interpreter is only a link, so the environment's own folder must be
        // readable too.
        let environment = root_of(&path).filter(|root| root.join("pyvenv.cfg").is_file());
        self.readable.extend(environment.into_iter().flat_map(parts));
        self.tools.insert(name.to_owned(), path);
        Ok(())
    }

    /// Returns the PATH for a launch. The tools' own folders come before the user's PATH, since one tool may start
    /// another.
    pub fn search_path(&self) -> OsString {
        let users = env::var_os("PATH").unwrap_or_default();
        let system = ["/usr/bin", "/bin"].map(PathBuf::from);
        let ours = self.tools.values().map(|tool| files::parent_of(tool).to_owned());
        let ours = ours.filter(|folder| !system.contains(folder));
        let folders = ours.chain(system.clone()).chain(env::split_paths(&users));
        env::join_paths(folders).unwrap_or(users)
    }
}

/// Finds the real program behind a version manager's shim, since a shim is slow and needs the user's home folder. Also
/// returns the variables and paths that the tool says it needs.
fn real_tool(found: PathBuf, name: &str, tool: &Tool) -> Result<(PathBuf, Vec<String>), &'static str> {
    if let Some(arguments) = tool.locate.as_ref().filter(|_| tool.locate_after.is_none() || is_shim(&found, name)) {
        let (stdout, stderr) = output_of(&found, arguments).ok_or("does not start")?;
        let lines: Vec<&str> = match &tool.locate_after {
            Some(label) => {
                Vec::from_iter(stdout.lines().chain(stderr.lines()).find_map(|line| Some(line.split_once(label)?.1)))
            }
            None => stdout.lines().collect(),
        };
        let printed = PathBuf::from(lines.first().unwrap_or(&""));
        let located = if printed.is_dir() { printed.join("bin").join(name) } else { printed };
        let needs = lines.iter().skip(1).map(|&line| line.to_owned()).collect();
        return Ok((if files::is_executable(&located) { located } else { found }, needs));
    }
    let beside = |relative: &PathBuf| found.canonicalize().ok()?.parent()?.join(relative).canonicalize().ok();
    let preferred = tool.prefer.as_ref().and_then(beside);
    Ok((preferred.unwrap_or(found), Vec::new()))
}

/// Whether `found` looks like a version manager's shim: it is a script, or a link to a program of another name.
fn is_shim(found: &Path, name: &str) -> bool {
    interpreter_of(found).is_some() || found.canonicalize().is_ok_and(|real| !real.ends_with(name))
}

/// Gives the program that the first line of a script names after `#!`.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut opening = Vec::new();
    File::open(script).ok()?.take(256).read_to_end(&mut opening).ok()?;
    Some(String::from_utf8_lossy(opening.strip_prefix(b"#!")?).split_whitespace().next()?.into())
}

/// Runs a tool, and returns its standard output and standard error if it succeeds.
fn output_of(program: &Path, arguments: &[String]) -> Option<(String, String)> {
    // The tool runs in `/`, since a submitted file in the current folder could tell a version manager what to run.
    let output = Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    output.status.success().then(|| (text(&output.stdout), text(&output.stderr)))
}

fn root_of(tool: &Path) -> Option<&Path> {
    tool.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

/// Returns what may be read of an installation at `root`. That is all of it, or only its library folders if it also
/// holds the user's files.
fn parts(root: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let personal = [home.join(".local"), env::current_dir().unwrap_or_default(), env::temp_dir(), "/usr/local".into()];
    match personal.iter().any(|folder| folder.starts_with(root)) {
        _ if root == home => Vec::new(),
        true => ["lib", "lib64", "libexec", "include", "pyvenv.cfg"].map(|part| root.join(part)).to_vec(),
        false => vec![root.to_owned()],
    }
}

/// A language together with the toolchain that was found for it on this machine.
#[derive(Clone)]
pub struct Setup {
    pub language: &'static Language,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) is_confined: bool,
}

impl Setup {
    /// Makes a launch from a command of the language table. `values` gives the text for each `{placeholder}`.
    pub(super) fn launch(
        &self,
        template: &[String],
        values: &[(&str, &Path)],
        folder: &Path,
        caps: ProcessLimits,
    ) -> Launch {
        let mut command: Vec<OsString> =
            template.iter().map(|word| fill(word, values)).filter(|word| !word.is_empty()).collect();
        if let Some(tool) = template.first().and_then(|name| self.toolchain.tools.get(name)) {
            command[0] = tool.into();
        }
        let usual = [
            ("PATH", self.toolchain.search_path()),
            ("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into()),
            // An unconfined run keeps the user's home, so that a version manager's shim can find its settings.
            ("HOME", std::env::var_os("HOME").filter(|_| !self.is_confined).unwrap_or_else(|| folder.into())),
            ("TMPDIR", folder.into()),
        ];
        // Python's variables are emptied, which it takes as unset. An inherited PYTHONOPTIMIZE would switch off a
        // validator's assertions.
        let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let cleared = inherited.filter(|name| name.starts_with("PYTHON")).map(|name| (name, OsString::new()));
        let usual = usual.map(|(name, value)| (name.to_owned(), value));
        let own = self.language.environment.iter().map(|(name, value)| (name.clone(), fill(value, values)));
        let environment = cleared.chain(usual).chain(self.toolchain.environment.clone()).chain(own).collect();
        let access = self.is_confined.then(|| Access { read: self.toolchain.readable.clone(), write: Vec::new() });
        Launch { command, environment, folder: Some(folder.to_owned()), caps, purpose: Purpose::Program, access }
    }
}

fn fill(word: &str, values: &[(&str, &Path)]) -> OsString {
    let found = values.iter().filter_map(|&(name, value)| Some((word.split_once(name)?, value)));
    let Some(((before, after), value)) = found.min_by_key(|((before, _), _)| before.len()) else { return word.into() };
    [before.as_ref(), value.as_os_str(), &fill(after, values)].into_iter().collect()
}
