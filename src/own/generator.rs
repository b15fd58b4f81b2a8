//! A program that prints one input for each seed, and whether it keeps to that.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::ProgramFile;
use super::program::{Duty, OwnProgram, Shared};
use crate::files::{self, Hash};
use crate::model::{Result, SAMPLE_FAMILY};
use crate::random::Key;
use crate::runner::Job;
use crate::spec::Family;

/// Seeds that must all give one input before a generator is said to ignore them.
const SEEDS_COMPARED: u64 = 20;

pub struct Generator {
    pub program: Arc<OwnProgram>,
    pub family: String,
    pub version: u32,
    is_checked: OnceLock<()>,
}

/// A generator's argument. It fits a 32-bit `int`, and no two of a run's first billion are equal.
pub fn generator_seed(seed: u64, index: u64) -> u64 {
    const SEEDS: u64 = 1_000_000_000;
    (Key::new("generator seeds").stream(seed).below(SEEDS as usize) as u64 + index % SEEDS) % SEEDS + 1
}

/// The same with either kind of line ending. A file that cannot be read fails when it is used, which `replay` never does.
pub fn text_hash(path: &Path) -> Hash {
    let bytes = files::read_large(path).unwrap_or_default();
    bytes.split(|&byte| byte == b'\r').fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// Six digits of a file's hash.
pub fn version_of(path: &Path) -> u32 {
    text_hash(path).iter().fold(0, |version, &byte| (version * 256 + u32::from(byte)) % 1_000_000)
}

impl Generator {
    pub fn new(file: &ProgramFile, shared: &Arc<Shared>) -> Self {
        let (path, program) = (&file.path, OwnProgram::new(file, Duty::Generator, shared));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let others = &shared.description.generators;
        let is_taken = [SAMPLE_FAMILY, super::FIXED_FAMILY].contains(&&*stem)
            || shared.spec.is_some() && Family::named(&stem).is_some()
            || others.iter().any(|other| other.path != *path && other.path.file_stem() == path.file_stem());
        let family = if is_taken { files::name_of(path) } else { stem.into_owned() }.replace(':', "-");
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
