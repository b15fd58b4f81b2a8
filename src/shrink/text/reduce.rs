//! Removes as many items from a list as it can, in chunks of halving size, as delta debugging does. The caller says
//! what removing an item means.

use std::ops::Range;

use super::session::{EditResult, Session};
use crate::model::Stop;

/// A quick sweep gives up after this many failed removals in a row.
const MAX_MISSES: usize = 12;
/// If more chunks than this are left, the failure needs a large input and one chunk is as good as another, so a sweep
/// gives up sooner.
const MANY_CHUNKS: usize = 24;
const MAX_MISSES_IN_BULK: usize = 2;
/// A quick sweep tries at most this many chunks, and leaves the rest to other passes, which may remove more at once.
const MAX_QUICK_SWEEP: usize = 48;
/// At the lowest effort, no chunk smaller than the remaining items divided by this number is tried.
const HASTY_PARTS: usize = 8;
/// With at most this many items left, a thorough search also tries removing every pair.
const MAX_PAIRED_ITEMS: usize = 10;

/// Tries to remove items from a list. `render` makes the text from a flag for each item, which is set if it is gone.
/// Returns the best outcome of any removal, which is `Refused` if no text was valid.
pub fn reduce(session: &mut Session<'_>, items: usize, render: impl Fn(&[bool]) -> String) -> Result<EditResult, Stop> {
    let mut reducer =
        Reducer { session, render: &render, gone: vec![false; items], kept: items, best: EditResult::Refused };
    reducer.run()?;
    Ok(reducer.best)
}

pub fn count_gone(gone: &[bool]) -> usize {
    gone.iter().filter(|&&gone| gone).count()
}

struct Reducer<'a, 'b> {
    session: &'a mut Session<'b>,
    render: &'a dyn Fn(&[bool]) -> String,
    gone: Vec<bool>,
    /// The number of items that have not been removed.
    kept: usize,
    best: EditResult,
}

impl Reducer<'_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        let items = self.kept;
        if items == 0 || self.remove(0..items)? {
            return Ok(());
        }
        let mut size = items.div_ceil(2);
        self.sweep(size)?;
        if !self.session.is_coarse() && !self.seems_valid()? {
            return Ok(());
        }
        while size > 1 && self.kept > 0 {
            size = size.min(self.kept).div_ceil(2);
            if self.session.is_coarse() && (self.best == EditResult::Refused || size * HASTY_PARTS < self.kept) {
                break;
            }
            self.sweep(size)?;
        }
        if self.session.is_thorough() {
            self.remove_unaligned()?;
        }
        Ok(())
    }

    /// Whether some removal gives a valid text. Most guesses about the format are wrong, so a few small removals decide
    /// whether to go on.
    fn seems_valid(&mut self) -> Result<bool, Stop> {
        let items = self.kept;
        let singles = (0..items).step_by(items.div_ceil(self.session.depth(2, 8)).max(1)).map(|item| item..item + 1);
        let pairs = (0..items.saturating_sub(1)).take(self.session.depth(0, 6)).map(|item| item..item + 2);
        for probe in std::iter::once(items.saturating_sub(1)..items).chain(singles).chain(pairs) {
            if self.best != EditResult::Refused {
                break;
            }
            self.remove(probe)?;
        }
        Ok(self.best != EditResult::Refused)
    }

    /// Tries removing each chunk of `size` items. It starts from the end, since later items are the least likely to be
    /// depended on.
    fn sweep(&mut self, size: usize) -> Result<(), Stop> {
        let (mut end, mut misses) = (self.kept, 0);
        let max_misses = if self.kept / size > MANY_CHUNKS { MAX_MISSES_IN_BULK } else { MAX_MISSES };
        for _ in 0..self.session.depth(MAX_QUICK_SWEEP, self.kept) {
            if end == 0 || misses == self.session.depth(max_misses, usize::MAX) {
                break;
            }
            let start = end.saturating_sub(size);
            misses = if self.remove(start..end)? { 0 } else { misses + 1 };
            end = start;
        }
        Ok(())
    }

    /// Tries removing two or three neighbours, and then any pair. Some items can only go together, such as two brackets
    /// or a push and its pop.
    fn remove_unaligned(&mut self) -> Result<(), Stop> {
        for size in [2, 3] {
            for start in (0..self.kept.min(MAX_PAIRED_ITEMS * MAX_PAIRED_ITEMS)).rev() {
                if start + size <= self.kept {
                    self.remove(start..start + size)?;
                }
            }
        }
        let items = if self.kept <= MAX_PAIRED_ITEMS { self.kept } else { 0 };
        for (first, second) in (0..items).flat_map(|second| (0..second).map(move |first| (first, second))) {
            if self.remove_where(|index| index == first || index == second)? {
                break;
            }
        }
        Ok(())
    }

    fn remove(&mut self, indices: Range<usize>) -> Result<bool, Stop> {
        self.remove_where(|index| indices.contains(&index))
    }

    /// Tries removing the items for which `goes` is true, and returns whether that was adopted. `goes` gets indices
    /// among the items that are still kept.
    fn remove_where(&mut self, goes: impl Fn(usize) -> bool) -> Result<bool, Stop> {
        let mut gone = self.gone.clone();
        gone.iter_mut().filter(|gone| !**gone).enumerate().for_each(|(index, gone)| *gone = goes(index));
        let outcome = self.session.offer((self.render)(&gone))?;
        self.best = self.best.max(outcome);
        if outcome == EditResult::Adopted {
            self.kept = gone.len() - count_gone(&gone);
            self.gone = gone;
        }
        Ok(outcome == EditResult::Adopted)
    }
}
