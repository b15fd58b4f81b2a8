//! Builds mutants of the reference: most of them as one program with a switch, and the rest apart.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::answers::OwnAnswers;
use super::program::ProblemProgram;
use crate::model::{Case, Ending, Limits, Result, Run, Solver};
use crate::mutants::source::{Grammar, Mutations};
use crate::problem::{Mutant, MutantSet, Mutator};
use crate::runner::{Job, Language, Program, Table, Terms};

/// Of the program with the switch. Each drops the mutations that the compiler refused in the one before.
const MAX_BUILDS: usize = 6;
/// A mutant that takes longer on a small input is taken to loop for ever. A JVM needs more to start.
const SHORT_TIME: Duration = Duration::from_millis(250);
const SHORT_TIME_ON_A_JVM: Duration = Duration::from_secs(1);

struct SourceMutants {
    original: Arc<Program>,
    /// CPython where the judge has PyPy, which has no warm runner.
    quick_language: &'static Language,
    quick_terms: Terms,
    mutations: Mutations,
    /// With the numbers that it can select.
    switched: Option<(Arc<SharedProgram>, Vec<usize>)>,
    list: Vec<Mutant>,
}

/// A warm runner is given up after a few overruns, which for mutants are usual. So it is renewed after each.
type SharedProgram = Mutex<Arc<Program>>;

/// Nothing confirms its runs.
struct Hasty {
    program: Arc<SharedProgram>,
    arguments: Vec<String>,
}

impl Mutator for OwnAnswers {
    fn mutant_set(&self, most: usize) -> Result<Option<Box<dyn MutantSet>>> {
        let Some(reference) = self.right.first().filter(|_| most > 0) else { return Ok(None) };
        let obstacle = match SourceMutants::of(reference, most)? {
            _ if self.checker.is_missing => "there is no checker to judge them",
            _ if !self.shared().description.conditions.included.is_empty() => "the judge adds files to it",
            Some(mutant_set) => return Ok(Some(Box::new(mutant_set))),
            None => "only C, C++, Java and Python files of up to 256 KiB get them",
        };
        self.shared().notes.add(format!("{} has no mutants, since {obstacle}", reference.name()));
        Ok(None)
    }
}

impl SourceMutants {
    fn of(reference: &ProblemProgram, most: usize) -> Result<Option<Self>> {
        let original = reference.program()?;
        let Some(built) = original.executable.built() else { return Ok(None) };
        let language = built.setup.language;
        let grammar = language.extensions.first().and_then(|extension| Grammar::of_extension(extension));
        let text = str::from_utf8(&built.source.bytes).ok();
        let Some(mutations) = grammar.zip(text).and_then(|(grammar, text)| Mutations::of(grammar, text, most)) else {
            return Ok(None);
        };
        let quick_language = if language.name == "pypy" { Table::get()?.named("python")? } else { language };
        let time = if grammar == Some(Grammar::Java) { SHORT_TIME_ON_A_JVM } else { SHORT_TIME };
        let quick_terms = Terms { limits: Limits { time, ..original.terms.limits }, cold: false, ..original.terms };
        let (mut numbers, mut switched) = (mutations.switchable(), None);
        for _ in 0..MAX_BUILDS {
            if numbers.is_empty() {
                break;
            }
            let source = mutations.switched(&numbers);
            let blamed = match built.rebuilt_in_its_dialect(source.text.clone(), quick_language)? {
                Ok(executable) => {
                    switched =
                        Some((Arc::new(Mutex::new(Arc::new(original.with_code(executable, quick_terms)))), numbers));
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
            Mutant { number, file, line: one.line, change: one.change.clone(), needs_size: one.slip.needs_size() }
        };
        let list = (0..mutations.all.len()).filter(is_left).map(mutant).collect();
        Ok(Some(Self { original, quick_language, quick_terms, mutations, switched, list }))
    }

    fn built_apart(&self, text: String, language: &'static Language, terms: Terms) -> Result<Option<Program>> {
        let Some(built) = self.original.executable.built() else { return Ok(None) };
        Ok(built
            .rebuilt_in_its_dialect(text, language)?
            .ok()
            .map(|executable| self.original.with_code(executable, terms)))
    }
}

impl MutantSet for SourceMutants {
    fn list(&self) -> &[Mutant] {
        &self.list
    }

    fn limits(&self) -> Limits {
        self.original.terms.limits
    }

    fn hasty(&self, mutant: Option<&Mutant>) -> Result<Option<Box<dyn Solver>>> {
        let number = mutant.map(|mutant| mutant.number);
        let switched = self.switched.as_ref().filter(|(_, kept)| number.is_none_or(|number| kept.contains(&number)));
        if let Some((program, _)) = switched {
            let arguments = vec![number.unwrap_or(self.mutations.all.len()).to_string()];
            return Ok(Some(Box::new(Hasty { program: Arc::clone(program), arguments })));
        }
        let text = number.map_or_else(|| self.mutations.original().to_owned(), |number| self.mutations.applied(number));
        Ok(self.built_apart(text, self.quick_language, self.quick_terms)?.map(Hasty::alone))
    }

    fn exact(&self, mutant: &Mutant) -> Result<Option<Box<dyn Solver>>> {
        let language = self.original.executable.built().map_or(self.quick_language, |built| built.setup.language);
        let terms = Terms { cold: true, ..self.original.terms };
        let program = self.built_apart(self.mutations.applied(mutant.number), language, terms)?;
        Ok(program.map(|program| Box::new(crate::runner::Submission::new(program)) as Box<dyn Solver>))
    }
}

impl Hasty {
    fn alone(program: Program) -> Box<dyn Solver> {
        Box::new(Self { program: Arc::new(Mutex::new(Arc::new(program))), arguments: Vec::new() })
    }

    fn current(&self) -> Arc<Program> {
        Arc::clone(&self.program.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Solver for Hasty {
    fn run(&self, case: &Case) -> Result<Run> {
        let program = self.current();
        let run = program.run_in_haste(&Job { arguments: &self.arguments, ..Job::on(case, &case.text()) })?;
        if !matches!(run.ending, Ending::Finished | Ending::Crashed(_) | Ending::Rejected(_)) {
            *self.program.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(program.under(program.terms));
        }
        Ok(run)
    }

    fn probe(&self, case: &Case, time: Duration) -> Result<Run> {
        self.current().run_within(&Job { arguments: &self.arguments, ..Job::on(case, &case.text()) }, time)
    }
}
