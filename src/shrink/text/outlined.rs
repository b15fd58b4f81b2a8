//! Deletes items from the lists that a spec finds in the text, and repairs the numbers that refer to them.

use super::reduce::reduce;
use super::references::Repair;
use super::session::{EditResult, Session};
use super::tokenized::Text;
use super::{axis, graph};
use crate::model::{List, Stop};

pub fn cut(session: &mut Session<'_>) -> Result<(), Stop> {
    let Some(own) = session.spec else { return Ok(()) };
    session.for_each(|text| own.spec.lists_in(text.excerpt(0..text.height()).as_bytes()), cut_one)
}

fn cut_one(session: &mut Session<'_>, text: &Text, list: &List) -> Result<(), Stop> {
    if graph::contract_outlined(session, text, list)? == EditResult::Adopted {
        return Ok(());
    }
    let [permutations, parents] = [Repair::Compress(list.permutations.clone()), Repair::Follow(list.parents.clone())];
    // A value that a count bounds need not be a position in its list, so such values are tried both shifted and
    // unchanged.
    let references = [Repair::Shift(list.references.clone()), Repair::Nothing];
    for references in &references[usize::from(list.references.is_empty())..] {
        let without = |gone: &[bool]| {
            let mut editor = axis::without(text, list.count.as_slice(), &list.axes, gone);
            [&permutations, &parents, references].iter().for_each(|repair| repair.apply(text, &mut editor, gone));
            editor.finish()
        };
        if reduce(session, list.items, without)? == EditResult::Adopted {
            break;
        }
    }
    Ok(())
}
