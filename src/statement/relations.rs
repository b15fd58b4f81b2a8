//! Turns a relation of the statement into rules.

use itertools::Itertools;

use super::findings::{Findings, Rule, Source};
use super::formula::{Chain, Term};
use super::lookup::Match;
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

/// Whether two values that are compared have unrelated subscripts, as in `a_i < b_j`.
fn mixes_indices(chain: &Chain, scope: &Scope<'_>) -> bool {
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
fn among_pairs(alternatives: &[Chain], scope: &Scope<'_>) -> Option<(&'static str, Vec<Term>)> {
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
fn between_lists(alternatives: &[Chain], scope: &Scope<'_>) -> Option<Chain> {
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

fn argument<'a>(term: &'a Term, wanted: &str) -> Option<&'a Term> {
    if let Term::Call(function, arguments) = term { arguments.first().filter(|_| function == wanted) } else { None }
}

/// Adds a relation between fields, in the form that the spec generates best from.
pub fn add(mut chains: Vec<Chain>, source: &Source, findings: &mut Findings) -> Option<()> {
    if chains
        .iter()
        .flat_map(|chain| chain.lists.iter().flatten())
        .all(|term| term.fields().is_empty() && argument(term, "lines").is_none())
    {
        return None;
    } else if let Some(outcome) = about_strings(&chains, findings) {
        return outcome;
    }
    if let [Chain { lists, signs }] = &mut chains[..]
        && signs == &['=']
        && lists[1].len() > 1
    {
        (lists[1], signs[0]) = (vec![Term::List(lists[1].clone())], '∈');
    }
    if let [Chain { lists, signs }] = &chains[..]
        && let ([left, right], &[sign]) = (&lists.concat()[..], &signs[..])
    {
        let order = [(left, right, "<≤"), (right, left, ">≥")]
            .into_iter()
            .find(|(one, other, _)| argument(one, "previous") == Some(other));
        match (left, right, sign) {
            (_, _, '<' | '≤' | '>' | '≥') if order.is_some() => {
                let (_, list, rising) = order?;
                let key =
                    if rising.contains(sign) { list.clone() } else { Term::binary('-', Term::Number(0), list.clone()) };
                findings.add_call("sorted", [key], source);
                if "<>".contains(sign) {
                    findings.add_call("distinct", [list.clone()], source);
                }
                return Some(());
            }
            (Term::Call(function, _), _, '=' | '≠')
                if function == "at"
                    && left.fields().first().is_some_and(|field| findings.patterns.contains_key(field)) =>
            {
                let character = strings::word(right).map_or(right.clone(), Term::Text);
                chains = vec![Chain::of([left.clone(), character], &[sign])];
            }
            (Term::List(left), Term::List(right), '≠') if left.len() == right.len() => {
                chains = left
                    .iter()
                    .zip(right)
                    .map(|(one, other)| Chain::of([one.clone(), other.clone()], &['≠']))
                    .collect();
            }
            (_, Term::Call(function, ends), '∈') if function == "range" => {
                chains = vec![Chain::of([ends[0].clone(), left.clone(), ends[1].clone()], &['≤', '≤'])];
            }
            _ => {}
        }
    }
    let rule = Rule {
        alternatives: chains.iter().map(rounded).collect::<Option<_>>()?,
        source: source.clone(),
        is_per_row: false,
    };
    let has_tuple = rule
        .alternatives
        .iter()
        .any(|chain| chain.signs != ['∈'] && chain.lists.concat().iter().any(|term| matches!(term, Term::List(_))));
    (!has_tuple && !rule.calls(&["character", "range"])).then_some(())?;
    if !findings.rules.iter().any(|old| old.alternatives == rule.alternatives) {
        findings.rules.push(rule);
    }
    Some(())
}

/// A spec's division rounds down, and a statement's is exact unless it says otherwise. That makes no difference to
/// `x ≤ n/2` or to `n(n-1)/2`.
fn rounded(chain: &Chain) -> Option<Chain> {
    fn is_inexact(term: &Term) -> bool {
        match term {
            Term::Binary('/', above, below) => **below != Term::Number(2) || !matches!(**above, Term::Binary('*', ..)),
            Term::Binary(_, left, right) => is_inexact(left) || is_inexact(right),
            Term::Call(function, terms) => function != "floor" && terms.iter().any(is_inexact),
            _ => false,
        }
    }
    fn unwrapped(term: &Term) -> Term {
        match term {
            Term::Call(function, terms) if function == "floor" => unwrapped(&terms[0]),
            Term::Call(function, terms) => Term::call(function, terms.iter().map(unwrapped).collect_vec()),
            Term::Binary(sign, left, right) => Term::binary(*sign, unwrapped(left), unwrapped(right)),
            _ => term.clone(),
        }
    }
    let mut chain = chain.clone();
    if let ([half @ Term::Binary('/', ..)], Some('≤')) = (&mut chain.lists[0][..], chain.signs.first())
        && let Term::Binary(_, above, below) = half.clone()
    {
        *half = Term::call("floor", [Term::binary('/', Term::binary('+', *above, (*below).clone()).plus(-1), *below)]);
    }
    let is_safe = |(place, list): (usize, &Vec<Term>)| {
        !list.iter().any(is_inexact) || place > 0 && place == chain.signs.len() && chain.signs[place - 1] == '≤'
    };
    let lists = chain.lists.iter().map(|list| list.iter().map(unwrapped).collect()).collect();
    chain.lists.iter().enumerate().all(is_safe).then(|| Chain { lists, signs: chain.signs.clone() })
}

/// Takes what belongs in a string's pattern. The outer `None` means that the relation is about something else.
fn about_strings(chains: &[Chain], findings: &mut Findings) -> Option<Option<()>> {
    let string = |term: &Term| {
        argument(term, "character").unwrap_or(term).field().filter(|field| findings.patterns.contains_key(field))
    };
    let subject = &chains[0].lists[0][0];
    let is_choice =
        |chain: &Chain| "=∈".contains(chain.signs[0]) && chain.signs.len() == 1 && chain.lists[0] == [subject.clone()];
    if let Some(field) =
        string(subject).filter(|_| chains.iter().all(|chain| !chain.signs.is_empty() && is_choice(chain)))
    {
        let members = chains
            .iter()
            .flat_map(|chain| &chain.lists[1])
            .flat_map(|term| if let Term::List(terms) = term { terms.clone() } else { vec![term.clone()] });
        let members = members.collect_vec();
        if members.iter().all(|member| member.fields().is_empty()) {
            return Some(choose(field, subject.field().is_none(), &members, findings));
        }
    }
    let [Chain { lists, signs }] = chains else { return None };
    let (least, middle, most) = match (&lists[..], &signs[..]) {
        ([least, middle, most], ['≤', '≤']) if least.len() == 1 && most.len() == 1 => (&least[0], middle, &most[0]),
        ([middle, exact], ['=']) if exact.len() == 1 => (&exact[0], middle, &exact[0]),
        _ => return None,
    };
    if let Some(strings) = middle.iter().map(|term| argument(term, "character")?.field()).collect::<Option<Vec<_>>>() {
        let digits = [Term::call("span", [least.clone(), most.clone()])];
        return Some(strings.into_iter().try_for_each(|field| choose(field, true, &digits, findings)));
    }
    let strings: Vec<usize> = middle.iter().map(|term| argument(term, "len")?.field()).collect::<Option<_>>()?;
    let is_earlier =
        |term: &Term| term.fields().iter().all(|field| field < &strings[0] && !findings.patterns.contains_key(field));
    let lengths = [least.clone(), most.clone()];
    let is_free = |field: &usize| findings.patterns[field].lengths.as_ref().is_none_or(|old| *old == lengths);
    (is_earlier(least) && is_earlier(most) && strings.iter().all(is_free)).then_some(())?;
    strings.iter().for_each(|field| findings.patterns.entry(*field).or_default().lengths = Some(lengths.clone()));
    Some(Some(()))
}

/// Notes that a string, or each of its characters, is one of `members`.
pub fn choose(field: usize, is_each_character: bool, members: &[Term], findings: &mut Findings) -> Option<()> {
    let letters = strings::letters(members);
    let pattern = findings.patterns.entry(field).or_default();
    match letters {
        Some(letters) => {
            // A second list narrows the first, as in "consists of letters; each of them is L or R".
            pattern.letters = if pattern.letters.is_empty() { letters } else { &pattern.letters & &letters };
            if !is_each_character && pattern.lengths.is_none() {
                pattern.lengths = Some([Term::Number(1), Term::Number(1)]);
            }
        }
        None if is_each_character => return None,
        None => pattern.words = members.iter().map(strings::word).collect::<Option<_>>()?,
    }
    Some(())
}
