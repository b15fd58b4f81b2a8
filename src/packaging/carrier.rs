//! Chooses the programs that a package carries, and adapts those that its judge calls in another way.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::programs::{program, references, require_builds, source_of};
use crate::export::{Format, Package, ProgramFiles, SolutionVerdicts, adapt};
use crate::inputs::{Rules, Sources};
use crate::model::{Error, Result};
use crate::oracle::AnswerKey;
use crate::problem::SubtaskDefinition;
use crate::programs::{ProblemProgram, is_checktestdata};
use crate::support::files;

pub struct Carrier<'a> {
    pub key: &'a AnswerKey,
    pub format: &'a Format,
    pub notes: Vec<String>,
    /// These matter only in a format whose judge builds and runs the programs.
    pub program_notes: Vec<String>,
}

impl Carrier<'_> {
    /// Adds the solutions to a package, each as accepted or as wrong by its verdicts.
    pub fn with_solutions(
        &mut self,
        [right, others]: [&[Arc<ProblemProgram>]; 2],
        verdicts_by_name: &BTreeMap<String, SolutionVerdicts>,
        mut package: Package,
    ) -> Result<Package> {
        let (mut sources, mut filed) = (Vec::new(), Vec::new());
        for (index, original) in right.iter().chain(others).enumerate().filter(|_| self.format.has_statement) {
            let (is_right, judged) = (index < right.len(), verdicts_by_name.get(&original.solver_name()));
            // The reference always goes in as accepted, since a judge needs one. A wrong solution that failed no test
            // is left out, since it would lengthen the judge's time limit.
            let verdicts = match judged {
                _ if index == 0 => SolutionVerdicts::default(),
                Some(verdicts) if is_right || !verdicts.failures.is_empty() => verdicts.clone(),
                None if is_right => SolutionVerdicts::default(),
                _ => continue,
            };
            match source_of(original) {
                Err(Error::Usage(cause)) if !is_right => self.notes.push(format!("{cause}; it is left out")),
                source => {
                    sources.push(source?);
                    filed.push((verdicts, judged.is_some()));
                }
            }
        }
        for (program, (verdicts, was_run)) in references(&sources, &mut self.program_notes).into_iter().zip(filed) {
            if was_run {
                package.judged.insert(program.folder_name().unwrap_or(&program.file_name).to_owned(), verdicts.clone());
            }
            match verdicts.failures.is_empty() {
                true => package.accepted.push(program),
                false => package.wrong.push((program, verdicts)),
            }
        }
        Ok(package)
    }

    /// Gives the problem's own validators, and one for each of its specs.
    pub fn input_validators(&mut self) -> Result<Vec<ProgramFiles>> {
        let Sources { validators, subtasks, .. } = &*self.key.sources;
        let mut all: Vec<_> = validators.programs.iter().map(|it| self.adapted(it, adapt::validator)).try_collect()?;
        let is_taken = all.iter().any(|carried| carried.file_name.to_lowercase().starts_with("input_spec."));
        let name = if is_taken { "generated_input_spec.cpp" } else { "input_spec.cpp" };
        all.extend(validators.spec.as_ref().map(|file| ProgramFiles::new(name, file.spec.as_cpp())));
        for (number, Rules { definition, written, .. }) in (1..).zip(&subtasks.0) {
            let source = written.as_ref().map(|file| file.spec.as_cpp_for(&validator_words(definition)));
            all.extend(source.map(|source| ProgramFiles::new(&format!("subtask_{number}_spec.cpp"), source)));
        }
        Ok(all)
    }

    /// Gives the checker or the interactor, or one program that runs both.
    pub fn output_validator(&mut self) -> Result<Option<ProgramFiles>> {
        let interactor = self.key.sources.interactor.as_ref().map(|interactor| &*interactor.program);
        match (interactor, self.key.checker.program.as_deref()) {
            (Some(interactor), Some(checker)) if self.format.is_problem_package => {
                let sources = [source_of(interactor)?, source_of(checker)?];
                let [interactor, checker] = sources.map(|source| program(&source, &mut self.program_notes));
                adapt::joined(interactor, checker).map(Some)
            }
            (Some(interactor), _) => self.adapted(interactor, adapt::interactor).map(Some),
            (None, checker) => checker.map(|checker| self.adapted(checker, adapt::checker)).transpose(),
        }
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes
            .into_iter()
            .chain(self.program_notes.into_iter().filter(|_| self.format.is_problem_package))
            .collect()
    }

    fn adapted(
        &mut self,
        original: &ProblemProgram,
        adapt: fn(ProgramFiles) -> Result<ProgramFiles>,
    ) -> Result<ProgramFiles> {
        if is_checktestdata(original.path()) {
            return Ok(ProgramFiles::new("validator.ctd", files::read(original.path())?));
        }
        let file = source_of(original)?;
        let program = program(&file, &mut self.program_notes);
        if !self.format.is_problem_package || original.is_kattis() {
            return Ok(program);
        }
        let adapted = adapt(program)?;
        require_builds(&adapted, &file, &mut self.program_notes).map(|()| adapted)
    }
}

/// Gives the arguments that tell a validator which subtask a test is of.
pub fn validator_words(definition: &SubtaskDefinition) -> Vec<String> {
    definition.arguments.validators.first().cloned().unwrap_or_default()
}
