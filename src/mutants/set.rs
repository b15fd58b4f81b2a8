//! Builds mutants of the reference. Most are compiled into one program, whose argument switches one on, and the rest
//! separately.

use std::sync::Arc;

use crate::budgets::{MUTANT_TIME_LIMIT, MUTANT_TIME_LIMIT_ON_A_JVM};
use crate::model::{Limits, MutantRecord, Result};
use crate::mutants::source::{Grammar, Mutations};
use crate::problem::{MutationSource, Problem};
use crate::runner::{Language, Program, ProgramSolver, RunConfig, Table};

/// The program with the switch is built at most this often. Each attempt drops the mutations that the compiler refused
/// in the last.
const MAX_BUILDS: usize = 6;

pub struct Mutant {
    pub number: usize,
    pub file: String,
    pub line: usize,
    pub change: String,
    /// Whether the mutation usually shows only on large inputs.
    pub needs_size: bool,
}

impl From<&Mutant> for MutantRecord {
    fn from(mutant: &Mutant) -> Self {
        Self { file: mutant.file.clone(), line: mutant.line, change: mutant.change.clone(), offer: None }
    }
}

/// The mutants of one reference.
pub struct MutantSet {
    original: Arc<Program>,
    /// The language for screening. It is CPython where the judge uses PyPy, because PyPy has no warm runner.
    quick_language: &'static Language,
    quick_config: RunConfig,
    mutations: Mutations,
    /// The program with the switch, and the numbers of the mutations that it contains.
    switched: Option<(Arc<Program>, Vec<usize>)>,
    pub list: Vec<Mutant>,
}

impl MutantSet {
    /// Makes up to `max` mutants of a problem's reference. Gives `None`, with a note, if it can have none.
    pub fn new(problem: &Problem, max: usize) -> Result<Option<Self>> {
        let Some(reference) = problem.mutation_source.as_ref().filter(|_| max > 0) else { return Ok(None) };
        let obstacle = if reference.lacks_checker {
            "there is no checker to judge them"
        } else if !problem.conditions.included.is_empty() {
            "the judge adds files to it"
        } else if let Some(set) = Self::of(reference, max)? {
            return Ok(Some(set));
        } else {
            "only C, C++, Java and Python files of up to 256 KiB get them"
        };
        problem.notes.add(format!("{} has no mutants, since {obstacle}", reference.name));
        Ok(None)
    }

    fn of(reference: &MutationSource, max: usize) -> Result<Option<Self>> {
        let original = (reference.program)()?;
        let Some(built) = original.executable.built() else { return Ok(None) };
        let language = built.setup.language;
        let grammar = language.extensions.first().and_then(|extension| Grammar::of_extension(extension));
        let text = str::from_utf8(&built.source.bytes).ok();
        let Some(mutations) = grammar.zip(text).and_then(|(grammar, text)| Mutations::of(grammar, text, max)) else {
            return Ok(None);
        };
        let quick_language = if language.name == "pypy" { Table::get()?.named("python")? } else { language };
        let time = if grammar == Some(Grammar::Java) { MUTANT_TIME_LIMIT_ON_A_JVM } else { MUTANT_TIME_LIMIT };
        let quick_config = RunConfig { cold: false, may_overrun: true, ..original.config.within(time) };
        let (mut numbers, mut switched) = (mutations.switchable(), None);
        for _ in 0..MAX_BUILDS {
            if numbers.is_empty() {
                break;
            }
            let source = mutations.switched(&numbers);
            let blamed = match built.rebuilt_in_its_dialect(source.text.clone(), quick_language)? {
                Ok(executable) => {
                    switched = Some((Arc::new(original.with_code(Arc::new(executable), quick_config)), numbers));
                    break;
                }
                Err(refusal) => source.blamed(&built.source.authors_name, refusal.words()),
            };
            let kept = if blamed.is_empty() { numbers.len() / 2 } else { numbers.len() };
            numbers = numbers.into_iter().filter(|number| !blamed.contains(number)).take(kept).collect();
        }
        let switchable = mutations.switchable();
        let is_left = |number: &usize| {
            !switchable.contains(number) || switched.as_ref().is_some_and(|(_, kept)| kept.contains(number))
        };
        let mutant = |number: usize| {
            let (one, file) = (&mutations.all[number], reference.name.clone());
            Mutant { number, file, line: one.line, change: one.change.clone(), needs_size: one.operator.needs_size() }
        };
        let list = (0..mutations.all.len()).filter(is_left).map(mutant).collect();
        Ok(Some(Self { original, quick_language, quick_config, mutations, switched, list }))
    }

    /// Gives `None` if the text does not compile.
    fn built_apart(
        &self,
        text: String,
        language: &'static Language,
        config: RunConfig,
    ) -> Result<Option<ProgramSolver>> {
        let Some(built) = self.original.executable.built() else { return Ok(None) };
        let Ok(executable) = built.rebuilt_in_its_dialect(text, language)? else { return Ok(None) };
        let program = self.original.with_code(Arc::new(executable), config);
        Ok(Some(ProgramSolver::new(Arc::new(program), Vec::new())))
    }

    pub fn limits(&self) -> Limits {
        self.original.config.limits
    }

    /// Gives a solver that is quick to build and has a short time limit. With no mutant, it is the reference built in
    /// that way.
    pub fn for_screening(&self, mutant: Option<&Mutant>) -> Result<Option<ProgramSolver>> {
        let number = mutant.map(|mutant| mutant.number);
        let switched = self.switched.as_ref().filter(|(_, kept)| number.is_none_or(|number| kept.contains(&number)));
        if let Some((program, _)) = switched {
            let arguments = vec![number.unwrap_or(self.mutations.all.len()).to_string()];
            return Ok(Some(ProgramSolver::new(Arc::clone(program), arguments)));
        }
        let text = number.map_or_else(|| self.mutations.original().to_owned(), |number| self.mutations.applied(number));
        self.built_apart(text, self.quick_language, self.quick_config)
    }

    /// Gives a solver that is built and run exactly as a submission with this mutation would be.
    pub fn as_submission(&self, mutant: &Mutant) -> Result<Option<ProgramSolver>> {
        let language = self.original.executable.built().map_or(self.quick_language, |built| built.setup.language);
        let config = RunConfig { cold: true, ..self.original.config };
        self.built_apart(self.mutations.applied(mutant.number), language, config)
    }
}
