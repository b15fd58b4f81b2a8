//! What a subtask adds to a problem's rules: lines of the spec, and arguments for the validators.

use std::sync::Arc;

use crate::model::{InputError, Result, Subtask};
use crate::problem::{Input, SubtaskDefinition};
use crate::programs::Validators;
use crate::spec::InputSpec;

/// Holds each subtask and, if it has rules, the spec with those rules added.
pub struct SubtaskRules(pub Vec<(SubtaskDefinition, Option<InputSpec>)>);

impl SubtaskRules {
    pub fn new(subtasks: &[SubtaskDefinition], spec: Option<&InputSpec>) -> Result<Self> {
        let narrowed = |SubtaskDefinition { subtask: Subtask { name, .. }, rules, .. }: &SubtaskDefinition| match spec {
            _ if rules.is_empty() => Ok(None),
            None => Err(usage!("subtask `{name}` has rules, which need an input.spec to add them to")),
            Some(spec) => {
                let file = format!("{}, followed by the rules of subtask `{name}`", spec.spec.file());
                spec.narrowed(&file, rules).map(Some)
            }
        };
        let rules = subtasks.iter().map(|definition| Ok((definition.clone(), narrowed(definition)?)));
        rules.collect::<Result<_>>().map(Self)
    }

    pub fn spec_of(&self, name: &str) -> Option<&InputSpec> {
        self.0.iter().find(|(definition, _)| definition.subtask.name == name)?.1.as_ref()
    }

    pub fn specs(&self) -> impl Iterator<Item = &InputSpec> {
        self.0.iter().filter_map(|(_, spec)| spec.as_ref())
    }

    /// Checks that an input obeys the rules of its subtask, and of every subtask that includes that one. A package's
    /// own tests are not checked.
    pub fn require_in(&self, name: &str, input: &Input, validators: &Validators) -> Result<()> {
        let binds = |(definition, _): &&(SubtaskDefinition, _)| {
            let is_including = !definition.only_depends && definition.subtask.counts(Some(name));
            (definition.subtask.name == name || is_including) && input.final_answer().is_none()
        };
        for (SubtaskDefinition { subtask, arguments, .. }, spec) in self.0.iter().filter(binds) {
            let copy = || Input { arguments: Arc::clone(arguments), ..input.respelled(input.bytes.clone()) };
            let refusal = match spec.as_ref().and_then(|narrowed| narrowed.spec.validate(&input.bytes).err()) {
                None => validators.reason_against(copy())?.map(|reason| InputError::new(0, 0, reason)),
                broken => broken,
            };
            let Some(mut refusal) = refusal else { continue };
            refusal.message = format!("it is no input of subtask `{}`: {}", subtask.name, refusal.message);
            if subtask.name == name {
                return Err(refusal.in_file(&input.source));
            }
            bail!(
                "subtask `{}` includes `{name}`, so it must allow all of its inputs; but of {}, {}",
                subtask.name,
                input.source,
                refusal.message
            );
        }
        Ok(())
    }
}
