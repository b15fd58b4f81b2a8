//! Chooses each value as a design asks. Where a rule refuses that, it falls back on a random value.

use super::genes::{Choice, Mix};
use super::networks::{Edge, Form, Network, Order};
use super::values::Values;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, LARGEST};
use crate::spec::generate::aimed::Aimed;
use crate::spec::generate::lettering::Lettering;
use crate::spec::generate::numbers::Size;
use crate::spec::generate::terrain::Position;
use crate::spec::generate::traits::Role;
use crate::spec::generate::writer::{Choices, MAX_BYTES, Site};
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{BlockId, Kind, NameId};
use crate::spec::state::State;

/// Counts that can be this many times smaller than the largest shrink in step with it. Lesser ones are only capped.
const IN_STEP: Int = 10;

/// What a design asks of one name, and what came of it.
#[derive(Clone)]
pub struct Wish {
    pub size: Size,
    pub values: Values,
    pub lettering: Lettering,
    /// For the first name of a graph.
    pub form: Form,
    pub order: Order,
    together: Vec<Int>,
    pub edges: Vec<Edge>,
    /// The first name of the graph that decides this one's values.
    pub follows: Option<NameId>,
    pub latest: Int,
    /// Values that were first tried as asked, and attempts that were not.
    pub granted: usize,
    pub strayed: usize,
}

pub struct Designed<'a> {
    own: &'a InputSpec,
    aimed: Aimed<'a>,
    size: Option<Int>,
    pub wishes: Vec<Wish>,
    /// By the block of the first alternative.
    pub mixes: Vec<Mix>,
    /// The index and the count of each block's current repetition.
    pub runs: Vec<(usize, usize)>,
}

impl<'a> Designed<'a> {
    pub fn new(own: &'a InputSpec, aimed: Aimed<'a>, size: Option<Int>, choices: Vec<(usize, Choice)>) -> Self {
        let plain = Wish {
            size: Size::Most,
            values: Values::Random,
            lettering: Lettering::Random,
            form: Form::Random,
            order: Order::Built,
            together: Vec::new(),
            edges: Vec::new(),
            follows: None,
            latest: 0,
            granted: 0,
            strayed: 0,
        };
        let spec = &own.spec;
        let (mut wishes, mut mixes) = (vec![plain; spec.names.len()], vec![Mix::Random; spec.blocks.len()]);
        for (subject, choice) in choices {
            match choice {
                Choice::Size(size) => wishes[subject].size = size,
                Choice::Values(values) => wishes[subject].values = values,
                Choice::Lettering(lettering) => wishes[subject].lettering = lettering,
                Choice::Form(form) => wishes[subject].form = form,
                Choice::Order(order) => wishes[subject].order = order,
                Choice::Mix(mix) => mixes[subject] = mix,
            }
        }
        for listing in &own.analysis.listings {
            let (first, form) = (listing.names[0], wishes[listing.names[0]].form);
            if form == Form::Random {
                continue;
            }
            let weight = if form.is_weighted() { weight_after(own, &listing.names) } else { None };
            for name in listing.names.iter().copied().chain(weight) {
                wishes[name].follows = Some(first);
            }
        }
        Self { own, aimed, size, wishes, mixes, runs: vec![(0, 1); spec.blocks.len()] }
    }

    /// Tells the fallback how large the name is to be.
    fn prepare(&mut self, name: NameId, is_faithful: bool) {
        let wish = &mut self.wishes[name];
        *(if is_faithful { &mut wish.granted } else { &mut wish.strayed }) += 1;
        if self.own.analysis.traits[name].role == Role::Value {
            return;
        }
        let (own, habit) = (self.own, &mut self.aimed.habits[name]);
        (habit.size, habit.lettering) = (wish.size, Some(wish.lettering).filter(|&one| one != Lettering::Random));
        let Some(size) = self.size else { return self.aimed.cap = LARGEST };
        let largest = own.largest_size() as Int;
        let high = own.bounds.ranges[name].high.min(largest);
        let cap = if high * IN_STEP >= largest { (high * size + largest - 1) / largest } else { size };
        let shared = || own.spec.loops_around(name).fold(cap, |cap, block| cap / self.runs[block].1.max(1) as Int);
        self.aimed.cap = if own.bounds.totals[name].is_empty() { cap } else { shared() }.max(1);
    }

    fn of_graph(&mut self, site: &mut Site<'_>, name: NameId, first: NameId) -> Option<Int> {
        let listing = &self.own.analysis.listings[self.own.analysis.traits[first].listed?.0];
        let row = listing.position(&site.state);
        if row == 0 && name == first {
            let (Wish { form, order, .. }, (demands, vertices)) = (&self.wishes[first], listing.network(&site.state)?);
            let weights = weight_after(self.own, &listing.names)
                .map_or(Interval::new(1, 1 << 30), |weight| site.narrower.by_own_rules(&site.state, weight));
            let count = usize::try_from(listing.count(&site.state)).ok().filter(|&count| count <= MAX_BYTES / 4)?;
            let network = Network { form: *form, order: *order, demands, vertices, weights };
            site.work += if self.aimed.retry > 0 { count } else { 0 };
            let edges = if weights.is_empty() { None } else { network.edges(count, self.aimed.random) };
            self.wishes[first].edges = edges.unwrap_or_default();
        }
        let (ends, weight) = self.wishes[first].edges.get(row)?;
        listing.names.iter().position(|&end| end == name).map_or(*weight, |place| Some(ends[place]))
    }

    fn as_asked(&mut self, site: &mut Site<'_>, name: NameId) -> Option<Int> {
        if let Some(first) = self.wishes[name].follows {
            return self.of_graph(site, name, first).inspect(|&value| self.aimed.first_attempt = value);
        }
        let (own, wish, Position { index, count, .. }) =
            (self.own, &mut self.wishes[name], self.aimed.position(&site.state, name));
        let mut is_impossible = false;
        let number = self.aimed.fresh_number(site, name, 0, |range, random| {
            if index == 0 {
                let is_distinct = own.spec.is_distinct(name);
                wish.together = wish.values.together(range, count, is_distinct);
                // They would repeat.
                if is_distinct && wish.together.len() < count {
                    wish.together.clear();
                }
            }
            let together = index.checked_rem(wish.together.len()).map(|place| range.nearest(wish.together[place]));
            let value = together.or_else(|| wish.values.at(range, index, count, random));
            is_impossible = value.is_none();
            value
        });
        if is_impossible { None } else { number }
    }
}

/// The number that follows the ends of an edge.
fn weight_after(own: &InputSpec, ends: &[NameId]) -> Option<NameId> {
    let weight = ends[ends.len() - 1] + 1;
    let is_beside = own.spec.names.get(weight)?.place.block == own.spec.block_of(ends[0]);
    let is_number = matches!(own.spec.names[weight].kind, Kind::Number(_));
    (is_beside && is_number && own.analysis.traits[weight].role == Role::Value).then_some(weight)
}

impl Wish {
    fn is_open(&self) -> bool {
        self.values == Values::Random && self.follows.is_none()
    }
}

impl Choices for Designed<'_> {
    const RETRIES: usize = Aimed::RETRIES;

    fn begin_repetition(&mut self, state: &State<'_>, block: BlockId, retry: usize) {
        self.runs[block] = (state.runs[block].index, state.runs[block].count);
        self.aimed.begin_repetition(state, block, retry);
    }

    /// Nothing says how many tests may come, so one does.
    fn repetitions(&mut self, site: &Site<'_>, block: BlockId) -> usize {
        self.aimed.cap = self.size.unwrap_or(LARGEST);
        if self.own.analysis.is_test[block] { 1 } else { self.aimed.most_repetitions(site, block) as usize }
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        let (spec, kinds) = (&self.own.spec, alternatives.len());
        let around = spec.outward(alternatives[0]).find(|&block| spec.blocks[block].repeats());
        let (index, count) = around.map_or((0, 1), |block| self.runs[block]);
        alternatives[match self.mixes[alternatives[0]] {
            _ if self.aimed.retry > 0 => self.aimed.random.below(kinds),
            Mix::Random => self.aimed.random.below(kinds),
            Mix::InPhases => index * kinds / count,
            Mix::InPhasesBackward => kinds - 1 - index * kinds / count,
            Mix::InTurn => index % kinds,
            Mix::Only(kind) => (kind + usize::from(index > 0 && index + 1 == count)) % kinds,
        }]
    }

    fn number(&mut self, site: &mut Site<'_>, name: NameId, attempt: usize) -> Option<Int> {
        let is_first = attempt == 0 && self.aimed.retry == 0;
        self.prepare(name, is_first);
        let is_asked = is_first && !self.wishes[name].is_open();
        let asked = if is_asked { self.as_asked(site, name) } else { None };
        self.wishes[name].strayed += usize::from(is_asked && asked.is_none());
        asked.or_else(|| self.aimed.number(site, name, attempt)).inspect(|&value| self.wishes[name].latest = value)
    }

    fn word(&mut self, site: &mut Site<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        self.prepare(name, attempt == 0 && self.aimed.retry <= 2);
        self.aimed.word(site, name, attempt)
    }

    fn rows(&self, block: BlockId) -> Option<&[i32]> {
        let mut own = self.wishes.iter().enumerate().filter(|&(name, _)| self.own.spec.block_of(name) == block);
        let rows = self.aimed.rows(block)?;
        own.all(|(_, wish)| wish.is_open()).then_some(rows)
    }

    fn keeps(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.aimed.keeps(state, name)
    }
}
