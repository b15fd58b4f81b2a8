//! Picks a subtask's small tests from the pool, and packs them where an input holds many.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::mutants::{Kills, Mutants};
use super::{Chooser, goals, names, packs};
use crate::model::{Error, Result};
use crate::testset::Set;
use crate::testset::choose::cover::{self, Capacity};
use crate::testset::plan::Kind;
use crate::testset::pool::{Candidate, PoolRequest};

/// Even a full set gets up to this many small tests for new mutants and bounds, in place of spare ones.
const MAX_NEEDED: usize = 12;
/// Where packs hold the whole pool, only this many small tests stand alone.
const SINGLES_BESIDE_PACKS: usize = 12;
/// The most times that tests are picked. Each new round leaves out the cases that turned out to be disputed.
const MAX_PICKS: usize = 3;
const MAX_BOUNDS_NAMED: usize = 4;

impl<'a> Chooser<'a, '_> {
    pub(super) fn add_small_tests(
        &mut self,
        request: &PoolRequest<'a>,
        mut left: Capacity,
        pool: &[Candidate],
        mut kills: Vec<Kills>,
        mutants: &mut Mutants<'_>,
    ) -> Result<()> {
        let subtask = request.subtask;
        let picked = |kills: &[Kills], set: &Set<'_>, capacity: Capacity, bytes: &[u64]| {
            let goals = goals::of(request.problem, pool, kills, &reached_bounds(set, subtask))?;
            let answers = pool.iter().map(|candidate| candidate.test.answer.hash).collect_vec();
            Ok::<_, Error>(cover::pick(&goals, &answers, bytes, capacity))
        };
        let mut bytes = pool.iter().map(|one| one.test.input.length + one.test.answer.length).collect_vec();
        let first = || picked(&kills, self.set, Capacity { tests: 60, bytes: u64::MAX }, &bytes);
        let packs = packs::make(request, pool, first, left.tests * 2 / 3)?;
        let mut packed: HashSet<usize> = HashSet::new();
        for (mut pack, parts) in packs {
            pack.test.purpose += &names::effects(kills.iter().filter(|one| one.is_hard_and_by(&parts)).count(), &[]);
            if self.is_agreed(&pack)? && self.add(pack.clone(), subtask, Kind::Evidence)? {
                left = left.without(1, pack.test.input.length + pack.test.answer.length);
                packed.extend(parts);
            }
        }
        // Whether a pack rejects the mutants that its parts do is seen when they run on the finished set.
        kills.retain(|one| !one.by.iter().any(|index| packed.contains(index)));
        if 10 * packed.len() > 8 * pool.len() {
            left.tests = left.tests.min(SINGLES_BESIDE_PACKS);
        }
        let capacity = Capacity { tests: left.tests.max(MAX_NEEDED), bytes: left.bytes.max(1 << 20) };
        let (mut agreed, mut indices): (HashSet<usize>, Vec<usize>) = Default::default();
        for _ in 0..MAX_PICKS {
            indices = picked(&kills, self.set, capacity, &bytes)?;
            let fresh = indices.iter().copied().filter(|index| !agreed.contains(index)).collect_vec();
            let verdicts: Vec<bool> =
                fresh.par_iter().map(|&index| self.is_agreed(&pool[index])).collect::<Result<_>>()?;
            for (index, is_agreed) in fresh.into_iter().zip(verdicts) {
                if is_agreed { _ = agreed.insert(index) } else { bytes[index] = u64::MAX }
            }
            if indices.extract_if(.., |index| !agreed.contains(index)).count() == 0 {
                break;
            }
        }
        let (mut reached, mut killed) = (reached_bounds(self.set, subtask), HashSet::new());
        let described = |index: usize| {
            let (mut candidate, own) =
                (pool[index].clone(), || kills.iter().filter(move |one| one.by.contains(&index)));
            let bounds =
                candidate.profile.bounds.iter().filter(|&bound| reached.insert(bound.clone())).cloned().collect_vec();
            let is_needed = own().filter(|one| killed.insert(one.mutant)).count() > 0 || !bounds.is_empty();
            let hard = own().filter(|one| one.is_hard_and_by(&[index])).count();
            candidate.test.purpose =
                names::origin(&candidate) + &names::effects(hard, &bounds[..bounds.len().min(MAX_BOUNDS_NAMED)]);
            (if is_needed { Kind::Evidence } else { Kind::Variety }, index, candidate)
        };
        for (kind, index, candidate) in
            indices.into_iter().map(described).sorted_by_key(|&(kind, ..)| kind == Kind::Variety)
        {
            let (hash, size) = (candidate.test.input.hash, bytes[index]);
            if (kind == Kind::Evidence || left.tests > 0 && size <= left.bytes) && self.add(candidate, subtask, kind)? {
                left = left.without(1, size);
                kills
                    .iter()
                    .filter(|one| one.by.contains(&index))
                    .for_each(|one| mutants.note_killer(one.mutant, hash));
            }
        }
        Ok(())
    }
}

fn reached_bounds(set: &Set<'_>, subtask: Option<&str>) -> HashSet<String> {
    set.members_in(subtask).flat_map(|member| &member.profile).flat_map(|profile| profile.bounds.clone()).collect()
}
