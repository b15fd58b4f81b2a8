//! The values of an input so far, and the rules that they break. Reading and generating share this.

use std::borrow::Cow;

use super::expr::{Expr, Int, Op, is_prime};
use super::lists::{self, Flaw};
use super::model::{BlockId, Kind, NameId, Piece, RuleId, Spec, Step, Test};

#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// For a string, its length.
    pub number: Int,
    /// Its offset in the text.
    pub start: usize,
}

/// One pass through all repetitions of a block.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// From 0.
    pub index: usize,
    pub count: usize,
    /// Differs between any two runs of the block.
    pub serial: u64,
}

pub struct Breach {
    pub rule: RuleId,
    pub flaw: Option<Flaw>,
}

pub struct State<'a> {
    pub spec: &'a Spec,
    pub text: Cow<'a, [u8]>,
    pub latest: Vec<Cell>,
    pub kept: Vec<Vec<Cell>>,
    pub runs: Vec<Run>,
    /// For each rule on a list, how many values of its names came before this repetition.
    marks: Vec<Vec<usize>>,
    /// The names that remember more than their latest value, and a stack of what `save` found in them.
    remembering: Vec<NameId>,
    saved: Vec<Int>,
}

impl<'a> State<'a> {
    pub fn new(spec: &'a Spec, text: Cow<'a, [u8]>) -> Self {
        let names = spec.names.len();
        Self {
            spec,
            text,
            latest: vec![Cell::default(); names],
            kept: vec![Vec::new(); names],
            runs: vec![Run::default(); spec.blocks.len()],
            marks: vec![Vec::new(); spec.rules.len()],
            remembering: (0..names).filter(|&name| spec.names[name].is_kept || spec.names[name].is_total()).collect(),
            saved: Vec::new(),
        }
    }

    pub fn begin_run(&mut self, block: BlockId, count: usize) {
        self.runs[block] = Run { index: 0, count, serial: self.runs[block].serial + 1 };
    }

    pub fn begin_repetition(&mut self, block: BlockId, index: usize) {
        self.runs[block].index = index;
        for &hidden in &self.spec.blocks[block].hidden {
            let carried =
                if let Kind::Previous(name) = self.spec.names[hidden].kind { self.kept[name].last() } else { None };
            self.latest[hidden] = carried.copied().unwrap_or_default();
        }
        for &rule in &self.spec.blocks[block].lists {
            let Test::List(_, names) = &self.spec.rules[rule].test else { continue };
            self.marks[rule].clear();
            self.marks[rule].extend(names.iter().map(|&name| self.kept[name].len()));
        }
    }

    #[inline]
    pub fn record(&mut self, name: NameId, cell: Cell) {
        self.latest[name] = cell;
        if self.spec.names[name].is_kept {
            self.kept[name].push(cell);
        }
        self.tally(name, Op::Add);
    }

    pub fn take_back(&mut self, name: NameId) {
        self.tally(name, Op::Subtract);
        self.kept[name].pop();
    }

    #[inline]
    fn tally(&mut self, name: NameId, op: Op) {
        for &total in &self.spec.names[name].totals {
            if let Kind::Total { term, .. } = &self.spec.names[total].kind {
                self.latest[total].number = op.apply(self.latest[total].number, self.eval(term));
            }
        }
    }

    /// Each call is matched by one of `release`.
    pub fn save(&mut self) {
        for &name in &self.remembering {
            let is_total = self.spec.names[name].is_total();
            self.saved.push(if is_total { self.latest[name].number } else { self.kept[name].len() as Int });
        }
    }

    pub fn restore(&mut self) {
        for (&name, &saved) in self.remembering.iter().rev().zip(self.saved.iter().rev()) {
            match self.spec.names[name].is_total() {
                true => self.latest[name].number = saved,
                false => self.kept[name].truncate(saved as usize),
            }
        }
    }

    pub fn release(&mut self) {
        self.saved.truncate(self.saved.len() - self.remembering.len());
    }

    pub fn word(&self, cell: Cell) -> &[u8] {
        &self.text[cell.start..cell.start + cell.number as usize]
    }

    /// The values so far of one of the names of a rule on a list.
    pub fn column(&self, rule: RuleId, place: usize) -> &[Cell] {
        let Test::List(_, names) = &self.spec.rules[rule].test else { return &[] };
        &self.kept[names[place]][self.marks[rule][place]..]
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
            Expr::Beside(name, block) => {
                let (values, run) = (&self.kept[*name], self.runs[*block]);
                (values.len() + run.index)
                    .checked_sub(run.count)
                    .and_then(|at| values.get(at))
                    .map_or(0, |cell| cell.number)
            }
            Expr::Index(block) => self.runs[*block].index as Int + 1,
            Expr::Abs(inner) => self.eval(inner).abs(),
            Expr::Prime(inner) => is_prime(self.eval(inner)).into(),
            Expr::Occurrences(name, letter) => word(name).iter().filter(|found| *found == letter).count() as Int,
            Expr::Spelled(name, text) => (word(name) == text.as_bytes()).into(),
            Expr::Same(a, b) => (word(a) == word(b)).into(),
            Expr::Balanced(name) => is_balanced(word(name)).into(),
        }
    }

    #[inline]
    pub fn check(&self, step: &Step) -> Result<(), Breach> {
        for &rule in &step.rules {
            match &self.spec.rules[rule].test {
                Test::Holds(test) if self.eval(test) == 0 => return Err(Breach { rule, flaw: None }),
                Test::Holds(_) => {}
                Test::List(property, names) => {
                    lists::check(self, rule, property, names).map_err(|flaw| Breach { rule, flaw: Some(flaw) })?;
                }
            }
        }
        Ok(())
    }

    /// The length of each piece, if together they can have this one.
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

pub const BRACKETS: [[u8; 2]; 3] = [*b"()", *b"[]", *b"{}"];

/// Other characters are passed over.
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
