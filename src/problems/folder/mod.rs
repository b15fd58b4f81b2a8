//! A problem that a user brings: a folder of programs, or the same programs named one by one.

mod checker;
mod contents;
mod helper;
mod input;
mod layout;
mod metadata;
mod recipe;
mod reference;
mod screen;
mod shrink;
mod smaller;
mod soundness;
mod sources;
mod stream;
mod validator;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::model::{
    Attempts, Case, CaseId, Comparison, Error, FamilyInfo, Limits, Output, Problem, ProblemOrigin, Result, Role,
    Selection, SmallerSizes, SolverEntry, Stop, Stream,
};
pub use contents::SourceFile;
use helper::{Helper, Workshop};
pub use helper::{Isolation, OUTPUT_BYTES};
pub use input::Input;
use layout::Layout;
use metadata::Metadata;
pub use recipe::{Recipe, tolerance};
use soundness::Soundness;
use sources::{Fixed, Generator};

pub struct Folder {
    name: String,
    recipe: Recipe,
    metadata: Metadata,
    generators: Vec<Generator>,
    fixed: Vec<Fixed>,
    reference: Option<Arc<Helper>>,
    validator: Option<Helper>,
    checker: Option<Helper>,
    /// Every `correct*` and `rejected*` program, under the problem's limits.
    solutions: Vec<(Role, Arc<Helper>)>,
    /// The text on which edits last ran dry. The engine asks once more, and need not wait for that.
    settled: Mutex<Option<Vec<u8>>>,
    soundness: Soundness,
    notes: Mutex<Vec<String>>,
}

impl Folder {
    /// Builds nothing yet.
    pub fn open(recipe: &Recipe, isolation: Isolation) -> Result<Self> {
        let layout = Layout::of(recipe)?;
        if layout.is_empty() {
            return Err(Error::Usage(format!(
                "{} is not a problem folder: it has no reference such as correct.cpp; `gridstress new DIR` writes one",
                recipe.name()
            )));
        }
        let workshop =
            Arc::new(Workshop { metadata: layout.metadata.clone(), includes: recipe.includes.clone(), isolation });
        let helper = |path: &PathBuf, role: &'static str| Helper::new(path, role, &workshop);
        let generators =
            layout.generators.iter().map(|path| Generator::new(helper(path, "generator"), &layout.generators));
        let mut fixed: Vec<Fixed> =
            layout.inputs.iter().map(|path| Fixed::file(path, layout.answer_to(path))).collect();
        fixed.sort_by_key(|fixed| fixed.family != crate::model::SAMPLE_FAMILY);
        let printed = |path: &PathBuf| Fixed::program(helper(path, "generator"), layout.answer_to(path));
        fixed.extend(layout.single_generators.iter().map(printed));
        fixed.extend((layout.metadata.is_output_only && fixed.is_empty()).then(Fixed::empty));
        let right = layout.references.iter().map(|path| (Role::Optimized, path));
        let solutions = right.chain(layout.rejected.iter().map(|path| (Role::Faulty, path)));
        Ok(Self {
            name: recipe.name(),
            recipe: recipe.clone(),
            generators: generators.collect(),
            fixed,
            reference: layout.references.first().map(|path| Arc::new(helper(path, "reference"))),
            validator: layout.validator.as_ref().map(|path| helper(path, "validator")),
            checker: layout.checker.as_ref().map(|path| helper(path, "checker")),
            solutions: solutions.map(|(role, path)| (role, Arc::new(helper(path, Helper::SOLUTION)))).collect(),
            metadata: layout.metadata,
            settled: Mutex::default(),
            soundness: Soundness::default(),
            notes: Mutex::new(layout.warnings),
        })
    }

    /// A folder that cannot be read as a problem counts too, so that its fault is reported.
    pub fn exists(recipe: &Recipe) -> bool {
        Layout::of(recipe).map_or(true, |layout| !layout.is_empty())
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// How many `correct*` programs there are.
    pub fn reference_count(&self) -> usize {
        self.references().count()
    }

    fn references(&self) -> impl Iterator<Item = &Helper> {
        self.solutions.iter().filter(|(role, _)| *role != Role::Faulty).map(|(_, helper)| &**helper)
    }

    /// Tells the user once.
    fn note(&self, note: String) {
        let mut notes = self.notes.lock().expect("no thread panics under the lock");
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The programs that every case needs.
    fn judges(&self) -> impl Iterator<Item = &Helper> {
        self.reference.as_deref().into_iter().chain(&self.validator).chain(&self.checker)
    }
}

impl Problem for Folder {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        self.metadata.title.as_deref().unwrap_or("a problem of your own")
    }

    fn limits(&self) -> Limits {
        self.metadata.limits
    }

    fn origin(&self) -> Option<ProblemOrigin> {
        let Metadata { limits, is_special_judge, tolerance, .. } = self.metadata;
        let has_one_answer = !is_special_judge && tolerance.is_none() && self.checker.is_none();
        let compare = self.comparison_rule().filter(|_| has_one_answer).map(|(how, _)| how).unwrap_or_default();
        Some(ProblemOrigin { location: self.recipe.absolute().name(), limits: limits.into(), has_one_answer, compare })
    }

    fn notes(&self) -> Vec<String> {
        self.notes.lock().expect("no thread panics under the lock").clone()
    }

    fn output_limit(&self) -> u64 {
        OUTPUT_BYTES
    }

    fn families(&self) -> Vec<FamilyInfo> {
        stream::families(self)
    }

    /// The first `correct*` program appears twice: it gives the answers, and must also meet the limits.
    fn solvers(&self) -> Vec<SolverEntry> {
        let entry = |name: String, role: Role, helper: &Arc<Helper>| SolverEntry {
            name,
            role,
            description: helper.name(),
            solver: Arc::<Helper>::clone(helper),
        };
        let reference = self.reference.iter().map(|helper| entry("reference".to_owned(), Role::Reference, helper));
        let others = self.solutions.iter().map(|(role, helper)| entry(layout::name_of(helper.path()), *role, helper));
        reference.chain(others).collect()
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        Ok(Box::new(stream::FolderStream::new(self, selection)?))
    }

    fn case(&self, id: &CaseId) -> Result<Case> {
        stream::case_of(self, id)
    }

    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        self.saved_input(file, bytes).map(Case::new)
    }

    fn validate(&self, file: &str, bytes: &[u8]) -> Result<()> {
        if self.validator.is_none() {
            let name = &self.name;
            return Err(Error::Usage(format!(
                "{name} has no validator: add one such as validator.py, or use --validator"
            )));
        }
        self.require_valid(&Input::new(bytes.to_vec(), file))
    }

    fn restore(&self, name: &str, text: Vec<u8>) -> Result<Case> {
        Ok(Case::new(Input::new(text, name)))
    }

    fn answer(&self, case: &Case) -> Result<Output> {
        self.trusted_answer(case.data())
    }

    fn confirmed_answer(&self, case: &Case, test: &str) -> Result<Output> {
        self.answer_for_judge(case.data(), test)
    }

    fn comparison(&self) -> Option<(Comparison, Option<f64>)> {
        self.comparison_rule()
    }

    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>> {
        Ok(self.judge(case.data(), expected, actual)?.map(|mistake| mistake.kind))
    }

    fn comment(&self, case: &Case, expected: &Output, actual: &Output) -> Option<String> {
        self.comment_on(case.data(), expected, actual)
    }

    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop> {
        self.edit(attempts)
    }

    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop> {
        self.try_other_seeds(attempts)
    }
}
