//! What a subtask adds to a problem's rules: lines of the spec, and arguments for the validators.

use std::sync::Arc;

use super::reach::Reach;
use super::sources::Sources;
use super::{Description, Input, SubtaskTerms};
use crate::model::{Error, InputError, Result};
use crate::spec::InputSpec;

/// The spec with a subtask's rules.
pub struct Narrowing {
    pub spec: InputSpec,
    /// Its rules may add names, and so change what an extent means.
    pub reach: Reach,
}

/// For each subtask in turn.
pub fn narrowings(description: &Description, spec: Option<&InputSpec>) -> Result<Vec<Option<Narrowing>>> {
    let narrowing = |SubtaskTerms { subtask, rules, .. }: &SubtaskTerms| {
        let Some(spec) = spec.filter(|_| !rules.is_empty()) else {
            let fault = format!("subtask `{}` has rules, which need an input.spec to add them to", subtask.name);
            return if rules.is_empty() || description.spec.is_some() { Ok(None) } else { Err(Error::Usage(fault)) };
        };
        let file = format!("{}, followed by the rules of subtask `{}`", spec.spec.file(), subtask.name);
        Ok(Some(Narrowing { spec: spec.narrowed(&file, rules)?, reach: Reach::default() }))
    };
    description.subtasks.iter().map(narrowing).collect()
}

impl Sources {
    fn subtasks(&self) -> impl Iterator<Item = (&SubtaskTerms, Option<&Narrowing>)> {
        self.shared.description.subtasks.iter().zip(self.shared.narrowings.iter().map(Option::as_ref))
    }

    /// That of the whole problem, where the subtask adds no rule.
    pub fn spec_for(&self, subtask: Option<&str>) -> Option<(&InputSpec, &Reach)> {
        let own = self.subtasks().find(|(terms, _)| Some(&*terms.subtask.name) == subtask).and_then(|(_, own)| own);
        own.map(|own| (&own.spec, &own.reach)).or_else(|| Some((self.spec()?, &self.reach)))
    }

    pub fn spec_of_version(&self, version: u32) -> Option<&InputSpec> {
        let narrowed = self.shared.narrowings.iter().flatten().map(|own| &own.spec);
        self.spec().into_iter().chain(narrowed).find(|spec| spec.version == version)
    }

    /// Also by the rules of those that include it. In a package they only depend on it, and its own tests stand.
    pub fn require_in_subtask(&self, name: &str, input: &Input) -> Result<()> {
        let is_package = self.shared.description.are_tests_final;
        let binds = |(terms, _): &(&SubtaskTerms, _)| match is_package {
            true => terms.subtask.name == name && input.stated.is_none(),
            false => terms.subtask.counts(Some(name)),
        };
        for (SubtaskTerms { subtask, arguments, .. }, narrowing) in self.subtasks().filter(binds) {
            let copy = || Input { arguments: Arc::clone(arguments), ..Input::new(input.bytes.clone(), &input.source) };
            let refusal = match narrowing.and_then(|own| own.spec.spec.validate(&input.bytes).err()) {
                None => self.validators.reason_against(copy())?.map(|reason| InputError::new(0, 0, reason)),
                broken => broken,
            };
            let Some(mut refusal) = refusal else { continue };
            refusal.message = format!("it is no input of subtask `{}`: {}", subtask.name, refusal.message);
            if subtask.name == name {
                return Err(refusal.in_file(&input.source));
            }
            return Err(Error::Usage(format!(
                "subtask `{}` includes `{name}`, so it must allow all of its inputs; but of {}, {}",
                subtask.name, input.source, refusal.message
            )));
        }
        Ok(())
    }
}
