//! Words the names and the purposes of chosen tests. A name comes from what was measured of the input.

use std::collections::HashSet;

use itertools::Itertools;

use crate::model::{InputProfile, InputShape, Scale};
use crate::support::text::counted;
use crate::testset::plan::Group;
use crate::testset::pool::{Candidate, Tier};
use crate::testset::set::{Item, Member, Set};

/// How the purpose of a pack starts.
pub const PACKED: &str = "packs";

/// Names the new tests, and renames those whose size has another name since the bounds were edited.
pub fn give_true_names(set: &mut Set<'_>) {
    let is_misnamed = |member: &Member| {
        let prefix = member.test.subtask.as_ref().map_or(0, |subtask| subtask.len() + 1);
        let word = member.test.name.get(prefix..).and_then(|rest| rest.split('-').next());
        let said: Option<Scale> = word.and_then(|word| serde_json::from_value(word.into()).ok());
        let is_untrue = said.is_some() && said != member.profile.as_ref().and_then(|profile| profile.scale);
        member.kind.is_some() && (member.place.is_none() || is_untrue)
    };
    set.edit(|members| {
        let mut names: HashSet<String> =
            members.iter().filter(|one| !is_misnamed(one)).map(|one| one.test.name.clone()).collect();
        for member in members.iter_mut().filter(|member| is_misnamed(member)) {
            member.test.name = Group::new_name(&name(member), &mut names);
        }
    });
}

fn name(Member { test, item, profile, .. }: &Member) -> String {
    let InputProfile { scale, shapes, bounds, .. } = profile.clone().unwrap_or_default();
    let shape = shapes.first().filter(|shape| !["varied", InputShape::REPEATED].contains(&&*shape.kind)).map(|shape| {
        let words = shape.kind.split(' ').filter(|word| !["a", "tree", "graph", "frequent"].contains(word));
        words.map(str::to_owned).collect_vec()
    });
    let words = match (scale, item) {
        _ if test.purpose.starts_with(PACKED) => vec!["packed".to_owned()],
        (Some(scale), _) => [vec![scale.to_string()], shape.unwrap_or_default()].concat(),
        (None, Item::Id(id))
            if profile.as_ref().is_none_or(|profile| profile.sizes.is_empty() && bounds.is_empty()) =>
        {
            vec![if crate::spec::Family::named(&id.family).is_some() { "values".to_owned() } else { id.family.clone() }]
        }
        (None, _) => vec![if bounds.is_empty() { "values" } else { "edge" }.to_owned()],
    };
    test.subtask.iter().chain(&words).join("-")
}

/// Says how a small test was made.
pub fn origin(candidate: &Candidate) -> String {
    match candidate.tier {
        Tier::Explored => "found by editing and varying inputs".to_owned(),
        Tier::Borderline => "a few edits away from an input with another outcome".to_owned(),
        _ => candidate.test.purpose.clone(),
    }
}

/// Gives the end of a purpose, which says what a test was picked for.
pub fn effects(hard_mutants: usize, bounds: &[String]) -> String {
    let rejects = (hard_mutants > 0).then(|| format!("; rejects {}", counted(hard_mutants as u64, "mutant")));
    rejects.into_iter().chain((!bounds.is_empty()).then(|| format!("; reaches {}", bounds.join(", ")))).collect()
}
