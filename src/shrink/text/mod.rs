//! Shrinks a text input. A spec gives the text's structure, and without one each pass guesses it. The validator checks
//! every candidate, so a wrong guess only costs a call.

mod axis;
mod counted;
mod graph;
mod layout;
mod letters;
mod loose;
mod numbers;
mod order;
mod outlined;
mod reduce;
mod references;
mod session;
mod subtests;
#[cfg(test)]
mod tests;
mod tiling;
mod tokenized;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::model::{Attempts, Provenance, Result, Stop};
use crate::problem::Input;
use crate::spec::InputSpec;
use session::{Depth, Session};

type Pass = fn(&mut Session<'_>) -> Result<(), Stop>;

/// Above this many bytes, each attempt is slow, so only coarse cuts are tried at first.
const LARGE: usize = 16 << 10;
/// A guess at the structure that keeps a record for each line or word handles at most this many.
const MAX_PARTS: usize = 20_000;

/// Large cuts come first, since they make every later call cheaper.
const CUTS: [Pass; 5] = [outlined::cut, subtests::cut, counted::cut, graph::contract, loose::cut];
const VALUES: [Pass; 3] = [numbers::lower_groups, letters::simplify, numbers::lower_each];
const LAST_RESORTS: [Pass; 3] = [loose::cut_with_any_count, numbers::lower_pairs, order::sort];

/// Edits the best case until no edit helps. Only what `is_valid` accepts is attempted.
pub fn simplify(
    attempts: &mut dyn Attempts,
    spec: Option<&InputSpec>,
    provenance: Provenance,
    is_valid: &dyn Fn(&Input) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let Some(mut session) = Session::new(attempts, spec, provenance, is_valid) else { return Ok(()) };
    cut_coarsely(&mut session)?;
    loop {
        session.depth = Depth::Quick;
        while improves(&mut session, &CUTS)? {}
        if improves(&mut session, &VALUES)? {
            continue;
        }
        session.depth = Depth::Thorough;
        if !(improves(&mut session, &CUTS)?
            || improves(&mut session, &VALUES)?
            || improves(&mut session, &LAST_RESORTS)?)
        {
            return Ok(());
        }
    }
}

/// Cuts a large text down. After each success it starts from the first pass again, since the earlier passes succeed
/// more often.
fn cut_coarsely(session: &mut Session<'_>) -> Result<(), Stop> {
    session.depth = Depth::Coarse;
    let mut next: usize = 0;
    while next < CUTS.len() && session.text().bytes() > LARGE {
        next = if improves(session, &CUTS[next..=next])? { 0 } else { next + 1 };
    }
    Ok(())
}

fn improves(session: &mut Session<'_>, passes: &[Pass]) -> Result<bool, Stop> {
    let before = session.adoptions();
    passes.iter().try_for_each(|pass| pass(session))?;
    Ok(session.adoptions() > before)
}

/// Drops repeats and keeps the order. It remembers only hashes, since an item can be as large as the text.
fn distinct<T: Hash>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen: HashSet<u64> = HashSet::new();
    items.into_iter().filter(move |item| seen.insert(hash(item)))
}

pub(super) fn hash(item: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(item)
}
