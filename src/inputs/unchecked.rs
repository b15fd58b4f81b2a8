//! Finds the rules that a validator does not check, although the statement promises them or every test obeys them.

use itertools::Itertools;

use super::sources::Sources;
use crate::model::Result;
use crate::problem::UncheckedRule;
use crate::spec::{Family, GUESS_MARK, Spec};
use crate::support::files;
use crate::support::random::Key;
use crate::support::text::counted;

/// The caps of the inputs that are tried, each with their number. The small ones come first, and make the examples.
const DRAWS: [(Option<usize>, u64); 4] = [(Some(3), 60), (Some(6), 60), (Some(40), 20), (None, 3)];
const FAMILIES: [Family; 3] = [Family::Largest, Family::Mixed, Family::Bounds];

impl Sources {
    /// Each rule comes with an input that breaks it and that the validator accepts. It takes a drafted spec.
    pub(super) fn find_unchecked_rules(&self) -> Result<Vec<UncheckedRule>> {
        let Some(drafted) = self.drafted() else { return Ok(Vec::new()) };
        let (statement, tests) = (self.promises()?, counted(self.description.tests.len() as u64, "test"));
        let mut found: Vec<UncheckedRule> = Vec::new();
        for (cap, index) in DRAWS.into_iter().flat_map(|(cap, count)| (0..count).map(move |index| (cap, index))) {
            let random = &mut Key::new("unchecked rules").stream(index);
            let Some(drawn) = drafted.spec.generate(FAMILIES[index as usize % FAMILIES.len()], cap, random) else {
                continue;
            };
            let promised = statement.as_ref().and_then(|spec| spec.broken_rule(&drawn.text));
            let promised = promised.map(|rule| (rule.to_owned(), format!("the statement promises `{rule}`")));
            let habits = drafted.habits.iter().filter(|habit| habit.is_strong && habit.is_broken_by(&drawn.text));
            let habits = habits.map(|habit| (habit.rule.clone(), format!("all {tests} have `{}`", habit.rule)));
            let broken = promised.into_iter().chain(habits).unique_by(|(rule, _)| rule.clone());
            let new = broken.filter(|(rule, _)| found.iter().all(|known| known.rule != *rule)).collect_vec();
            if !new.is_empty()
                && let Some(accepted) = self.accepted(&drafted.spec, drawn)?
            {
                found.extend(new.into_iter().map(|(rule, evidence)| UncheckedRule {
                    rule,
                    message: format!("{evidence}, but the validator accepts inputs that break it"),
                    input: accepted.input.bytes.clone(),
                }));
            }
        }
        Ok(found)
    }

    /// Reads the statement's spec, without the lines that the reader is unsure of. If a test breaks what is left, the
    /// statement was misread.
    fn promises(&self) -> Result<Option<Spec>> {
        let sure =
            self.read_statement(&[]).map(|text| text.lines().filter(|line| !line.contains(GUESS_MARK)).join("\n"));
        let Some(spec) = sure.and_then(|text| Spec::parse("the statement", &text).ok()) else { return Ok(None) };
        for path in self.description.tests.iter().filter_map(|test| test.path()) {
            if !spec.accepts(&files::read_test(path)?) {
                return Ok(None);
            }
        }
        Ok(Some(spec))
    }
}
