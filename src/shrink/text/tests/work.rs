//! Tests that the shrinker's own work and memory depend on the size of the text, and never on the values in it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::allocations::{Bytes, measure};
use super::*;
use crate::model::Provenance;
use crate::shrink::text::{hash, simplify};

/// Shrinks `input`. Returns the result, whether it finished in time, and the memory that it allocated.
fn shrink(input: &str, looks: usize, fails: &dyn Fn(&[u8]) -> Option<bool>) -> (String, bool, Bytes) {
    let mut attempts = Loop::new(input, looks, fails);
    let mut is_in_time = false;
    let cost = measure(|| {
        is_in_time =
            simplify(&mut attempts, None, Provenance::Edited, &|input| Ok(fails(&input.bytes).is_some())).is_ok()
    });
    (String::from_utf8(attempts.best.text()).unwrap(), is_in_time, cost)
}

fn any_text() -> impl Strategy<Value = String> {
    let edges = vec![2_000_000, 2_000_001, 1 << 31, 1 << 32, u64::MAX / 3, i64::MAX as u64, u64::MAX];
    let number = prop_oneof![4 => 0..5_u64, 2 => 0..2_000_000_u64, 2 => prop::sample::select(edges), 1 => any::<u64>()];
    let token = prop_oneof![8 => number.prop_map(|number| number.to_string()), 1 => "-?[0-9]{1,45}|[ab.é\t]{0,4}"];
    prop::collection::vec(prop::collection::vec(token, 0..4).prop_map(join), 1..6).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn huge_values_cost_little_and_the_result_is_valid(input in any_text(), salt: u64, rarity in 1..40_u64) {
        let fails = |bytes: &[u8]| match hash((salt, bytes)) {
            _ if bytes == input.as_bytes() => Some(true),
            lot => (lot % 2 == 0).then_some(lot / 2 % (rarity * rarity) == 0),
        };
        let (shrunk, is_in_time, cost) = shrink(&input, 50_000, &fails);
        prop_assert!(is_in_time && cost.total < 50 << 20 && cost.peak < 1 << 20, "{is_in_time} {cost:?}");
        prop_assert_eq!(fails(shrunk.as_bytes()), Some(true));
    }

    #[test]
    fn nothing_is_asked_after_the_deadline(input in any_text(), looks in 0..30_usize) {
        let questions = Cell::new(0);
        shrink(&input, looks, &|_| {
            questions.set(questions.get() + 1);
            None
        });
        prop_assert!(questions.get() <= looks);
    }
}

/// Checks that a large input shrinks to `minimum` with little memory. An input fails if it holds the number 7 or a `z`,
/// and `is_valid` must not allocate.
#[track_caller]
fn check_large(input: &str, minimum: &str, is_valid: fn(&mut dyn Iterator<Item = &str>) -> Option<()>) {
    let fails = |bytes: &[u8]| {
        let text = str::from_utf8(bytes).unwrap();
        let mut tokens = text.split_ascii_whitespace();
        is_valid(&mut tokens).filter(|()| tokens.next().is_none())?;
        Some(text.contains(" 7\n") || text.contains('z'))
    };
    let (shrunk, is_in_time, cost) = shrink(input, 20_000, &fails);
    let times = [cost.total / input.len(), cost.peak as usize / input.len()];
    println!("{} bytes: {times:?} times in all and at the peak", input.len());
    assert!(is_in_time && shrunk == minimum, "stopped at {:?}", &shrunk[..shrunk.len().min(200)]);
    assert!(times[0] <= 300 && times[1] <= 16, "{times:?}");
}

fn number(tokens: &mut dyn Iterator<Item = &str>, most: usize) -> Option<usize> {
    tokens.next()?.parse().ok().filter(|number| (1..=most).contains(number))
}

fn numbers(tokens: &mut dyn Iterator<Item = &str>, count: usize, most: usize) -> Option<()> {
    (0..count).try_for_each(|_| number(tokens, most).map(drop))
}

#[test]
fn long_array() {
    let input = format!("2000001\n{}7\n", "11 ".repeat(2_000_000));
    check_large(&input, "1 7\n", |tokens| number(tokens, 1 << 30).and_then(|n| numbers(tokens, n, 99)));
}

#[test]
fn long_string() {
    let input = format!("2000001\n{0}z{0}\n", "ab".repeat(500_000));
    check_large(&input, "1\nz\n", |tokens| (number(tokens, 1 << 30)? == tokens.next()?.len()).then_some(()));
}

#[test]
fn long_edge_list() {
    let edges = (1..50_000).map(|to| join([to / 2 + 1, to + 1, if to == 30_000 { 7 } else { 9 }]));
    check_large(&format!("50000\n{}", edges.collect::<String>()), "2\n1 2 7\n", |tokens| {
        let n = number(tokens, 1 << 30)?;
        (1..n).try_for_each(|_| (number(tokens, n)? < number(tokens, n)?).then(|| numbers(tokens, 1, 9))?)
    });
}

#[test]
fn many_small_tests() {
    let test = |test: usize| {
        let (n, m) = (1 + test % 2, 1 + test % 3);
        format!("{n} {m}\n{}", format!("1000 {}\n", if test == 12_345 { 7 } else { 9 }).repeat(n + m))
    };
    check_large(&format!("20000\n{}", (0..20_000).map(test).collect::<String>()), "1\n1 1\n1 1\n1 7\n", |tokens| {
        (0..number(tokens, 1 << 30)?).try_for_each(|_| {
            let lines = number(tokens, 9)? + number(tokens, 9)?;
            numbers(tokens, 2 * lines, 1000)
        })
    });
}
