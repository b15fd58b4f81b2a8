//! Streams every case up to a size, one shape after another, smallest first.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::{Builtin, Shape};
use crate::model::{Case, CaseId, Error, Result, Shard, Stream};

/// The version in the ids of enumerated cases. It must be raised if the order of shapes or a problem's numbering of
/// slots changes.
const VERSION: u32 = 1;

/// Each shape is a family of its own, such as `every-3x4`.
const FAMILY_PREFIX: &str = "every-";

/// The range of stream indices that the cases of one shape take.
struct Segment {
    shape: Shape,
    start: u64,
    end: u64,
}

pub struct ExhaustiveStream<C> {
    segments: Vec<Segment>,
    case_type: PhantomData<C>,
}

/// Lists every shape of the problem that fits in `limit`, sorted by number of cells.
pub fn shapes_within<C: Builtin>(limit: Shape) -> Vec<Shape> {
    let sides = |longest: usize| C::MIN_SIZE..=longest.min(C::MAX_SIZE);
    let shapes = iproduct!(sides(limit.rows), sides(limit.columns)).map(|(rows, columns)| Shape { rows, columns });
    shapes.filter(|&shape| C::SLOTS(shape) != Some(0)).sorted_by_key(|shape| shape.cells()).collect()
}

fn parse_shape(text: &str) -> Option<Shape> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Some(Shape { rows: rows.trim().parse().ok()?, columns: columns.trim().parse().ok()? })
}

fn family_of(shape: Shape) -> String {
    format!("{FAMILY_PREFIX}{}x{}", shape.rows, shape.columns)
}

/// Returns the enumerated case that `id` names, or `None` if the id belongs to another kind of family.
pub fn case_of<C: Builtin>(id: &CaseId) -> Option<Result<C>> {
    let shape = parse_shape(id.family.strip_prefix(FAMILY_PREFIX)?)?;
    if id.version != VERSION {
        let message = format!("{id}: this release knows family `{}` up to version {VERSION}", id.family);
        return Some(Err(Error::Usage(message)));
    }
    let exists = shapes_within::<C>(shape).contains(&shape) && C::SLOTS(shape).is_some_and(|slots| id.index < slots);
    let case = exists.then(|| C::ENUMERATED(shape, id.index)).flatten();
    Some(case.ok_or_else(|| usage!("{id}: no valid {} has this size and number", C::NAME)))
}

impl<C: Builtin> ExhaustiveStream<C> {
    pub fn new(size: &str) -> Result<Self> {
        let refusal = |reason: String| usage!("--exhaustive {size}: {reason}");
        let limit = parse_shape(size).ok_or_else(|| refusal("a size is ROWSxCOLUMNS or one side: 4x5, or 4".into()))?;
        let mut segments: Vec<Segment> = Vec::new();
        for shape in shapes_within::<C>(limit) {
            let start = segments.last().map_or(0, |last| last.end);
            let end = C::SLOTS(shape).and_then(|slots| start.checked_add(slots));
            let too_many = || refusal(format!("{} has too many cases of that size to count, let alone run", C::NAME));
            segments.push(Segment { shape, start, end: end.ok_or_else(too_many)? });
        }
        if segments.is_empty() {
            return Err(refusal(format!("the smallest {} is {1}x{1}", C::NAME, C::MIN_SIZE)));
        }
        Ok(Self { segments, case_type: PhantomData })
    }

    /// Returns the segment that holds `index`, or the last one if the index is past the end.
    fn segment_of(&self, index: u64) -> &Segment {
        let passed = self.segments.partition_point(|segment| segment.end <= index);
        &self.segments[passed.min(self.segments.len() - 1)]
    }
}

impl<C: Builtin> Stream for ExhaustiveStream<C> {
    fn mix_version(&self) -> u32 {
        VERSION
    }

    fn end(&self) -> Option<u64> {
        self.segments.last().map(|last| last.end)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        let &Segment { shape, start, end } = self.segment_of(index);
        Ok((index < end).then(|| C::ENUMERATED(shape, index - start)).flatten().map(Case::new))
    }

    fn id(&self, index: u64) -> CaseId {
        let &Segment { shape, start, .. } = self.segment_of(index);
        let (problem, family, max_size) = (C::NAME.to_owned(), family_of(shape), shape.rows.max(shape.columns));
        CaseId { problem, family, version: VERSION, design: <_>::default(), max_size, seed: 0, index: index - start }
    }

    /// Counts a shard's cases by enumerating its slots again, since no formula says how many are empty. That takes a
    /// few percent of the time that judging them took.
    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64> {
        let count = |segment: &Segment| {
            let positions = shard.share_of(segment.start)..shard.share_of(segment.end.min(end));
            let slots = positions.into_par_iter().map(|position| shard.index_at(position) - segment.start);
            slots.map(|slot| u64::from(C::ENUMERATED(segment.shape, slot).is_some())).sum()
        };
        let counts = self.segments.iter().map(|segment| (family_of(segment.shape), count(segment)));
        counts.filter(|&(_, count)| count > 0).collect()
    }
}
