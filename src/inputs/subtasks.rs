//! What a subtask adds to a problem's rules: lines of the spec, and arguments for the validators.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::model::{InputError, Provenance, Result, Subtask};
use crate::problem::{Input, SubtaskDefinition};
use crate::programs::Validators;
use crate::spec::InputSpec;
use crate::support::cache::Cache;
use crate::support::progress::Progress;

/// Finding the bounds of one subtask stops after this long, with those that it has.
const MAX_PROBING_TIME: Duration = Duration::from_secs(20);

pub struct SubtaskRules(pub Vec<Rules>);

pub struct Rules {
    pub definition: SubtaskDefinition,
    /// The spec with the subtask's rules added, if it has any.
    pub written: Option<InputSpec>,
    /// The spec with the bounds that the validators enforce in the subtask, if they enforce any. It only makes inputs.
    probed: OnceLock<Option<InputSpec>>,
}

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
        let rules = |one: &SubtaskDefinition| {
            Ok(Rules { definition: one.clone(), written: narrowed(one)?, probed: OnceLock::new() })
        };
        subtasks.iter().map(rules).collect::<Result<_>>().map(Self)
    }

    /// Gives the spec that makes a subtask's inputs, from the problem's own.
    pub fn spec_of<'a>(
        &'a self,
        name: &str,
        spec: &'a InputSpec,
        validators: &Validators,
        cache: &Cache,
    ) -> &'a InputSpec {
        let Some(rules) = self.0.iter().find(|rules| rules.definition.subtask.name == name) else { return spec };
        let probed = || rules.probed.get_or_init(|| probed(&rules.definition, spec, validators, cache)).as_ref();
        rules.written.as_ref().or_else(probed).unwrap_or(spec)
    }

    /// Checks that an input obeys the rules of its subtask, and of every subtask that includes that one. A package's
    /// own tests are not checked.
    pub fn require_in(&self, name: &str, input: &Input, validators: &Validators) -> Result<()> {
        let binds = |Rules { definition, .. }: &&Rules| {
            let is_including = !definition.subtask.only_depends && definition.subtask.counts(Some(name));
            (definition.subtask.name == name || is_including) && input.final_answer().is_none()
        };
        for Rules { definition: SubtaskDefinition { subtask, arguments, .. }, written, .. } in
            self.0.iter().filter(binds)
        {
            let copy = || Input { arguments: Arc::clone(arguments), ..input.respelled(input.bytes.clone()) };
            let refusal = match written.as_ref().and_then(|narrowed| narrowed.spec.validate(&input.bytes).err()) {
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

/// A validator that fails gives no bounds here, and is reported when it checks the first real input.
fn probed(
    definition: &SubtaskDefinition,
    spec: &InputSpec,
    validators: &Validators,
    cache: &Cache,
) -> Option<InputSpec> {
    validators.programs.first()?;
    let (name, arguments) = (&definition.subtask.name, &definition.arguments);
    let key = ("bounds of a subtask", spec.spec.text(), validators.fingerprint()?, &arguments.validators);
    let rules: Vec<String> = cache.get(&key).or_else(|| {
        let deadline = Instant::now() + MAX_PROBING_TIME;
        let _progress = Progress::new(&format!("finding the bounds of {name}"), 0, Some(deadline));
        let accepts = |text: Vec<u8>| {
            let input = Input { arguments: Arc::clone(arguments), ..Input::new(text, "a probe", Provenance::Spec) };
            // To accept is never to narrow the spec by more than the validators do.
            Ok(Instant::now() > deadline || validators.reason_against(input)?.is_none())
        };
        spec.enforced_bounds(accepts).ok().inspect(|rules| cache.put(&key, rules))
    })?;
    let file = format!("{}, within the bounds of subtask `{name}`", spec.spec.file());
    spec.narrowed(&file, &rules.join("\n")).ok().filter(|_| !rules.is_empty())
}
