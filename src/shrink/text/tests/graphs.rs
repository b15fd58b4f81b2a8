//! Tests shrinking trees and graphs, which must stay connected and simple.

use super::*;

#[test]
fn tree_with_data_on_its_vertices() {
    let generate = |r: &mut Random| {
        format!("120\n{}{}", list(r, 120, 1, 100), tree(r, 120).into_iter().map(join).collect::<String>())
    };
    let format: Format = |r| {
        let [n] = r.line(1, 1000)?;
        let (values, edges) = (r.list(n, 1, 100)?, r.rows(n - 1, 2, 1, n).filter(|edges| is_connected(n, edges))?);
        Some(edges.iter().any(|edge| edge.iter().all(|&end| values[end as usize - 1] > 80)))
    };
    check(generate, format, &["2\n81 81\n1 2\n"], 350, 1100);
}

#[test]
fn connected_simple_graph_with_weights() {
    let generate = |r: &mut Random| {
        let mut edges = tree(r, 40);
        edges.extend((0..30).map(|_| [r.between(1, 20), r.between(21, 40)]));
        edges.iter_mut().for_each(|edge| edge.sort());
        let edges = crate::shrink::text::distinct(edges).collect::<Vec<_>>();
        let lines: String = edges.iter().map(|&[a, b]| join([a, b, r.between(1, 1000)])).collect();
        format!("40 {}\n{lines}", edges.len())
    };
    let format: Format = |r| {
        let [n, m] = r.line(1, 1000)?;
        let edges = r.rows(m, 3, 1, 1000).filter(|edges| edges.iter().all(|edge| edge[0].max(edge[1]) <= n))?;
        let pairs: HashSet<_> = edges.iter().map(|edge| (edge[0].min(edge[1]), edge[0].max(edge[1]))).collect();
        let is_simple = pairs.len() == edges.len() && pairs.iter().all(|(a, b)| a != b);
        (is_simple && is_connected(n, &edges)).then_some(m >= n)
    };
    let minima = ["3 3\n1 2 1\n1 3 1\n2 3 1\n"];
    check(generate, format, &minima, 80, 1950);
}

#[test]
fn sparse_graph_is_renumbered() {
    let generate = |r: &mut Random| format!("1000000000 200\n{}", rows(r, 200, 2, 999_999_000, 1_000_000_000));
    let format: Format = |r| {
        let [n, m] = r.line(1, 1_000_000_000)?;
        let edges = r.rows(m, 2, 1, n)?;
        Some(edges.iter().any(|a| edges.iter().any(|b| a[1] == b[0] && a[0] < a[1] && b[0] < b[1])))
    };
    check(generate, format, &["3 2\n1 2\n2 3\n"], 90, 550);
}

#[test]
fn list_of_parents() {
    let generate = |r: &mut Random| format!("200\n{}", join((1..200).map(|child| r.between(1, child))));
    let format: Format = |r| {
        let [n] = r.line(2, 1000)?;
        let mut depths = vec![0];
        for parent in r.list(n - 1, 1, n)? {
            depths.push(depths.get(parent as usize - 1)? + 1);
        }
        Some(depths.contains(&4))
    };
    check(generate, format, &["5\n1 2 3 4\n"], 50, 200);
}
