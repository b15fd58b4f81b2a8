//! Guesses which list a count describes, deletes items from it, and repairs the count and the references to those
//! items.

use super::axis::{self, Axis};
use super::layout::{self, Count};
use super::reduce::reduce;
use super::references::{References, Repair};
use super::session::{EditResult, Session};
use super::tokenized::Text;
use crate::model::Stop;

pub fn cut(session: &mut Session<'_>) -> Result<(), Stop> {
    let most = if session.is_coarse() { 4 } else { session.depth(24, 64) };
    session.for_each(|text| layout::counts(text, most), |session, text, &count| cut_one(session, text, count))
}

fn cut_one(session: &mut Session<'_>, text: &Text, count: Count) -> Result<(), Stop> {
    // Numbers at the top of an input are nearly always counts, so they get more guesses. Further down, most are data.
    let is_at_top = count.line == 0 || count.line == 1 && text.width(0) == 1 && text.width(1) <= 3;
    let (max_layouts, max_repaired) = match is_at_top {
        _ if session.is_coarse() => (2, 1),
        true => (session.depth(5, 24), session.depth(2, 5)),
        false => (session.depth(2, 10), session.depth(0, 1)),
    };
    let twins = count.neighbours(text).into_iter().filter(|&token| text.natural(token) == Some(count.value));
    let twins: Vec<usize> = twins.filter(|&token| text.line_of(token) == count.line).chain([count.token]).collect();
    let attempt = |session: &mut Session<'_>, counts: &[usize], axes: &[Axis], repair: &Repair| {
        reduce(session, count.value, |gone| {
            let mut editor = axis::without(text, counts, axes, gone);
            repair.apply(text, &mut editor, gone);
            editor.finish()
        })
    };
    for (index, axes) in count.layouts(text).take(max_layouts).enumerate() {
        if session.is_coarse() && axes.is_empty() {
            break;
        }
        let axes = &axes;
        let mut best = EditResult::Refused;
        // With no axes there is nothing to delete, and merely lowering the number is left to the pass over numbers.
        if !axes.is_empty() {
            best = attempt(session, &[count.token], axes, &Repair::Nothing)?;
        }
        if best != EditResult::Adopted && twins.len() > 1 && !axes.is_empty() {
            best = best.max(attempt(session, &twins, axes, &Repair::Nothing)?);
        }
        let deserves_repairs = index < max_repaired || best == EditResult::Passed || axes.is_empty() && is_at_top;
        if deserves_repairs && best != EditResult::Adopted {
            let references = References::find(text, count, axes);
            for repair in references.repairs().take(if session.is_coarse() { 2 } else { session.depth(4, 20) }) {
                best = best.max(attempt(session, &[count.token], axes, &repair)?);
                if best == EditResult::Adopted {
                    break;
                }
            }
        }
        if best == EditResult::Adopted || best == EditResult::Passed && !session.is_thorough() && !axes.is_empty() {
            break;
        }
    }
    Ok(())
}
