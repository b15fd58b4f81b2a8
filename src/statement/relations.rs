//! Turns a relation of the statement into rules.

use itertools::Itertools;

use super::comparisons::{add, argument, choose};
use super::findings::{Findings, Source};
use super::formula::{Chain, Term};
use super::pairs::{among_pairs, between_lists, mixes_indices};
use super::scope::{Instance, Scope};
use super::strings;

/// Returns `None` if the relation is not understood.
pub fn read(alternatives: &[Chain], scope: &Scope<'_>, source: &Source, findings: &mut Findings) -> Option<()> {
    if let [chain] = alternatives {
        if is_range_of_index(chain, scope) || is_range_of_kinds(chain, scope) {
            return Some(());
        } else if let ([name, Term::List(members)], ['∈']) = (&chain.lists.concat()[..], &chain.signs[..])
            && let [found] = &scope.matches(name)[..]
            && let Some(pattern) = findings.patterns.get(&found.field)
        {
            let is_each_character =
                pattern.lengths.is_some() || found.positions.len() > scope.layout.fields[found.field].dimensions.len();
            return choose(found.field, is_each_character, members, findings);
        } else if let ([name, list @ Term::Sequence(_)], ['∉']) = (&chain.lists.concat()[..], &chain.signs[..]) {
            let [one, other] = [name, list].map(|name| Some(scope.matches(name).into_iter().exactly_one().ok()?.field));
            findings.add(Chain::of([Term::Field(one?.max(other?)), Term::Field(one?.min(other?))], &['∉']), source);
            return Some(());
        } else if chain.lists.contains(&vec![Term::Dots]) {
            return dotted(chain, scope, source, findings);
        }
    }
    if let Some((function, fields)) = among_pairs(alternatives, scope) {
        match function {
            "rows" => findings.add_for_rows("distinct", fields.into_iter().next()?, source),
            _ => findings.add_call(function, fields, source),
        }
        return Some(());
    } else if let Some(chain) = between_lists(alternatives, scope) {
        return add(vec![chain], source, findings);
    } else if alternatives.iter().any(|chain| mixes_indices(chain, scope)) {
        return None;
    }
    let terms = alternatives.iter().flat_map(|chain| chain.lists.iter().flatten());
    let names = terms.flat_map(Term::parts).filter(|part| matches!(part, Term::Name(..))).collect_vec();
    let mut resolved = Vec::new();
    for key in scope.keys(&names) {
        let instance = Instance { scope, findings, key, names: &names };
        let kept = |list: &Vec<Term>| {
            list.iter().filter(|term| !instance.lacks(term)).map(|term| instance.resolve(term)).collect()
        };
        let chain = |chain: &Chain| {
            Some(Chain { lists: chain.lists.iter().map(kept).collect::<Option<_>>()?, signs: chain.signs.clone() })
        };
        let chains: Vec<Chain> = alternatives.iter().map(chain).collect::<Option<_>>()?;
        resolved.extend((!chains.iter().any(|chain| chain.lists.contains(&Vec::new()))).then_some(chains));
    }
    (!resolved.is_empty()).then_some(())?;
    resolved.into_iter().try_for_each(|chains| add(chains, source, findings))
}

/// Reads that one value, or at least one, meets a condition.
pub fn counted(
    condition: &Chain,
    sign: char,
    scope: &Scope<'_>,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let instance = Instance { scope, findings, key: None, names: &[] };
    let [left, right] = condition
        .lists
        .concat()
        .iter()
        .map(|term| instance.resolve(term))
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()?;
    let arguments = match (argument(&left, "character"), *condition.signs.first()?) {
        (Some(string), '=') => vec![string.clone(), Term::Text(strings::word(&right)?)],
        (None, '=') if left.field().is_some() && right.fields().is_empty() => vec![left, right],
        (_, own) => vec![Term::binary(own, left, right)],
    };
    add(vec![Chain::of([Term::call("count", arguments), Term::Number(1)], &[sign])], source, findings)
}

/// Reads a relation that holds for the values of a list other than -1.
pub fn unless_blank(chain: &Chain, scope: &Scope<'_>, source: &Source, findings: &mut Findings) -> Option<()> {
    let (_, lists) = among_pairs(std::slice::from_ref(chain), scope).filter(|(rule, _)| *rule == "distinct")?;
    findings.add_call("distinctbut", [lists.into_iter().exactly_one().ok()?, Term::Number(-1)], source);
    Some(())
}

/// Reads the `c_j = i` of "for each i there is a j such that c_j = i".
pub fn onto(equation: &Chain, scope: &Scope<'_>, source: &Source, findings: &mut Findings) -> Option<()> {
    let sides = equation.lists.concat();
    let (indices, lists): (Vec<&Term>, Vec<&Term>) = sides.iter().partition(|side| scope.matches(side).is_empty());
    let ([index], [list]) = (&indices[..], &lists[..]) else { return None };
    let found = scope.matches(list).into_iter().exactly_one().ok().filter(|_| index.bare().is_some())?;
    (scope.layout.is_repeated(found.field) && !found.positions.contains(index)).then_some(())?;
    add(
        vec![Chain::of([Term::call("frequency", [Term::Field(found.field)]), Term::Number(1)], &['≥'])],
        source,
        findings,
    )
}

/// Recognises `1 ≤ i < j ≤ n`, which only says which values the rest of the sentence is about.
fn is_range_of_index(chain: &Chain, scope: &Scope<'_>) -> bool {
    let is_letter = |term: &Term| {
        let base = if let Term::Name(base, _) = term { base.trim_end_matches('\'') } else { "" };
        (["i", "j"].contains(&base) || scope.indices.iter().any(|index| index == base))
            && scope.matches(term).is_empty()
    };
    let is_index = |term: &Term| match term {
        Term::Binary('+' | '-', index, _) => is_letter(index),
        Term::List(indices) => indices.iter().all(is_letter),
        _ => is_letter(term),
    };
    let is_value = |term: &Term| {
        term.parts().into_iter().flat_map(|part| scope.matches(part)).any(|found| !found.positions.is_empty())
    };
    // The last list may be a count, as in `1 ≤ j ≤ k_i`.
    let (last, others) = (&chain.lists[chain.lists.len() - 1], &chain.lists[..chain.lists.len() - 1]);
    let is_count = |term: &Term| {
        chain.signs.len() > 1
            && term
                .parts()
                .into_iter()
                .flat_map(|part| scope.matches(part))
                .all(|found| scope.layout.is_count(found.field))
    };
    chain.lists.iter().any(|list| list.iter().all(is_index))
        && !others.iter().flatten().any(is_value)
        && last.iter().all(|term| !is_value(term) || is_count(term))
}

/// Recognises `1 ≤ t ≤ 3`, where the layout has the literals 1, 2 and 3 in place of `t`.
fn is_range_of_kinds(chain: &Chain, scope: &Scope<'_>) -> bool {
    let kinds = scope.layout.kinds().into_iter().filter_map(|kind| kind.parse().ok()).sorted().collect_vec();
    let is_unknown = |name: &Term| matches!(name, Term::Name(..)) && scope.matches(name).is_empty();
    match (&chain.lists.concat()[..], &chain.signs[..]) {
        ([Term::Number(least), name, Term::Number(most)], ['≤', '≤']) => {
            is_unknown(name) && (*least..=*most).take(100).eq(kinds)
        }
        ([name, Term::List(all)], ['∈']) => {
            is_unknown(name) && all.iter().filter_map(Term::constant).sorted().eq(kinds)
        }
        _ => false,
    }
}

/// Reads a relation that holds only if a comparison of two terms does.
pub fn conditional(
    condition: &Chain,
    chain: &Chain,
    scope: &Scope<'_>,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let (&[sign], 2) = (&condition.signs[..], condition.lists.concat().len()) else { return None };
    let (_, opposite) = "<≤>≥=≠".chars().zip("≥>≤<≠=".chars()).find(|(own, _)| *own == sign)?;
    read(&[Chain { signs: vec![opposite], ..condition.clone() }, chain.clone()], scope, source, findings)
}

/// Reads `1 ≤ a_1 < … < a_n ≤ m`, or `l_1 ≤ r_1 < l_2 ≤ … ≤ r_n`.
fn dotted(chain: &Chain, scope: &Scope<'_>, source: &Source, findings: &mut Findings) -> Option<()> {
    let field = |list: &Vec<Term>| {
        let found = scope.matches(list.iter().exactly_one().ok()?).into_iter().exactly_one().ok()?;
        (!found.positions.is_empty() && scope.layout.is_repeated(found.field)).then_some(found.field)
    };
    let dots = chain.lists.iter().position(|list| *list == [Term::Dots])?;
    let start = dots - chain.lists[..dots].iter().rev().map_while(field).count();
    let end = dots + chain.lists[dots + 1..].iter().map_while(field).count();
    let turns = chain.lists[start..dots].iter().filter_map(field).unique().map(Term::Field).collect_vec();
    (start < dots
        && end > dots
        && chain.lists[dots + 1..=end].iter().filter_map(field).all(|own| turns.contains(&Term::Field(own))))
    .then_some(())?;
    let last = start + turns.len() - 1;
    let previous = Term::call("previous", [turns[turns.len() - 1].clone()]);
    let step = Chain::of([previous, turns[0].clone()], &[chain.signs[last]]);
    if scope.layout.fields[turns[0].field()?].dimensions.len() > 1 {
        findings.add(step, source);
    } else {
        add(vec![step], source, findings)?;
    }
    // In `0 = a_1 < … < a_n`, the equality is about one end, and is a bound on the other values.
    let mut chain = chain.clone();
    let inequality = if "<≤".contains(chain.signs[last]) { '≤' } else { '≥' };
    for place in [start.checked_sub(1), Some(end)].into_iter().flatten() {
        if chain.signs.get(place) == Some(&'=') {
            read(
                &[Chain { lists: chain.lists[place..place + 2].to_vec(), signs: vec!['='] }],
                scope,
                source,
                findings,
            )?;
            chain.signs[place] = inequality;
        }
    }
    let lists =
        [&chain.lists[..start], &turns.into_iter().map(|turn| vec![turn]).collect_vec(), &chain.lists[end + 1..]]
            .concat();
    let signs = [&chain.signs[..last], &chain.signs[end..]].concat();
    if signs.is_empty() { Some(()) } else { read(&[Chain { lists, signs }], scope, source, findings) }
}
