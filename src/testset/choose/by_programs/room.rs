//! Shares the limits on a set among its subtasks, and makes room for a test that is needed.

use std::collections::HashSet;

use crate::model::CaseId;
use crate::support::files::Hash;
use crate::testset::choose::{Capacity, Limits};
use crate::testset::plan::Kind;
use crate::testset::set::{Item, Member, Set};

pub struct Room {
    limits: Limits,
    /// How many tests of an earlier set have made room.
    pub evicted: usize,
    /// The inputs that reject the wrong solutions, once those have run. Any other large test may then make room too.
    pub rejecters: Option<HashSet<Hash>>,
}

/// A subtask's part of the whole. The last one is usually the least constrained, so it gets twice that of each other.
pub fn share_of(subtask: usize, subtasks: usize) -> f64 {
    let weight = if subtask + 1 == subtasks { 2.0 } else { 1.0 };
    weight / (subtasks + 1) as f64
}

fn left_by<'a>(limit: Capacity, members: impl Iterator<Item = &'a Member>) -> Capacity {
    members.fold(limit, |left, member| left.without(1, member.bytes()))
}

impl Room {
    pub fn new(limits: Limits) -> Self {
        Self { limits, evicted: 0, rejecters: None }
    }

    pub fn is_taken_by_fixed_tests(&self, set: &Set<'_>) -> bool {
        let left = left_by(self.limits.target, set.members().iter().filter(|member| member.kind.is_none()));
        left.tests == 0 || left.bytes == 0
    }

    /// What the chosen tests of the subtask at `index` may take. Room that the earlier ones left is passed on.
    pub fn for_subtask(&self, set: &Set<'_>, index: usize, subtasks: &[Option<&str>]) -> Capacity {
        let is_settled =
            |member: &&Member| member.kind.is_none() || subtasks[..index].contains(&member.test.subtask.as_deref());
        let (left, later) =
            (left_by(self.limits.target, set.members().iter().filter(is_settled)), subtasks.len() - index - 1);
        let shares = if later == 0 { 1 } else { later + 2 };
        Capacity { tests: left.tests.div_ceil(shares), bytes: left.bytes / shares as u64 }
    }

    /// Says whether a test of this size fits under the ceiling. For any but a spare one, spare tests are removed to
    /// make it fit, and then large ones: those of a spec that has since been edited, or any to reject a wrong solution.
    pub fn make(&mut self, set: &mut Set<'_>, bytes: u64, kind: Kind) -> bool {
        let fits = |left: Capacity| left.tests > 0 && left.bytes >= bytes;
        let is_current = |id: &CaseId| set.problem.specs().any(|spec| spec.version == id.version);
        let is_outdated = |member: &Member| matches!(&member.item, Item::Id(id) if !is_current(id));
        let is_large_and_spare = |member: &Member| {
            let is_idle = |rejecters: &HashSet<Hash>| !rejecters.contains(&member.test.input.hash);
            member.kind == Some(Kind::Breadth) && self.rejecters.as_ref().map_or(is_outdated(member), is_idle)
        };
        let is_spare = |member: &Member| {
            kind != Kind::Variety && (member.kind == Some(Kind::Variety) || is_large_and_spare(member))
        };
        if !fits(left_by(self.limits.ceiling, set.members().iter().filter(|member| !is_spare(member)))) {
            return false;
        }
        let mut spare = Vec::from_iter(set.members().iter().map(is_spare));
        while let left = left_by(self.limits.ceiling, set.members().iter())
            && !fits(left)
        {
            let worth = |&index: &usize| {
                let member = &set.members()[index];
                if left.bytes < bytes {
                    u64::MAX - member.bytes()
                } else {
                    u64::from(member.kind != Some(Kind::Variety))
                }
            };
            let Some(index) = (0..spare.len()).rev().filter(|&index| spare[index]).min_by_key(worth) else {
                return false;
            };
            spare.remove(index);
            self.evicted += usize::from(set.edit(|members| members.remove(index)).place.is_some());
        }
        true
    }
}
