//! A problem's generators, validators and spec, and the inputs of its fixed tests.

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::refusals::Refusals;
use super::subtasks::SubtaskRules;
use crate::infer::Habit;
use crate::model::{Case, CaseId, Ending, Error, Mode, Output, Provenance, Result, Run};
use crate::problem::{
    Content, Description, FixedTest, Input, ProgramFile, StatedAnswer, Supplier, label_of, text_hash,
};
use crate::programs::{Generator, InteractorProgram, ProblemProgram, ProgramRole, Setup, Validators};
use crate::runner::Job;
use crate::spec::InputSpec;
use crate::support::files::{self, Blob};

/// A spec that was drafted automatically.
pub struct Drafted {
    pub spec: InputSpec,
    pub habits: Vec<Habit>,
    /// The draft depends on this machine's speed, so its cases cannot be made again from their ids.
    pub is_cut_short: bool,
}

pub struct Sources {
    /// What reports call the problem.
    pub label: String,
    pub description: Description,
    pub setup: Setup,
    pub generators: Vec<Generator>,
    pub validators: Validators,
    pub subtasks: SubtaskRules,
    /// The interactor is kept here so that it can be built with the other programs, and exported.
    pub interactor: Option<Arc<InteractorProgram>>,
    /// The drafted spec. It is set once a draft has been tried, and holds `None` if that failed.
    pub(super) drafted: OnceLock<Option<Drafted>>,
    pub(super) refusals: Refusals,
    /// The programs that print fixed tests or those of a plan, by their paths.
    printers: Mutex<HashMap<PathBuf, Arc<ProblemProgram>>>,
    written_files: Mutex<HashMap<Command, HashMap<String, Blob>>>,
}

/// The path of a generator, and its arguments.
type Command = (PathBuf, Vec<String>);

impl Sources {
    pub fn new(description: Description, mut setup: Setup) -> Result<Self> {
        let interactor = description.interactor.as_ref().map(|file| {
            let program = ProblemProgram::new(file, ProgramRole::Interactor, &setup);
            Arc::new(InteractorProgram::new(program, &description, setup.notes.clone()))
        });
        setup.interactor = interactor.clone().map(|interactor| interactor as _);
        let spec = description.spec.as_ref().map(|file| InputSpec::read(&file.path, &file.shown)).transpose()?;
        let subtasks = SubtaskRules::new(&description.subtasks, spec.as_ref())?;
        setup.notes.extend(description.warnings.iter().cloned());
        let validators = Validators::new(&description, spec, &setup);
        let generators = description.generators.iter().map(|file| Generator::new(file, &description, &setup)).collect();
        let (label, (drafted, refusals, printers, written_files)) = (label_of(&description.recipe), Default::default());
        Ok(Self {
            label,
            description,
            setup,
            generators,
            validators,
            subtasks,
            interactor,
            drafted,
            refusals,
            printers,
            written_files,
        })
    }

    pub fn note(&self, note: String) {
        self.setup.notes.add(note);
    }

    /// Starts the id of a case in one of this problem's families. The caller fills in the other fields.
    pub fn case_id(&self, family: &str, version: u32) -> CaseId {
        CaseId { problem: self.description.recipe.clone(), family: family.to_owned(), version, ..CaseId::default() }
    }

    pub fn lacks_reference(&self) -> Error {
        usage!(
            "{} has no reference: add one such as correct.cpp, or give --reference to `stress` or `judge`",
            self.label
        )
    }

    /// Gives the user's spec, or else the drafted one.
    pub fn spec(&self) -> Option<&InputSpec> {
        self.validators.spec.as_ref().or_else(|| Some(&self.drafted()?.spec))
    }

    pub fn drafted(&self) -> Option<&Drafted> {
        self.drafted.get()?.as_ref()
    }

    /// Gives the spec within a subtask's rules, or the problem's spec if the subtask adds none.
    pub fn spec_for(&self, subtask: Option<&str>) -> Option<&InputSpec> {
        let spec = self.spec()?;
        Some(subtask.map_or(spec, |name| self.subtasks.spec_of(name, spec, &self.validators, &self.setup.cache)))
    }

    /// The provenance of a new input that the problem's spec accepts. `None` if it has no spec.
    pub fn spec_provenance(&self) -> Option<Provenance> {
        self.spec().map(|_| if self.validators.spec.is_some() { Provenance::Spec } else { Provenance::InferredSpec })
    }

    /// Fails if the spec still holds a guess and no validator backs it, since a program could be blamed for an invalid
    /// input.
    pub fn require_no_guess(&self) -> Result<()> {
        match &self.validators.spec {
            Some(written) if self.validators.programs.is_empty() => written.spec.require_no_guess(),
            _ => Ok(()),
        }
    }

    pub fn generated_case(&self, generator: &Generator, seed: u64) -> Result<Case> {
        self.seeded_case(generator, seed, generator.output(seed)?)
    }

    pub fn seeded_case(&self, generator: &Generator, seed: u64, bytes: Vec<u8>) -> Result<Case> {
        self.printed_input(bytes, &format!("{} with seed {seed}", generator.program.name())).map(Case::new)
    }

    pub fn fixed_case(&self, test: &FixedTest) -> Result<Case> {
        let bytes = match &test.content {
            Content::File(path) => files::read_large(path)?,
            Content::PrintedBy(file, arguments) if arguments.is_empty() => self.print(file, &[], "when run")?,
            Content::PrintedBy(file, arguments) => {
                let print = || self.print(file, arguments, &format!("for {}", test.shown));
                let bytes = print()?;
                if test.supplier != Supplier::Judge && print()? != bytes {
                    bail!("{} prints another input each time; take its seed from an argument", test.shown);
                }
                bytes
            }
            Content::WrittenBy(file, arguments, name) => self.written(file, arguments, name)?,
            Content::Empty => Vec::new(),
        };
        let input = match (test.supplier, &test.content) {
            (Supplier::Judge, _) => self.judge_test(test, bytes, &test.shown),
            (_, Content::File(_)) => self.validators.saved_input(&test.shown, &bytes)?,
            (_, Content::PrintedBy(..) | Content::WrittenBy(..)) => self.printed_input(bytes, &test.shown)?,
            (_, Content::Empty) => Input::new(bytes, &test.shown, Provenance::Given),
        };
        self.with_stated_answer(input, test).map(Case::new)
    }

    pub(super) fn judge_test(&self, test: &FixedTest, bytes: Vec<u8>, name: &str) -> Input {
        let bytes = if matches!(test.content, Content::File(_)) { self.as_on_the_judge(bytes) } else { bytes };
        Input { arguments: Arc::clone(&test.arguments), ..Input::new(bytes, name, Provenance::JudgeTest) }
    }

    fn printer(&self, file: &ProgramFile) -> Arc<ProblemProgram> {
        let mut printers = self.printers.lock().expect("no thread panics under the lock");
        let known = printers.entry(file.path.clone());
        Arc::clone(known.or_insert_with(|| ProblemProgram::new(file, ProgramRole::Generator, &self.setup)))
    }

    /// Gives one of the files that a generator writes. It runs once for all of them.
    fn written(&self, file: &ProgramFile, arguments: &[String], name: &str) -> Result<Vec<u8>> {
        let program = ProblemProgram::new(file, ProgramRole::Writer, &self.setup);
        let occasion = format!("with the arguments `{}`", arguments.join(" "));
        let mut known = self.written_files.lock().expect("no thread panics under the lock");
        let files = match known.entry((file.path.clone(), arguments.to_vec())) {
            Entry::Occupied(files) => files.into_mut(),
            Entry::Vacant(place) => match program.run(&Job { arguments, ..Job::default() }, Mode::Cold)? {
                Run { ending: Ending::Finished, files, .. } => place.insert(files.into_iter().collect()),
                run => return Err(program.failure(&run, &occasion)),
            },
        };
        let found = files.get(name).ok_or_else(|| program.broken(format!("writes no file `{name}` {occasion}")))?;
        Ok(found.bytes()?.into_owned())
    }

    /// Covers all that makes or checks an input. The files of a package's tests are left out, since those are never
    /// kept.
    pub fn fingerprint(&self) -> Option<String> {
        let mut parts =
            vec![self.spec().map(|spec| spec.spec.meaning()).unwrap_or_default(), self.validators.fingerprint()?];
        parts.extend(self.description.subtasks.iter().map(|one| {
            format!(
                "{} {:?} {} {:?} {}",
                one.subtask.name, one.subtask.includes, one.rules, one.arguments, one.subtask.only_depends
            )
        }));
        for generator in &self.generators {
            parts.push(generator.program.fingerprint()?);
        }
        for test in self.description.tests.iter().filter(|test| test.supplier != Supplier::Judge) {
            parts.push(format!("{} {} {:?}", test.name, test.family, test.subtask));
            parts.extend(test.files().map(|path| files::hex(&text_hash(path))));
            if let Content::PrintedBy(file, arguments) = &test.content {
                parts.push(format!("{} {arguments:?}", self.printer(file).fingerprint()?));
            }
        }
        Some(files::sha256(format!("{parts:?}").as_bytes()))
    }

    /// Whether a case of the spec can be made again from its id alone.
    pub fn are_repeatable(&self) -> bool {
        !self.description.is_spec_from_statement && self.drafted().is_none_or(|drafted| !drafted.is_cut_short)
    }

    pub(super) fn print(&self, file: &ProgramFile, arguments: &[String], occasion: &str) -> Result<Vec<u8>> {
        let program = self.printer(file);
        program.output_of(program.run(&Job { arguments, ..Job::default() }, Mode::Warm)?, occasion)
    }

    pub(super) fn printed_input(&self, bytes: Vec<u8>, generator: &str) -> Result<Input> {
        let input = Input::new(bytes, format!("the input from {generator}"), Provenance::Generator);
        self.validators.require_valid_from(input, generator)
    }

    pub(super) fn with_stated_answer(&self, mut input: Input, test: &FixedTest) -> Result<Input> {
        if let Some((path, shown)) = &test.answer {
            let bytes = match test.supplier {
                Supplier::Judge => self.as_on_the_judge(files::read_large(path)?),
                _ => files::read_test(path)?,
            };
            input.stated =
                Some(StatedAnswer { output: Output::Bytes(bytes), file: shown.clone(), supplier: test.supplier });
        }
        Ok(input)
    }

    fn as_on_the_judge(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.description.mends_line_ends {
            bytes.retain(|&byte| byte != b'\r');
        }
        bytes
    }
}
