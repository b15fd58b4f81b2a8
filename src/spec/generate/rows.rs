//! Writes values that were drawn together in one sweep, which makes large trees and permutations twice as quickly.

use super::writer::{MAX_BYTES, Site};
use crate::spec::expr::Int;
use crate::spec::model::{BlockId, NameId, Node, Step};

/// Of a 32-bit number and its separator.
const MAX_BYTES_EACH: usize = 12;

/// All rows but the first, which is written. It does nothing, and says so, if some value needs a closer look.
pub fn copy_rows(site: &mut Site<'_>, id: BlockId, rows: &[i32], extent: &mut [Int]) -> bool {
    let (state, spec) = (&site.state, site.state.spec);
    let (block, count) = (&spec.blocks[id], state.runs[id].count);
    let is_line = matches!(block.steps.last(), Some(Step { node: Node::LineEnd, rules, .. }) if rules.is_empty());
    let plain_name = |step: &Step| match step.node {
        Node::Value(name) if step.varying_rules.is_empty() && spec.names[name].totals.is_empty() => Some(name),
        _ => None,
    };
    let values = &block.steps[..block.steps.len() - usize::from(is_line)];
    let Some(names) = values.iter().map(plain_name).collect::<Option<Vec<NameId>>>() else { return false };
    if count < 2 || rows.len() != count * names.len() || state.text.len() + MAX_BYTES_EACH * rows.len() > MAX_BYTES {
        return false;
    }
    let rest = &rows[names.len()..];
    let column = |place: usize| rest.chunks_exact(names.len()).map(move |row| row[place]);
    let ends =
        |place: usize| column(place).fold([i32::MAX, i32::MIN], |[low, high], one| [low.min(one), high.max(one)]);
    let ends = Vec::from_iter((0..names.len()).map(|place| ends(place).map(Int::from)));
    if !names.iter().zip(&ends).all(|(&name, ends)| ends.iter().all(|&end| state.is_within_steady_bounds(name, end))) {
        return false;
    }

    for (place, (&name, [low, high])) in names.iter().zip(ends).enumerate() {
        extent[name] = extent[name].max(high).max(-low);
        site.state.record_all(name, column(place));
    }
    site.work += rest.len() + count - 1;
    let (text, mut digits) = (site.state.text.to_mut(), itoa::Buffer::new());
    text.reserve(MAX_BYTES_EACH * rest.len());
    text.extend((!is_line).then_some(b' '));
    for row in rest.chunks_exact(names.len()) {
        for &number in row {
            text.extend_from_slice(digits.format(number).as_bytes());
            text.push(b' ');
        }
        if is_line && let Some(last) = text.last_mut() {
            *last = b'\n';
        }
    }
    text.truncate(text.len() - usize::from(!is_line));
    true
}
