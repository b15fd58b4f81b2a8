//! Chooses random values by swarm testing. Each name draws its own distribution for each case, so some cases lack a
//! feature entirely and others are full of it.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

use super::analysis::{Analysis, Role};
use super::batch::Batch;
use super::family::Family;
use super::numbers::{Distribution, Shape, Size, Window, spread, within};
use super::pool::Pool;
use super::size_budget::SizeBudget;
use super::terrain::Position;
use super::writer::{Choices, Cursor, MAX_BYTES};
use super::{substrings, words};
use crate::spec::bounds::{Interval, length_of};
use crate::spec::column::{Cell, Numbers};
use crate::spec::expr::{Expr, Int};
use crate::spec::model::{BlockId, Kind, NameId, Property, ROOT, Spec, Test};
use crate::spec::state::State;
use crate::spec::tree::Leaf;
use crate::support::random::Random;

/// A value that breaks a rule is replaced by this many of its neighbours before a new one is drawn.
const NUDGES: usize = 4;
/// A prime gets more neighbours to try. This is twice the largest gap between primes below 2^64.
const NUDGES_TO_A_PRIME: usize = 3_200;
const REDRAWS: usize = 12;
/// The weight of an alternative is drawn from these. A weight of 0 leaves it out of the case altogether.
const WEIGHTS: [usize; 7] = [0, 1, 4, 4, 4, 4, 16];
const MAX_REMEMBERED: usize = 16;
/// An `until` block repeats at most this often, since problems that give no count of tests seldom have more.
const MAX_UNCOUNTED: Int = 1_000;

pub struct SwarmChooser<'a> {
    spec: &'a Spec,
    pub(super) analysis: &'a Analysis,
    pub random: &'a mut Random,
    family: Family,
    pub cap: Int,
    pub budget: SizeBudget,
    pub distributions: Vec<Distribution>,
    /// If this is true, each test of an input draws new distributions.
    varies: bool,
    /// For each block that is an alternative, this holds its relative chance of being taken.
    weights: Vec<usize>,
    /// This counts how often the innermost repetition has been restarted after breaking a rule.
    pub retry: usize,
    pub first_attempt: Int,
    /// For each batch, this holds the values that were drawn for it, row by row.
    batched: Vec<Numbers>,
    /// For each rule that forbids repeats, this holds the hashes of the rows so far.
    pub(super) seen: Vec<HashSet<u64>>,
    /// For each rule such as `b in a - b`, this follows what is present.
    pub(super) pools: Vec<Pool>,
    earlier: Vec<Int>,
    earlier_word: Option<NameId>,
    /// For each grid with a connected region, this tells which cells of the current grid belong to it.
    pub(super) regions: Vec<Vec<Vec<bool>>>,
}

impl<'a> SwarmChooser<'a> {
    pub fn new(spec: &'a Spec, analysis: &'a Analysis, family: Family, cap: Int, random: &'a mut Random) -> Self {
        let is_plain = family == Family::Uniform;
        let mut swarm = Self {
            budget: SizeBudget::new(cap, is_plain || random.percent(60)),
            varies: random.percent(70),
            weights: spec.blocks.iter().map(|_| if is_plain { 1 } else { random.pick(&WEIGHTS) }).collect(),
            distributions: Vec::new(),
            retry: 0,
            first_attempt: 0,
            batched: vec![Numbers::default(); analysis.batches.len()],
            seen: vec![HashSet::new(); spec.rules.len()],
            pools: spec.rules.iter().map(|_| Pool::default()).collect(),
            earlier: Vec::new(),
            earlier_word: None,
            regions: vec![Vec::new(); spec.names.len()],
            spec,
            analysis,
            random,
            family,
            cap,
        };
        swarm.distributions = vec![Distribution::new(family, Window::Whole, swarm.random); spec.names.len()];
        swarm.draw_distributions(ROOT);
        swarm
    }

    fn draw_distributions(&mut self, block: BlockId) {
        let (shared, facts) = (Window::draw(self.family, self.random), &self.analysis.facts);
        let names = (0..facts.len()).filter(|&name| self.spec.encloses(block, self.spec.block_of(name)));
        for name in names.clone() {
            self.distributions[name] = Distribution::new(self.family, shared, self.random);
            if facts[name].role == Role::Tests && self.family != Family::Uniform {
                self.distributions[name].size =
                    self.random.pick(&[Size::Least, Size::Least, Size::Least, Size::Few, Size::Few, Size::Most]);
            }
        }
        if self.family == Family::Lopsided {
            let counts = names.filter(|&name| facts[name].role.is_count()).collect_vec();
            if let Some(&large) = counts.get(self.random.below(counts.len())) {
                self.distributions[large].size = Size::Most;
            }
        }
    }

    /// Returns the range of the next value. For each rule with an `or`, one possible branch is picked at random.
    #[inline]
    fn range(&mut self, cursor: &mut Cursor<'_>, name: NameId) -> Option<Interval> {
        let mut range = cursor.narrower.range(&cursor.state, name, self.budget.is_fair && self.retry == 0);
        // Each position is as likely as any other to be the one that reaches a `max` or a `min`.
        for &extreme in &cursor.narrower.bounds.extremes[name] {
            let Position { index, count, row, rows } = self.position(&cursor.state, name);
            if let Some(wanted) = cursor.narrower.reaching(&cursor.state, name, extreme)
                && !(range & wanted).is_empty()
                && self.random.below_wide((count * (rows - row) - index) as u128) == 0
            {
                range = range & wanted;
            }
        }
        self.on_branches(cursor, name, range)
    }

    #[inline]
    fn on_branches(&mut self, cursor: &Cursor<'_>, name: NameId, mut range: Interval) -> Option<Interval> {
        if self.analysis.facts[name].is_below_later_count && !range.is_empty() {
            range = range.capped(self.cap);
        }
        for branches in &self.analysis.facts[name].branches {
            let view = cursor.narrower.view(&cursor.state, name);
            let parts = branches.iter().map(|branch| range & view.allowed_by(branch));
            let open = parts.filter(|part| !part.is_empty()).collect_vec();
            range = *open.get(self.random.below(open.len()))?;
        }
        (!range.is_empty()).then_some(range)
    }

    /// Caps the range if the name is a count or a size. Returns `None` if it is to be drawn as a plain value.
    fn sized(&mut self, cursor: &Cursor<'_>, name: NameId, range: Interval) -> Option<Interval> {
        match self.analysis.facts[name].role {
            Role::Value => None,
            Role::Size => (self.distributions[name].fixed_choice(20, 4) > 0 || self.family == Family::Uniform)
                .then(|| range.capped(self.cap)),
            Role::Count | Role::Tests => Some(self.budget.fit(cursor, name, range.capped(self.cap))),
        }
    }

    pub fn position(&self, state: &State<'_>, name: NameId) -> Position {
        let mut runs = self.spec.loops_around(name).map(|block| (state.runs[block].index, state.runs[block].count));
        let ((index, count), (row, rows)) = (runs.next().unwrap_or((0, 1)), runs.next().unwrap_or((0, 1)));
        Position { index, count, row, rows }
    }

    #[inline(always)]
    fn batched_value(&mut self, cursor: &mut Cursor<'_>, name: NameId) -> Option<Int> {
        let (id, column) = self.analysis.facts[name].batched?;
        let batch = &self.analysis.batches[id];
        let position = batch.row_of(&cursor.state, column).wrapping_mul(batch.names.len()).wrapping_add(column);
        if position == 0 {
            self.batched[id] = self.batched_rows(cursor, batch).unwrap_or_default();
        }
        self.batched[id].get(position)
    }

    #[cold]
    fn batched_rows(&mut self, cursor: &mut Cursor<'_>, batch: &Batch) -> Option<Numbers> {
        let (name, count) = (batch.names[0], batch.count(&cursor.state));
        let is_wanted = !batch.rules.is_empty()
            || !self.distributions[name].is_plain && self.distributions[name].fixed_choice(21, 2) == 0;
        cursor.work += if self.retry > 0 { count as usize } else { 0 };
        let range = cursor.narrower.range_anywhere(&cursor.state, name, self.budget.is_fair && self.retry == 0);
        let range = self.on_branches(cursor, name, range)?;
        if !is_wanted || count > MAX_BYTES as Int / 2 {
            return None;
        }
        batch.draw(cursor, range, &self.distributions, self.random)
    }

    /// Draws a number that no batch supplies. On the first attempt, `preferred` may pick it from the range instead.
    pub fn fresh_number(
        &mut self,
        cursor: &mut Cursor<'_>,
        name: NameId,
        attempt: usize,
        preferred: impl FnOnce(Interval, &mut Random) -> Option<Int>,
    ) -> Option<Int> {
        let facts = &self.analysis.facts[name];
        let nudges = if facts.is_prime { NUDGES_TO_A_PRIME } else { NUDGES };
        let range = self.range(cursor, name)?;
        if attempt > nudges + REDRAWS {
            return None;
        }
        match self.take_from_bags(&cursor.state, name, attempt) {
            Err(Some(Leaf::Number(number))) => return Some(number),
            Err(_) => return None,
            Ok(()) if attempt > NUDGES + 2 && facts.asked.iter().any(|asked| asked.is_first && asked.is_last) => {
                return self.absent_number(cursor, name, range);
            }
            Ok(()) => {}
        }
        let range = match self.range_by_list_rules(cursor, name, range) {
            Ok(range) => range,
            Err(settled) => return settled.map(|cell| cell.number),
        };
        let sized = self.sized(cursor, name, range);
        let range = sized.unwrap_or(range);
        let nudged = self.first_attempt + (attempt as Int + 1) / 2 * if attempt % 2 == 1 { 1 } else { -1 };
        let mut value = match attempt {
            0 if self.retry > 2 && self.retry % 2 == 1 => within(range, self.random),
            0 if sized.is_some() => self.distributions[name].size(range, self.random),
            0 => preferred(range, self.random).unwrap_or_else(|| self.drawn_value(cursor, name, range)),
            1 if !cursor.narrower.bounds.pins[name].is_empty() => range.nearest(nudged),
            _ if range.only().is_some() && facts.branches.is_empty() => return None,
            _ if attempt <= nudges && facts.branches.is_empty() => range.nearest(nudged),
            _ => within(range, self.random),
        };
        for (total, counted) in &facts.quotas {
            let (allowed, counted) = (self.quota(cursor, name, *total, None), cursor.state.eval(counted));
            if allowed.low > 0 {
                return Some(counted);
            } else if allowed.high == 0 && value == counted {
                let goes_up = range.contains(value + 1) && (self.random.percent(50) || !range.contains(value - 1));
                value += if goes_up { 1 } else { -1 };
            }
        }
        value = self.on_stride(&cursor.state, name, value, range);
        if let Some(divisor) = facts.divisor {
            value = self.for_divisor(cursor, [name, divisor], value, range);
        }
        if attempt == 0 {
            self.first_attempt = value;
            match self.earlier.len() {
                _ if sized.is_some() => {}
                ..MAX_REMEMBERED => self.earlier.push(value),
                _ => self.earlier[1 + cursor.work % (MAX_REMEMBERED - 1)] = value,
            }
        }
        Some(value)
    }

    fn drawn_value(&mut self, cursor: &Cursor<'_>, name: NameId, range: Interval) -> Int {
        let (position, dist) = (self.position(&cursor.state, name), &self.distributions[name]);
        // Decimals often get fewer places than they may have, so that round values occur.
        let places = self.spec.names[name].places() as usize;
        let zeros = if places == 0 || dist.is_plain { 0 } else { dist.fixed_choice(22, places + 2).min(places) };
        let unit = if zeros == 0 { 1 } else { Int::pow(10, zeros as u32) };
        let coarse = if unit == 1 { range } else { range.over(Interval::point(unit)) };
        if coarse.is_empty() {
            within(range, self.random)
        } else {
            unit * dist.draw(coarse, position, &self.earlier, self.random)
        }
    }

    /// Narrows the range to keep a sorted list in order. For `x in a`, it returns `Err` with the element that was
    /// picked, and it returns `Err(None)` if no value is possible.
    fn range_by_list_rules(
        &mut self,
        cursor: &Cursor<'_>,
        name: NameId,
        mut range: Interval,
    ) -> Result<Interval, Option<Cell>> {
        for &rule in &self.analysis.facts[name].list_rules {
            match (&self.spec.rules[rule].test, cursor.state.column(rule, 0).last()) {
                (Test::List(Property::Among, _), _) => {
                    let set = cursor.state.column(rule, 1);
                    return Err(set.get(self.random.below(set.len())));
                }
                (Test::List(Property::Sorted { is_falling }, _), last) => {
                    let Position { index, count, .. } = self.position(&cursor.state, name);
                    let ahead = if *is_falling { -range } else { range };
                    let start = last.map_or(ahead.low, |last| if *is_falling { -last.number } else { last.number });
                    let ahead = ahead & Interval::from(start);
                    let ahead = ahead.capped(ahead.low + (ahead.width() / (count - index) as Int * 2).max(2));
                    range = if *is_falling { -ahead } else { ahead };
                }
                _ => {}
            }
        }
        if range.is_empty() { Err(None) } else { Ok(range) }
    }

    /// Returns how many occurrences the next value may add to a `count` total, so that the total ends within its
    /// bounds.
    fn quota(&mut self, cursor: &Cursor<'_>, name: NameId, total: NameId, is_last: Option<bool>) -> Interval {
        let (left, others) = cursor.narrower.left_of(&cursor.state, name, total);
        let draw = is_last.map_or_else(
            || within(Interval::new(0, others.low), self.random),
            |is_last| if is_last { 0 } else { others.low },
        );
        // The next value gets an equal share of what is left, and `draw` decides how that is rounded.
        let share = |left: Int| (left.max(0) + draw) / (others.low + 1);
        Interval::new(share(left.low), share(left.high))
    }

    fn spelled(
        &mut self,
        cursor: &Cursor<'_>,
        name: NameId,
        letters: &[u8],
        length: usize,
        dist: &Distribution,
    ) -> Vec<u8> {
        let facts = &self.analysis.facts[name];
        let quotas = facts.quotas.iter().map(|(total, letter)| (*total, cursor.state.eval(letter) as u8));
        let quotas = quotas.filter(|(_, letter)| letters.contains(letter)).collect_vec();
        // A letter that may occur only a few times, such as the start of a maze, is left out here and placed
        // afterwards.
        let is_scarce = |letter: &u8| {
            quotas.iter().any(|(total, own)| own == letter && cursor.narrower.bounds.ranges[*total].high < 10)
        };
        let drawn = letters.iter().copied().filter(|letter| !is_scarce(letter)).collect_vec();
        let free = letters.iter().copied().filter(|letter| quotas.iter().all(|(_, own)| own != letter)).collect_vec();
        let Position { index, count, .. } = self.position(&cursor.state, name);
        let row = (count > 1 && !self.analysis.is_test[self.spec.block_of(name)]).then_some((index, count));
        let earlier = self.earlier_word.map(|other| cursor.state.latest[other]);
        let earlier = earlier.and_then(|cell| cursor.state.text.get(cell.start..cell.start + cell.number as usize));
        let alphabet = if drawn.is_empty() { letters } else { &drawn };
        let mut word = words::fill(alphabet, length, dist, row, earlier.unwrap_or_default(), self.random);
        self.fit_region(&cursor.state, name, &mut word, alphabet, dist);
        for (nth, &(total, letter)) in quotas.iter().enumerate() {
            // In a design, such letters go first and last in turn, which keeps a start and a goal far apart.
            let is_last =
                dist.string_shape.map_or_else(|| words::placement(dist, letter.into()), |_| Some(nth % 2 == 1));
            let has = word.iter().filter(|&&found| found == letter).count() as Int;
            let allowed = self.quota(cursor, name, total, is_last);
            let wanted = if is_scarce(&letter) { within(allowed, self.random) } else { allowed.nearest(has) };
            let others = || letters.iter().copied().filter(|&other| other != letter).collect();
            let mut spare: Vec<u8> = if free.is_empty() { others() } else { free.clone() };
            // A cell stays on its side of a connected region's border.
            spare.retain(|other| facts.region.contains(other) == facts.region.contains(&letter));
            words::set_count(&mut word, letter, wanted.min(length as Int) as usize, &spare, is_last, self.random);
        }
        if facts.is_balanced {
            words::balance(&mut word, letters, dist, self.random);
        }
        if letters.contains(&b' ') {
            words::tidy_spaces(&mut word, letters, self.random);
        }
        word
    }

    /// Returns the most repetitions that an `until` block may have.
    pub fn most_repetitions(&self, cursor: &Cursor<'_>, block: BlockId) -> Int {
        self.budget.repetitions(cursor, block).clamp(1, self.cap.clamp(1, MAX_UNCOUNTED))
    }

    /// Moves a value to a near one that meets a rule `x % m == r`, or to an even length for balanced brackets.
    fn on_stride(&self, state: &State<'_>, name: NameId, value: Int, range: Interval) -> Int {
        let facts = &self.analysis.facts[name];
        let stride = facts.stride.as_ref().map(|(modulus, remainder)| (state.eval(modulus), state.eval(remainder)));
        let Some((modulus @ 1.., remainder)) = stride.or(facts.is_balanced.then_some((2, 0))) else { return value };
        let below = value - (value - remainder).rem_euclid(modulus);
        [below, below + modulus].into_iter().find(|&near| range.contains(near)).unwrap_or(value)
    }
}

impl Choices for SwarmChooser<'_> {
    const RETRIES: usize = 40;

    #[inline]
    fn begin_repetition(&mut self, state: &State<'_>, block: BlockId, retry: usize) {
        self.retry = retry;
        self.spec.blocks[block].lists.iter().for_each(|&rule| self.seen[rule] = HashSet::new());
        self.spec.blocks[block].lists.iter().for_each(|&rule| self.pools[rule] = Pool::default());
        if retry > 0 {
            self.pools.iter_mut().for_each(|pool| pool.bag.rewind(state.text.len()));
        }
        let is_new_test = self.analysis.is_test[block] && self.varies && state.runs[block].index > 0;
        if is_new_test || retry > 0 && self.analysis.is_test[block] {
            self.draw_distributions(block);
        }
    }

    fn repetitions(&mut self, cursor: &Cursor<'_>, block: BlockId) -> usize {
        let most = self.most_repetitions(cursor, block);
        let some = 1 + spread(most - 1, self.random);
        self.random.pick(&[1, some, some, most]) as usize
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        let mut ticket = self.random.below(alternatives.iter().map(|&one| self.weights[one]).sum());
        if self.retry == 0 {
            for &one in alternatives {
                let Some(left) = ticket.checked_sub(self.weights[one]) else { return one };
                ticket = left;
            }
        }
        self.random.pick(alternatives)
    }

    #[inline(always)]
    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int> {
        if attempt == 0
            && let Some(value) = self.batched_value(cursor, name)
            && self.retry < 2
        {
            self.first_attempt = value;
            return Some(value);
        }
        self.fresh_number(cursor, name, attempt, |_, _| None)
    }

    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        let Kind::Word(alternatives) = &self.spec.names[name].kind else { return None };
        let range = self.range(cursor, name)?;
        if attempt > REDRAWS {
            return None;
        } else if let Err(settled) = self.range_by_list_rules(cursor, name, range) {
            return settled.map(|cell| cursor.state.word(cell).to_vec());
        } else if let Err(settled) = self.take_from_bags(&cursor.state, name, attempt) {
            return if let Some(Leaf::Word(word)) = settled { Some(word) } else { None };
        }
        let mut dist = self.distributions[name].clone();
        if attempt > 0 || self.retry > 2 {
            (dist.window, dist.shape, dist.size) = (Window::Whole, Shape::Uniform, Size::Any);
            (dist.string_shape, dist.is_plain) = (None, true);
        }
        let lengths =
            |(least, most): (Expr, Expr)| range & Interval::new(cursor.state.eval(&least), cursor.state.eval(&most));
        let open = alternatives.iter().map(|pieces| (pieces, lengths(length_of(pieces))));
        let open = open.filter(|(_, range)| !range.is_empty()).collect_vec();
        let keeps_one_pattern = matches!(dist.shape, Shape::Equal | Shape::Outlier);
        let index = if keeps_one_pattern { dist.fixed_choice(23, open.len()) } else { self.random.below(open.len()) };
        let &(pieces, range) = open.get(index)?;
        let range = self.sized(cursor, name, range)?;
        let length = dist.size(range, self.random);
        let length =
            Some(self.on_stride(&cursor.state, name, length, range)).filter(|&length| length <= MAX_BYTES as Int)?;
        let parts = pieces.iter().zip(cursor.state.piece_lengths(pieces, length as usize)?);
        let word =
            parts.flat_map(|(piece, length)| self.spelled(cursor, name, &piece.letters, length, &dist)).collect();
        self.earlier_word = Some(name);
        Some(match self.analysis.facts[name].inside {
            Some(Expr::Inside(part, whole, is_unbroken)) if part != whole => {
                let other = cursor.state.word(cursor.state.latest[if name == part { whole } else { part }]);
                substrings::fitted(word, other, name == part, is_unbroken, self.random)
            }
            _ => word,
        })
    }

    fn rows(&self, block: BlockId) -> Option<&[i32]> {
        let (id, batch) = self.analysis.batches.iter().find_position(|batch| batch.is_run_of(block))?;
        let has_no_list_rules = batch
            .names
            .iter()
            .all(|&name| self.analysis.facts[name].list_rules.is_empty() && self.analysis.facts[name].asked.is_empty());
        if let Numbers::Narrow(rows) = &self.batched[id] { has_no_list_rules.then_some(rows) } else { None }
    }

    #[inline]
    fn keeps(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.is_legal(state, name)
            && self.analysis.facts[name].list_rules.iter().all(|&rule| {
                let Test::List(Property::Distinct | Property::Permutation, names) = &self.spec.rules[rule].test else {
                    return true;
                };
                let mut hasher = DefaultHasher::new();
                let row = names
                    .iter()
                    .position(|&one| self.spec.read_with(one) == name)
                    .map_or(0, |column| state.column(rule, column).len() - 1);
                for (column, &one) in names.iter().enumerate() {
                    match state.column(rule, column).get(row) {
                        Some(cell) if self.spec.names[one].is_word() => state.word(cell).hash(&mut hasher),
                        cell => cell.map(|cell| cell.number).hash(&mut hasher),
                    }
                }
                self.seen[rule].insert(hasher.finish())
            })
    }
}
