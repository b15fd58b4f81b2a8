//! Lists the designs that a search tries first. Each known worst case comes once with default options for the other
//! parameters, and then again with random ones.

use itertools::Itertools;

use super::graph_shapes::{Order, PATH, STAR, Topology};
use super::parameters::{Choice, Effect, Parameter};
use super::values::Values;
use crate::model::Design;
use crate::spec::generate::numbers::Size;
use crate::spec::model::Spec;
use crate::support::random::Key;

/// Of the many patterns for a structural parameter, only these get a worst case of their own.
const STRUCTURAL: [Values; 6] =
    [Values::Greatest, Values::Least, Values::Middle, Values::Plateau, Values::NearGreatest, Values::CountingUp];

/// A worst case fixes the options of some parameters, which are given by their indices.
pub type WorstCase = Vec<(usize, Choice)>;

pub struct DesignSpace {
    pub parameters: Vec<Parameter>,
    /// The parameters that only judge data sets. A search leaves them plain.
    pub refinements: Vec<Parameter>,
    pub worst_cases: Vec<WorstCase>,
    pub largest_size: usize,
}

/// Lists the worst cases that apply to a spec, with those most likely to be slow first.
pub fn worst_cases(spec: &Spec, parameters: &[Parameter]) -> Vec<WorstCase> {
    let mut ranked: Vec<(usize, WorstCase)> = Vec::new();
    let (data, structures): (Vec<_>, Vec<_>) =
        parameters.iter().enumerate().partition(|(_, param)| param.effect == Effect::Data);
    for (rank, choice) in data.iter().flat_map(|(_, param)| param.options.iter().enumerate().skip(1)) {
        let matching = data.iter().filter(|(_, param)| param.options.contains(choice));
        ranked.push((rank, matching.map(|&(index, _)| (index, *choice)).collect()));
    }
    for (index, param) in structures {
        let others = param.options.iter().enumerate().filter(|(_, choice)| match choice {
            Choice::Values(values) => STRUCTURAL.contains(values) && **choice != param.defaults[0],
            Choice::Topology(topology) => *topology != Topology::Random,
            Choice::Order(_) => false,
            _ => **choice != param.defaults[0],
        });
        for (rank, &choice) in others {
            let Choice::Topology(topology) = choice else {
                ranked.push((2 * rank + 1, vec![(index, choice)]));
                continue;
            };
            // The weighted topologies need about twice as many edges as vertices, so the number of vertices is halved.
            let is_vertex_count = |param: &Parameter, of: &Parameter| {
                matches!(param.options[0], Choice::Size(_)) && spec.bounding(of.subject).contains(&param.subject)
            };
            let fewer = parameters.iter().positions(|other| topology.is_weighted() && is_vertex_count(other, param));
            let fewer = fewer.map(|count| (count, Choice::Size(Size::Half))).collect_vec();
            for (later, &order) in orders_for(topology).iter().enumerate() {
                let own = [(index, choice), (index + 1, Choice::Order(order))];
                ranked.push((rank + 1 + 4 * later, [&own[..], &fewer].concat()));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, case)| case).unique().collect()
}

/// Returns the edge orders worth trying for a topology. A union-find without ranks is slow on only one direction of the
/// edges, and adjacency lists may be scanned from either end, so both are covered.
fn orders_for(topology: Topology) -> &'static [Order] {
    match topology {
        PATH => &[Order::Built, Order::Turned, Order::Backward],
        STAR => &[Order::Built, Order::Turned],
        Topology::AntiSpfa => &[Order::Built, Order::Backward],
        Topology::NarrowGrid => &[Order::Shuffled],
        _ => &[Order::Built],
    }
}

pub fn opening(parameters: &[Parameter], worst_cases: &[WorstCase], ordinal: u64) -> Design {
    let case = ordinal.checked_rem(worst_cases.len() as u64).map_or(&[][..], |index| &worst_cases[index as usize]);
    let (is_first_round, mut random) = (ordinal < worst_cases.len() as u64, Key::new("an opening").stream(ordinal));
    let chosen = |(index, param): (usize, &Parameter)| {
        let own = case.iter().find(|(taken, _)| *taken == index).map(|&(_, choice)| choice);
        let percent_any = if matches!(param.options[0], Choice::Size(_)) { 10 } else { 30 };
        let choice = match own {
            _ if is_first_round => own.unwrap_or(param.defaults[0]),
            Some(choice)
                if index == case[ordinal as usize / worst_cases.len() % case.len()].0 || random.percent(50) =>
            {
                choice
            }
            _ if random.percent(percent_any) => random.pick(&param.options),
            _ => random.pick(&param.defaults),
        };
        param.options.iter().position(|&option| option == choice).unwrap_or(0) as u8
    };
    Design(parameters.iter().enumerate().map(chosen).collect())
}
