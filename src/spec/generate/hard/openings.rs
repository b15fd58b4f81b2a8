//! The designs that are tried first: each known worst case once, and then again in other company.

use itertools::Itertools;

use super::genes::{Bearing, Choice, Gene};
use super::networks::{Form, Order, PATH, STAR};
use super::values::Values;
use crate::model::Design;
use crate::spec::generate::numbers::Size;
use crate::spec::model::Spec;
use crate::support::random::Key;

/// Of a frame's many values, those that have a theme of their own.
const FRAMING: [Values; 6] =
    [Values::Greatest, Values::Least, Values::Middle, Values::Plateau, Values::NearGreatest, Values::CountingUp];

/// Choices for some genes, by their places.
pub type Theme = Vec<(usize, Choice)>;

pub struct Repertoire {
    pub genes: Vec<Gene>,
    pub themes: Vec<Theme>,
    pub largest_size: usize,
}

/// The likeliest to be slow come first.
pub fn themes(spec: &Spec, genes: &[Gene]) -> Vec<Theme> {
    let mut ranked: Vec<(usize, Theme)> = Vec::new();
    let (data, frames): (Vec<_>, Vec<_>) =
        genes.iter().enumerate().partition(|(_, gene)| gene.bearing == Bearing::Data);
    for (rank, choice) in data.iter().flat_map(|(_, gene)| gene.options.iter().enumerate().skip(1)) {
        let takers = data.iter().filter(|(_, gene)| gene.options.contains(choice));
        ranked.push((rank, takers.map(|&(place, _)| (place, *choice)).collect()));
    }
    for (place, gene) in frames {
        let others = gene.options.iter().enumerate().filter(|(_, choice)| match choice {
            Choice::Values(values) => FRAMING.contains(values) && **choice != gene.companions[0],
            Choice::Form(form) => *form != Form::Random,
            Choice::Order(_) => false,
            _ => **choice != gene.companions[0],
        });
        for (rank, &choice) in others {
            let Choice::Form(form) = choice else {
                ranked.push((2 * rank + 1, vec![(place, choice)]));
                continue;
            };
            // With as many vertices as edges, a connected graph is hardly more than a tree.
            let is_vertex_count = |gene: &Gene, of: &Gene| {
                matches!(gene.options[0], Choice::Size(_)) && spec.bounding(of.subject).contains(&gene.subject)
            };
            let fewer = genes.iter().positions(|other| form.is_weighted() && is_vertex_count(other, gene));
            let fewer = fewer.map(|count| (count, Choice::Size(Size::Half))).collect_vec();
            for (later, &order) in orders_for(form).iter().enumerate() {
                let own = [(place, choice), (place + 1, Choice::Order(order))];
                ranked.push((rank + 1 + 4 * later, [&own[..], &fewer].concat()));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut themes: Vec<Theme> = Vec::new();
    for (_, theme) in ranked {
        if !themes.contains(&theme) {
            themes.push(theme);
        }
    }
    themes
}

/// A union–find without ranks grows a chain on one of these, whichever root it keeps. Lists of neighbours are read
/// from either end.
fn orders_for(form: Form) -> &'static [Order] {
    match form {
        PATH => &[Order::Built, Order::Turned, Order::Backward],
        STAR => &[Order::Built, Order::Turned],
        Form::Ripple => &[Order::Built, Order::Backward],
        Form::Strip => &[Order::Shuffled],
        _ => &[Order::Built],
    }
}

pub fn opening(genes: &[Gene], themes: &[Theme], ordinal: u64) -> Design {
    let theme = ordinal.checked_rem(themes.len() as u64).map_or(&[][..], |place| &themes[place as usize]);
    let (is_first_round, mut random) = (ordinal < themes.len() as u64, Key::new("an opening").stream(ordinal));
    let chosen = |(place, gene): (usize, &Gene)| {
        let own = theme.iter().find(|(taker, _)| *taker == place).map(|&(_, choice)| choice);
        let whim = if matches!(gene.options[0], Choice::Size(_)) { 10 } else { 30 };
        let choice = match own {
            _ if is_first_round => own.unwrap_or(gene.companions[0]),
            Some(choice) if place == theme[ordinal as usize / themes.len() % theme.len()].0 || random.percent(50) => {
                choice
            }
            _ if random.percent(whim) => random.pick(&gene.options),
            _ => random.pick(&gene.companions),
        };
        gene.options.iter().position(|&option| option == choice).unwrap_or(0) as u8
    };
    Design(genes.iter().enumerate().map(chosen).collect())
}
