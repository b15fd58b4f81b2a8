//! Chooses each value as a design asks, and falls back on a random value where a rule forbids that.

use super::graph_shapes::{Edge, GraphDesign, Order, Topology};
use super::parameters::{Choice, Mix, ParameterFinder};
use super::styles::{Density, Pairs, Style};
use super::values::Values;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Expr, Int, MAX_VALUE};
use crate::spec::generate::analysis::Role;
use crate::spec::generate::numbers::{Size, within};
use crate::spec::generate::string_shapes::StringShape;
use crate::spec::generate::swarm::SwarmChooser;
use crate::spec::generate::terrain::Position;
use crate::spec::generate::writer::{Choices, Cursor, MAX_BYTES};
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{BlockId, Kind, NameId};
use crate::spec::state::State;

/// When a design is scaled down, a count whose bound is within this factor of the largest bound shrinks in proportion.
/// Smaller counts are only capped.
const IN_STEP: Int = 10;

/// Holds what a design asks of one name, and records how far the input followed it.
#[derive(Clone, Default)]
pub struct NamePlan {
    pub size: Size,
    pub values: Values,
    pub string_shape: StringShape,
    /// The topology and the order are used only for the first name of a graph's edges.
    pub topology: Topology,
    pub order: Order,
    pub style: Option<Style>,
    /// This is set for a count of edges, with the name that counts the vertices.
    density: Option<(Density, NameId)>,
    /// This is set for the first end of a query.
    pub query: Option<Query>,
    /// This is set for the second end, once the first has been drawn.
    other_end: Option<Int>,
    together: Vec<Int>,
    pub edges: Vec<Edge>,
    /// If a designed graph supplies this name's values, this is the first name of that graph.
    pub follows: Option<NameId>,
    pub latest: Int,
    /// This counts the values that were tried as planned, and `off_plan` counts the attempts that fell back on random
    /// ones.
    pub as_planned: usize,
    pub off_plan: usize,
}

#[derive(Clone)]
pub struct Query {
    pub pairs: Pairs,
    range: (Expr, Expr),
    is_ordered: bool,
}

pub struct DesignChooser<'a> {
    pub parsed: &'a InputSpec,
    swarm: SwarmChooser<'a>,
    size: Option<Int>,
    pub plans: Vec<NamePlan>,
    /// The vertices of the latest designed graph that has rules, in the order in which they were added.
    vertices: Vec<Int>,
    /// This is indexed by the block of the first alternative of each `either`.
    pub mixes: Vec<Mix>,
    /// For each block, this holds the index of the current repetition and the number of repetitions.
    pub runs: Vec<(usize, usize)>,
}

impl<'a> DesignChooser<'a> {
    pub fn new(
        parsed: &'a InputSpec,
        swarm: SwarmChooser<'a>,
        size: Option<Int>,
        choices: Vec<(usize, Choice)>,
    ) -> Self {
        let (spec, finder) = (&parsed.spec, parsed.parameter_finder());
        let mut plans = vec![NamePlan::default(); spec.names.len()];
        let mut mixes = vec![Mix::Random; spec.blocks.len()];
        for (subject, choice) in choices {
            match choice {
                Choice::Plain => {}
                Choice::Density(density) => {
                    plans[subject].density = finder.vertices_for(subject).map(|name| (density, name))
                }
                Choice::Style(style) => plans[subject].style = Some(style),
                Choice::Pairs(pairs) => plans[subject].query = Query::new(&finder, subject, pairs),
                Choice::Size(size) => plans[subject].size = size,
                Choice::Values(values) => plans[subject].values = values,
                Choice::StringShape(string_shape) => plans[subject].string_shape = string_shape,
                Choice::Topology(topology) => plans[subject].topology = topology,
                Choice::Order(order) => plans[subject].order = order,
                Choice::Mix(mix) => mixes[subject] = mix,
            }
        }
        for batch in &parsed.analysis.batches {
            let (first, topology) = (batch.names[0], plans[batch.names[0]].topology);
            if topology == Topology::Random || !batch.is_graph() {
                continue;
            }
            let weight = if topology.is_weighted() { weight_after(parsed, &batch.names) } else { None };
            for name in batch.names.iter().copied().chain(weight) {
                plans[name].follows = Some(first);
            }
        }
        let runs = vec![(0, 1); spec.blocks.len()];
        let mut chooser = Self { parsed, swarm, size, plans, vertices: Vec::new(), mixes, runs };
        chooser.apply_styles();
        chooser
    }

    fn apply_styles(&mut self) {
        let items = self.size.unwrap_or(self.parsed.largest_size() as Int);
        for (name, style) in self.plans.iter().enumerate().filter_map(|(name, plan)| Some((name, plan.style?))) {
            let dist = &mut self.swarm.distributions[name];
            (dist.window, dist.shape) = style.distribution(self.parsed.bounds.ranges[name], items);
            dist.is_plain = false;
        }
    }

    /// Counts the attempt, and sets the size and the cap that the random chooser will use if the name is a count.
    fn prepare(&mut self, name: NameId, is_planned: bool) {
        let plan = &mut self.plans[name];
        *(if is_planned { &mut plan.as_planned } else { &mut plan.off_plan }) += 1;
        let analysis = &self.parsed.analysis;
        // What a design cannot shape still gets one of the random shapes, rather than always the plain one.
        if analysis.facts[name].batched.is_some_and(|(id, _)| analysis.batches[id].is_beyond_designs()) {
            let dist = &mut self.swarm.distributions[name];
            dist.tree = if let Topology::Grown(tree, _) = plan.topology { Some(tree) } else { None };
            dist.is_plain = analysis.batches.iter().any(|batch| batch.is_parent_array() && batch.names[0] == name);
        }
        if analysis.facts[name].role == Role::Value {
            return;
        }
        let (parsed, dist) = (self.parsed, &mut self.swarm.distributions[name]);
        (dist.size, dist.string_shape) = (plan.size, Some(plan.string_shape).filter(|&one| one != StringShape::Random));
        let Some(size) = self.size else { return self.swarm.cap = MAX_VALUE };
        let largest = parsed.largest_size() as Int;
        let high = parsed.bounds.ranges[name].high.min(largest);
        let cap = if high * IN_STEP >= largest { (high * size + largest - 1) / largest } else { size };
        let shared = || parsed.spec.loops_around(name).fold(cap, |cap, block| cap / self.runs[block].1.max(1) as Int);
        self.swarm.cap = if parsed.bounds.totals[name].is_empty() { cap } else { shared() }.max(1);
    }

    fn of_graph(&mut self, cursor: &mut Cursor<'_>, name: NameId, first: NameId) -> Option<Int> {
        let batch = &self.parsed.analysis.batches[self.parsed.analysis.facts[first].batched?.0];
        let row = batch.position(&cursor.state);
        if row == 0 && name == first {
            let (NamePlan { topology, order, .. }, (required, vertices)) =
                (&self.plans[first], batch.rules_and_vertices(&cursor.state)?);
            let weights = weight_after(self.parsed, &batch.names)
                .map_or(Interval::new(1, 1 << 30), |weight| cursor.narrower.by_own_rules(&cursor.state, weight));
            let count = usize::try_from(batch.count(&cursor.state)).ok().filter(|&count| count <= MAX_BYTES / 4)?;
            let graph = GraphDesign { topology: *topology, order: *order, required, vertices, weights };
            cursor.work += if self.swarm.retry > 0 { count } else { 0 };
            let edges = if weights.is_empty() { None } else { graph.edges(count, self.swarm.random) };
            let (edges, vertices) = edges.unwrap_or_default();
            self.plans[first].edges = edges;
            if !batch.rules.is_empty() {
                self.vertices = vertices;
            }
        }
        let (ends, weight) = self.plans[first].edges.get(row)?;
        batch.names.iter().position(|&end| end == name).map_or(*weight, |index| Some(ends[index]))
    }

    /// Draws both ends of a query when the first is asked for.
    fn of_query(&mut self, state: &State<'_>, name: NameId) -> Option<Int> {
        let Some(Query { pairs, range, is_ordered }) = &self.plans[name].query else {
            return self.plans[name].other_end.take();
        };
        let (low, high) = Some((state.eval(&range.0), state.eval(&range.1))).filter(|(low, high)| low <= high)?;
        let is_vertex = !is_ordered && self.vertices.len() as Int == high - low + 1;
        let label = |place: Int| if is_vertex { self.vertices[place as usize] } else { low + place };
        let mut ends = pairs.draw(high - low, self.swarm.random).map(label);
        if !is_ordered && self.swarm.random.percent(50) {
            ends.reverse();
        }
        self.plans[name + 1].other_end = Some(ends[1]);
        Some(ends[0])
    }

    fn as_asked(&mut self, cursor: &mut Cursor<'_>, name: NameId) -> Option<Int> {
        if let Some(end) = self.of_query(&cursor.state, name) {
            let mut is_moved = false;
            let number = self.swarm.fresh_number(cursor, name, 0, |range, random| {
                is_moved = !range.contains(end);
                Some(if is_moved { within(range, random) } else { end })
            });
            self.plans[name].off_plan += usize::from(is_moved);
            return number;
        }
        if let Some(first) = self.plans[name].follows {
            return self.of_graph(cursor, name, first).inspect(|&value| self.swarm.first_attempt = value);
        }
        let (parsed, plan, Position { index, count, .. }) =
            (self.parsed, &mut self.plans[name], self.swarm.position(&cursor.state, name));
        let mut is_impossible = false;
        let number = self.swarm.fresh_number(cursor, name, 0, |range, random| {
            if index == 0 {
                let is_distinct = parsed.spec.is_distinct(name);
                plan.together = plan.values.together(range, count, is_distinct);
                // Too few values would be cycled through, which a distinct list forbids.
                if is_distinct && plan.together.len() < count {
                    plan.together.clear();
                }
            }
            let together = index.checked_rem(plan.together.len()).map(|index| range.nearest(plan.together[index]));
            let value = together.or_else(|| plan.values.at(range, index, count, random));
            is_impossible = value.is_none();
            value
        });
        if is_impossible { None } else { number }
    }
}

/// Returns the number that follows the ends of an edge on the same line, which is taken to be its weight.
fn weight_after(parsed: &InputSpec, ends: &[NameId]) -> Option<NameId> {
    let weight = ends[ends.len() - 1] + 1;
    let is_beside = parsed.spec.names.get(weight)?.loc.block == parsed.spec.block_of(ends[0]);
    let is_number = matches!(parsed.spec.names[weight].kind, Kind::Number(_));
    (is_beside && is_number && parsed.analysis.facts[weight].role == Role::Value).then_some(weight)
}

impl Query {
    fn new(finder: &ParameterFinder<'_>, start: NameId, pairs: Pairs) -> Option<Self> {
        let spec = finder.spec;
        let range = spec.vertex_range(spec.blocks[spec.loops_around(start).next()?].loc.block, start, start + 1)?;
        Some(Self { pairs, range, is_ordered: finder.is_ordered(start, start + 1) })
    }
}

impl NamePlan {
    fn is_open(&self) -> bool {
        self.values == Values::Random && self.follows.is_none() && self.query.is_none() && self.other_end.is_none()
    }

    pub fn is_random(&self) -> bool {
        self.is_open() && self.style.is_none() && self.string_shape == StringShape::Random
    }

    /// Whether the rules let most of the name's values be as the design asked.
    pub fn is_followed(&self) -> bool {
        2 * self.off_plan <= self.as_planned
    }
}

impl Choices for DesignChooser<'_> {
    const RETRIES: usize = SwarmChooser::RETRIES;

    fn begin_repetition(&mut self, state: &State<'_>, block: BlockId, retry: usize) {
        self.runs[block] = (state.runs[block].index, state.runs[block].count);
        self.swarm.begin_repetition(state, block, retry);
        if self.parsed.analysis.is_test[block] {
            self.apply_styles();
        }
    }

    /// An `until` block of tests gets one large test, because the spec does not say how many are allowed.
    fn repetitions(&mut self, cursor: &Cursor<'_>, block: BlockId) -> usize {
        self.swarm.cap = self.size.unwrap_or(MAX_VALUE);
        if self.parsed.analysis.is_test[block] { 1 } else { self.swarm.most_repetitions(cursor, block) as usize }
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        let (spec, kinds) = (&self.parsed.spec, alternatives.len());
        let around = spec.outward(alternatives[0]).find(|&block| spec.blocks[block].repeats());
        let (index, count) = around.map_or((0, 1), |block| self.runs[block]);
        alternatives[match self.mixes[alternatives[0]] {
            _ if self.swarm.retry > 0 => self.swarm.random.below(kinds),
            Mix::Random => self.swarm.random.below(kinds),
            Mix::InPhases => index * kinds / count,
            Mix::InPhasesBackward => kinds - 1 - index * kinds / count,
            Mix::InTurn => index % kinds,
            Mix::Only(kind) => (kind + usize::from(index > 0 && index + 1 == count)) % kinds,
        }]
    }

    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int> {
        let is_first = attempt == 0 && self.swarm.retry == 0;
        self.prepare(name, is_first);
        if let Some((density, vertices)) = self.plans[name].density {
            self.swarm.cap = density.edges(self.plans[vertices].latest, self.swarm.random);
        }
        let is_asked = is_first && !self.plans[name].is_open();
        let asked = if is_asked { self.as_asked(cursor, name) } else { None };
        self.plans[name].off_plan += usize::from(is_asked && asked.is_none());
        asked.or_else(|| self.swarm.number(cursor, name, attempt)).inspect(|&value| self.plans[name].latest = value)
    }

    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        self.prepare(name, attempt == 0 && self.swarm.retry <= 2);
        self.swarm.word(cursor, name, attempt)
    }

    fn rows(&self, block: BlockId) -> Option<&[i32]> {
        let mut in_block = self.plans.iter().enumerate().filter(|&(name, _)| self.parsed.spec.block_of(name) == block);
        let rows = self.swarm.rows(block)?;
        in_block.all(|(_, plan)| plan.is_open()).then_some(rows)
    }

    fn keeps(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.swarm.keeps(state, name)
    }
}
