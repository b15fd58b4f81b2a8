//! Streams generated cases: first the samples, then a fixed list of opening cases, and then a weighted cycle of
//! families.

use std::collections::BTreeMap;

use super::{Builtin, Draw, Family};
use crate::model::{Case, CaseId, Error, Result, SAMPLE_FAMILY, Selection, Shard, Stream};
use crate::support::random::Key;

/// The length of the cycle. It is prime, so that every shard of a run meets the whole cycle.
const PERIOD: u64 = 10_007;

/// These are 2^32 times the fractional parts of the golden ratio and of √2. Their multiples spread evenly, so even a
/// short run has each family and size in proportion.
const FAMILY_STRIDE: u32 = 0x9e37_79b9;
const SIZE_STRIDE: u32 = 0x6a09_e667;

pub fn sample<C: Builtin>(index: u64) -> C {
    let text = C::SAMPLES[(index % C::SAMPLES.len() as u64) as usize];
    C::PARSE(text).expect("the samples are valid")
}

impl<C: Builtin> Family<C> {
    /// Makes the family that gives the statement's samples in turn, whatever the seed.
    pub const fn samples(min_size: usize) -> Self {
        Self::new(SAMPLE_FAMILY, 0, min_size, |draw| sample(draw.index), "the samples of the statement")
    }

    pub fn id(&self, max_size: usize, seed: u64, index: u64) -> CaseId {
        let (problem, family) = (C::NAME.to_owned(), self.name.to_owned());
        CaseId { problem, family, version: self.version, design: <_>::default(), max_size, seed, index }
    }
}

/// Generates the cases of one family under one size cap and seed.
struct FamilySource<C: 'static> {
    family: &'static Family<C>,
    max_size: usize,
    key: Key,
}

impl<C: Builtin> FamilySource<C> {
    fn new(family: &'static Family<C>, max_size: usize, seed: u64) -> Self {
        let (problem, name, version) = (C::NAME, family.name, family.version);
        Self { family, max_size, key: Key::new(&format!("{problem}/{name}/{version}/{max_size}/{seed}")) }
    }

    fn generate(&self, index: u64) -> C {
        let &Self { family, max_size, key } = self;
        (family.generate)(&mut Draw { random: key.stream(index), max_size, index, key })
    }
}

pub fn case_of<C: Builtin>(id: &CaseId) -> Result<C> {
    let newest = family_named::<C>(&id.family)?;
    let mut families = C::FAMILIES.iter();
    let family = families
        .find(|family| family.name == id.family && family.version == id.version)
        .ok_or_else(|| usage!("{id}: this release knows family `{}` up to version {}", id.family, newest.version))?;
    if !(family.min_size..=C::MAX_SIZE).contains(&id.max_size) {
        let (name, least, most) = (family.name, family.min_size, C::MAX_SIZE);
        bail!("{id}: the size cap of family `{name}` is from {least} to {most}");
    }
    Ok(FamilySource::new(family, id.max_size, id.seed).generate(id.index))
}

fn family_named<C: Builtin>(name: &str) -> Result<&'static Family<C>> {
    let versions = C::FAMILIES.iter().filter(|family| family.name == name);
    versions.max_by_key(|family| family.version).ok_or_else(|| {
        let names = C::FAMILIES.iter().map(|family| family.name);
        Error::unknown(&format!("{} family", C::NAME), name, names)
    })
}

pub struct MixedStream<C: 'static> {
    seed: u64,
    sources: Vec<FamilySource<C>>,
    /// The index in `sources` for each opening case. `cycle` holds the same for each step of the cycle.
    opening: Vec<usize>,
    cycle: Vec<usize>,
}

impl<C: Builtin> MixedStream<C> {
    pub fn new(selection: &Selection) -> Result<Self> {
        let cap = selection.max_size.unwrap_or(C::MAX_SIZE).min(C::MAX_SIZE);
        let only = selection.family.as_deref().map(family_named::<C>).transpose()?;
        let (subject, least) = only.map_or((C::NAME, C::MIN_SIZE), |f| (f.name, f.min_size));
        if cap < least {
            let message = format!("`{subject}` has no cases under --max-size {cap}; it needs at least {least}");
            return Err(Error::Usage(message));
        }
        let mut stream = Self { seed: selection.seed, sources: Vec::new(), opening: Vec::new(), cycle: Vec::new() };
        let families: Vec<(&'static Family<C>, u32)> = match only {
            Some(family) => vec![(family, 1)],
            None => {
                stream.plan_opening(cap)?;
                let fitting = C::FAMILIES.iter().filter(|family| family.min_size <= cap);
                fitting.map(|family| (family, family.weight)).collect()
            }
        };
        let mut known: BTreeMap<(&str, usize), usize> = BTreeMap::new();
        for step in 0..PERIOD as u32 {
            let family = weighted(&families, step.wrapping_mul(FAMILY_STRIDE));
            let size = weighted(C::MIX.sizes, step.wrapping_mul(SIZE_STRIDE));
            let size = size.clamp(family.min_size, cap);
            let source = *known.entry((family.name, size)).or_insert_with(|| stream.add_source(family, size));
            stream.cycle.push(source);
        }
        Ok(stream)
    }

    fn plan_opening(&mut self, cap: usize) -> Result<()> {
        let samples = C::SAMPLES.iter().map(|_| (SAMPLE_FAMILY, C::MAX_SIZE));
        for (name, size) in samples.chain(C::MIX.opening.iter().copied()) {
            let family = family_named::<C>(name)?;
            if family.min_size <= cap {
                let source = self.add_source(family, size.clamp(family.min_size, cap));
                self.opening.push(source);
            }
        }
        Ok(())
    }

    fn add_source(&mut self, family: &'static Family<C>, max_size: usize) -> usize {
        self.sources.push(FamilySource::new(family, max_size, self.seed));
        self.sources.len() - 1
    }

    fn source(&self, index: u64) -> &FamilySource<C> {
        &self.sources[match index < self.opening.len() as u64 {
            true => self.opening[index as usize],
            false => self.cycle[(index % PERIOD) as usize],
        }]
    }

    pub fn generate(&self, index: u64) -> C {
        self.source(index).generate(index)
    }
}

/// Returns the item that lies at `fraction / 2^32` of the total weight.
fn weighted<T: Copy>(items: &[(T, u32)], fraction: u32) -> T {
    let total: u32 = items.iter().map(|(_, weight)| weight).sum();
    let point = ((u64::from(fraction) * u64::from(total)) >> 32) as u32;
    let mut passed: u32 = 0;
    let found = items.iter().find(|(_, weight)| {
        passed += weight;
        point < passed
    });
    found.expect("the point is below the total").0
}

impl<C: Builtin> Stream for MixedStream<C> {
    fn mix_version(&self) -> u32 {
        C::MIX.version
    }

    fn end(&self) -> Option<u64> {
        None
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        Ok(Some(Case::new(self.generate(index))))
    }

    fn id(&self, index: u64) -> CaseId {
        let source = self.source(index);
        source.family.id(source.max_size, self.seed, index)
    }

    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64> {
        let taken = shard.share_of(end);
        let in_opening = shard.share_of(self.opening.len() as u64);
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        for position in 0..taken.min(in_opening + PERIOD) {
            let repeats = if position < in_opening { 1 } else { (taken - position).div_ceil(PERIOD) };
            let family = self.source(shard.index_at(position)).family;
            *counts.entry(family.name).or_default() += repeats;
        }
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
    }
}
