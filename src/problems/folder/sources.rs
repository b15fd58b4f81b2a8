//! Where a folder's inputs come from, and who is to blame for a bad one.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::helper::Helper;
use super::input::Input;
use super::{Folder, layout};
use crate::files;
use crate::model::{Case, Output, Result, SAMPLE_FAMILY};
use crate::random::Key;
use crate::runner::Job;

pub const FIXED_FAMILY: &str = "fixed";
/// Seeds that must all give one input before a generator is said to ignore them.
const SEEDS_COMPARED: u64 = 20;

pub struct Generator {
    pub program: Helper,
    pub family: String,
    pub version: u32,
    is_checked: OnceLock<()>,
}

pub struct Fixed {
    pub family: &'static str,
    pub version: u32,
    content: Content,
    answer: Option<PathBuf>,
}

enum Content {
    File(PathBuf),
    Program(Helper),
    Empty,
}

/// A generator's argument. It fits a 32-bit `int`, and no two of a run's first billion are equal.
pub fn generator_seed(seed: u64, index: u64) -> u64 {
    const SEEDS: u64 = 1_000_000_000;
    (Key::new("generator seeds").stream(seed).below(SEEDS as usize) as u64 + index % SEEDS) % SEEDS + 1
}

/// Six digits of a file's hash, the same with either kind of line ending. One that cannot be read
/// fails when it is used, which `replay` never does.
fn version_of(path: &Path) -> u32 {
    let mut hasher = Sha256::new();
    files::read_large(path).unwrap_or_default().split(|&byte| byte == b'\r').for_each(|piece| hasher.update(piece));
    hasher.finalize().iter().fold(0, |version, &byte| (version * 256 + u32::from(byte)) % 1_000_000)
}

impl Generator {
    /// `siblings` are all of the problem's generators.
    pub fn new(program: Helper, siblings: &[PathBuf]) -> Self {
        let path = program.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_taken = [SAMPLE_FAMILY, FIXED_FAMILY].contains(&&*stem)
            || siblings.iter().any(|other| other != path && other.file_stem() == path.file_stem());
        let family = if is_taken { layout::name_of(path) } else { stem.into_owned() }.replace(':', "-");
        Self { family, version: version_of(path), program, is_checked: OnceLock::new() }
    }

    pub fn output(&self, seed: u64) -> Result<Vec<u8>> {
        self.program.output(&Job { arguments: &[seed.to_string()], ..Job::default() }, &format!("with seed {seed}"))
    }

    /// Two outputs for one seed are an error. One output for all seeds is only a waste, and gives a warning.
    pub fn check_seeding(&self, run_seed: u64) -> Result<Option<String>> {
        if self.is_checked.get().is_some() {
            return Ok(None);
        }
        let seed = |index: u64| generator_seed(run_seed, index);
        let first = self.output(seed(0))?;
        let mut ignores_seed = true;
        for index in 1..SEEDS_COMPARED {
            if self.output(seed(index))? != first {
                ignores_seed = false;
                break;
            }
        }
        if ignores_seed {
            if first.trim_ascii().is_empty() {
                let complaint = format!("prints nothing with seed {}; only its standard output is read", seed(0));
                return Err(self.program.broken(complaint));
            }
            // `srand(time(0))` changes once a second.
            std::thread::sleep(Duration::from_millis(1_100));
        }
        // New processes, which differ in more than warm runs do. A short input could repeat by chance.
        for _ in 0..if first.len() < 64 { 6 } else { 2 } {
            let (again, _) =
                self.program.program()?.run_cold(&Job { arguments: &[seed(0).to_string()], ..Job::default() })?;
            if self.program.output_of(again, &format!("with seed {}", seed(0)))? != first {
                return Err(self.program.broken(format!(
                    "prints two different inputs for seed {}; seed all of its randomness from its first argument",
                    seed(0)
                )));
            }
        }
        self.is_checked.get_or_init(|| ());
        Ok(ignores_seed.then(|| {
            format!(
                "warning: {} ignores its seed: it printed one input for {SEEDS_COMPARED} seeds; read the seed from its first argument",
                self.program.name()
            )
        }))
    }
}

impl Fixed {
    pub fn file(path: &Path, answer: Option<PathBuf>) -> Self {
        let family = if layout::name_of(path).to_lowercase().contains("sample") { SAMPLE_FAMILY } else { FIXED_FAMILY };
        Self { family, version: version_of(path), answer, content: Content::File(path.to_owned()) }
    }

    pub fn program(program: Helper, answer: Option<PathBuf>) -> Self {
        let version = version_of(program.path());
        Self { family: FIXED_FAMILY, version, answer, content: Content::Program(program) }
    }

    pub fn empty() -> Self {
        Self { family: FIXED_FAMILY, version: 0, answer: None, content: Content::Empty }
    }

    /// Of an input that is a file.
    pub fn path(&self) -> Option<&Path> {
        if let Content::File(path) = &self.content { Some(path) } else { None }
    }

    /// As the user knows it: its file's name, less `.in`.
    pub fn name(&self) -> Option<String> {
        let path = match &self.content {
            Content::File(path) if files::has_extension(path, "in") => &path.with_extension(""),
            Content::File(path) => path,
            Content::Program(program) => program.path(),
            Content::Empty => return None,
        };
        Some(layout::name_of(path))
    }

    pub fn is_program(&self) -> bool {
        matches!(self.content, Content::Program(_))
    }
}

impl Folder {
    pub(super) fn generated_case(&self, generator: &Generator, seed: u64) -> Result<Case> {
        self.seeded_case(generator, seed, generator.output(seed)?)
    }

    pub(super) fn seeded_case(&self, generator: &Generator, seed: u64, bytes: Vec<u8>) -> Result<Case> {
        self.printed_input(bytes, &format!("{} with seed {seed}", generator.program.name())).map(Case::new)
    }

    pub(super) fn fixed_case(&self, fixed: &Fixed) -> Result<Case> {
        let input = match &fixed.content {
            Content::File(path) => self.saved_input(&path.display().to_string(), &files::read_large(path)?)?,
            Content::Program(program) => {
                self.printed_input(program.output(&Job::default(), "when run")?, &program.name())?
            }
            Content::Empty => Input::new(Vec::new(), "the empty input"),
        };
        if let Some(path) = &fixed.answer {
            let bytes = files::read_large(path)?;
            let stated = Output::Bytes(files::decode(&bytes).map_or(bytes, String::into_bytes));
            self.require_agreement(&input, stated, path)?;
        }
        Ok(Case::new(input))
    }
}
