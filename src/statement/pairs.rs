//! Recognises the relations that compare each value with every other, as `a_i ≠ a_j` does.

use itertools::Itertools;

use super::formula::{Chain, Term};
use super::lookup::Match;
use super::scope::Scope;

/// Whether two values that are compared have unrelated subscripts, as in `a_i < b_j`.
pub fn mixes_indices(chain: &Chain, scope: &Scope<'_>) -> bool {
    let indices = |term: &Term| {
        let matches = term.parts().into_iter().filter_map(|part| scope.matches(part).into_iter().next());
        let of_lists = matches
            .filter(|found| scope.layout.is_repeated(found.field) || scope.layout.fields[found.field].length.is_some());
        of_lists
            .map(|found| found.positions.into_iter().filter(|position| scope.layout.is_index(position)).collect_vec())
            .collect_vec()
    };
    chain.lists.iter().tuple_windows().flat_map(|(left, right)| left.iter().cartesian_product(right)).any(
        |(left, right)| {
            let all = [indices(left), indices(right)].concat();
            all.iter().cartesian_product(&all).any(|(one, other)| !one.starts_with(other) && !other.starts_with(one))
        },
    )
}

/// Recognises `a_i ≠ a_j`, `(x_i, y_i) ≠ (x_j, y_j)`, `x_i ≠ x_j or y_i ≠ y_j` and `(u_i, v_i) ≠ (v_j, u_j)`.
pub fn among_pairs(alternatives: &[Chain], scope: &Scope<'_>) -> Option<(&'static str, Vec<Term>)> {
    let mut sides: [Vec<Match>; 2] = Default::default();
    for chain in alternatives {
        (chain.signs == ['≠']).then_some(())?;
        for (side, list) in sides.iter_mut().zip(&chain.lists) {
            let term = list.iter().exactly_one().ok()?;
            for name in if let Term::List(names) = term { &names[..] } else { &list[..] } {
                side.push(scope.matches(name).into_iter().exactly_one().ok()?);
            }
        }
    }
    let is_general = |found: &Match| {
        let depth = scope.layout.fields[found.field].dimensions.len();
        depth > 0
            && found.positions.len() == depth
            && found.positions.iter().all(|position| scope.layout.is_index(position))
    };
    let are_unrelated =
        |(left, right): (&Match, &Match)| left.positions.iter().zip(&right.positions).all(|(one, other)| one != other);
    if let ([left], [right]) = (&sides[0][..], &sides[1][..])
        && is_general(left)
        && is_general(right)
        && left.field == right.field
        && let ([row, column], [other_row, other_column]) = (&left.positions[..], &right.positions[..])
        && row == other_row
        && column != other_column
    {
        return Some(("rows", vec![Term::Field(left.field)]));
    }
    (sides.iter().flatten().all(is_general) && sides[0].iter().zip(&sides[1]).all(are_unrelated)).then_some(())?;
    let [left, right] = sides.map(|side| side.iter().map(|found| Term::Field(found.field)).collect_vec());
    if left == right {
        Some(("distinct", left))
    } else {
        (left.len() == 2 && left.iter().rev().eq(&right)).then_some(("simple", left))
    }
}

/// Recognises `a_i ≠ b_j` and `a_{i,j} = a_{j,i}`.
pub fn between_lists(alternatives: &[Chain], scope: &Scope<'_>) -> Option<Chain> {
    let [Chain { lists, signs }] = alternatives else { return None };
    let matches = lists
        .concat()
        .iter()
        .map(|name| scope.matches(name).into_iter().exactly_one().ok())
        .collect::<Option<Vec<_>>>()?;
    let [first, second] = matches.into_iter().sorted_by_key(|found| found.field).collect_array()?;
    let is_general = |found: &Match| found.positions.iter().all(|position| scope.layout.is_index(position));
    (is_general(&first) && is_general(&second) && first.positions != second.positions).then_some(())?;
    let is_list = |found: &Match| found.positions.len() == 1 && scope.layout.is_repeated(found.field);
    match signs[0] {
        '≠' if is_list(&first) && is_list(&second) => {
            Some(Chain::of([Term::Field(second.field), Term::Field(first.field)], &['∉']))
        }
        '=' if first.field == second.field && first.positions.iter().rev().eq(&second.positions) => {
            Some(Chain::of([Term::call("symmetric", [Term::Field(first.field)])], &[]))
        }
        _ => None,
    }
}
