//! Designs give valid inputs, and each worst case costs its algorithm a quadratic number of steps.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;

use super::graph_shapes::{Order, PATH, Topology};
use super::parameters::Choice;
use super::pivots::Pivot;
use super::values::Values;
use crate::model::Design;
use crate::spec::InputSpec;
use crate::spec::generate::numbers::Size;
use crate::spec::tests::random_specs::random_spec;
use crate::spec::tests::{COLOURED_TREES, spec};
use crate::support::random::Key;

const ROADS: &str =
    "n m\nm times:\n  u v w\n2 <= n <= 2000\n1 <= m <= 4000\n1 <= u, v <= n\n1 <= w <= 10^9\nsimple(u, v)";

fn made(own: &InputSpec, design: &Design, size: usize) -> Option<(String, String)> {
    let (drawn, summary) = own.designed(design, size, &mut Key::new("tests").stream(0))?;
    Some((String::from_utf8(drawn.text).unwrap(), summary.line))
}

/// Builds a design from choices in order. Each goes to the next parameter that offers it, and the rest stay plain.
fn design(own: &InputSpec, choices: &[Choice]) -> Design {
    let mut wanted = choices.iter().peekable();
    let taken = own.design_space().parameters.iter().map(|param| {
        let index = wanted.peek().and_then(|&choice| param.options.iter().position(|option| option == choice));
        index.inspect(|_| _ = wanted.next()).unwrap_or(0) as u8
    });
    let design = Design(taken.collect());
    assert!(wanted.next().is_none());
    design
}

#[test]
fn designs_of_random_specs_are_valid_at_every_size_and_most_can_be_made() {
    let (mut tried, mut valid) = (0, 0);
    for seed in 0..120 {
        let (text, mut random) = (random_spec(seed), Key::new("designs").stream(seed));
        let own = spec(&text);
        let mut any = || Design(own.design_options().iter().map(|&count| random.below(count.into()) as u8).collect());
        let designs = (0..own.worst_cases()).map(|ordinal| own.opening(ordinal)).chain((0..20).map(|_| any()));
        for (design, size) in designs.zip([1, 2, 3, 7, 40].into_iter().cycle()) {
            tried += 1;
            let Some((input, _)) = made(&own, &design, size) else { continue };
            own.spec.validate(input.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{input}\n{text}"));
            valid += 1;
        }
    }
    assert!(valid * 10 > tried * 8, "{valid} of {tried}");
}

#[test]
fn every_worst_case_of_usual_specs_can_be_made() {
    let others = [
        "n\np[n]\n1 <= n <= 3000\npermutation(p)",
        "n\na[n]\n1 <= n <= 3000\n-10^9 <= a <= 10^9\ndistinct(a)",
        "n\na[n]\n1 <= n <= 3000\n0 <= a <= 10^18\nsorted(a)",
        "h w\nh times:\n  row\n2 <= h, w <= 50\nrow matches [.#SE]{w}\ncount(row, \"S\") == 1\ncount(row, \"E\") == 1",
        "n q\nq times:\n  either:\n    1 i\n    2 l r\n1 <= n, q <= 3000\n1 <= i <= n\n1 <= l <= r <= n",
    ];
    let graphs = ["connected(u, v)", "acyclic(u, v)", "u < v"].map(|rule| format!("{ROADS}\n{rule}"));
    for text in others.into_iter().chain([COLOURED_TREES, ROADS]).chain(graphs.iter().map(String::as_str)) {
        let own = spec(text);
        assert!(own.worst_cases() > 10);
        for design in (0..own.worst_cases()).map(|ordinal| own.opening(ordinal)) {
            assert!(made(&own, &design, 2_000).is_some(), "{design} of\n{text}");
        }
    }
}

#[test]
fn an_input_is_described_by_what_it_holds() {
    let own = spec("n q\na[n]\nq times:\n  l r\n1 <= n, q <= 10^5\n1 <= a <= 3000\n1 <= l <= r <= n");
    let chosen = design(&own, &[Values::Rising, Values::Least, Values::Greatest].map(Choice::Values));
    assert_eq!(made(&own, &chosen, 3).unwrap().0, "3 3\n1 1001 2001\n1 3\n1 3\n1 3\n");
    assert_eq!(made(&own, &chosen, 2_000).unwrap().1, "n = 2,000, q = 2,000; a rising; every l = 1; r always greatest");
    let colliding = design(&own, &[Choice::Values(Values::Strided)]);
    assert_eq!(made(&own, &colliding, 5).unwrap().1, "n = 5, q = 5; no special shape");

    let own = spec(COLOURED_TREES);
    let chosen = design(&own, &[Choice::Size(Size::Root), Choice::Topology(PATH), Choice::Order(Order::Backward)]);
    assert_eq!(
        made(&own, &chosen, usize::MAX).unwrap().1,
        "t = 100, n ≤ 1,997, k ≤ 1,997; u–v a path, listed backward"
    );
}

fn comparisons(values: &mut [usize], pivot: Pivot) -> usize {
    let Some(last) = values.len().checked_sub(1).filter(|&last| last > 0) else { return 0 };
    let middle = last / 2;
    for (a, b) in [(0, middle), (0, last), (middle, last)] {
        if pivot.is_median && values[a] > values[b] {
            values.swap(a, b);
        }
    }
    let (value, mut low, mut high) = (values[middle], 0, last);
    if pivot.moves_to_end {
        values.swap(middle, last);
        for index in 0..=last {
            if values[index] <= value {
                values.swap(low, index);
                low += 1;
            }
        }
        low -= 1;
    }
    while !pivot.moves_to_end && low < high {
        low += values[low..].iter().take_while(|&&one| one < value).count();
        high -= values[..=high].iter().rev().take_while(|&&one| one > value).count();
        values.swap(low, high);
    }
    last + comparisons(&mut values[..low], pivot) + comparisons(&mut values[low + 1..], pivot)
}

#[test]
fn each_order_is_quadratic_for_its_quicksort() {
    for (is_median, moves_to_end) in [false, true].into_iter().cartesian_product([false, true]) {
        let pivot = Pivot { is_median, moves_to_end };
        let mut values = pivot.ranks(1_001);
        assert!(comparisons(&mut values, pivot) >= 1_000 * 1_000 / 4);
        assert_eq!(values, Vec::from_iter(0..1_001));
    }
}

fn roads(topology: Topology, order: Order) -> Vec<Vec<(usize, u64)>> {
    let own = spec(ROADS);
    let (text, _) = made(&own, &design(&own, &[Choice::Topology(topology), Choice::Order(order)]), usize::MAX).unwrap();
    let mut neighbours = vec![Vec::new(); 2_001];
    for (u, v, w) in text.split_whitespace().skip(2).map(|token| token.parse::<usize>().unwrap()).tuples() {
        neighbours[u].push((v, w as u64));
        neighbours[v].push((u, w as u64));
    }
    neighbours
}

/// Counts the edges that a shortest-path search from vertex 1 scans, using either a heap or a queue.
fn scans(neighbours: &[Vec<(usize, u64)>], has_heap: bool) -> usize {
    let (mut queue, mut heap) = (VecDeque::from([1]), BinaryHeap::from([Reverse((0, 1))]));
    let (mut distances, mut is_waiting, mut scans) = (vec![u64::MAX; 2_001], vec![false; 2_001], 0);
    distances[1] = 0;
    while let Some(from) = if has_heap { heap.pop().map(|Reverse((_, vertex))| vertex) } else { queue.pop_front() } {
        is_waiting[from] = false;
        scans += neighbours[from].len();
        for &(to, weight) in &neighbours[from] {
            if distances[from] + weight < distances[to] {
                distances[to] = distances[from] + weight;
                heap.push(Reverse((distances[to], to)));
                if !std::mem::replace(&mut is_waiting[to], true) {
                    queue.push_back(to);
                }
            }
        }
    }
    scans
}

#[test]
fn graphs_are_slow_for_a_queue_and_for_a_heap_without_a_stale_check() {
    let random = roads(Topology::Random, Order::Built);
    assert!(scans(&random, false) < 20_000 && scans(&random, true) < 20_000);
    assert!(scans(&roads(Topology::AntiSpfa, Order::Built), false) > 2_000 * 2_000);
    assert!(scans(&roads(Topology::NarrowGrid, Order::Shuffled), false) > 100_000);
    assert!(scans(&roads(Topology::AntiDijkstra, Order::Built), true) > 1_000 * 1_000);
}

#[test]
fn two_strings_have_the_same_wrapping_hash() {
    let own = spec("s\ns matches [a-z]{1,1024}");
    let all = (0..own.worst_cases()).filter_map(|ordinal| made(&own, &own.opening(ordinal), usize::MAX));
    let hash = |text: &String| text.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
    assert_eq!(all.map(|(text, _)| text).unique().duplicates_by(hash).count(), 1);
}

#[test]
fn the_first_worst_cases_of_judge_data_defeat_naive_matching_and_a_hash_table() {
    let first = |text: &str| {
        let own = spec(text);
        let designs = own.breadth(&mut Key::new("tests").stream(0)).worst_cases();
        designs.iter().take(3).map(|design| (design.clone(), made(&own, design, 1_000).unwrap().0)).collect_vec()
    };
    let texts = first("s\nt\ns matches [a-z]{1,1000}\nt matches [a-z]{1,1000}\nlen(t) <= len(s)");
    let wanted = format!("{}b\n{}b\n", "a".repeat(999), "a".repeat(499));
    assert!(texts.iter().any(|(_, input)| *input == wanted));
    let list = "n\na[n]\n1 <= n <= 1000\n1 <= a <= 10^9";
    assert_eq!(first(list)[0].0.0[..2], design(&spec(list), &[Choice::Values(Values::OneBucket)]).0);
}
