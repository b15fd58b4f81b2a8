//! Builds mutants of the reference. Most are compiled into one program, whose argument switches one on, and the rest
//! separately.

use std::sync::Arc;

use crate::budgets::{MUTANT_TIME_LIMIT, MUTANT_TIME_LIMIT_ON_A_JVM};
use crate::model::{Limits, Result, Solver};
use crate::mutants::source::{Grammar, Mutations};
use crate::oracle::AnswerKey;
use crate::problem::{Mutant, MutantSet, Mutator};
use crate::programs::ProblemProgram;
use crate::runner::{Language, Program, ProgramSolver, RunConfig, Table};

/// The program with the switch is built at most this often. Each attempt drops the mutations that the compiler refused
/// in the last.
const MAX_BUILDS: usize = 6;
struct SourceMutants {
    original: Arc<Program>,
    /// The language for screening. It is CPython where the judge uses PyPy, because PyPy has no warm runner.
    quick_language: &'static Language,
    quick_config: RunConfig,
    mutations: Mutations,
    /// The program with the switch, and the numbers of the mutations that it contains.
    switched: Option<(Arc<Program>, Vec<usize>)>,
    list: Vec<Mutant>,
}

pub struct ReferenceMutator {
    /// The reference, set up to run as a solution does, under the problem's limits.
    pub reference: Arc<ProblemProgram>,
    pub key: Arc<AnswerKey>,
}

impl Mutator for ReferenceMutator {
    fn mutant_set(&self, max: usize) -> Result<Option<Box<dyn MutantSet>>> {
        let obstacle = if max == 0 {
            return Ok(None);
        } else if self.key.checker.is_missing {
            "there is no checker to judge them"
        } else if !self.key.sources.setup.conditions.included.is_empty() {
            "the judge adds files to it"
        } else if let Some(set) = SourceMutants::of(&self.reference, max)? {
            return Ok(Some(Box::new(set)));
        } else {
            "only C, C++, Java and Python files of up to 256 KiB get them"
        };
        self.key.sources.note(format!("{} has no mutants, since {obstacle}", self.reference.name()));
        Ok(None)
    }
}

impl SourceMutants {
    fn of(reference: &ProblemProgram, max: usize) -> Result<Option<Self>> {
        let original = reference.program()?;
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
            let (one, file) = (&mutations.all[number], reference.name().to_owned());
            Mutant { number, file, line: one.line, change: one.change.clone(), needs_size: one.operator.needs_size() }
        };
        let list = (0..mutations.all.len()).filter(is_left).map(mutant).collect();
        Ok(Some(Self { original, quick_language, quick_config, mutations, switched, list }))
    }

    fn built_apart(
        &self,
        text: String,
        language: &'static Language,
        config: RunConfig,
    ) -> Result<Option<Box<dyn Solver>>> {
        let Some(built) = self.original.executable.built() else { return Ok(None) };
        let Ok(executable) = built.rebuilt_in_its_dialect(text, language)? else { return Ok(None) };
        let program = self.original.with_code(Arc::new(executable), config);
        Ok(Some(Box::new(ProgramSolver::new(Arc::new(program), Vec::new()))))
    }
}

impl MutantSet for SourceMutants {
    fn list(&self) -> &[Mutant] {
        &self.list
    }

    fn limits(&self) -> Limits {
        self.original.config.limits
    }

    fn for_screening(&self, mutant: Option<&Mutant>) -> Result<Option<Box<dyn Solver>>> {
        let number = mutant.map(|mutant| mutant.number);
        let switched = self.switched.as_ref().filter(|(_, kept)| number.is_none_or(|number| kept.contains(&number)));
        if let Some((program, _)) = switched {
            let arguments = vec![number.unwrap_or(self.mutations.all.len()).to_string()];
            return Ok(Some(Box::new(ProgramSolver::new(Arc::clone(program), arguments))));
        }
        let text = number.map_or_else(|| self.mutations.original().to_owned(), |number| self.mutations.applied(number));
        self.built_apart(text, self.quick_language, self.quick_config)
    }

    fn as_submission(&self, mutant: &Mutant) -> Result<Option<Box<dyn Solver>>> {
        let language = self.original.executable.built().map_or(self.quick_language, |built| built.setup.language);
        let config = RunConfig { cold: true, ..self.original.config };
        self.built_apart(self.mutations.applied(mutant.number), language, config)
    }
}
