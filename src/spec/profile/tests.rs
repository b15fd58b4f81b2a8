use itertools::Itertools;

use crate::model::{InputShape, Scale};
use crate::spec::tests::spec;
use crate::support::random::Key;

const TREE: &str = "n q\nn-1 times:\n  u v w\nq times:\n  a b\ntree(u, v)\n2 <= n <= 2000\n1 <= q <= 2000\n\
                    1 <= u, v, a, b <= n\n1 <= w <= 10^9\na != b";

fn described(shapes: &[InputShape]) -> String {
    shapes.iter().join("; ")
}

/// The shapes of each design that pairs the kinds of a spec.
fn rows(text: &str) -> Vec<String> {
    let (spec, random) = (spec(text), &mut Key::new("tests").stream(0));
    let breadth = spec.breadth(random);
    let profile =
        |row: usize| spec.profile(&spec.designed(&breadth.row(row), usize::MAX, random).unwrap().0.text).unwrap();
    let profiles = (0..breadth.rows()).map(profile).collect_vec();
    assert!(profiles.iter().all(|profile| profile.scale == Some(Scale::Max)));
    profiles.iter().map(|profile| described(&profile.shapes)).collect()
}

#[test]
fn a_written_input_is_measured_as_it_is() {
    let edges = (2..=10).map(|leaf| format!("{leaf} 1 {leaf}\n")).join("");
    let profile = spec(TREE).profile(format!("10 8\n{edges}{}", "2 3\n".repeat(8)).as_bytes()).unwrap();
    assert_eq!((&*profile.sizes, profile.scale), ("n = 10, q = 8", Some(Scale::Small)));
    assert_eq!(described(&profile.shapes), "u–v a star; w rising; a–b all the same");
}

#[test]
fn each_kind_of_tree_meets_each_kind_of_query_and_of_weight() {
    let rows = rows(TREE);
    assert!(rows.len() <= 14, "{rows:#?}");
    for wanted in [["a path", "far apart"], ["a path", "a–b varied"], ["a star", "w high"], ["a star", "few values"]]
    {
        assert!(rows.iter().any(|row| wanted.iter().all(|part| row.contains(part))), "{wanted:?} in {rows:#?}");
    }
    assert!(rows.iter().all(|row| !row.contains(InputShape::REPEATED)));
}

#[test]
fn a_subtask_is_not_expected_to_have_what_its_rules_forbid() {
    let expected = |rules: &str| described(&spec(&format!("{TREE}\n{rules}")).expected_shapes());
    assert!(["a path", "a star", "a bushy tree", "w few values"].iter().all(|shape| expected("").contains(shape)));
    let line = expected("u == index(u)\nv == u + 1");
    assert!(line.contains("a path") && line.contains("close together") && !line.contains("star"), "{line}");
    assert!(rows(&format!("{TREE}\na == 1")).iter().all(|row| !row.contains(InputShape::REPEATED)));
}

#[test]
fn rules_that_force_the_shape_of_a_tree_still_give_tests_of_full_size() {
    for (rules, shape) in [("u == index(u)\nv == u + 1", "a path"), ("u == 1", "a star")] {
        let rows = rows(&format!("{}\n{rules}", TREE.replace("2000", "20000")));
        assert!(rows.len() > 3 && rows.iter().all(|row| row.contains(shape)), "{rows:#?}");
    }
}

#[test]
fn a_count_below_another_is_not_always_equal_to_it() {
    let (spec, random) =
        (spec("n k\na[n]\nb[k]\n1 <= k <= n <= 900\n-9 <= a, b <= 9"), &mut Key::new("tests").stream(0));
    let breadth = spec.breadth(random);
    let text = |row: usize| spec.designed(&breadth.row(row), usize::MAX, random).unwrap().0.text;
    let profiles = (0..breadth.rows()).map(text).map(|text| spec.profile(&text).unwrap()).collect_vec();
    for (sizes, shape) in [("n = 900, k = 900", "a all least"), ("n = 900, k = 450", ""), ("n = 900, k = 30", "")] {
        assert!(
            profiles.iter().any(|one| one.sizes == sizes && described(&one.shapes).contains(shape)),
            "{profiles:#?}"
        );
    }
}

#[test]
fn counts_that_share_a_limit_take_it_in_turn() {
    let own = spec("h w\nh times:\n  a[w]\n1 <= h, w <= 900\nh * w <= 900\n1 <= a <= 9");
    let breadth = own.breadth(&mut Key::new("tests").stream(0));
    let text = |row: usize| own.designed(&breadth.row(row), usize::MAX, &mut Key::new("a").stream(0)).unwrap().0.text;
    let sizes = (0..breadth.rows()).map(|row| own.profile(&text(row)).unwrap().sizes).collect_vec();
    for wanted in ["h = 900, w = 1", "h = 30, w = 30", "h = 1, w = 900"] {
        assert!(sizes.iter().any(|one| one == wanted), "{sizes:?}");
    }
}

#[test]
fn a_parent_array_has_worst_cases_and_keywords_have_no_size() {
    let parents = spec("n\np[n-1]\n2 <= n <= 500\n1 <= p <= n\ntree(p, index(p) + 1)");
    assert!(parents.breadth(&mut Key::new("tests").stream(0)).worst_cases().len() > 2);
    let dates = spec("d month\n1 <= d <= 31\nmonth matches MAY|JUNE");
    assert_eq!(dates.profile(b"3 JUNE\n").unwrap().scale, None);
}

#[test]
fn many_tests_are_described_by_the_largest() {
    let spec = spec("t\nt times:\n  n\n  a[n]\n1 <= t <= 9\n1 <= n <= 9\n1 <= a <= 100");
    let profile = spec.profile(b"4\n8\n1 2 3 4 5 6 7 8\n7\n9 8 7 6 5 4 3\n7\n9 8 7 6 5 4 3\n1\n5\n").unwrap();
    assert_eq!((&*profile.sizes, &*described(&profile.shapes)), ("t = 4, n ≤ 8", "a rising"));
}
