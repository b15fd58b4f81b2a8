//! Searches smaller sizes directly once edits no longer shrink a case. It tries every case of a size if the budget
//! allows, and otherwise generated ones.

use super::exhaustive::shapes_within;
use super::mix::MixedStream;
use super::{Builtin, Shape, Shrinker};
use crate::model::{Result, Selection, SmallerSizes, Stop};

/// An estimate of the solver calls that one slot of an enumeration costs, counting the other cases on its grid.
const CALLS_PER_SLOT: u64 = 6;
const MAX_SAMPLES: u64 = 20_000;
/// No case with a longer side is generated here, since larger cases are slow to run and edits shrink them well.
const MAX_SAMPLED_SIDE: usize = 12;

pub fn search<C: Builtin>(shrinker: &mut Shrinker<'_, C>) -> Result<SmallerSizes, Stop> {
    let failing = shrinker.best();
    let shapes = shapes_within::<C>(Shape::square(C::MAX_SIZE)).into_iter();
    for shape in shapes.take_while(|shape| shape.cells() < failing.shape().cells()) {
        let affordable = shrinker.attempts.calls_left() / CALLS_PER_SLOT;
        let Some(slots) = C::SLOTS(shape).filter(|&slots| slots <= affordable) else {
            return sample(shrinker, shape.cells());
        };
        let cases = (0..slots).filter_map(|slot| C::ENUMERATED(shape, slot));
        let with_others = cases.flat_map(|case| {
            let others = case.on_same_grid(&failing);
            std::iter::once(case).chain(others)
        });
        if shrinker.attempt_any(with_others)? {
            return Ok(SmallerSizes::Found);
        }
    }
    Ok(SmallerSizes::RuledOut)
}

impl<C: Builtin> Shrinker<'_, C> {
    /// Tries the first `count` cases of a fixed stream. Repeating this costs no solver calls, since those cases were
    /// tried before.
    pub fn attempt_generated(&mut self, max_size: usize, count: u64) -> Result<bool, Stop> {
        let stream = fixed_stream::<C>(max_size)?;
        self.attempt_any((0..count).map(|index| stream.generate(index)))
    }
}

fn fixed_stream<C: Builtin>(max_size: usize) -> Result<MixedStream<C>> {
    MixedStream::new(&Selection { max_size: Some(max_size), ..Selection::default() })
}

/// Tries generated cases that are smaller than the best. It spends at most half of the calls left, so that a case it
/// finds can still be shrunk by edits.
fn sample<C: Builtin>(shrinker: &mut Shrinker<'_, C>, least_cells: usize) -> Result<SmallerSizes, Stop> {
    let cells = shrinker.best().shape().cells();
    let calls_left = shrinker.attempts.calls_left();
    let calls = (calls_left / 2).min(MAX_SAMPLES);
    let stream = fixed_stream::<C>(((cells - 1) / C::MIN_SIZE).min(MAX_SAMPLED_SIDE))?;
    // More cases are drawn than there are calls, since many are too large or were tried before, and those cost no call.
    for index in 0..calls * 8 {
        if calls_left - shrinker.attempts.calls_left() >= calls {
            break;
        }
        let case = stream.generate(index);
        if (least_cells..cells).contains(&case.shape().cells()) && shrinker.attempt(case)? {
            return Ok(SmallerSizes::Found);
        }
    }
    Ok(SmallerSizes::Unknown)
}
