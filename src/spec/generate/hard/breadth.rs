//! Lists the designs of a subtask's large tests. Each part of the input is a factor with a few kinds, such as a path or
//! a star, and the designs together hold every kind of each factor with every kind of each other one.

use itertools::Itertools;

use super::covering::covering_rows;
use super::graph_shapes::{Order, PATH, STAR, TOPOLOGIES, Topology};
use super::parameters::{Choice, Mix, Parameter, ParameterFinder};
use super::styles::{Density, Pairs, Style};
use super::values::Values;
use crate::model::Design;
use crate::spec::generate::analysis::Role;
use crate::spec::generate::numbers::Size;
use crate::spec::generate::string_shapes::{OF_GRIDS, OF_STRINGS};
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{GraphKind, NameId, Node, Property};
use crate::support::random::{Key, Random};

/// Whether the rules allow a choice is found out on an input of this size.
const PROBE_SIZE: usize = 48;
/// With more factors than this, the lightest are only varied at random, since pairing them would take too many tests.
const MAX_PAIRED: usize = 6;
/// The weights of factors. The kinds of heavier ones are paired first.
const STRUCTURE: u64 = 4;
const QUERIES: u64 = 3;
const DATA: u64 = 2;
const SINGLE: u64 = 1;

/// The choices for one name that together give it a shape. No choice at all leaves it uniformly random.
type Variant = Vec<Choice>;

struct Factor {
    subject: usize,
    weight: u64,
    /// Each kind has variants, which the designs take in turn.
    kinds: Vec<Vec<Variant>>,
}

/// The designs of one spec's judge data.
pub struct Breadth<'a> {
    spec: &'a InputSpec,
    factors: Vec<Factor>,
    /// Each row holds the variant of each factor.
    rows: Vec<Vec<Variant>>,
    forced: Vec<(usize, Choice)>,
}

impl InputSpec {
    pub fn breadth(&self, random: &mut Random) -> Breadth<'_> {
        let (finder, forced) = (self.parameter_finder(), self.forced_topologies());
        let names = (0..self.spec.names.len()).filter(|&name| !self.spec.names[name].is_hidden());
        let of_names = names.flat_map(|name| [factor(&finder, name), length(&finder, name)]).flatten();
        let mut factors = of_names.chain(mixes(self)).collect_vec();
        for Factor { subject, kinds, .. } in &mut factors {
            kinds.iter_mut().for_each(|variants| *variants = self.allowed(&forced, *subject, variants));
            kinds.retain(|variants| !variants.is_empty());
        }
        factors.retain(|factor| !factor.kinds.is_empty());
        factors.sort_by_key(|factor| std::cmp::Reverse(factor.weight));
        let paired = factors.iter().take(MAX_PAIRED).map(|factor| (factor.kinds.len(), factor.weight)).collect_vec();
        let mut uses = Vec::from_iter(factors.iter().map(|factor| vec![0; factor.kinds.len()]));
        let mut variants = |kinds: Vec<usize>| {
            let variant = |(index, factor): (usize, &Factor)| {
                let kind = kinds.get(index).copied().unwrap_or_else(|| random.below(factor.kinds.len()));
                uses[index][kind] += 1;
                factor.kinds[kind][(uses[index][kind] - 1) % factor.kinds[kind].len()].clone()
            };
            factors.iter().enumerate().map(variant).collect_vec()
        };
        // A kind's later variants need rows of their own where there are few pairs.
        let rows = covering_rows(&paired);
        let most = factors.iter().map(|factor| factor.kinds.iter().map(Vec::len).sum()).max().unwrap_or(0);
        let rows = rows.iter().cycle().take(rows.len().max(most)).cloned().map(&mut variants).collect();
        Breadth { spec: self, factors, rows, forced }
    }

    /// Gives the design with no special shape, but for those that the rules force.
    pub fn plain_design(&self) -> Design {
        self.design_with(&self.forced_topologies(), [])
    }

    /// A rule such as `v == u + 1` leaves a graph one shape, which a large random graph never finds by itself.
    fn forced_topologies(&self) -> Vec<(usize, Choice)> {
        let graphs = self.analysis.batches.iter().filter(|batch| batch.is_graph() && !batch.rules.is_empty());
        let forced = |name: usize| {
            let fitting = TOPOLOGIES.map(Choice::Topology).into_iter().find(|&one| self.allows(&[], name, &[one]))?;
            Some((name, fitting))
        };
        graphs.filter_map(|batch| forced(batch.names[0])).collect()
    }

    /// Keeps the variants that the rules allow. If they allow no shuffled one, a graph stays as it was built.
    fn allowed(&self, forced: &[(usize, Choice)], subject: usize, variants: &[Variant]) -> Vec<Variant> {
        let shuffled = variants.iter().filter(|variant| self.allows(forced, subject, variant)).cloned().collect_vec();
        if !shuffled.is_empty() {
            return shuffled;
        }
        let as_built = |variant: &Variant| {
            let (last, rest) = variant.split_last()?;
            (matches!(last, Choice::Order(_)) && self.allows(forced, subject, rest)).then(|| rest.to_vec())
        };
        variants.iter().filter_map(as_built).unique().collect()
    }

    /// Whether the spec has these choices, and its rules let an input follow them.
    fn allows(&self, forced: &[(usize, Choice)], subject: usize, variant: &[Choice]) -> bool {
        if !variant.iter().all(|&choice| self.option_of(subject, choice).is_some()) {
            return false;
        }
        let design = self.design_with(forced, [(subject, variant)]);
        let is_of_name = !variant.iter().any(|choice| matches!(choice, Choice::Mix(_)));
        let batch = self.analysis.batches.iter().find(|batch| batch.is_graph() && batch.names[0] == subject);
        let names = batch.map_or(std::slice::from_ref(&subject), |batch| &batch.names);
        let is_followed = |seed: u64| {
            let built = self.build(&design, PROBE_SIZE, &mut Key::new("a probe").stream(seed));
            built.is_some_and(|(.., plans)| !is_of_name || names.iter().all(|&name| plans[name].is_followed()))
        };
        (0..2).any(is_followed)
    }

    /// Finds the parameter that has a choice, and the choice's place among its options.
    fn option_of(&self, subject: usize, choice: Choice) -> Option<(usize, usize)> {
        let mut own = self.all_parameters().enumerate().filter(|(_, parameter)| parameter.subject == subject);
        own.find_map(|(index, parameter)| Some((index, parameter.options.iter().position(|&one| one == choice)?)))
    }

    pub(super) fn design_with<'a>(
        &self,
        forced: &[(usize, Choice)],
        variants: impl IntoIterator<Item = (usize, &'a [Choice])>,
    ) -> Design {
        let chosen = variants.into_iter().flat_map(|(subject, variant)| variant.iter().map(move |&one| (subject, one)));
        let choices = forced.iter().copied().chain(chosen);
        let mut options = vec![0; self.all_parameters().count()];
        for (index, option) in choices.filter_map(|(subject, choice)| self.option_of(subject, choice)) {
            options[index] = option as u8;
        }
        Design(options)
    }
}

impl Breadth<'_> {
    /// How many designs it takes to pair all kinds.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// How many of the first rows it takes to have each kind once.
    pub fn opening_rows(&self) -> usize {
        self.factors.iter().map(|factor| factor.kinds.len()).max().unwrap_or(1)
    }

    pub fn row(&self, row: usize) -> Design {
        self.design(self.rows[row].iter().map(Some))
    }

    /// Keeps the row's heaviest factor and draws the others afresh, in the hope of a less trivial answer.
    pub fn varied_row(&self, row: usize, random: &mut Random) -> Design {
        let is_kept = |index: usize| index == 0 && self.factors.len() > 1 && self.factors[0].weight > DATA;
        let variant = |index: usize| if is_kept(index) { &self.rows[row][0] } else { self.any_variant(index, random) };
        self.design((0..self.factors.len()).map(variant).map(Some))
    }

    /// Draws any combination, for a test of a modest size. Its counts are not all at their caps.
    pub fn any(&self, random: &mut Random) -> Design {
        let variants = Vec::from_iter((0..self.factors.len()).map(|index| self.any_variant(index, random)));
        let mut design = self.design(variants.into_iter().map(Some));
        for name in (0..self.spec.spec.names.len()).filter(|&name| self.spec.analysis.facts[name].role == Role::Count) {
            if let Some((index, option)) =
                self.spec.option_of(name, Choice::Size(Size::Any)).filter(|_| random.percent(35))
            {
                design.0[index] = option as u8;
            }
        }
        design
    }

    /// Gives the known worst cases, the likeliest first. A length or a single number that a worst case leaves open
    /// takes its default. The rest is random, or as in the first row for every second one, so that none has the same
    /// query throughout.
    pub fn worst_cases(&self) -> Vec<Design> {
        let space = self.spec.design_space();
        let subject = |&(index, _): &(usize, Choice)| space.parameters[index].subject;
        let is_query = |name: usize| self.factors.iter().any(|one| one.weight == QUERIES && one.subject == name);
        let is_about_queries = |entry: &(usize, Choice)| {
            let name = subject(entry);
            !matches!(entry.1, Choice::Mix(_)) && (is_query(name) || name > 0 && is_query(name - 1))
        };
        let is_single = |one: &Parameter| {
            matches!(one.options[0], Choice::Size(_) | Choice::Values(_))
                && !self.spec.parameter_finder().is_list(one.subject)
        };
        let design = |(rank, case): (usize, Vec<(usize, Choice)>)| {
            let is_taken = |(factor, variant): &(&Factor, &Variant)| {
                let is_mix = |choice: &Choice| matches!(choice, Choice::Mix(_));
                let is_open = case
                    .iter()
                    .all(|entry| subject(entry) != factor.subject || is_mix(&entry.1) != variant.iter().any(is_mix));
                is_open && rank % 2 == 0 && factor.weight > DATA
            };
            let base =
                self.factors.iter().zip(&self.rows[0]).map(|pair| Some(pair).filter(is_taken).map(|pair| pair.1));
            let mut design = self.design(base);
            let is_open = |&(index, one): &(usize, &Parameter)| design.0[index] == 0 && is_single(one);
            let defaults = space.parameters.iter().enumerate().filter(is_open).map(|(at, one)| (at, one.defaults[0]));
            for (index, choice) in defaults.collect_vec().into_iter().chain(case) {
                design.0[index] =
                    space.parameters[index].options.iter().position(|&one| one == choice).unwrap_or(0) as u8;
            }
            design
        };
        let is_of_keyword = |one: &Parameter| {
            !matches!(one.options[0], Choice::Mix(_)) && self.spec.spec.names[one.subject].is_keyword()
        };
        // A parent array has a topology but no order, and a keyword has no shape.
        let applies = |&(index, choice): &(usize, Choice)| {
            let is_own = |one: &Parameter| one.options.contains(&choice) && !is_of_keyword(one);
            space.parameters.get(index).is_some_and(is_own)
        };
        let cases = space.worst_cases.iter().map(|case| case.iter().copied().filter(applies).collect_vec());
        let mut cases = cases.filter(|case| !case.is_empty() && !case.iter().any(is_about_queries)).collect_vec();
        // No row has values that collide in a hash table, and with no graph to shape, few worst cases matter more.
        let collides = |case: &Vec<(usize, Choice)>| case[0].1 == Choice::Values(Values::OneBucket);
        if let Some(place) = cases.iter().position(collides)
            && self.factors.iter().all(|factor| factor.weight < STRUCTURE)
        {
            cases[..=place].rotate_right(1);
        }
        cases.into_iter().enumerate().map(design).unique().filter(|design| self.is_followed(design)).collect()
    }

    /// Whether a modest input can be made as the design asks. A large one takes seconds to fail, or to come out random.
    pub fn is_followed(&self, design: &Design) -> bool {
        let built = self.spec.build(design, 4 * PROBE_SIZE, &mut Key::new("a probe").stream(0));
        built.is_some_and(|(.., plans)| plans.iter().all(|plan| plan.is_random() || plan.is_followed()))
    }

    /// Gives a design for each of the main kinds, with all else random.
    pub(in crate::spec) fn each_kind(&self) -> impl Iterator<Item = Design> {
        let kinds = self.factors.iter().flat_map(|one| one.kinds.iter().map(move |kind| (one.subject, &kind[0])));
        kinds.map(|(subject, variant)| self.spec.design_with(&self.forced, [(subject, &variant[..])]))
    }

    fn any_variant(&self, factor: usize, random: &mut Random) -> &Variant {
        let kinds = &self.factors[factor].kinds;
        let variants = &kinds[random.below(kinds.len())];
        &variants[random.below(variants.len())]
    }

    fn design<'b>(&self, variants: impl Iterator<Item = Option<&'b Variant>>) -> Design {
        let chosen = self.factors.iter().zip(variants).filter_map(|(one, variant)| Some((one.subject, &variant?[..])));
        self.spec.design_with(&self.forced, chosen)
    }
}

fn alone<T: Copy>(choice: fn(T) -> Choice, options: &[T]) -> Vec<Variant> {
    options.iter().map(|&option| vec![choice(option)]).collect()
}

fn mixes(spec: &InputSpec) -> impl Iterator<Item = Factor> {
    spec.spec.blocks.iter().flat_map(|block| &block.steps).filter_map(|step| {
        let Node::Either(alternatives) = &step.node else { return None };
        let kinds = [&[Mix::Random][..], &[Mix::InPhases, Mix::InPhasesBackward], &[Mix::InTurn, Mix::Random]];
        let kinds = kinds.map(|mixes| alone(Choice::Mix, mixes)).into();
        Some(Factor { subject: alternatives[0], weight: STRUCTURE, kinds })
    })
}

fn factor(finder: &ParameterFinder<'_>, name: NameId) -> Option<Factor> {
    use {Style::*, Values as V};
    let (styles, values) = (|all: &[Style]| alone(Choice::Style, all), |all: &[Values]| alone(Choice::Values, all));
    let (sizes, random) = (|all: &[Size]| alone(Choice::Size, all), || vec![Variant::new()]);
    let has_graph =
        finder.analysis.batches.iter().any(|one| one.is_graph() && !one.rules.is_empty() || one.is_parent_array());
    let is_end_of_query = name > 0 && finder.starts_query(name - 1);
    let (weight, kinds) = match finder.analysis.facts[name].role {
        _ if finder.spec.names[name].is_keyword() => return None,
        _ if finder.spec.names[name].is_word() => (DATA, strings(finder, name)),
        _ if finder.starts_query(name) => (QUERIES, queries(!has_graph && !finder.is_ordered(name, name + 1))),
        _ if !finder.graph(name).is_empty() => (STRUCTURE, graphs(finder, name)),
        _ if is_end_of_query || finder.bounds.ranges[name].only().is_some() => return None,
        Role::Tests => {
            (DATA, vec![random(), sizes(&[Size::Root, Size::Few, Size::Spread]), sizes(&[Size::Most, Size::Half])])
        }
        Role::Count | Role::Size if finder.shares_a_limit(name) => {
            (STRUCTURE, vec![random(), sizes(&[Size::Root]), sizes(&[Size::Few, Size::Spread, Size::Least])])
        }
        Role::Size => (SINGLE, vec![random(), sizes(&[Size::Root, Size::Half]), sizes(&[Size::Few, Size::Spread])]),
        Role::Count if finder.vertices_for(name).is_some() => {
            use Density::*;
            (
                DATA,
                vec![
                    random(),
                    alone(Choice::Density, &[FewMore, Tree, Half]),
                    alone(Choice::Density, &[TenthMore, HalfMore]),
                ],
            )
        }
        // With `k <= n`, a `k` that is always as large as it can be would always equal `n`.
        Role::Count if finder.is_below_a_count(name) => {
            (DATA, vec![random(), sizes(&[Size::Half, Size::Root]), sizes(&[Size::Few, Size::Spread])])
        }
        Role::Count => return None,
        Role::Value if finder.values(name).is_none() => return None,
        // A designed graph starts at its least vertex, which is also its hub, and ends at its greatest.
        Role::Value if !finder.is_list(name) && finder.is_vertex(name) => {
            (DATA, vec![[random(), styles(&[Thousand])].concat(), values(&[V::Least]), values(&[V::Greatest])])
        }
        Role::Value if !finder.is_list(name) => {
            let middle = [random(), values(&[V::Middle]), styles(&[AsManyAsItems])].concat();
            let low = [styles(&[Dozen, Magnitudes]), values(&[V::Least, V::Root]), styles(&[Thousand, Few])].concat();
            (SINGLE, vec![middle, [values(&[V::Greatest]), styles(&[Top])].concat(), low])
        }
        // A range that moves with the index usually belongs to a parent array, whose greatest values make a path.
        Role::Value if finder.is_below_its_index(name) => {
            let kinds = [&[V::Greatest][..], &[V::Least], &[V::Random, V::Middle], &[V::NearGreatest, V::Plateau]];
            (STRUCTURE, kinds.map(values).into())
        }
        Role::Value => {
            let mut kinds =
                vec![random(), styles(&[Top, Ends]), styles(&[Few, AsManyAsItems, Dozen, Outlier, Thousand])];
            if finder.bounds.ranges[name].low < -1 {
                kinds[1] = styles(&[Top]);
                kinds.push([values(&[V::Least]), styles(&[Ends])].concat());
            }
            // The order of a graph's weights says little, since its edges are shuffled.
            let is_weight = name > 1
                && !finder.graph(name - 2).is_empty()
                && finder.spec.block_of(name - 2) == finder.spec.block_of(name);
            if !is_weight {
                kinds.push(styles(&[Rising, Magnitudes, Falling, Runs, NearlySorted, Terrain, Special]));
            }
            (DATA, kinds)
        }
    };
    Some(Factor { subject: name, weight, kinds })
}

/// A later string is often a pattern to find in an earlier one, so it must not always be as long as that.
fn length(finder: &ParameterFinder<'_>, name: NameId) -> Option<Factor> {
    let kinds = [&[Size::Most][..], &[Size::Half], &[Size::Root]].map(|sizes| alone(Choice::Size, sizes)).into();
    (finder.is_later_word(name) && !finder.is_list(name)).then_some(Factor { subject: name, weight: SINGLE, kinds })
}

fn strings(finder: &ParameterFinder<'_>, name: NameId) -> Vec<Vec<Variant>> {
    let of =
        |all: &[_], indices: &[usize]| alone(Choice::StringShape, &indices.iter().map(|&at| all[at]).collect_vec());
    let is_grid = finder.string_shape(name).is_some_and(|one| one.options.contains(&Choice::StringShape(OF_GRIDS[0])));
    if is_grid {
        return vec![
            of(&OF_GRIDS, &[6, 3]),
            of(&OF_GRIDS, &[1, 5, 4]),
            of(&OF_GRIDS, &[0, 7]),
            of(&OF_STRINGS, &[0, 9]),
        ];
    }
    vec![
        of(&OF_STRINGS, &[0]),
        of(&OF_STRINGS, &[9]),
        of(&OF_STRINGS, &[1, 2, 8, 7, 6]),
        of(&OF_STRINGS, &[3, 4, 10, 5, 11]),
    ]
}

/// Where the spec has no graph, pairs in any order `may_be_edges`, and so get the shapes of a graph too.
fn queries(may_be_edges: bool) -> Vec<Vec<Variant>> {
    use Pairs::*;
    let kinds = [&[Far, FromFirst, Far, ToLast][..], &[Anywhere], &[Near, AnyDistance, Late]];
    let graphs = [PATH, STAR, TOPOLOGIES[9], TOPOLOGIES[8]]
        .map(|one| vec![Choice::Topology(one), Choice::Order(Order::Relabelled)]);
    kinds.map(|all| alone(Choice::Pairs, all)).into_iter().chain(may_be_edges.then(|| graphs.into())).collect()
}

fn graphs(finder: &ParameterFinder<'_>, name: NameId) -> Vec<Vec<Variant>> {
    let is_tree =
        finder.has_rule(name, |rule| matches!(rule, Property::Graph(GraphKind::Tree, ..) | Property::Parents { .. }));
    let has_order = finder.graph(name).len() > 1;
    // These are a path; a star; a random graph or a binary tree; and the other shapes.
    let kinds: [&[usize]; 4] =
        if is_tree { [&[1], &[2], &[0, 8, 0], &[7, 6, 11, 13]] } else { [&[1, 9], &[2], &[0], &[10, 11, 12]] };
    let variants = |indices: &[usize]| {
        let orders = [Order::Rooted, Order::Scrambled, Order::Relabelled].into_iter().cycle();
        let topologies = indices.iter().cycle().take(indices.len().max(3)).map(|&index| TOPOLOGIES[index]);
        let variant = |(topology, order): (Topology, Order)| {
            let order = (has_order && topology != Topology::Random).then_some(Choice::Order(order));
            [Choice::Topology(topology)].into_iter().chain(order).collect()
        };
        topologies.zip(orders).map(variant).collect()
    };
    kinds.map(variants).into()
}
