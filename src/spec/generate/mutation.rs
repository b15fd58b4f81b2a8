//! Edits a value tree at random. Most edits make a coincidence, which independent random values almost never do.

use std::mem::discriminant;

use itertools::Itertools;

use super::family::{Drawn, Family};
use super::numbers::{spread, within};
use super::replay::Gaps;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, Op};
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{Kind, NameId};
use crate::spec::tree::{Leaf, Place, Slot, ValueTree};
use crate::support::random::Random;

/// A count that an edit leaves open is drawn up to this size.
const NEW_COUNT_CAP: usize = 4;

/// Values that the programs mention, and that an input may therefore need.
#[derive(Clone, Default)]
pub struct Dictionary {
    pub numbers: Vec<Int>,
    pub words: Vec<Vec<u8>>,
}

/// What a mutation may use, and how far it may go.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub dictionary: &'a Dictionary,
    /// The answer to the input that is mutated, if it is a number.
    pub answer: Option<Int>,
    /// No count or string is made to grow past this.
    pub cap: usize,
}

struct Mutator<'a> {
    parsed: &'a InputSpec,
    tree: ValueTree,
    hints: Hints<'a>,
    random: &'a mut Random,
}

impl InputSpec {
    /// Gives a valid input that is a few edits away from a tree, or `None` if those edits broke a rule.
    pub fn mutant(&self, tree: &ValueTree, hints: Hints<'_>, random: &mut Random) -> Option<Drawn> {
        let edits = random.pick(&[1, 1, 1, 2, 2, 3, 5]);
        let mut mutator = Mutator { parsed: self, tree: tree.clone(), hints, random };
        (0..edits).for_each(|_| mutator.edit());
        mutator.finish()
    }

    /// Gives a valid input with an item less. It often has another edit too, since removing an item alone may undo the
    /// coincidence that a failure needs.
    pub fn smaller_mutant(&self, tree: &ValueTree, random: &mut Random) -> Option<Drawn> {
        let hints = Hints { dictionary: &Dictionary::default(), answer: None, cap: 0 };
        let mut mutator = Mutator { parsed: self, tree: tree.clone(), hints, random };
        let (count, mut order) = mutator.any_list().filter(|(_, order)| !order.is_empty())?;
        order.remove(mutator.random.below(order.len()));
        mutator.tree.rearrange(&self.spec, &count, &order);
        (0..mutator.random.below(3)).for_each(|_| mutator.edit());
        mutator.finish()
    }
}

impl Mutator<'_> {
    fn finish(self) -> Option<Drawn> {
        let family = self.random.pick(&[Family::Tiny, Family::Tiny, Family::Mixed]);
        self.parsed.replay(&self.tree, &Gaps { family, cap: Some(NEW_COUNT_CAP), fills: Vec::new() }, self.random)
    }

    fn edit(&mut self) {
        if self.random.percent(22) && self.edit_list().is_some() {
            return;
        }
        if self.random.percent(8) && self.copy_name().is_some() {
            return;
        }
        let within = if self.random.percent(12) { self.copy_item().unwrap_or_default() } else { Vec::new() };
        let parsed = self.parsed;
        let is_editable = |slot: Slot| match slot {
            Slot::Name(name) => parsed.spec.names[name].is_word() || !parsed.analysis.facts[name].role.is_count(),
            other => matches!(other, Slot::Taken(_)),
        };
        let Some(place) = self.any_place(&within, is_editable) else {
            self.edit_list();
            return;
        };
        match (place.0, self.tree.leaves[&place].clone()) {
            (Slot::Name(name), Leaf::Word(word)) => {
                let word = self.other_word(name, &place, word);
                self.tree.leaves.insert(place, Leaf::Word(word));
            }
            (Slot::Name(name), Leaf::Number(_)) if self.random.percent(25) => self.edit_column(name, &place),
            (Slot::Name(name), Leaf::Number(number)) => {
                let number = self.other_number(name, &place, number);
                self.tree.leaves.insert(place, Leaf::Number(number));
            }
            _ => _ = self.tree.leaves.remove(&place),
        }
    }

    /// Picks a slot first, so that a lone number is edited as often as a whole array.
    fn any_place(&mut self, within: &[usize], is_wanted: impl Fn(Slot) -> bool) -> Option<Place> {
        let inside = self.tree.leaves.keys().filter(|place| place.1.starts_with(within));
        let slots = inside.clone().map(|place| place.0).dedup().filter(|&slot| is_wanted(slot)).collect_vec();
        let slot = *slots.get(self.random.below(slots.len()))?;
        let places = inside.filter(|place| place.0 == slot).collect_vec();
        Some(places[self.random.below(places.len())].clone())
    }

    /// Picks a count, and gives it with the indices of its items.
    fn any_list(&mut self) -> Option<(Place, Vec<usize>)> {
        let parsed = self.parsed;
        let count = self.any_place(&[], |slot| match slot {
            Slot::Name(name) => parsed.analysis.facts[name].role.is_count() && !parsed.spec.names[name].is_word(),
            other => matches!(other, Slot::Repetitions(_)),
        })?;
        let items = usize::try_from(self.tree.number(&count)?).ok().filter(|&items| items <= 1 << 12)?;
        Some((count, (0..items).collect()))
    }

    /// Appends a copy of an item and gives its path, so that the next edit can make it a near copy.
    fn copy_item(&mut self) -> Option<Vec<usize>> {
        let (count, mut order) = self.any_list().filter(|(_, order)| (1..self.hints.cap).contains(&order.len()))?;
        order.push(self.random.below(order.len()));
        self.tree.rearrange(&self.parsed.spec, &count, &order);
        Some([&count.1[..], &[order.len() - 1]].concat())
    }

    /// Gives one list or matrix the values of another, with its rows and its columns in another order.
    fn copy_name(&mut self) -> Option<()> {
        let is_list =
            |slot: Slot| matches!(slot, Slot::Name(name) if self.parsed.spec.loops_around(name).next().is_some());
        let slots = self.tree.leaves.keys().map(|place| place.0).dedup().filter(|&slot| is_list(slot)).collect_vec();
        let [from, to] = [(); 2].map(|()| slots.get(self.random.below(slots.len())).copied());
        let paths =
            self.tree.leaves.keys().filter(|place| Some(place.0) == from).map(|place| place.1.clone()).collect_vec();
        let orders = Vec::from_iter((0..paths.last()?.len()).map(|depth| {
            let mut order = (0..=paths.iter().map(|path| path[depth]).max().unwrap_or(0)).collect_vec();
            if self.random.percent(60) {
                self.random.shuffle(&mut order);
            }
            order
        }));
        let (from, to) = from.zip(to).filter(|(from, to)| from != to)?;
        for path in paths {
            let (leaf, moved) = (
                self.tree.leaves[&(from, path.clone())].clone(),
                path.iter().zip(&orders).map(|(&at, order)| order[at]),
            );
            if let Some(old) = self
                .tree
                .leaves
                .get_mut(&(to, moved.collect()))
                .filter(|old| discriminant(&**old) == discriminant(&leaf))
            {
                *old = leaf;
            }
        }
        Some(())
    }

    fn edit_list(&mut self) -> Option<()> {
        let (count, mut order) = self.any_list()?;
        let (items, [a, b]) = (order.len(), [(); 2].map(|()| self.random.below(order.len())));
        let may_grow = items < self.hints.cap;
        match self.random.below(9) {
            0 | 1 if may_grow => order.insert(self.random.pick(&[a, items]), items),
            _ if items == 0 => return None,
            2 if may_grow => order.insert(self.random.pick(&[a, b, items]), a),
            3 if 2 * items <= self.hints.cap => order.extend_from_within(a..),
            4 => order[a] = b,
            5 => order.swap(a, b),
            6 => order[a.min(b)..].reverse(),
            7 => return self.relabel(&count),
            _ => _ = order.remove(a),
        }
        self.tree.rearrange(&self.parsed.spec, &count, &order);
        Some(())
    }

    /// Shuffles the numbers by which other values refer to the items of a count, such as the vertices of a graph.
    fn relabel(&mut self, (slot, scope): &Place) -> Option<()> {
        let (spec, &Slot::Name(count)) = (&self.parsed.spec, slot) else { return None };
        let refers = |(slot, path): &Place| matches!(*slot, Slot::Name(name) if path.starts_with(scope) && spec.bounding(name).contains(&count));
        let places = self.tree.leaves.keys().filter(|place| refers(place)).cloned().collect_vec();
        let labels = places.iter().filter_map(|place| self.tree.number(place)).unique().collect_vec();
        let mut shuffled = labels.clone();
        self.random.shuffle(&mut shuffled);
        for place in places {
            let label = shuffled[labels.iter().position(|&label| Some(label) == self.tree.number(&place))?];
            self.tree.leaves.insert(place, Leaf::Number(label));
        }
        (!labels.is_empty()).then_some(())
    }

    /// Gives the places of a slot that lie in the same test as `near`.
    fn column(&self, slot: Slot, near: &Place) -> Vec<Place> {
        let (spec, analysis) = (&self.parsed.spec, &self.parsed.analysis);
        let has_tests = (0..spec.blocks.len()).any(|block| analysis.repeats_tests(spec, block));
        let is_near = |path: &[usize]| !has_tests || path.is_empty() || path.first() == near.1.first();
        self.tree.leaves.keys().filter(|(own, path)| *own == slot && is_near(path)).cloned().collect()
    }

    fn numbers_near(&mut self, near: &Place) -> Vec<Int> {
        let spec = &self.parsed.spec;
        let other = self.any_place(&[], |slot| matches!(slot, Slot::Name(name) if !spec.names[name].is_word()));
        let places = other.map(|other| self.column(other.0, near)).unwrap_or_default();
        places.iter().filter_map(|place| self.tree.number(place)).pad_using(1, |_| 0).collect()
    }

    fn other_number(&mut self, name: NameId, place: &Place, old: Int) -> Int {
        let (range, off) = (self.parsed.bounds.ranges[name], self.random.pick::<Int>(&[0, 0, 0, 1, -1]));
        let literals =
            self.hints.dictionary.numbers.iter().copied().filter(|&literal| range.contains(literal)).collect_vec();
        let unit = Int::pow(10, self.parsed.spec.names[name].places());
        match self.random.below(20) {
            0..=2 => old + self.random.pick(&[1, -1, 1, -1, 2, -2, unit, -unit]),
            3 => self.random.pick(&[range.low + off.abs(), range.high - off.abs(), Interval::ALL.high, off]),
            4 => {
                range.nearest(0)
                    + spread(range.width(), self.random) * if range.low < 0 { self.random.pick(&[1, -1]) } else { 1 }
            }
            5 | 6 => range.nearest(0) + within(Interval::new(range.low.signum().min(0) * 12, 12), self.random),
            7..=9 if !literals.is_empty() => self.random.pick(&literals) * unit + off,
            10 if self.hints.answer.is_some() => self.hints.answer.unwrap_or(0) + off,
            11 if old >= 10 => {
                let unit = Int::pow(10, self.random.below(old.ilog10() as usize + 1) as u32);
                old + unit * (self.random.below(10) as Int - old / unit % 10)
            }
            _ => self.coincidence(place) + off,
        }
    }

    /// Gives a value that a program might compute from the others of the same test.
    fn coincidence(&mut self, place: &Place) -> Int {
        let (all, others) = (self.numbers_near(place), self.numbers_near(place));
        let (a, b) = (self.random.pick(&all), self.random.pick(&others));
        let sum = |values: &mut dyn Iterator<Item = Int>| values.fold(0, |sum, value| Op::Add.apply(sum, value));
        let times = |a: Int, b: Int| Op::Multiply.apply(a, b);
        match self.random.below(16) {
            0..=2 => a,
            3 => a + b,
            4 => (a - b).abs(),
            5 => times(a, b),
            6 => self.random.pick(&[-a, a / 2, 2 * a, 3 * a, a ^ b, a.abs().isqrt()]),
            7 | 8 => sum(&mut all.iter().copied()),
            9 => sum(&mut all[..=self.random.below(all.len())].iter().copied()),
            10 => sum(&mut all.iter().copied().filter(|_| self.random.percent(50))),
            11 => sum(&mut all.iter().zip(&others).map(|(&a, &b)| times(a, b))),
            12 => {
                all.iter().minmax().into_option().map_or(0, |(&low, &high)| self.random.pick(&[low, high, high - low]))
            }
            13 => self.random.pick(&[all.iter().unique().count(), all.iter().filter(|&&one| one == a).count()]) as Int,
            14 => a + b - self.random.pick(&all),
            _ => times(a, a) + self.random.pick(&[0, times(b, b)]),
        }
    }

    /// Edits all values of a name. Shifting and scaling apply to its peers too, which keeps the ties among them.
    fn edit_column(&mut self, name: NameId, near: &Place) {
        let (parsed, range, places) = (self.parsed, self.parsed.bounds.ranges[name], self.column(near.0, near));
        let mut values = places.iter().filter_map(|place| self.tree.number(place)).collect_vec();
        let largest = values.iter().map(|value| value.abs()).max().unwrap_or(0).max(1);
        let (shift, factor) = match self.random.below(10) {
            0 => (range.high - largest, 1),
            1 => (0, (range.high / largest).max(1)),
            2 => (0, self.random.pick(&[2, 3, 10, -1])),
            3 => (spread(range.high.max(0), self.random), 1),
            4 => return places.iter().for_each(|place| _ = self.tree.leaves.remove(place)),
            edit => {
                match edit {
                    5 => values.fill(self.tree.number(near).unwrap_or(0)),
                    6 => values.sort_unstable(),
                    7 => self.random.shuffle(&mut values),
                    // The digits stay the same, and only the space between two numbers moves.
                    8 => {
                        if let [.., left @ (1..), right @ (10..)] = &mut values[..] {
                            let unit = Int::pow(10, right.ilog10());
                            (*left, *right) = (Op::Multiply.apply(*left, 10) + *right / unit, *right % unit);
                        }
                    }
                    _ => values.fill_with(|| self.random.pick(&[range.low, 0, range.high])),
                }
                return self.tree.leaves.extend(places.into_iter().zip(values.into_iter().map(Leaf::Number)));
            }
        };
        let is_together = self.random.percent(70);
        let is_peer = |other: NameId| {
            is_together && parsed.is_free_value(other) && parsed.bounds.ranges[other].high >= range.high / 2
        };
        for ((slot, _), leaf) in &mut self.tree.leaves {
            if let (&Slot::Name(other), Leaf::Number(number)) = (slot, leaf)
                && (other == name || is_peer(other))
            {
                *number = Op::Add.apply(Op::Multiply.apply(*number, factor), shift);
            }
        }
    }

    fn other_word(&mut self, name: NameId, place: &Place, mut word: Vec<u8>) -> Vec<u8> {
        let (spec, dictionary) = (&self.parsed.spec, self.hints.dictionary);
        let Kind::Word(alternatives) = &spec.names[name].kind else { return word };
        let letters = alternatives.iter().flatten().flat_map(|piece| piece.letters.clone()).collect_vec();
        let literals =
            dictionary.words.iter().filter(|word| word.iter().all(|letter| letters.contains(letter))).collect_vec();
        let ([a, b], length) = ([(); 2].map(|()| self.random.below(word.len())), word.len());
        let letter = match self.random.below(4) {
            0 | 1 if length > 0 => word[b],
            2 => self.random.pick(&[letters[0], letters[letters.len() - 1]]),
            _ => self.random.pick(&letters),
        };
        match self.random.below(14) {
            0 | 1 if length < self.hints.cap => word.insert(self.random.pick(&[a, length]), letter),
            2 | 3 if !literals.is_empty() => {
                let literal = self.random.pick(&literals);
                let (start, end) = self.random.pick(&[(0, length), (a, a), (a, (a + literal.len()).min(length))]);
                word.splice(start..end, literal.iter().copied());
            }
            4 | 5 => {
                let other = self.any_place(&[], |slot| matches!(slot, Slot::Name(name) if spec.names[name].is_word()));
                if let Some(Leaf::Word(copy)) =
                    other.filter(|other| other != place).and_then(|other| self.tree.leaves.get(&other))
                {
                    word.clone_from(copy);
                }
            }
            _ if length == 0 => {}
            6 => _ = word.remove(a),
            7 => word.swap(a, self.random.pick(&[b, (a + 1) % length])),
            8 => word[a.min(b)..=a.max(b)].fill(letter),
            9 => match self.random.below(4) {
                0 => word.reverse(),
                1 => word.rotate_left(a),
                2 => word.sort_unstable(),
                _ => (0..length / 2).for_each(|index| word[length - 1 - index] = word[index]),
            },
            10 if 2 * length <= self.hints.cap => word.extend_from_within(a.min(b)..=a.max(b)),
            _ => word[a] = letter,
        }
        word
    }
}
