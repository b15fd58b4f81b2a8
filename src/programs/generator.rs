//! Runs a generator, and checks that its seed alone decides the input that it prints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::program::{ProblemProgram, ProgramRole, Setup};
use crate::model::{Error, Mode, Result, SAMPLE_FAMILY};
use crate::problem::{Description, FIXED_FAMILY, ProgramFile, version_of, version_with};
use crate::runner::{Job, Program};
use crate::spec::Family;
use crate::support::files;
use crate::support::random::Key;

/// Seeds that must all give one input before a generator is said to ignore them.
const SEEDS_COMPARED: u64 = 20;

/// Marks where the seed goes among a generator's arguments. Without it, the seed comes last.
const SEED_MARK: &str = "{seed}";
/// C source that replaces `time()` with one that gives nanoseconds, for generators that call `srand(time(0))`.
const FAST_CLOCK: &str = concat!("\n", include_str!("fast_clock.h"));

pub struct Generator {
    pub program: Arc<ProblemProgram>,
    pub family: String,
    pub version: u32,
    seeding: OnceLock<Seeding>,
    /// Whether the generator fails when it is given a seed, so that none is passed.
    refuses_seed: AtomicBool,
    /// The generator rebuilt with `FAST_CLOCK`, if it turned out to seed itself from the time.
    reclocked: OnceLock<Program>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seeding {
    Sound,
    /// It prints the same input for every seed.
    Constant,
    /// It prints different inputs for the same seed.
    Unseeded,
    /// It seeds itself from the time, and so prints a new input only once a second.
    ByTheClock,
}

/// Gives the seed to pass to a generator. It fits a 32-bit `int`, and a run's first billion seeds all differ.
pub fn generator_seed(seed: u64, index: u64) -> u64 {
    const SEEDS: u64 = 1_000_000_000;
    (Key::new("generator seeds").stream(seed).below(SEEDS as usize) as u64 + index % SEEDS) % SEEDS + 1
}

impl Generator {
    pub fn new(file: &ProgramFile, description: &Description, setup: &Setup) -> Self {
        let (path, program) = (&file.path, ProblemProgram::new(file, ProgramRole::Generator, setup));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let others = &description.generators;
        let is_taken = [SAMPLE_FAMILY, FIXED_FAMILY].contains(&&*stem)
            || description.spec.is_some() && Family::named(&stem).is_some()
            || others.iter().any(|other| other.path != *path && other.path.file_stem() == path.file_stem());
        let name = if is_taken { files::name_of(path) } else { stem.into_owned() };
        let words = file.arguments.iter().flat_map(|word| word.split(|letter: char| !letter.is_alphanumeric()));
        let family = [&*name].into_iter().chain(words.filter(|word| !word.is_empty())).join("-").replace(':', "-");
        let (seeding, refuses_seed, reclocked) = Default::default();
        let version = version_with(version_of(path), &file.arguments);
        Self { family, version, program, seeding, refuses_seed, reclocked }
    }

    pub fn output(&self, seed: u64) -> Result<Vec<u8>> {
        let job = Job { arguments: &self.arguments(seed), ..Job::default() };
        let run = match self.reclocked.get() {
            Some(program) => program.run(&job, Mode::Warm)?,
            None => self.program.run(&job, Mode::Warm)?,
        };
        let occasion = match self.program.file.arguments[..] {
            [] => format!("with seed {seed}"),
            _ => format!("with the arguments `{}` ({SEED_MARK} says where the seed belongs)", job.arguments.join(" ")),
        };
        self.program.output_of(run, &occasion)
    }

    fn arguments(&self, seed: u64) -> Vec<String> {
        let (typed, seed) = (&self.program.file.arguments, seed.to_string());
        let is_last = !typed.iter().any(|word| word.contains(SEED_MARK)) && !self.refuses_seed.load(Relaxed);
        typed.iter().map(|word| word.replace(SEED_MARK, &seed)).chain(is_last.then(|| seed.clone())).collect()
    }

    /// Whether a seed gives its input again.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.seeding.get(), Some(Seeding::Unseeded | Seeding::ByTheClock))
    }

    /// Gives a warning if the seed does not decide its input. That is an error where the inputs `must_repeat`, or where
    /// it leaves a search with hardly any inputs.
    pub fn check_seeding(&self, run_seed: u64, must_repeat: bool, is_only_source: bool) -> Result<Option<String>> {
        let seeding = self.seeding.get().map_or_else(|| self.find_seeding(run_seed), |&known| Ok(known))?;
        self.seeding.get_or_init(|| seeding);
        let seed_argument = match self.program.file.arguments[..] {
            [] => "its first argument".to_owned(),
            _ => format!("its last argument, or write {SEED_MARK} where it belongs"),
        };
        let (name, advice) = (self.program.name(), format!("seed all of its randomness from {seed_argument}"));
        Ok(Some(match seeding {
            Seeding::Sound => return Ok(None),
            Seeding::Constant if is_only_source => {
                let complaint = format!("ignores its seed: it printed one input for {SEEDS_COMPARED} seeds; {advice}");
                return Err(self.program.broken(complaint));
            }
            Seeding::Constant => format!(
                "warning: {name} ignores its seed: it printed one input for {SEEDS_COMPARED} seeds; read the seed from {seed_argument}"
            ),
            _ if must_repeat => {
                let seed = generator_seed(run_seed, 0);
                return Err(self.program.broken(format!("prints two different inputs for seed {seed}; {advice}")));
            }
            Seeding::ByTheClock => {
                return Err(self.program.broken(format!("prints a new input only once a second; {advice}")));
            }
            Seeding::Unseeded => format!(
                "warning: {name} is not seeded, so this run cannot be repeated; a failure replays from its saved input"
            ),
        }))
    }

    fn find_seeding(&self, run_seed: u64) -> Result<Seeding> {
        let seed = |index: u64| generator_seed(run_seed, index);
        let first = self.output(seed(0)).or_else(|error| self.output_without_seed(run_seed).ok_or(error))?;
        let mut same = 1;
        while same < SEEDS_COMPARED && self.output(seed(same))? == first {
            same += 1;
        }
        let ignores_seed = same == SEEDS_COMPARED;
        if ignores_seed {
            if first.trim_ascii().is_empty() {
                let complaint = format!("prints nothing with seed {}; only its standard output is read", seed(0));
                return Err(self.program.broken(complaint));
            }
            // `srand(time(0))` changes once a second.
            std::thread::sleep(Duration::from_millis(1_100));
        }
        // The seed is repeated in new processes, which vary more than warm runs do. A short input could repeat by
        // chance, so it gets more tries.
        for _ in 0..if first.len() < 64 { 6 } else { 2 } {
            let again = self.program.run(&Job { arguments: &self.arguments(seed(0)), ..Job::default() }, Mode::Cold)?;
            if self.program.output_of(again, &format!("with seed {}", seed(0)))? != first {
                return self.unseeded(seed(0));
            }
        }
        Ok(if ignores_seed { Seeding::Constant } else { Seeding::Sound })
    }

    /// Runs a generator without a seed if it fails on every seed, as one with a strict argument parser does.
    fn output_without_seed(&self, run_seed: u64) -> Option<Vec<u8>> {
        let always_fails = (1..4).all(|index| self.output(generator_seed(run_seed, index)).is_err());
        self.refuses_seed.store(always_fails, Relaxed);
        let printed = always_fails.then(|| self.output(0).ok()).flatten();
        // Output that never varies is probably a usage message, and not an input.
        let printed =
            printed.filter(|first| (0..SEEDS_COMPARED).any(|_| self.output(0).is_ok_and(|next| next != *first)));
        self.refuses_seed.store(printed.is_some(), Relaxed);
        printed
    }

    fn unseeded(&self, seed: u64) -> Result<Seeding> {
        let varies = || {
            let began = Instant::now();
            let inputs: Vec<Vec<u8>> = (0..SEEDS_COMPARED).map(|_| self.output(seed)).try_collect()?;
            let max_by_the_clock = (began.elapsed().as_secs() + 2).min(SEEDS_COMPARED / 2);
            Ok::<bool, Error>(inputs.into_iter().dedup().count() as u64 > max_by_the_clock)
        };
        if varies()? {
            return Ok(Seeding::Unseeded);
        }
        let program = self.program.program()?;
        if let Some(built) =
            program.executable.built().filter(|built| ["c", "cpp"].contains(&&*built.setup.language.name))
            && let text = String::from_utf8_lossy(&built.source.bytes) + FAST_CLOCK
            && let Ok(rebuilt) = built.rebuilt_in_its_dialect(text.into_owned(), built.setup.language)?
        {
            self.reclocked.get_or_init(|| program.with_code(Arc::new(rebuilt), program.config));
        }
        Ok(if varies()? { Seeding::Unseeded } else { Seeding::ByTheClock })
    }
}
