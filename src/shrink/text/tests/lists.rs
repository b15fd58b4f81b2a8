//! Tests shrinking arrays, matrices, queries and inputs with several tests.

use super::*;

#[test]
fn array_with_a_threshold() {
    let generate = |r: &mut Random| format!("20000\n{}", list(r, 20_000, 1, 1_000_000_000));
    let format: Format = |r| {
        let [n] = r.line(1, 100_000)?;
        Some(r.list(n, 1, 1_000_000_000)?.iter().any(|&value| value > 999_000_000))
    };
    check(generate, format, &["1\n999000001\n"], 150, 200);
}

#[test]
fn two_arrays_share_a_count_and_a_bound_depends_on_it() {
    let generate = |r: &mut Random| format!("50 {}\n{}", r.between(20, 50), rows(r, 2, 50, 5, 30));
    let format: Format = |r| {
        let [n, k] = r.line(1, 100)?;
        let arrays = r.rows(2, n, 5, 30).filter(|_| k <= n)?;
        Some(k > 1 && arrays[0].iter().zip(&arrays[1]).any(|(a, b)| a == b))
    };
    check(generate, format, &["2 2\n5 5\n5 5\n"], 30, 400);
}

#[test]
fn counts_govern_one_more_and_one_fewer() {
    let generate = |r: &mut Random| format!("30\n{}{}", list(r, 29, 1, 99), list(r, 30, 1, 99));
    let format: Format = |r| {
        let [n] = r.line(2, 100)?;
        let (gaps, _) = (r.list(n - 1, 1, 99)?, r.list(n, 1, 99)?);
        Some(gaps.iter().any(|&gap| gap > 90))
    };
    check(generate, format, &["2\n91\n1 1\n"], 50, 200);
    let format: Format = |r| {
        let [degree] = r.line(0, 100)?;
        Some(r.list(degree + 1, 0, 99)?.iter().filter(|&&value| value >= 50).count() > 1)
    };
    check(|r| format!("30\n{}", list(r, 31, 0, 99)), format, &["1\n50 50\n"], 140, 200);
}

#[test]
fn two_counts_govern_blocks_of_one_shape() {
    let generate = |r: &mut Random| format!("40 25\n{}", rows(r, 65, 1, 1, 300));
    let format: Format = |r| {
        let [n, m] = r.line(1, 100)?;
        let (first, second) = (r.rows(n, 1, 1, 300)?, r.rows(m, 1, 1, 300)?);
        Some(first.iter().any(|row| row[0] > 7 && second.contains(row)))
    };
    check(generate, format, &["1 1\n8\n8\n"], 90, 200);
}

#[test]
fn each_line_has_its_own_count() {
    let format: Format = |r| {
        let [n] = r.line(1, 100)?;
        let mut has_descent = false;
        for _ in 0..n {
            let line: Vec<i64> = r.word()?.split(' ').map(|token| token.parse().ok()).collect::<Option<_>>()?;
            (line[0] as usize == line.len() - 1 && line.iter().all(|&value| value > 0)).then_some(())?;
            has_descent |= line[1..].windows(2).any(|pair| pair[0] > pair[1]);
        }
        Some(has_descent)
    };
    let generate = |r: &mut Random| {
        (0..20).fold("20\n".to_owned(), |text, i| format!("{text}{} {}", i + 1, list(r, i + 1, 1, 50)))
    };
    check(generate, format, &["1\n2 2 1\n"], 30, 100);
}

#[test]
fn matrix_loses_rows_and_columns() {
    let format: Format = |r| {
        let [n, m] = r.line(1, 100)?;
        let matrix = r.rows(n, m, 0, 999)?;
        Some(matrix.windows(2).any(|rows| rows[0].iter().zip(&rows[1]).any(|(a, b)| *a > 900 && *b > 900)))
    };
    check(|r| format!("30 40\n{}", rows(r, 30, 40, 0, 999)), format, &["2 1\n901\n901\n"], 180, 300);
}

#[test]
fn square_matrix_stays_square() {
    let format: Format = |r| {
        let [n] = r.line(1, 100)?;
        let matrix = r.rows(n, n, 0, 9)?;
        Some((0..n as usize).any(|i| (0..i).any(|j| matrix[i][j] > matrix[j][i] + 7)))
    };
    check(|r| format!("25\n{}", rows(r, 25, 25, 0, 9)), format, &["2\n0 0\n8 0\n"], 40, 150);
}

#[test]
fn permutation_stays_one() {
    let format: Format = |r| {
        let [n] = r.line(1, 1000)?;
        let list = r.list(n, 1, n).filter(|list| list.iter().collect::<HashSet<_>>().len() == list.len())?;
        Some(list.windows(3).any(|three| three[1] > three[0] && three[0] > three[2]))
    };
    check(|r| format!("300\n{}", join(shuffled(r, 300))), format, &["3\n2 3 1\n"], 20, 100);
}

#[test]
fn queries_follow_their_positions() {
    let generate = |r: &mut Random| {
        let ranges: String = (0..30).map(|_| r.between(1, 95)).map(|from| join([from, from + 5])).collect();
        format!("100\n{}30\n{ranges}", list(r, 100, 1, 1000))
    };
    let format: Format = |r| {
        let [n] = r.line(1, 100)?;
        let (array, [q]) = (r.list(n, 1, 1000)?, r.line(1, 100)?);
        let queries = r.rows(q, 2, 1, n).filter(|queries| queries.iter().all(|query| query[0] <= query[1]))?;
        Some(queries.iter().any(|query| query[0] < query[1] && array[query[1] as usize - 1] > 950))
    };
    check(generate, format, &["2\n1 951\n1\n1 2\n"], 100, 500);
}

fn tests_of_any_size(random: &mut Random, tests: usize) -> String {
    let test = |_| {
        let (n, m) = (random.between(1, 9), random.between(1, 9));
        format!("{n} {m}\n{}{}", list(random, n, 1, 99), rows(random, m, 2, 1, n))
    };
    (0..tests).map(test).collect()
}

/// Reads one test after its header `n m`, and returns the largest value in its array.
fn read_test(reader: &mut Reader<'_>, [n, m]: [i64; 2]) -> Option<i64> {
    let values = reader.list(n, 1, 99).filter(|_| m > 0)?;
    reader.rows(m, 2, 1, n)?;
    values.into_iter().max()
}

fn read_counted_tests(reader: &mut Reader<'_>) -> Option<Vec<i64>> {
    let [tests] = reader.line(1, 100)?;
    (0..tests).map(|_| reader.line(1, 9).and_then(|header| read_test(reader, header))).collect()
}

#[test]
fn one_of_many_counted_tests() {
    let format: Format = |r| Some(read_counted_tests(r)?.contains(&99));
    check(|r| format!("40\n{}", tests_of_any_size(r, 40)), format, &["1\n1 1\n99\n1 1\n"], 60, 300);
}

#[test]
fn a_fault_that_needs_an_earlier_test() {
    let format: Format = |r| Some(read_counted_tests(r)?.windows(2).any(|pair| pair[0] > pair[1]));
    check(|r| format!("40\n{}", tests_of_any_size(r, 40)), format, &["2\n1 1\n2\n1 1\n1 1\n1\n1 1\n"], 90, 1500);
}

#[test]
fn tests_before_a_terminator() {
    let format: Format = |r| {
        let mut fails = false;
        loop {
            match r.line(0, 9)? {
                [0, 0] => return Some(fails),
                header => fails |= read_test(r, header)? == 99,
            }
        }
    };
    check(|r| tests_of_any_size(r, 40) + "0 0\n", format, &["1 1\n99\n1 1\n0 0\n"], 60, 800);
}

#[test]
fn sorted_distinct_values_keep_their_gap() {
    let generate = |r: &mut Random| format!("60\n{}", join((1..=60).map(|i| 1_000_000 + i * 9 + r.below(9))));
    let format: Format = |r| {
        let [n] = r.line(1, 100)?;
        let list = r.list(n, 1, 1 << 40).filter(|list| list.is_sorted_by(|a, b| a < b))?;
        Some(list.windows(2).any(|pair| pair[1] - pair[0] == 7))
    };
    check(generate, format, &["2\n1 8\n"], 30, 100);
}
