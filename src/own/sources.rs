//! Where a problem's inputs come from: generators, fixed tests, and files that a person names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;

use super::generator::Generator;
use super::program::{ProblemProgram, ProgramRole, Shared};
use super::reach::Reach;
use super::{Content, FixedTest, Input, ProgramFile, Validators};
use crate::model::{Case, Error, Output, Result, SAMPLE_FAMILY, Sketch};
use crate::problem::Inputs;
use crate::runner::{Job, Table};
use crate::spec::InputSpec;
use crate::support::files::{self, Blob};
use crate::support::text::shell_command;

pub struct Sources {
    pub shared: Arc<Shared>,
    pub generators: Vec<Generator>,
    pub validators: Validators,
    pub reference: Option<Arc<ProblemProgram>>,
    /// To be built alongside.
    pub checker: Option<Arc<ProblemProgram>>,
    pub interactor: Option<Arc<ProblemProgram>>,
    /// Set once a draft has been tried.
    pub drafted: OnceLock<Option<InputSpec>>,
    pub reach: Reach,
    /// The programs that print fixed tests or those of a plan, by their paths.
    printers: Mutex<HashMap<PathBuf, Arc<ProblemProgram>>>,
}

impl Sources {
    pub fn new(
        shared: &Arc<Shared>,
        reference: Option<Arc<ProblemProgram>>,
        checker: Option<Arc<ProblemProgram>>,
        interactor: Option<Arc<ProblemProgram>>,
    ) -> Self {
        let (description, tests) = (&shared.description, &shared.description.tests);
        let samples =
            tests.iter().filter(|test| test.family == SAMPLE_FAMILY && matches!(test.content, Content::File(_)));
        // Subtasks grow wider toward the last.
        let of_tests = |are_samples: bool| {
            tests
                .iter()
                .rev()
                .filter(move |test| (test.family == SAMPLE_FAMILY) == are_samples)
                .map(|test| &test.arguments)
        };
        let groups = of_tests(false).chain(description.empty_groups.iter().rev()).chain(of_tests(true));
        let groups = groups.unique_by(|arguments| &arguments.validators);
        let validators = Validators {
            shared: Arc::clone(shared),
            has_accepted: false.into(),
            home: OnceLock::new(),
            programs: description
                .validators
                .iter()
                .map(|file| ProblemProgram::new(file, ProgramRole::Validator, shared))
                .collect(),
            groups: groups.cloned().pad_using(1, |_| Arc::default()).collect(),
            samples: samples.filter_map(|test| Some(test.path()?.to_owned())).collect(),
        };
        let generators = description.generators.iter().map(|file| Generator::new(file, shared)).collect();
        let (drafted, reach, printers) = Default::default();
        Self {
            shared: Arc::clone(shared),
            generators,
            validators,
            reference,
            checker,
            interactor,
            drafted,
            reach,
            printers,
        }
    }

    /// Whether a new input can be judged at all.
    pub fn has_answers(&self) -> bool {
        self.reference.is_some() || self.shared.description.interactor_decides()
    }

    /// The user's, or one that has been drafted.
    pub fn spec(&self) -> Option<&InputSpec> {
        self.shared.spec.as_ref().or_else(|| self.drafted.get()?.as_ref())
    }

    /// Nobody is convicted on an input that only a guess calls valid.
    pub fn require_no_guess(&self) -> Result<()> {
        self.shared
            .spec
            .iter()
            .filter(|_| self.validators.programs.is_empty())
            .try_for_each(|own| own.spec.require_no_guess())
    }

    pub fn generated_case(&self, generator: &Generator, seed: u64) -> Result<Case> {
        self.seeded_case(generator, seed, generator.output(seed)?)
    }

    pub fn seeded_case(&self, generator: &Generator, seed: u64, bytes: Vec<u8>) -> Result<Case> {
        self.printed_input(bytes, &format!("{} with seed {seed}", generator.program.name())).map(Case::new)
    }

    pub fn fixed_case(&self, test: &FixedTest) -> Result<Case> {
        let bytes = match &test.content {
            Content::File(path) => self.read_file(path)?,
            Content::PrintedBy(file, arguments) => {
                let occasion = if arguments.is_empty() { "when run".to_owned() } else { format!("for {}", test.shown) };
                self.printer(file).output(&Job { arguments, ..Job::default() }, &occasion)?
            }
            Content::Empty => Vec::new(),
        };
        let input = match &test.content {
            Content::File(_) if !self.shared.description.are_tests_final => {
                self.validators.saved_input(&test.shown, &bytes)?
            }
            Content::PrintedBy(..) if !self.shared.description.are_tests_final => {
                self.printed_input(bytes, &test.shown)?
            }
            _ => Input { arguments: Arc::clone(&test.arguments), ..Input::new(bytes, &test.shown) },
        };
        self.with_stated_answer(input, test).map(Case::new)
    }

    fn printer(&self, file: &ProgramFile) -> Arc<ProblemProgram> {
        let mut printers = self.printers.lock().expect("no thread panics under the lock");
        let known = printers.entry(file.path.clone());
        Arc::clone(known.or_insert_with(|| ProblemProgram::new(file, ProgramRole::Generator, &self.shared)))
    }

    /// The first word names a source file, with or without its extension: in `folder`, the problem's, or its generators.
    pub fn commanded_case(&self, command: &[String], folder: &Path) -> Result<Case> {
        let (name, arguments) =
            command.split_first().ok_or_else(|| Error::Usage("this command is empty".to_owned()))?;
        let (wanted, table) = (PathBuf::from(name.replace('\\', "/")), Table::get()?);
        let sources_in = |folder: &Path| {
            let paths = files::parent_of(&folder.join(&wanted))
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            paths.filter(|path| table.of_file(path).is_some()).sorted().map(|path| ProgramFile::at(&path)).collect_vec()
        };
        let is_named = |file: &ProgramFile| {
            let names = [file.path.file_name(), file.path.file_stem()];
            names.into_iter().flatten().any(|own| wanted.file_name().is_some_and(|name| name.eq_ignore_ascii_case(own)))
        };
        let own = &self.shared.description;
        let places = [sources_in(folder), sources_in(Path::new(&own.location)), own.generators.clone()];
        let found = places
            .iter()
            .map(|files| files.iter().filter(|file| is_named(file)).collect_vec())
            .find(|found| !found.is_empty());
        let found = found.unwrap_or_default();
        let generator = match &found[..] {
            [only] => only,
            [] => return Err(Error::Usage(format!("there is no source file `{name}` beside the plan"))),
            [a, b, ..] => {
                return Err(Error::Usage(format!("`{name}` may be {} or {}; add its extension", a.shown, b.shown)));
            }
        };
        let shown = format!("`{}`", shell_command(command.iter().map(String::as_str)));
        let bytes = self.printer(generator).output(&Job { arguments, ..Job::default() }, &format!("for {shown}"))?;
        self.printed_input(bytes, &shown).map(Case::new)
    }

    fn with_stated_answer(&self, mut input: Input, test: &FixedTest) -> Result<Input> {
        if let Some((path, shown)) = &test.answer {
            let is_final = self.shared.description.are_tests_final;
            let answer = Output::Bytes(if is_final { self.read_file(path)? } else { files::read_answer(path)? });
            input.stated = Some((answer, shown.clone()));
        }
        Ok(input)
    }

    fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = files::read_large(path)?;
        bytes.retain(|&byte| byte != b'\r' || !self.shared.description.mends_line_ends);
        Ok(bytes)
    }

    fn printed_input(&self, bytes: Vec<u8>, generator: &str) -> Result<Input> {
        self.validators.require_valid_from(Input::new(bytes, format!("the input from {generator}")), generator)
    }

    fn final_tests(&self) -> impl DoubleEndedIterator<Item = &FixedTest> {
        self.shared.description.tests.iter().filter(|_| self.shared.description.are_tests_final)
    }

    /// With the answer of the sample that it is, or is a copy of, where a contestant has brought some.
    fn as_sample(&self, input: Input) -> Result<Input> {
        let description = &self.shared.description;
        let mut samples = description.tests.iter().filter(|_| description.has_brought_samples);
        let is_copy = |test: &&FixedTest| self.fixed_case(test).is_ok_and(|case| case.text() == input.bytes);
        match samples.clone().find(|test| test.shown == input.source).or_else(|| samples.find(is_copy)) {
            Some(test) => self.with_stated_answer(input, test),
            None => Ok(input),
        }
    }

    /// The package's test that a file is, or else the last one that it is a copy of, with that test's arguments.
    fn as_final_test(&self, file: &str, bytes: &[u8]) -> Option<(Input, &FixedTest)> {
        let place = |path: &Path| Some(files::parent_of(path).canonicalize().ok()?.join(path.file_name()?));
        let named = place(Path::new(file));
        let is_there = |test: &&FixedTest| {
            test.path().is_some_and(|path| path.file_name() == Path::new(file).file_name() && place(path) == named)
        };
        let is_copy = |test: &&FixedTest| {
            let has_length = |path: &&Path| path.metadata().is_ok_and(|found| found.len() == bytes.len() as u64);
            test.path().filter(has_length).is_some_and(|path| files::read_large(path).is_ok_and(|found| found == bytes))
        };
        let test = self.final_tests().find(|test| test.shown == file).or_else(|| self.final_tests().find(is_there));
        let test = test.or_else(|| self.final_tests().rfind(is_copy))?;
        let mut input = Input { arguments: Arc::clone(&test.arguments), ..Input::new(bytes.to_vec(), file) };
        input.bytes.retain(|&byte| byte != b'\r' || !self.shared.description.mends_line_ends);
        Some((input, test))
    }
}

impl Inputs for Sources {
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        self.require_no_guess()?;
        Ok(Case::new(match self.as_final_test(file, bytes) {
            Some((input, test)) => self.with_stated_answer(self.validators.require_valid(input)?, test)?,
            None => self.as_sample(self.validators.saved_input(file, bytes)?)?,
        }))
    }

    fn restore(&self, test: &str, text: Vec<u8>, answer: &Blob) -> Result<Case> {
        let own = self.final_tests().find(|own| own.name == test);
        let arguments = Arc::clone(own.map_or(&self.validators.groups[0], |own| &own.arguments));
        let input = Input { arguments, ..Input::new(text, format!("test {test}")) };
        if self.interactor.is_some() {
            _ = input.answer.set(Output::Bytes(answer.bytes()?.into_owned()));
        }
        Ok(Case::new(input))
    }

    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>> {
        let checked = || match self.as_final_test(file, bytes) {
            Some((input, _)) => self.validators.require_valid(input),
            None => self.validators.require_valid_somewhere(Input::new(bytes.to_vec(), file)),
        };
        (!self.validators.programs.is_empty() || self.shared.spec.is_some()).then(|| checked().map(drop))
    }

    fn sketch(&self, input: &[u8]) -> Option<Sketch> {
        self.spec()?.spec.sketch(input)
    }

    fn require_in(&self, subtask: &str, case: &Case) -> Result<()> {
        self.require_in_subtask(subtask, case.data())
    }

    fn bounds(&self, subtask: Option<&str>) -> Vec<String> {
        self.spec_for(subtask).map(|(spec, _)| spec.bound_labels()).unwrap_or_default()
    }

    fn bounds_reached(&self, subtask: Option<&str>, case: &Case) -> Vec<String> {
        self.spec_for(subtask).map(|(spec, _)| spec.bounds_reached(&case.data::<Input>().bytes)).unwrap_or_default()
    }

    fn draft_spec(&self, more: &[Case]) -> Option<Result<String>> {
        Some(self.draft_text(more))
    }
}
