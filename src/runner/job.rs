//! One run's input, and the files in its scratch folder.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::executable::Executable;
use crate::model::{Case, Limits, Result, Secrets};
use crate::support::files::{self, Blob};

#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    pub input: &'a [u8],
    pub arguments: &'a [String],
    /// Files for the program to find, by their relative paths.
    pub files: &'a [(&'a str, &'a [u8])],
    /// What only an interactor is told. In a dialogue, `input` too goes to the interactor and not to the program.
    pub secrets: Secrets<'a>,
}

/// The files that a program uses in place of its standard streams.
#[derive(Clone, Debug, Default)]
pub struct DataFiles {
    /// File names under which the program finds its input, in addition to standard input.
    pub inputs: Vec<String>,
    /// A file that is read as the program's output, if the program creates it.
    pub output: Option<String>,
    /// Whether a program that does not create that file has printed nothing.
    pub needs_output: bool,
    /// The folder whose files are handed back with the run.
    pub collected: Option<&'static str>,
}

/// The data files that came with a program, by their paths in its working folder.
pub type OwnFiles = [(String, Vec<u8>)];

/// Whether a file of this name can be put in a program's scratch folder.
pub fn can_supply(name: &str) -> bool {
    Path::new(name).is_relative() && Path::new(name).file_name().is_some() && !name.ends_with('/')
}

impl<'a> Job<'a> {
    /// Makes the job of running a case. `text` is `case.text()`, which the caller must keep alive.
    pub fn on(case: &'a Case, text: &'a [u8]) -> Self {
        Self { input: text, secrets: case.secrets(), ..Self::default() }
    }
    /// Writes the files, and returns the folder to start in: one deep enough for any `..` to stay in `scratch`.
    pub(super) fn lay_out(&self, data: &DataFiles, own: &OwnFiles, scratch: &Path) -> Result<PathBuf> {
        let folder = scratch.join(PathBuf::from_iter(vec!["s"; self.depth(data)]));
        // An output file that came with the program must not pass for what it wrote.
        let own = own.iter().filter(|(name, _)| data.output.as_ref() != Some(name));
        let own = own.map(|(name, bytes)| (&**name, &**bytes));
        for name in self.names(data).chain(own.clone().map(|(name, _)| name)) {
            fs_err::create_dir_all(&folder)?;
            fs_err::create_dir_all(files::parent_of(&folder.join(name)))?;
        }
        let inputs = data.inputs.iter().map(|name| (name.as_str(), self.input));
        for (name, bytes) in own.chain(self.files.iter().copied()).chain(inputs) {
            fs_err::write(folder.join(name), bytes)?;
        }
        Ok(folder)
    }

    pub(super) fn depth(&self, data: &DataFiles) -> usize {
        self.names(data).map(|name| name.split('/').filter(|part| *part == "..").count()).max().unwrap_or(0)
    }

    fn names<'b>(&'b self, data: &'b DataFiles) -> impl Iterator<Item = &'b str> {
        self.files.iter().map(|&(name, _)| name).chain(data.inputs.iter().chain(&data.output).map(String::as_str))
    }
}

impl DataFiles {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.output.is_none()
    }

    /// Gives the pair of files that a program names, such as `task.in` and `task.out`, if it names just one pair.
    pub fn opened_by(executable: &Executable) -> Option<Self> {
        let built = executable.built()?;
        let named = |ends: &[&str]| {
            let is_named = |name: &String| {
                let lowered = name.to_lowercase();
                !name.contains(['/', ' ']) && !name.starts_with('.') && ends.iter().any(|end| lowered.ends_with(end))
            };
            built
                .source
                .quoted()
                .into_iter()
                .filter(is_named)
                .filter(|name| built.keeps_literal(name))
                .exactly_one()
                .ok()
        };
        Some(Self {
            inputs: vec![named(&[".in", ".inp", "input.txt"])?],
            output: Some(named(&[".out", "output.txt"])?),
            ..Self::default()
        })
    }

    /// Reads the output file of a run that started in `folder`, up to one byte past `cap`.
    pub(super) fn written(&self, scratch: &Path, folder: &Path, cap: u64) -> Option<Vec<u8>> {
        read_within(scratch, &folder.join(self.output.as_ref()?), cap).or(self.needs_output.then(Vec::new))
    }

    /// Reads the files that a run which started in `folder` left where they are `collected`.
    pub(super) fn collect(&self, scratch: &Path, folder: &Path) -> Result<Vec<(String, Blob)>> {
        let Some(place) = self.collected else { return Ok(Vec::new()) };
        let entries = walkdir::WalkDir::new(folder.join(place)).follow_root_links(false).into_iter().flatten();
        let paths = entries.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()));
        let read = |path: PathBuf| Some((read_within(scratch, &folder.join(&path), files::MAX_TEST_BYTES)?, path));
        let keep = |(bytes, path): (Vec<u8>, PathBuf)| Ok((path.to_string_lossy().into_owned(), Blob::keep(&bytes)?));
        paths.filter_map(read).map(keep).collect()
    }

    /// The other files that a run left in `folder`, with the start of each.
    pub(super) fn others(&self, scratch: &Path, folder: &Path) -> Vec<(String, Vec<u8>)> {
        let names =
            folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let mut others: Vec<(String, Vec<u8>)> = (names.filter(|name| !self.inputs.contains(name)).take(8))
            .filter_map(|name| read_within(scratch, &folder.join(&name), 1 << 16).map(|bytes| (name, bytes)))
            .collect();
        others.sort();
        others
    }
}

/// Reads a file only if it really lies in `scratch`, since the program may have left a link to a file that it must not
/// read.
fn read_within(scratch: &Path, path: &Path, cap: u64) -> Option<Vec<u8>> {
    let real = path.canonicalize().ok().filter(|real| real.starts_with(scratch) && real.is_file())?;
    let mut bytes = Vec::new();
    std::fs::File::open(real).ok()?.take(cap + 1).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The limits and conventions under which a program runs its jobs.
#[derive(Clone, Copy)]
pub struct RunConfig {
    /// The limits, which already include any allowance for the language.
    pub limits: Limits,
    pub output_bytes: u64,
    /// A program that prints too much is not stopped for that, so one that never ends gets TLE.
    pub runs_on_past_output: bool,
    /// How much the program may write to files.
    pub disk_bytes: u64,
    /// Whether every job gets a new process, with no warm runner.
    pub cold: bool,
    /// The exit code of a run that ends well.
    pub success: i32,
    /// Endless loops are expected, as among mutants, and are no reason to give up warm runs.
    pub may_overrun: bool,
    /// In a new process, a sanitized build goes on after an overflow, so that a harmless one hides no later fault.
    pub survives_overflow: bool,
}

impl RunConfig {
    pub fn new(limits: Limits, output_bytes: u64, cold: bool) -> Self {
        Self {
            limits,
            output_bytes,
            runs_on_past_output: false,
            disk_bytes: 64 << 20,
            cold,
            success: 0,
            may_overrun: false,
            survives_overflow: false,
        }
    }

    pub fn within(self, time: Duration) -> Self {
        Self { limits: Limits { time, ..self.limits }, ..self }
    }
}
