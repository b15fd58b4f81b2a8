//! Writes an input by following the spec. Every rule is checked, so the result is valid whatever `Choices` returns.

use itertools::Itertools;

use super::letters;
use crate::spec::bounds::{Bounds, Narrower};
use crate::spec::column::Cell;
use crate::spec::error::Span;
use crate::spec::expr::Int;
use crate::spec::model::{Block, BlockId, NameId, Node, ROOT, Repeat, Spec, Step};
use crate::spec::state::{State, starts_with_line};

pub const MAX_BYTES: usize = 64 << 20;
/// An attempt may take this many steps, plus `WORK_PER_BYTE` for each byte that it has written.
const FREE_WORK: usize = 5_000;
const WORK_PER_BYTE: usize = 8;
const MAX_WORK: usize = 40_000_000;
/// A 32-bit number and its separator take at most this many bytes.
const MAX_BYTES_EACH: usize = 12;

/// Makes every decision that a spec leaves open. A method returns `None` to give up on a value.
pub trait Choices {
    /// A repetition that breaks a rule is restarted at most this many times.
    const RETRIES: usize;
    fn begin_repetition(&mut self, _state: &State<'_>, _block: BlockId, _retry: usize) {}
    /// Returns the number of repetitions of an `until` block.
    fn repetitions(&mut self, cursor: &Cursor<'_>, block: BlockId) -> usize;
    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId;
    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int>;
    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>>;
    /// Returns all values of the block, row by row, if they were drawn together. The writer can then copy them at once.
    fn rows(&self, _block: BlockId) -> Option<&[i32]> {
        None
    }
    /// Returns false to reject the latest value early, which a rule on a list would reject only at the end of the list.
    fn keeps(&mut self, _state: &State<'_>, _name: NameId) -> bool {
        true
    }
}

/// Holds the input that has been written so far, and the number of steps that it took.
pub struct Cursor<'a> {
    pub state: State<'a>,
    pub narrower: Narrower<'a>,
    pub work: usize,
}

pub struct Writer<'a, C> {
    pub cursor: Cursor<'a>,
    choices: &'a mut C,
    /// For each name, this holds the greatest absolute value written so far.
    pub extent: Vec<Int>,
}

#[derive(Clone, Copy)]
pub enum WriteError {
    /// The rule at this span was broken, or the name at it had no valid value left.
    Rule(Span),
    /// The block at this span would make the input too large, or has taken too many steps.
    Size(Span),
}

impl<'a, C: Choices> Writer<'a, C> {
    pub fn new(spec: &'a Spec, bounds: &'a Bounds, choices: &'a mut C) -> Self {
        let cursor =
            Cursor { state: State::new(spec, Vec::new().into()), narrower: Narrower::new(spec, bounds), work: 0 };
        Self { cursor, choices, extent: vec![0; spec.names.len()] }
    }

    pub fn write(&mut self) -> Result<Vec<u8>, WriteError> {
        self.run(ROOT)?;
        let (spec, text) = (self.cursor.state.spec, std::mem::take(&mut self.cursor.state.text).into_owned());
        // With alternatives, `until` blocks or strings, a reader could parse the text differently from how it was
        // written, so it is read back as a check.
        let is_open = |block: &&Block| !matches!(block.repeat, Repeat::Times(_) | Repeat::If(_));
        let doubtful_block = spec.blocks.iter().skip(1).find(is_open).map(|block| block.at);
        let doubtful = doubtful_block.or(spec.names.iter().find(|name| name.is_word()).map(|name| name.at));
        match doubtful {
            Some(at) if !spec.accepts(&text) => Err(WriteError::Rule(at)),
            _ => Ok(text),
        }
    }

    fn is_out_of_work(&self) -> bool {
        self.cursor.work > (FREE_WORK + WORK_PER_BYTE * self.cursor.state.text.len()).min(MAX_WORK)
    }

    fn run(&mut self, id: BlockId) -> Result<(), WriteError> {
        let block = &self.cursor.state.spec.blocks[id];
        let count = match &block.repeat {
            Repeat::Once => 1,
            Repeat::Times(expr) | Repeat::If(expr) => self.cursor.state.eval(expr),
            Repeat::Until(_) => self.choices.repetitions(&self.cursor, id) as Int,
        };
        let count = usize::try_from(count.min(MAX_BYTES as Int)).map_err(|_| WriteError::Rule(block.at))?;
        self.cursor.state.begin_run(id, count);
        for index in 0..count {
            if count > MAX_BYTES / 2 || self.cursor.state.text.len() > MAX_BYTES || self.is_out_of_work() {
                return Err(WriteError::Size(block.at));
            }
            self.repetition(id, index)?;
            if index == 0
                && self.choices.rows(id).is_some_and(|rows| copy_rows(&mut self.cursor, id, rows, &mut self.extent))
            {
                break;
            }
        }
        if let Repeat::Until(Some(closing)) = &block.repeat {
            self.cursor.state.text.to_mut().extend(closing.bytes().chain([b'\n']));
        }
        Ok(())
    }

    fn repetition(&mut self, id: BlockId, index: usize) -> Result<(), WriteError> {
        let (block, start) = (&self.cursor.state.spec.blocks[id], self.cursor.state.text.len());
        self.cursor.state.save();
        let mut retry: usize = 0;
        let outcome = loop {
            self.cursor.work += 1;
            self.cursor.state.begin_repetition(id, index);
            self.choices.begin_repetition(&self.cursor.state, id, retry);
            let mut outcome = block.steps.iter().try_for_each(|step| self.step(step));
            if let Repeat::Until(Some(closing)) = &block.repeat
                && starts_with_line(&self.cursor.state.text[start..], closing)
            {
                outcome = Err(WriteError::Rule(block.at));
            }
            if outcome.is_ok() || !block.repeats() || retry == C::RETRIES || self.is_out_of_work() {
                break outcome;
            }
            retry += 1;
            self.cursor.state.restore(start);
            self.cursor.state.text.to_mut().truncate(start);
        };
        self.cursor.state.release();
        outcome
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Result<(), WriteError> {
        match &step.node {
            Node::Value(name) => return self.value(*name, step),
            Node::LineEnd => self.cursor.state.text.to_mut().push(b'\n'),
            Node::Literal(literal) => self.opened_token().extend(literal.bytes()),
            Node::Block(block) => self.run(*block)?,
            Node::Either(alternatives) => {
                let chosen = self.choices.alternative(alternatives);
                self.run(if C::RETRIES > 0 { self.steered(alternatives, chosen) } else { chosen })?;
            }
        }
        self.check(step)
    }

    /// Overrules the choice of an alternative where a rule on `lines` needs another one now, or allows no more of it.
    fn steered(&self, alternatives: &[BlockId], chosen: BlockId) -> BlockId {
        let (state, spec) = (&self.cursor.state, self.cursor.state.spec);
        let counters = |one: BlockId| spec.blocks[one].counters.iter().copied();
        let left = |counter: NameId| self.cursor.narrower.lines_left(state, counter);
        let Some(any) = alternatives.iter().flat_map(|&one| counters(one)).next() else { return chosen };
        let to_come = |block: BlockId| (state.runs[block].count - state.runs[block].index - 1) as Int;
        let later_lines = |counter: NameId| {
            let mut loops = spec.between(spec.block_of(counter), chosen).filter(|&block| spec.blocks[block].repeats());
            let innermost = loops.next().map_or(0, to_come);
            if loops.all(|outer| to_come(outer) == 0) { innermost } else { Int::MAX }
        };
        let owed =
            || alternatives.iter().flat_map(|&one| counters(one)).unique().filter(|&counter| left(counter).low > 0);
        let is_pressed =
            owed().map(|counter| left(counter).low).sum::<Int>() > later_lines(owed().next().unwrap_or(any));
        let fits = |&one: &BlockId| {
            counters(one).all(|counter| left(counter).high > 0)
                && (!is_pressed || counters(one).any(|counter| left(counter).low > 0))
        };
        let others =
            alternatives.iter().copied().cycle().skip(self.cursor.work % alternatives.len()).take(alternatives.len());
        [chosen].into_iter().chain(others).find(fits).unwrap_or(chosen)
    }

    #[inline]
    fn check(&self, step: &Step) -> Result<(), WriteError> {
        let state = &self.cursor.state;
        state.check(step).map_err(|violation| WriteError::Rule(state.spec.rules[violation.rule].at))
    }

    #[inline]
    fn opened_token(&mut self) -> &mut Vec<u8> {
        let text = self.cursor.state.text.to_mut();
        if text.last().is_some_and(|&last| last != b'\n') {
            text.push(b' ');
        }
        text
    }

    #[inline]
    fn value(&mut self, name: NameId, step: &Step) -> Result<(), WriteError> {
        let (own, before) = (&self.cursor.state.spec.names[name], self.cursor.state.text.len());
        let mut error = WriteError::Rule(own.at);
        for attempt in 0.. {
            self.cursor.work += 1;
            let cell = if own.is_word() {
                let word = self.choices.word(&mut self.cursor, name, attempt).ok_or(error)?;
                self.cursor.work += word.len() / 8;
                let text = if word.is_empty() { self.cursor.state.text.to_mut() } else { self.opened_token() };
                text.extend(&word);
                Cell { number: word.len() as Int, start: text.len() - word.len() }
            } else {
                let number = self.choices.number(&mut self.cursor, name, attempt).ok_or(error)?;
                own.spell(number, self.opened_token());
                Cell { number, start: before }
            };
            self.cursor.state.record(name, cell);
            if C::RETRIES > 0
                && own.is_word()
                && let Some(word) = letters::mended_word(&mut self.cursor.state, name, step, self.cursor.work)
            {
                self.cursor.state.undo_record(name);
                self.cursor.state.text.to_mut()[cell.start..].copy_from_slice(&word);
                self.cursor.state.record(name, cell);
            }
            match self.check(step) {
                Ok(()) if self.choices.keeps(&self.cursor.state, name) => {
                    self.extent[name] = self.extent[name].max(cell.number.abs());
                    return Ok(());
                }
                outcome => error = outcome.err().unwrap_or(error),
            }
            self.cursor.state.undo_record(name);
            self.cursor.state.text.to_mut().truncate(before);
            if self.is_out_of_work() {
                break;
            }
        }
        Err(error)
    }
}

/// Writes all rows of a block after the first in one pass, which is twice as fast for large trees and permutations.
/// Returns false and writes nothing if some value needs its rules checked one by one.
fn copy_rows(cursor: &mut Cursor<'_>, id: BlockId, rows: &[i32], extent: &mut [Int]) -> bool {
    let (state, spec) = (&cursor.state, cursor.state.spec);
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
    let column = |index: usize| rest.chunks_exact(names.len()).map(move |row| row[index]);
    let ends =
        |index: usize| column(index).fold([i32::MAX, i32::MIN], |[low, high], one| [low.min(one), high.max(one)]);
    let ends = Vec::from_iter((0..names.len()).map(|index| ends(index).map(Int::from)));
    if !names.iter().zip(&ends).all(|(&name, ends)| ends.iter().all(|&end| state.is_within_invariant_bounds(name, end)))
    {
        return false;
    }

    for (index, (&name, [low, high])) in names.iter().zip(ends).enumerate() {
        extent[name] = extent[name].max(high).max(-low);
        cursor.state.record_all(name, column(index), rest[rest.len() - names.len() + index]);
    }
    cursor.work += rest.len() + count - 1;
    let (text, mut digits) = (cursor.state.text.to_mut(), itoa::Buffer::new());
    text.reserve(MAX_BYTES_EACH * rest.len());
    if !is_line {
        text.push(b' ');
    }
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
