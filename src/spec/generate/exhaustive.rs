//! Enumerates every input up to a size. A name with a wide range takes only a few representative values.

use itertools::Itertools;

use super::analysis::Analysis;
use super::family::Drawn;
use super::writer::{Choices, Cursor, Writer};
use crate::model::Result;
use crate::spec::bounds::{Interval, length_of};
use crate::spec::expr::Int;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{BlockId, Kind, Name, NameId, ROOT};
use crate::support::interrupt;
use crate::support::random::{Key, Random};

const MAX_INPUTS: usize = 1_000_000;
const MAX_BYTES: usize = 128 << 20;
const WORK_PER_INPUT: usize = 60;
const PROBES: u64 = 15;
/// If a pattern allows more letters than this, only its first two are used.
const FEW_LETTERS: usize = 4;

/// Steps through all sequences of choices in depth-first order. Each input replays the choices of the one before,
/// except that the last choice with an untried option advances.
struct Enumerator<'a> {
    analysis: &'a Analysis,
    size: Int,
    /// Each entry is the option taken at one choice, and the number of options there.
    decisions: Vec<(usize, usize)>,
    next: usize,
    /// If this is set, each new choice is random, and not the first option.
    random: Option<Random>,
}

impl InputSpec {
    /// Returns the names for which `all_inputs` tries only some of the allowed values.
    pub fn sampled_names(&self, size: usize) -> Vec<&str> {
        let is_sampled = |&(id, name): &(NameId, &Name)| match &name.kind {
            Kind::Word(alternatives) => alternatives.iter().flatten().any(|piece| piece.letters.len() > FEW_LETTERS),
            Kind::Number(_) => {
                let is_size = |name: NameId| self.analysis.facts[name].role.is_count();
                !is_size(id)
                    && !self.spec.bounding(id).into_iter().any(is_size)
                    && self.bounds.ranges[id].width() > size.max(3) as Int
            }
            _ => false,
        };
        self.spec.names.iter().enumerate().filter(is_sampled).map(|(_, name)| name.text.as_str()).unique().collect()
    }

    /// Lists the inputs whose counts are at most `size`, ordered by their number of tokens.
    pub fn all_inputs(&self, size: usize) -> Result<Vec<Drawn>> {
        let too_many = || usage!("--exhaustive {size} has too many inputs to list; choose a smaller size");
        self.few_inputs(size, MAX_INPUTS)?.ok_or_else(too_many)
    }

    /// Estimates the number of choice sequences by Knuth's method, as the median over random ones.
    fn estimated_inputs(&self, size: usize) -> f64 {
        let estimate = |index: u64| {
            let mut enumerator =
                Enumerator { random: Some(Key::new("an estimate").stream(index)), ..Enumerator::new(self, size) };
            let _ = Writer::new(&self.spec, &self.bounds, &mut enumerator).write();
            enumerator.decisions.iter().map(|&(_, options)| options as f64).product::<f64>()
        };
        (0..PROBES).map(estimate).sorted_by(f64::total_cmp).nth(PROBES as usize / 2).unwrap_or(0.0)
    }

    /// Acts as `all_inputs`, but gives `None` if there are more than `max_inputs`.
    pub fn few_inputs(&self, size: usize, max_inputs: usize) -> Result<Option<Vec<Drawn>>> {
        let max_work = max_inputs * WORK_PER_INPUT;
        if self.estimated_inputs(size) > 10.0 * max_work as f64 {
            return Ok(None);
        }
        let mut enumerator = Enumerator::new(self, size);
        let (mut inputs, mut bytes, mut work) = (Vec::new(), 0, 0);
        loop {
            interrupt::check()?;
            let mut writer = Writer::new(&self.spec, &self.bounds, &mut enumerator);
            let text = writer.write().ok().inspect(|text| bytes += text.len());
            work += writer.cursor.work;
            inputs.extend(text.map(|text| Drawn { text, extent: writer.extent }));
            if inputs.len() > max_inputs || bytes > MAX_BYTES || work > max_work {
                return Ok(None);
            } else if !enumerator.advance() {
                inputs.sort_by_cached_key(|drawn| drawn.text.iter().filter(|byte| byte.is_ascii_whitespace()).count());
                return Ok(Some(inputs));
            }
        }
    }
}

impl<'a> Enumerator<'a> {
    fn new(spec: &'a InputSpec, size: usize) -> Self {
        Self { analysis: &spec.analysis, size: size.min(1_000) as Int, decisions: Vec::new(), next: 0, random: None }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        if self.next == self.decisions.len() {
            self.decisions.push((self.random.as_mut().map_or(0, |random| random.below(options.len())), options.len()));
        }
        self.next += 1;
        options.get(self.decisions[self.next - 1].0).copied()
    }

    fn advance(&mut self) -> bool {
        self.decisions.truncate(std::mem::take(&mut self.next));
        while self.decisions.pop_if(|(choice, options)| *choice + 1 >= *options).is_some() {}
        self.decisions.last_mut().map(|(choice, _)| *choice += 1).is_some()
    }

    fn sizes(&self, range: Interval) -> Vec<Int> {
        if range.is_empty() { Vec::new() } else { (range.low..=range.capped(self.size).high).take(1_001).collect() }
    }

    /// Returns every value of a short range. For a long range, it returns both ends and the three values nearest to
    /// zero.
    fn few(&self, range: Interval) -> Vec<Int> {
        if range.width() <= self.size.max(3) {
            return (range.low..=range.high).collect();
        }
        let middle = Interval::new(range.low + 1, range.high - 1).nearest(0);
        vec![middle - 1, middle, middle + 1, range.low, range.high]
    }
}

impl Choices for Enumerator<'_> {
    const RETRIES: usize = 0;

    fn repetitions(&mut self, _: &Cursor<'_>, _: BlockId) -> usize {
        self.pick(&self.sizes(Interval::from(1))).unwrap_or(1) as usize
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        self.pick(alternatives).unwrap_or(alternatives[0])
    }

    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int> {
        if attempt > 0 {
            return None;
        }
        let (range, facts) = (cursor.narrower.range(&cursor.state, name, false), &self.analysis.facts[name]);
        let view = cursor.narrower.view(&cursor.state, name);
        let branches = facts.branches.iter().take(1).flatten().map(|branch| range & view.allowed_by(branch));
        let options = |range: Interval| match facts.role.is_count() {
            true => self.sizes(range),
            // A value outside every block often acts as the size of the input, so all small values are tried.
            false if cursor.state.spec.block_of(name) == ROOT => {
                [self.few(range), self.sizes(range & Interval::from(-self.size))].concat()
            }
            false => self.few(range),
        };
        self.pick(&branches.pad_using(1, |_| range).flat_map(options).sorted().dedup().collect_vec())
    }

    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        if attempt > 0 {
            return None;
        }
        let (range, state) = (cursor.narrower.range(&cursor.state, name, false), &cursor.state);
        let Kind::Word(alternatives) = &state.spec.names[name].kind else { return None };
        let pieces = self.pick(&alternatives.iter().collect_vec())?;
        let (least, most) = length_of(pieces);
        let lengths = self.sizes(range & Interval::new(state.eval(&least), state.eval(&most)));
        let length = self.pick(&lengths).filter(|&length| length <= 1_000)?;
        let letters = pieces.iter().zip(state.piece_lengths(pieces, length as usize)?).flat_map(|(piece, length)| {
            let few = if piece.letters.len() <= FEW_LETTERS { &piece.letters[..] } else { &piece.letters[..2] };
            std::iter::repeat_n(few, length)
        });
        letters.map(|letters| self.pick(letters)).collect()
    }
}
