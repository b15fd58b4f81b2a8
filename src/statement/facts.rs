//! Turns what a phrase says about some values, such as `distinct(it)`, into rules.

use itertools::Itertools;

use super::findings::{Findings, Source};
use super::formula::{Chain, Term};
use super::lookup::Match;
use super::scope::{Instance, Scope};
use super::{comparisons, relations, shapes, strings};

/// Reads the fact `function(subject, arguments)`. Returns `None` if it does not fit its subject.
pub fn read(
    function: &str,
    arguments: &[Term],
    scope: &Scope<'_>,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let (subject, arguments) = arguments.split_first()?;
    if function == "points" {
        return shapes::of_pairs(subject.bare()?, scope.layout, source, findings);
    }
    let names = if let Term::List(names) = subject { &names[..] } else { std::slice::from_ref(subject) };
    let matches = names
        .iter()
        .map(|name| Some(scope.matches(name)).filter(|all| !all.is_empty()))
        .collect::<Option<Vec<_>>>()?
        .concat();
    match function {
        "distinct" | "different" => distinct(&matches, function == "different", scope, source, findings),
        "tuples" | "located" => {
            let mut fields = matches.iter().map(|found| found.field).collect_vec();
            let base = |field: &usize| scope.layout.fields[*field].base.to_lowercase();
            let axes = if fields.iter().take(2).map(base).eq(["r", "c"]) { &["r", "c"][..] } else { &["x", "y", "z"] };
            let is_axis = |field: &usize| axes.contains(&&*base(field));
            if function == "located" && fields.first().is_some_and(is_axis) {
                fields.retain(is_axis);
            } else if fields.len() > 2 && function == "located" {
                return None;
            }
            let is_line = fields.iter().map(|&field| scope.layout.fields[field].line).all_equal();
            (is_line && fields.iter().all(|&field| scope.layout.fields[field].dimensions.len() == 1)).then_some(())?;
            findings.add_call("distinct", fields.into_iter().map(Term::Field).collect_vec(), source);
            Some(())
        }
        "permutation"
            if arguments.is_empty()
                && matches.len() > 1
                && matches.iter().all(|found| !scope.layout.is_repeated(found.field)) =>
        {
            let values = matches.iter().map(|found| Term::Field(found.field)).collect();
            let lists = vec![vec![Term::Number(1)], values, vec![Term::Number(matches.len() as i128)]];
            findings.add(Chain { lists, signs: vec!['≤', '≤'] }, source);
            distinct(&matches, true, scope, source, findings)
        }
        "samesum" => {
            let sums = [subject, arguments.first()?].map(|name| Term::call("sum", [name.clone()]));
            relations::read(&[Chain::of(sums, &['='])], scope, source, findings)
        }
        "samelength" if matches.len() == 1 && scope.layout.is_repeated(matches[0].field) => {
            let string = Term::Field(matches[0].field);
            let lengths = [string.clone(), Term::call("previous", [string])].map(|one| Term::call("len", [one]));
            findings.add(Chain::of(lengths, &['=']), source);
            Some(())
        }
        "samelength" => {
            (matches.len() > 1).then_some(()).and(matches.iter().tuple_windows().try_for_each(|(one, other)| {
                let [one, other] = [one, other].map(|found| Term::call("len", [Term::Field(found.field)]));
                findings.add(Chain::of([other, one], &['=']), source);
                Some(())
            }))
        }
        _ => matches.iter().try_for_each(|found| about_one(function, found, arguments, scope, source, findings)),
    }
}

/// `is_within_line` settles that "two distinct integers u and v" differ from each other, and not among the lines.
fn distinct(
    matches: &[Match],
    is_within_line: bool,
    scope: &Scope<'_>,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let (layout, fields) = (scope.layout, matches.iter().map(|found| found.field).collect_vec());
    let depth = |field: usize| layout.fields[field].dimensions.len();
    match fields[..] {
        [string] if depth(string) == 0 && findings.patterns.contains_key(&string) => {
            for letter in findings.patterns[&string].letters.clone().into_iter().map(char::from) {
                let count = Term::call("count", [Term::Field(string), Term::Text(letter.to_string())]);
                findings.add(Chain::of([count, Term::Number(1)], &['≤']), source);
            }
            (!findings.patterns[&string].letters.is_empty()).then_some(())?;
        }
        [list] if depth(list) == 1 || depth(list) == 2 && !is_within_line => {
            findings.add_call("distinct", [Term::Field(list)], source);
        }
        [matrix] if depth(matrix) == 2 && is_within_line => {
            findings.add_for_rows("distinct", Term::Field(matrix), source)
        }
        [_, _, ..]
            if fields.iter().all(|&field| depth(field) == 0)
                || is_within_line
                    && fields.len() <= 3
                    && fields.iter().map(|&field| layout.fields[field].line).all_equal() =>
        {
            for (place, &one) in fields.iter().enumerate() {
                for &other in &fields[place + 1..] {
                    findings.add(Chain::of([Term::Field(one), Term::Field(other)], &['≠']), source);
                }
            }
        }
        [one, other]
            if depth(one) == 1
                && depth(other) == 1
                && matches.iter().all(|found| !found.positions.is_empty())
                && layout.fields[one].line != layout.fields[other].line =>
        {
            fields.iter().for_each(|&list| findings.add_call("distinct", [Term::Field(list)], source));
            findings.add(Chain::of([Term::Field(one.max(other)), Term::Field(one.min(other))], &['∉']), source);
        }
        _ => return None,
    }
    Some(())
}

fn about_one(
    function: &str,
    found: &Match,
    arguments: &[Term],
    scope: &Scope<'_>,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let (field, whole) = (&scope.layout.fields[found.field], Term::Field(found.field));
    let instance = Instance { scope, findings, key: None, names: &[] };
    let (value, is_text) = (instance.value(found)?, instance.is_text(&whole));
    let resolved: Option<Vec<Term>> = arguments.iter().map(|argument| instance.resolve(argument)).collect();
    let is_position = matches!(&value, Term::Call(function, _) if function == "at");
    let is_list = field.dimensions.len() == 1 && !is_position;
    match function {
        "string" => _ = findings.patterns.entry(found.field).or_default(),
        "letters" if !is_position => comparisons::choose(found.field, true, arguments, findings)?,
        "initial" => findings.patterns.get_mut(&found.field)?.initials = strings::letters(arguments)?,
        "noinitial" if is_text => {
            let first = Term::call("at", [whole, Term::Number(1)]);
            findings.add(Chain::of([first, Term::Text(strings::word(arguments.first()?)?)], &['≠']), source);
        }
        "final" if is_text => {
            let last = Term::call("at", [whole.clone(), Term::call("len", [whole])]);
            findings.add(Chain::of([last, Term::Text(strings::word(arguments.first()?)?)], &['=']), source);
        }
        // A number is never written with leading zeros.
        "noinitial" if arguments.iter().all(|digit| strings::word(digit).as_deref() == Some("0")) => {}
        "oneof" if is_position => {
            let typed =
                |member: &Term| if is_text { strings::word(member).map(Term::Text) } else { Some(member.clone()) };
            let chains = arguments.iter().map(|member| Some(Chain::of([value.clone(), typed(member)?], &['='])));
            comparisons::add(chains.collect::<Option<_>>()?, source, findings)?;
        }
        "madeof" if is_text => comparisons::choose(found.field, true, arguments, findings)?,
        "cell" if field.dimensions.len() + usize::from(is_text) == 2 => {
            let [place, symbol] = resolved?.try_into().ok()?;
            shapes::cell(found.field, &place, &symbol, source, findings)?;
        }
        "distinctbut" if is_list => findings.add_call(function, [whole, resolved?.pop()?], source),
        "anagram" if field.dimensions.is_empty() => {
            let word = strings::word(arguments.first()?)?;
            let counts = word.chars().sorted().dedup_with_count();
            let counts =
                counts.flat_map(|(count, letter)| [Term::Number(count as i128), Term::Text(letter.to_string())]);
            about_one("counts", found, &counts.collect_vec(), scope, source, findings)?;
        }
        "oneof" if is_text => {
            comparisons::choose(found.field, value != whole || field.length.is_some(), arguments, findings)?
        }
        "oneof" | "madeof" => {
            let numeric = |member: &Term| {
                if let Term::Text(text) = member {
                    text.parse().ok().map(Term::Number)
                } else {
                    instance.resolve(member)
                }
            };
            let chain = match arguments {
                [Term::Sequence(range)] => {
                    Chain::of([range[1].clone(), whole, instance.resolve(&range[2])?], &['≤', '≤'])
                }
                [digit] if digit.bare() == Some("digit") => {
                    Chain::of([Term::Number(0), whole, Term::Number(9)], &['≤', '≤'])
                }
                _ => Chain::of([whole, Term::List(arguments.iter().map(numeric).collect::<Option<_>>()?)], &['∈']),
            };
            findings.add(chain, source);
        }
        "once" => {
            for letter in arguments {
                let letter = shapes::typed(found.field, letter, findings)?;
                findings
                    .add(Chain::of([Term::call("count", [whole.clone(), letter]), Term::Number(1)], &['=']), source);
            }
        }
        "counts" => {
            let (counts, letters): (Vec<Term>, Vec<Term>) = resolved?.into_iter().tuples::<(_, _)>().unzip();
            comparisons::choose(found.field, true, &letters, findings)?;
            let length = counts.iter().cloned().reduce(|sum, count| Term::binary('+', sum, count))?;
            let length = length.constant().map_or(length, Term::Number);
            findings.patterns.get_mut(&found.field)?.lengths.get_or_insert([length.clone(), length]);
            field.dimensions.is_empty().then_some(())?;
            for (count, letter) in counts.into_iter().zip(letters) {
                findings.add(Chain::of([Term::call("count", [whole.clone(), letter]), count], &['=']), source);
            }
        }
        "decimals" => _ = findings.places.insert(found.field, resolved?.try_into().ok()?),
        "prime" | "balanced" if !is_position => findings.add_call(function, [whole], source),
        "symmetric" => findings.add_call(function, [whole], source),
        "permutation" if field.dimensions.len() == 2 && !is_position && arguments.is_empty() => {
            findings.add_for_rows(function, whole.clone(), source);
            findings.add(Chain::of([Term::Number(1), whole, field.dimensions[1].count.clone()], &['≤', '≤']), source);
        }
        "permutation" if is_list => {
            // It may hold the numbers from 0 on.
            let first = resolved?.first().map_or(Some(1), Term::constant)?;
            let range = [Term::Number(first), whole.clone(), field.dimensions[0].count.clone().plus(first - 1)];
            findings.add_call(if first == 1 { function } else { "distinct" }, [whole], source);
            findings.add(Chain::of(range, &['≤', '≤']), source);
        }
        "increasing" | "nondecreasing" | "decreasing" | "nonincreasing" if is_list => {
            let signs = [("increasing", '<'), ("nondecreasing", '≤'), ("decreasing", '>'), ("nonincreasing", '≥')];
            let sign = signs.iter().find(|(name, _)| *name == function)?.1;
            comparisons::add(
                vec![Chain::of([Term::call("previous", [whole.clone()]), whole], &[sign])],
                source,
                findings,
            )?;
        }
        _ => return None,
    }
    Some(())
}
