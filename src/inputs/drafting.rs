//! Drafts a spec from a problem's existing inputs, and tests each guess against its validator.

use itertools::Itertools;

use super::sources::Sources;
use crate::infer::{MAX_BYTES, MAX_INPUTS, Validator, draft};
use crate::model::{Case, Error, Provenance, Result};
use crate::problem::{Content, FixedTest, Input, NONSENSE};
use crate::programs::{Validators, build_all, generator_seed};
use crate::spec::InputSpec;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::support::text::shell_command;

const SEEDS: u64 = 12;
const USUAL_QUESTIONS: u64 = 1_000;

struct DraftValidator<'a> {
    validators: &'a Validators,
    progress: Progress,
}

impl DraftValidator<'_> {
    fn question(&self, text: &str) -> Result<Input> {
        self.progress.advance();
        interrupt::check().map(|()| Input::new(text.into(), "a drafted input", Provenance::InferredSpec))
    }
}

/// A validator that breaks on a drafted input has not accepted it.
impl Validator for DraftValidator<'_> {
    fn accepts(&self, input: &str) -> Result<bool> {
        match self.validators.filter(self.question(input)?) {
            Err(Error::Broken(_)) => Ok(false),
            verdict => verdict.map(|input| input.is_some()),
        }
    }

    fn complaint(&self, input: &str) -> Result<Option<String>> {
        match self.validators.complaint(self.question(input)?) {
            Err(Error::Broken(_)) => Ok(Some(String::new())),
            words => words,
        }
    }
}

impl Sources {
    pub fn draft_text(&self, more: &[Case]) -> Result<String> {
        let size = |test: &FixedTest| match &test.content {
            Content::File(path) => path.metadata().map_or(0, |file| file.len()),
            _ => MAX_BYTES as u64,
        };
        let tests = self.description.tests.iter().sorted_by_cached_key(|test| size(test)).take(MAX_INPUTS);
        let seeds = self.generators.iter().cartesian_product(0..SEEDS);
        let cases = tests
            .map(|test| self.fixed_case(test))
            .chain(seeds.map(|(one, index)| self.generated_case(one, generator_seed(0, index))));
        let (mut inputs, mut bytes) = (more.iter().map(|case| case.text()).collect_vec(), 0);
        for case in cases {
            inputs.push(case?.text());
            bytes += inputs[inputs.len() - 1].len();
            if bytes > 4 * MAX_BYTES {
                break;
            }
        }
        if inputs.is_empty() {
            bail!("{} has no input to draft a spec from; add a sample", self.label);
        } else if self.validators.programs.is_empty() {
            return draft(&inputs, None);
        }
        build_all(&self.validators.programs)?;
        let progress = Progress::counting("question", "asking the validator", USUAL_QUESTIONS, None);
        let validator = DraftValidator { validators: &self.validators, progress };
        self.validators.choose_default_group(Input::new(inputs[0].clone(), "the first input", Provenance::Given))?;
        if validator.accepts(&String::from_utf8_lossy(NONSENSE))? {
            let name = self.validators.programs[0].name();
            bail!("the validator {name} accepts nonsense, so it cannot rule on a draft");
        }
        draft(&inputs, Some(&validator))
    }

    /// Whether the problem has all that a draft needs, and no other way to make inputs.
    fn calls_for_draft(&self) -> bool {
        let description = &self.description;
        let can_judge =
            !description.references.is_empty() && (description.checker.is_some() || !description.is_special_judge);
        let has_inputs = description.tests.iter().any(|test| !matches!(test.content, Content::Empty));
        let has_other_source = description.spec.is_some() || !self.generators.is_empty();
        can_judge && has_inputs && !has_other_source && !self.validators.programs.is_empty()
    }

    /// Drafts a spec if the problem needs one. It tries only once, and adds a note on the outcome.
    pub fn draft_if_needed(&self) -> Result<()> {
        if !self.calls_for_draft() || self.drafted.get().is_some() {
            return Ok(());
        }
        let (drafted, note) = match self.draft_text(&[]).and_then(|text| InputSpec::parse("the drafted spec", &text)) {
            Ok(spec) => {
                let command = shell_command(["gridstress", "spec", &self.description.recipe]);
                let note = "new inputs come from a drafted spec, and the validator rules on each";
                (Some(spec), format!("{note}; `{command}` prints it"))
            }
            Err(Error::Usage(cause)) => (None, format!("no spec could be drafted for new inputs: {cause}")),
            Err(error) => return Err(error),
        };
        self.note(note);
        self.drafted.get_or_init(|| drafted);
        Ok(())
    }
}
