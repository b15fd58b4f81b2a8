//! Holds the values of an input so far, and evaluates expressions on them. The reader and the writer share this, so
//! they cannot disagree on a rule.

use std::borrow::Cow;

use super::column::{Cell, Cells, Column};
use super::expr::{Expr, Int, Op, is_prime};
use super::interval::Interval;
use super::model::{BlockId, Kind, NameId, Piece, RuleId, Spec, Test};
use super::position_index::PositionIndex;

/// A run is one pass through all the repetitions of a block.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// This is the current repetition, counted from 0.
    pub index: usize,
    pub count: usize,
    /// This number is different for each run of the block, so caches can tell when they are stale.
    pub serial: u64,
}

pub struct State<'a> {
    pub spec: &'a Spec,
    pub text: Cow<'a, [u8]>,
    pub latest: Vec<Cell>,
    pub(super) kept: Vec<Cells>,
    pub(super) positions: PositionIndex,
    /// For each name, this is the range that its invariant bounds allow in the current run of its block.
    allowed: Vec<Interval>,
    pub runs: Vec<Run>,
    /// For each rule on a list, this holds how many values each of its names had before the current repetition.
    marks: Vec<Vec<usize>>,
    /// These are the names of all sums and counts. `save` pushes their values onto `saved`.
    totals: Vec<NameId>,
    saved: Vec<Int>,
    /// For each `max` and `min`, this is its value before the latest one was recorded.
    displaced: Vec<Int>,
}

impl<'a> State<'a> {
    pub fn new(spec: &'a Spec, text: Cow<'a, [u8]>) -> Self {
        let names = spec.names.len();
        Self {
            spec,
            text,
            latest: vec![Cell::default(); names],
            kept: vec![Cells::default(); names],
            allowed: vec![Interval::ALL; names],
            runs: vec![Run::default(); spec.blocks.len()],
            marks: vec![Vec::new(); spec.rules.len()],
            totals: (0..names).filter(|&name| spec.names[name].is_total()).collect(),
            saved: Vec::new(),
            displaced: vec![0; names],
            positions: PositionIndex::new(names),
        }
    }

    pub fn begin_run(&mut self, block: BlockId, count: usize) {
        self.runs[block] = Run { index: 0, count, serial: self.runs[block].serial + 1 };
        for &name in &self.spec.blocks[block].picked {
            let row = self.runs[self.spec.blocks[block].loc.block].index;
            self.positions.begin_row(name, row, self.kept[name].len());
        }
        let bounds = &self.spec.blocks[block].invariant_bounds;
        bounds.iter().for_each(|bound| self.allowed[bound.name] = Interval::ALL);
        for bound in bounds {
            let (end, allowed) = (self.eval(&bound.end), &mut self.allowed[bound.name]);
            *allowed = *allowed & if bound.is_upper { Interval::up_to(end) } else { Interval::from(end) };
        }
    }

    #[inline]
    pub fn begin_repetition(&mut self, block: BlockId, index: usize) {
        self.runs[block].index = index;
        for &hidden in &self.spec.blocks[block].hidden {
            self.latest[hidden] = match self.spec.names[hidden].kind {
                Kind::Previous(name) => self.kept[name].after(0).last().unwrap_or_default(),
                Kind::Before(total) => self.latest[total],
                Kind::Extreme { op, .. } => Cell { number: op.of_nothing(), start: 0 },
                _ => Cell::default(),
            };
        }
        self.spec.blocks[block].counters.iter().for_each(|&counter| self.latest[counter].number += 1);
        for &rule in &self.spec.blocks[block].lists {
            let Test::List(_, names) = &self.spec.rules[rule].test else { continue };
            self.marks[rule].clear();
            self.marks[rule].extend(names.iter().map(|&name| self.kept[name].len()));
        }
    }

    #[inline(always)]
    pub fn record(&mut self, name: NameId, cell: Cell) {
        self.latest[name] = cell;
        if self.spec.names[name].is_kept {
            self.kept[name].push(cell);
        }
        if !self.spec.names[name].totals.is_empty() {
            self.tally(name, Op::Add);
        }
    }

    /// Records many values of a name that adds to no total, of which `last` is the final one. They all get the same
    /// offset, which is enough for `restore` to forget them together.
    pub fn record_all(&mut self, name: NameId, numbers: impl ExactSizeIterator<Item = i32>, last: i32) {
        let start = self.text.len();
        self.latest[name] = Cell { number: last.into(), start };
        if self.spec.names[name].is_kept {
            self.kept[name].extend(numbers, start);
        }
    }

    #[inline]
    pub fn is_within_invariant_bounds(&self, name: NameId, number: Int) -> bool {
        self.allowed[name].contains(number)
    }

    pub fn undo_record(&mut self, name: NameId) {
        self.tally(name, Op::Subtract);
        let kept = &mut self.kept[name];
        kept.truncate(kept.len().saturating_sub(1));
    }

    fn tally(&mut self, name: NameId, op: Op) {
        for &total in &self.spec.names[name].totals {
            let old = self.latest[total].number;
            self.latest[total].number = match &self.spec.names[total].kind {
                Kind::Total { term, .. } => op.apply(old, self.eval(term)),
                Kind::Derived { term, .. } if op == Op::Add => {
                    let number = self.eval(term);
                    self.kept[total].push(Cell { number, ..self.latest[name] });
                    number
                }
                Kind::Derived { .. } => {
                    let kept = &mut self.kept[total];
                    kept.truncate(kept.len().saturating_sub(1));
                    old
                }
                Kind::Extreme { op: better, term, .. } if op == Op::Add => {
                    self.displaced[total] = old;
                    better.apply(old, self.eval(term))
                }
                _ => self.displaced[total],
            };
        }
    }

    /// Saves the totals so that `restore` can go back to them. Each call must be matched by a call of `release`.
    #[inline]
    pub fn save(&mut self) {
        for &total in &self.totals {
            self.saved.push(self.latest[total].number);
        }
    }

    /// Resets the totals to those last saved, and forgets the values from this offset in the text on.
    pub fn restore(&mut self, offset: usize) {
        for (&total, &saved) in self.totals.iter().rev().zip(self.saved.iter().rev()) {
            self.latest[total].number = saved;
        }
        self.kept.iter_mut().for_each(|kept| kept.forget_from(offset));
    }

    #[inline]
    pub fn release(&mut self) {
        self.saved.truncate(self.saved.len() - self.totals.len());
    }

    pub fn word(&self, cell: Cell) -> &[u8] {
        &self.text[cell.start..cell.start + cell.number as usize]
    }

    /// Returns the values that a rule on a list covers so far, for the rule's name at index `column`.
    pub fn column(&self, rule: RuleId, column: usize) -> Column<'_> {
        let Test::List(_, names) = &self.spec.rules[rule].test else { unreachable!("only a list has columns") };
        self.kept[names[column]].after(self.marks[rule][column])
    }

    #[inline]
    pub fn eval(&self, expr: &Expr) -> Int {
        match *expr {
            Expr::Number(number) => number,
            Expr::Value(name) => self.latest[name].number,
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&self, expr: &Expr) -> Int {
        let word = |name: &NameId| self.word(self.latest[*name]);
        match expr {
            Expr::Binary(op, a, b) => op.apply(self.eval(a), self.eval(b)),
            Expr::Number(_) | Expr::Value(_) => self.eval(expr),
            Expr::Parallel(name, block) => {
                let (values, run) = (self.kept[*name].after(0), self.runs[*block]);
                let row = (values.len() + run.index).checked_sub(run.count);
                row.and_then(|row| values.get(row)).map_or(0, |cell| cell.number)
            }
            Expr::Index(block) => self.runs[*block].index as Int + 1,
            Expr::Abs(inner) => self.eval(inner).abs(),
            Expr::Prime(inner) => is_prime(self.eval(inner)).into(),
            Expr::Occurrences(name, letter) => word(name).iter().filter(|found| *found == letter).count() as Int,
            Expr::Spelled(name, text) => (word(name) == text.as_bytes()).into(),
            Expr::Same(a, b) => (word(a) == word(b)).into(),
            Expr::Inside(part, whole, is_unbroken) => is_inside(word(part), word(whole), *is_unbroken).into(),
            Expr::Balanced(name) => is_balanced(word(name)).into(),
            Expr::Pick(pick) => self.pick(pick),
        }
    }

    /// Splits a length among the pieces of a pattern. Returns `None` if the pattern cannot have that length.
    pub fn piece_lengths(&self, pieces: &[Piece], length: usize) -> Option<impl Iterator<Item = usize>> {
        let fixed = pieces.iter().filter(|piece| !piece.is_flexible()).map(|piece| self.eval(&piece.least));
        let left = length as Int - fixed.clone().fold(0, |sum, one| Op::Add.apply(sum, one));
        let fits = match pieces.iter().find(|piece| piece.is_flexible()) {
            Some(piece) => (self.eval(&piece.least).max(0)..=self.eval(&piece.most)).contains(&left),
            None => left == 0,
        };
        let length_of = move |piece: &Piece| if piece.is_flexible() { left } else { self.eval(&piece.least) } as usize;
        (fits && fixed.clone().all(|one| one >= 0)).then(|| pieces.iter().map(length_of))
    }
}

pub fn starts_with_line(text: &[u8], line: &str) -> bool {
    text.strip_prefix(line.as_bytes()).is_some_and(|rest| rest.starts_with(b"\n"))
}

fn is_inside(part: &[u8], whole: &[u8], is_unbroken: bool) -> bool {
    if is_unbroken {
        // Patterns allow only ASCII, and the search of `str` takes linear time.
        return String::from_utf8_lossy(whole).contains(&*String::from_utf8_lossy(part));
    }
    let mut rest = whole.iter();
    part.iter().all(|letter| rest.any(|other| other == letter))
}

pub const BRACKETS: [[u8; 2]; 3] = [*b"()", *b"[]", *b"{}"];

/// Returns whether the brackets of a word match. Other characters are ignored.
fn is_balanced(word: &[u8]) -> bool {
    let mut awaited: Vec<u8> = Vec::new();
    let fits = word.iter().all(|letter| match BRACKETS.iter().find(|pair| pair.contains(letter)) {
        Some(&[opening, closing]) if *letter == opening => {
            awaited.push(closing);
            true
        }
        Some(_) => awaited.pop() == Some(*letter),
        None => true,
    });
    fits && awaited.is_empty()
}
