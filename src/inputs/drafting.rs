//! Drafts a spec from a problem's existing inputs, and tests each guess against its validator.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::sources::{Drafted, Sources};
use crate::budgets::{JURY_TRIAL_TIME, LARGE_PROBES_SHARE};
use crate::infer::{Draft, MAX_BYTES, MAX_INPUTS, Validator, draft};
use crate::model::{Case, Error, Mode, Provenance, Result};
use crate::problem::{Content, FixedTest, Input, NONSENSE};
use crate::programs::{Validators, build_all, generator_seed};
use crate::spec::{GUESS_MARK, InputSpec};
use crate::statement::Statement;
use crate::support::progress::Progress;
use crate::support::text::shell_command;
use crate::support::{files, interrupt};

const SEEDS: u64 = 12;
const USUAL_QUESTIONS: u64 = 1_000;

/// A question about more bytes than this may take a slow validator seconds.
const LARGE_BYTES: usize = 10_000;

struct DraftValidator<'a> {
    validators: &'a Validators,
    progress: Progress,
    began: Instant,
    time: Duration,
    is_cut_short: Cell<bool>,
    /// Small inputs that were refused. A draft asks about some many times, and the validator may hang on them.
    refused: RefCell<HashSet<String>>,
}

impl DraftValidator<'_> {
    /// Once the time is up, every input counts as refused, which leaves the draft with the bounds found so far.
    fn ask(&self, text: &str, mode: Mode<'_>) -> Result<Option<String>> {
        self.progress.advance();
        interrupt::check()?;
        let time = if text.len() > LARGE_BYTES { self.time.mul_f64(LARGE_PROBES_SHARE) } else { self.time };
        let input = Input::new(text.into(), "a drafted input", Provenance::InferredSpec);
        let complaint = match time.checked_sub(self.began.elapsed()) {
            Some(left) => self.validators.complaint(input, mode, left.max(JURY_TRIAL_TIME))?,
            None => Some(String::new()),
        };
        self.is_cut_short.update(|is_cut_short| is_cut_short || self.began.elapsed() > time);
        Ok(complaint)
    }
}

impl Validator for DraftValidator<'_> {
    fn accepts(&self, input: &str) -> Result<bool> {
        let is_valid = !self.refused.borrow().contains(input) && self.ask(input, Mode::PassOrFail)?.is_none();
        if !is_valid && input.len() <= LARGE_BYTES {
            self.refused.borrow_mut().insert(input.to_owned());
        }
        Ok(is_valid)
    }

    fn complaint(&self, input: &str) -> Result<Option<String>> {
        self.ask(input, Mode::Screen)
    }
}

impl Sources {
    /// Drafts a spec within about `time`, and says whether the time cut it short.
    pub fn draft(&self, more: &[Case], time: Duration) -> Result<(Draft, bool)> {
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
            return Ok((draft(&inputs, None)?, false));
        } else if let Some(name) = &self.description.unusable_validator {
            bail!("the validator {name} is in no known language, so it cannot rule on a draft");
        }
        build_all(&self.validators.programs)?;
        let progress = Progress::counting("question", "asking the validator", USUAL_QUESTIONS, None);
        let validator = DraftValidator {
            validators: &self.validators,
            progress,
            began: Instant::now(),
            time,
            is_cut_short: false.into(),
            refused: RefCell::default(),
        };
        self.validators.choose_default_group(&inputs)?;
        if validator.accepts(&String::from_utf8_lossy(NONSENSE))? {
            let complaint =
                "accepts nonsense, so it cannot rule on new inputs; `gridstress judge` runs the tests alone";
            return Err(self.validators.programs[0].broken(complaint.to_owned()));
        }
        let hashes = inputs.iter().map(|input| files::sha256(input)).collect_vec();
        let key = self.setup.cache.is_kept().then(|| self.validators.fingerprint()).flatten().map(|it| (it, hashes));
        if let Some(kept) = key.as_ref().and_then(|key| self.setup.cache.get(key)) {
            return Ok((kept, false));
        }
        let (draft, is_cut_short) = (draft(&inputs, Some(&validator))?, validator.is_cut_short.get());
        key.iter().filter(|_| !is_cut_short).for_each(|key| self.setup.cache.put(key, &draft));
        Ok((draft, is_cut_short))
    }

    /// Reads the spec from the problem's statement. One with guesses gives way to a draft that a validator confirms.
    pub fn spec_of_statement(&self, more: &[Case]) -> Option<String> {
        let spec = (!self.description.can_draft_spec()).then(|| self.read_statement(more))??;
        (self.validators.programs.is_empty() || !spec.contains(GUESS_MARK)).then_some(spec)
    }

    pub(super) fn read_statement(&self, more: &[Case]) -> Option<String> {
        let file = self.description.own_statement.as_ref()?;
        let statement = Statement::read(&file.shown, &files::read(&file.path).ok()?).ok()?;
        let paths = self
            .description
            .tests
            .iter()
            .filter(|test| matches!(test.content, Content::File(_)))
            .flat_map(FixedTest::path);
        let sized = paths.filter_map(|path| Some((path.metadata().ok()?.len(), path))).sorted().take(MAX_INPUTS);
        let small =
            sized.filter(|(size, _)| *size <= LARGE_BYTES as u64).filter_map(|(_, path)| files::read_test(path).ok());
        let inputs = small.chain(more.iter().map(|case| case.text())).filter(|input| !input.is_empty()).collect_vec();
        statement.spec(&inputs.iter().map(Vec::as_slice).collect_vec()).ok()
    }

    /// Whether the problem has all that a draft needs, and no other way to make inputs.
    fn calls_for_draft(&self) -> bool {
        let has_other_source = self.description.spec.is_some() || !self.generators.is_empty();
        self.description.can_draft_spec() && !has_other_source && !self.validators.programs.is_empty()
    }

    /// Drafts a spec if the problem needs one. It tries only once, and adds a note on the outcome.
    pub fn draft_if_needed(&self, time: Duration) -> Result<()> {
        if !self.calls_for_draft() || self.drafted.get().is_some() {
            return Ok(());
        }
        let parsed = |(Draft { text, habits }, is_cut_short)| {
            Ok(Drafted { spec: InputSpec::parse("the drafted spec", &text)?, habits, is_cut_short })
        };
        let (drafted, note) = match self.draft(&[], time).and_then(parsed) {
            Ok(drafted) => {
                let command = shell_command(["gridstress", "spec", &self.description.recipe]);
                let note = "new inputs come from a drafted spec, and the validator rules on each";
                let rest = if drafted.is_cut_short {
                    "makes a fuller one, since this one ran out of time"
                } else {
                    "prints it"
                };
                (Some(drafted), format!("{note}; `{command}` {rest}"))
            }
            Err(Error::Usage(cause)) => (None, format!("no spec could be drafted for new inputs: {cause}")),
            Err(error) => return Err(error),
        };
        self.note(note);
        self.drafted.get_or_init(|| drafted);
        Ok(())
    }
}
