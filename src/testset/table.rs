//! Describes a finished set: each test's sizes, shape, answer and purpose, and what no test has.

use std::collections::HashSet;

use itertools::Itertools;

use super::Set;
use super::set::Member;
use crate::model::{InputProfile, InputShape, Output, Result, Strength, TestCase, TestRow};
use crate::support::text::counted;

const BRIEF_BYTES: usize = 24;
/// So many large tests with one answer say that the inputs lack what makes the problem hard.
const MIN_SAME_ANSWERS: usize = 5;

impl Set<'_> {
    /// Fills in the rows of the tests, and the bounds and shapes that are missing.
    pub fn describe(&mut self, strength: &mut Strength) -> Result<()> {
        let problem = self.problem;
        if problem.features.is_some() {
            return Ok(());
        }
        self.measure_inputs()?;
        let (order, tests) = self.in_order();
        strength.tests =
            order.into_iter().zip(&tests).map(|(index, test)| row(test, &self.members()[index])).try_collect()?;
        for subtask in problem.subtask_names() {
            let Some(spec) = problem.inputs.spec(subtask) else { continue };
            let suffix = subtask.map(|name| format!(" in {name}")).unwrap_or_default();
            let profiles = self.members_in(subtask).flat_map(|member| &member.profile);
            let (bounds, reached) =
                (spec.bound_labels(), HashSet::<&String>::from_iter(profiles.flat_map(|one| &one.bounds)));
            strength.bounds += bounds.len();
            strength
                .missed_bounds
                .extend(bounds.into_iter().filter(|bound| !reached.contains(bound)).map(|bound| bound + &suffix));
            let is_large = |member: &&Member| member.profile.as_ref().is_some_and(InputProfile::is_large);
            let large =
                self.members().iter().filter(|member| member.test.subtask.as_deref() == subtask).filter(is_large);
            let shapes: HashSet<&InputShape> =
                large.clone().flat_map(|member| &member.profile).flat_map(|one| &one.shapes).collect();
            let missed = spec.expected_shapes().into_iter().filter(|shape| !shapes.contains(shape));
            strength.missed_shapes.extend(missed.map(|shape| format!("{shape}{suffix}")));
            let large = large.collect_vec();
            if large.len() >= MIN_SAME_ANSWERS
                && large.iter().map(|member| member.test.answer.hash).all_equal()
                && problem.interactor.is_none()
            {
                let (count, answer) = (large.len(), brief(&large[0].test.answer.bytes()?));
                let advice = "a generator of your own can plant another";
                strength.gaps.push(format!("all {count} large tests{suffix} have the answer `{answer}`; {advice}"));
            }
        }
        Ok(())
    }
}

fn row(test: &TestCase, member: &Member) -> Result<TestRow> {
    let InputProfile { scale, sizes, shapes, .. } = member.profile.clone().unwrap_or_default();
    let shape = match shapes.is_empty() && test.input.length <= 2 * BRIEF_BYTES as u64 {
        true => String::from_utf8_lossy(&test.input.bytes()?).trim_end().replace('\n', " / "),
        false => shapes.iter().join("; "),
    };
    Ok(TestRow {
        name: test.name.clone(),
        subtask: test.subtask.clone(),
        bytes: test.input.length,
        scale,
        sizes,
        shape,
        answer: brief(&test.answer.bytes()?),
        purpose: test.purpose.clone(),
    })
}

/// Gives a short answer whole, and of a longer one the start and the length.
fn brief(answer: &[u8]) -> String {
    let start = Output::tokens(answer)
        .take(BRIEF_BYTES)
        .map(|token| String::from_utf8_lossy(&token[..token.len().min(BRIEF_BYTES + 1)]))
        .join(" ");
    if start.len() <= BRIEF_BYTES {
        return start;
    }
    let tokens = Output::tokens(answer).count() as u64;
    format!("{}… ({})", &start[..start.floor_char_boundary(BRIEF_BYTES / 2)], counted(tokens, "token"))
}
