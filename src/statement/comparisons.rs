//! Adds a comparison of fields to the findings, as a rule or as part of a string's pattern.

use itertools::Itertools;

use super::findings::{Findings, Rule, Source};
use super::formula::{Chain, Term};
use super::strings;

pub fn argument<'a>(term: &'a Term, wanted: &str) -> Option<&'a Term> {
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
    let has_tuple = rule.alternatives.iter().any(|chain| {
        chain.signs != ['∈']
            && chain.signs != ['∉']
            && chain.lists.concat().iter().any(|term| matches!(term, Term::List(_)))
    });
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
