//! Gives each value the bounds that the rules so far leave it without.

use itertools::Itertools;

use super::columns::Columns;
use super::findings::{Findings, Rule, Source};
use super::formula::{Chain, Term};
use super::layout::{Layout, Tests};
use crate::spec::Int;

/// A spec has no greater numbers.
const GREATEST: Int = Int::pow(10, 36);
/// A bound is followed along a chain of at most this many names.
const MAX_CHAIN: usize = 8;
/// This many tests are taken to be allowed where the statement sets no limit.
const FEW_TESTS: Int = 10;

/// Whether the rule sets an upper bound on the field.
pub fn is_above(rule: &Rule, field: usize) -> bool {
    rule.alternatives.iter().flat_map(Chain::orderings).any(|(lesser, _)| measured(lesser) == Some(field))
}

/// Returns the field whose value, size or length this is.
fn measured(term: &Term) -> Option<usize> {
    match term {
        Term::Call(function, inner) if function == "len" || function == "abs" => inner[0].field(),
        _ => term.field(),
    }
}

/// Returns, for each field, whether the rules bound it from below and from above.
fn known(layout: &Layout, findings: &Findings) -> Vec<[bool; 2]> {
    let of_pattern =
        |field: usize| findings.patterns.get(&field).map(|own| [true, own.lengths.is_some() || !own.words.is_empty()]);
    let mut known = layout.ids().map(|field| of_pattern(field).unwrap_or_default()).collect_vec();
    for (field, side) in (0..MAX_CHAIN).flat_map(|_| layout.ids().cartesian_product(0..2)) {
        let is_known = |term: &Term| {
            let is_index = matches!(term, Term::Call(function, _) if function == "index");
            is_index
                || term.fields().into_iter().all(|other| known[other][side] || other == field && term.field().is_none())
        };
        let bounds = |(lesser, greater): (&Term, &Term)| {
            let is_absolute = matches!(lesser, Term::Call(function, _) if function == "abs");
            let above = measured(lesser) == Some(field) && is_known(greater);
            if side == 1 { above } else { greater.field() == Some(field) && is_known(lesser) || is_absolute && above }
        };
        let by_rule = |rule: &Rule| rule.alternatives.iter().all(|chain| chain.orderings().into_iter().any(bounds));
        known[field][side] = known[field][side] || findings.rules.iter().any(by_rule);
    }
    known
}

pub fn complete(layout: &Layout, columns: &Columns<'_>, findings: &mut Findings) {
    for field in layout.ids() {
        let [has_least, has_most] = known(layout, findings)[field];
        let is_text = findings.patterns.contains_key(&field);
        let own = if is_text { Term::call("len", [Term::Field(field)]) } else { Term::Field(field) };
        let sizes = |value: &str| {
            if is_text {
                Some(value.len() as Int)
            } else {
                value.parse::<f64>().ok().map(|number| number.floor() as Int)
            }
        };
        let seen = columns.values(field).filter_map(|value| value.parse().ok().filter(|_| !is_text).or(sizes(value)));
        let (least, most) = seen.minmax().into_option().unwrap_or((1, 1));
        let guess = Source::Guess("no bound was found");
        if !has_least {
            let is_size = layout.is_count(field) && least >= 1;
            let is_natural = has_most && least >= 0 && columns.places(field) == 0 && !columns.tests.is_empty();
            let remark = if is_size { "" } else { "the statement sets no lower limit" };
            let source = if is_size || is_natural { Source::Default(remark) } else { guess.clone() };
            findings.add(Chain::of([Term::Number(least.min(1)), own.clone()], &['≤']), &source);
        }
        if has_most {
            continue;
        }
        let is_tests = field == 0
            && layout.is_count(field)
            && layout
                .fields
                .iter()
                .skip(1)
                .all(|other| other.line > 0 && (other.is_in_test || !other.dimensions.is_empty()));
        let (most, source) = match by_total(field, findings) {
            Some(most) => (most, Source::Default("")),
            None if is_tests && matches!(layout.tests, Some((Tests::Counted(_), _))) => {
                (Term::Number(most.max(FEW_TESTS)), Source::Default("the statement sets no limit"))
            }
            None => (Term::Number(most.saturating_add(Int::from(columns.places(field) > 0)).max(1)), guess),
        };
        findings.add(Chain::of([own, most], &['≤']), &source);
    }
}

/// Returns the bound on a sum or product that the field is part of, as in `h*w ≤ 10^5`.
fn by_total(field: usize, findings: &Findings) -> Option<Term> {
    fn grows_with(term: &Term, field: usize) -> bool {
        match term {
            Term::Binary('+' | '*', left, right) => grows_with(left, field) || grows_with(right, field),
            Term::Call(function, inner) if ["sum", "total", "len"].contains(&&**function) => {
                grows_with(&inner[0], field)
            }
            _ => term.field() == Some(field),
        }
    }
    let orderings = findings
        .rules
        .iter()
        .filter(|rule| rule.alternatives.len() == 1)
        .flat_map(|rule| rule.alternatives[0].orderings());
    let is_earlier = |term: &Term| term.fields().iter().all(|&other| other < field);
    orderings
        .into_iter()
        .find(|(lesser, greater)| grows_with(lesser, field) && is_earlier(greater))
        .map(|(_, greater)| greater.clone())
}

/// Makes a string of each number that may be too long for a spec, as with `1 ≤ n < 10^1000`.
pub fn spell_out_long_numbers(findings: &mut Findings) {
    let digits = |term: &Term| match term {
        Term::Binary('^', ten, digits)
            if **ten == Term::Number(10) && term.constant().is_none_or(|value| value > GREATEST) =>
        {
            Some((**digits).clone())
        }
        _ => None,
    };
    findings.rules.retain(|rule| {
        let [Chain { lists, signs }] = &rule.alternatives[..] else { return true };
        let ([least, names, most], ['≤' | '<', '≤' | '<']) = (&lists[..], &signs[..]) else { return true };
        let is_from_one = least[0].constant().is_some_and(|least| least == 0 || least == 1 && signs[0] == '≤');
        let fields: Option<Vec<usize>> = names.iter().map(Term::field).collect();
        let (Some(digits), Some(fields), true) =
            (digits(&most[0]).filter(|digits| digits.constant().is_some()), fields, is_from_one)
        else {
            return true;
        };
        for field in fields {
            let pattern = findings.patterns.entry(field).or_default();
            (pattern.initials, pattern.letters) = ((b'1'..=b'9').collect(), (b'0'..=b'9').collect());
            pattern.lengths = Some([Term::Number(1), digits.clone()]);
            pattern.others.extend((least[0] == Term::Number(0) && signs[0] == '≤').then(|| "0".to_owned()));
            pattern.others.extend(
                digits
                    .constant()
                    .filter(|_| signs[1] == '≤')
                    .map(|zeros| format!("1[0]{{{}}}", crate::spec::spelled_exactly(zeros))),
            );
        }
        false
    });
}
