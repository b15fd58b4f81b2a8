//! Gives a subtask the large tests that it lacks, within their part of its room.

use std::collections::HashSet;
use std::time::Duration;

use rayon::prelude::*;

use super::Chooser;
use crate::model::Result;
use crate::testset::Purpose;
use crate::testset::choose::Capacity;
use crate::testset::large::LargeRequest;
use crate::testset::plan::Kind;
use crate::testset::pool::{Candidate, PoolRequest};
use crate::testset::set::{Item, Member};

/// A subtask with room for no more tests than this gives more of it to large ones.
const FEW_TESTS: usize = 30;
/// The percentage of a subtask's bytes that large tests may take: if the spec is the only source, and if there are generators too.
const DESIGNED_BYTES_PERCENT: [u64; 2] = [95, 55];

impl<'a> Chooser<'a, '_> {
    pub(super) fn add_large_tests(
        &mut self,
        request: &PoolRequest<'a>,
        capacity: Capacity,
        has_generators: bool,
        pool: &[Candidate],
        time: Duration,
    ) -> Result<()> {
        let Some(spec) = request.spec() else { return Ok(()) };
        let is_own =
            |member: &Member| member.kind == Some(Kind::Breadth) && member.test.subtask.as_deref() == request.subtask;
        let percent = match () {
            () if spec.full_items() == 0 => 25,
            // Packs hold the small inputs in a few files.
            () if spec.holds_tests() || capacity.tests <= FEW_TESTS => 60,
            () => 45,
        };
        let tests = (capacity.tests * percent).div_ceil(100);
        let mut capacity =
            Capacity { tests, bytes: capacity.bytes / 100 * DESIGNED_BYTES_PERCENT[usize::from(has_generators)] };
        let is_current = |member: &&Member| !matches!(&member.item, Item::Id(id) if id.version != spec.version);
        let (current, older): (Vec<&Member>, Vec<&Member>) =
            self.set.members().iter().filter(|one| is_own(one)).partition(is_current);
        let reached: HashSet<&String> =
            current.iter().chain(&older).flat_map(|one| &one.profile).flat_map(|one| &one.bounds).collect();
        // Tests from before a bound was widened stay, but half as many again are made for the new bounds.
        let is_outdated = !older.is_empty() && spec.extreme_bound_labels().any(|bound| !reached.contains(bound));
        let counted = if is_outdated { current } else { [current, older].concat() };
        if is_outdated {
            capacity = Capacity { tests: capacity.tests.div_ceil(2), bytes: capacity.bytes / 2 };
        }
        capacity = capacity.without(counted.len(), counted.iter().map(|member| member.bytes()).sum());
        if counted.iter().any(|member| member.bytes() > capacity.bytes) {
            return Ok(());
        }
        let design = |member: &&Member| if let Item::Id(id) = &member.item { Some(id.design.clone()) } else { None };
        let known = counted.iter().filter_map(design).collect();
        let solutions = if self.set.purpose == Purpose::Export { self.set.problem.solvers.len() - 1 } else { 0 };
        let made = LargeRequest { request, capacity, time, solutions, pool, known }.make()?;
        self.gaps.extend(made.gaps);
        if made.has_unanswered
            && let Ok(reference) = request.problem.solver("reference")
        {
            request.problem.notes.add(format!(
                "warning: the reference {} is too slow for some inputs, or fails on them, so the tests leave those out",
                reference.description
            ));
        }
        let agreed: Vec<bool> =
            made.tests.par_iter().with_max_len(1).map(|one| self.is_agreed(one)).collect::<Result<_>>()?;
        for (candidate, _) in made.tests.into_iter().zip(agreed).filter(|(_, is_agreed)| *is_agreed) {
            self.add(candidate, request.subtask, Kind::Breadth)?;
        }
        Ok(())
    }
}
