//! Tests shrinking with a spec, which gives the input's true structure.

use super::Loop;
use crate::model::{Output, Provenance};
use crate::shrink::text::simplify;
use crate::spec::InputSpec;
use crate::spec::tests::random_specs::random_spec;
use crate::spec::tests::{COLOURED_TREES, inputs, spec};

/// Shrinks `input`, and returns the result with the number of runs. `Loop` panics if it is given an invalid input.
fn shrunk(own: &InputSpec, input: &str, fails: &dyn Fn(&str) -> bool) -> (String, usize) {
    let judge = |bytes: &[u8]| own.spec.accepts(bytes).then(|| fails(str::from_utf8(bytes).unwrap()));
    let mut attempts = Loop::new(input, usize::MAX, &judge);
    simplify(&mut attempts, Some(own), Provenance::Edited, &|input| Ok(own.spec.accepts(&input.bytes))).unwrap();
    (String::from_utf8(attempts.best.text()).unwrap(), attempts.calls)
}

#[test]
fn what_is_shrunk_is_valid_and_about_as_small_as_any_input() {
    let tokens = |text: &str| Output::tokens(text.as_bytes()).count();
    for seed in 0..72 {
        let own = spec(&random_spec(seed));
        let least = inputs(&own, Some(1), 21).iter().map(|input| tokens(input)).min().unwrap();
        let largest = inputs(&own, Some(9), 7).into_iter().max_by_key(String::len).unwrap();
        let (result, _) = shrunk(&own, &largest, &|_| true);
        assert!(own.spec.accepts(result.as_bytes()) && tokens(&result) <= least + 4, "{result}\n{}", random_spec(seed));
    }
}

#[test]
fn a_vertex_of_degree_three_is_found_in_many_large_trees() {
    let own = spec(COLOURED_TREES);
    let has_fork = |text: &str| {
        let mut lines = text.lines().skip(1).map(|line| line.split(' ').collect::<Vec<&str>>());
        std::iter::from_fn(|| {
            let vertices: usize = lines.next()?[0].parse().unwrap();
            Some(itertools::Itertools::counts(lines.by_ref().take(vertices).skip(1).flatten()))
        })
        .any(|degrees| degrees.values().any(|&degree| degree > 2))
    };
    let failing = Vec::from_iter(inputs(&own, Some(300), 14).into_iter().filter(|input| has_fork(input)));
    assert!(failing.len() > 5);
    for input in failing {
        let (result, runs) = shrunk(&own, &input, &has_fork);
        assert!(result.starts_with("1\n4 1\n1 1 1 1\n") && runs < 150, "{result} in {runs} runs");
    }
}
