//! Weighs what the story and the descriptions of values suggest, and what all samples have in common.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::columns::Columns;
use super::findings::{Findings, Source};
use super::formula::{self, Chain, Term};
use super::layout::Layout;
use super::scope::Scope;
use super::sentences::Sentence;
use super::subjects::Subjects;
use super::tagging::Piece;
use super::{facts, graphs, strings};
use crate::spec::Int;

/// Reads a word such as "permutation" that may or may not be about the input. Returns `None` if the samples leave that
/// open, and no rule says as much already.
pub fn read(
    function: &str,
    names: &[Term],
    scope: &Scope<'_>,
    columns: &Columns<'_>,
    sentence: usize,
    findings: &mut Findings,
) -> Option<()> {
    let layout = scope.layout;
    let is_list = |&field: &usize| layout.fields[field].dimensions.len() == 1 && layout.fields[field].kind.is_none();
    let named =
        names.iter().flat_map(|name| scope.matches(name)).map(|found| found.field).filter(is_list).collect_vec();
    let lists = if named.is_empty() { layout.ids().filter(is_list).collect() } else { named.clone() };
    let said = if function.ends_with("creasing") {
        &["sorted", "previous"][..]
    } else {
        &["distinct", "permutation", "simple", "tree", "distinctbut", "noncollinear", "convex"]
    };
    if lists.iter().any(|&list| findings.has_call(said, list)) {
        return Some(());
    }
    let holds = |list: &usize| {
        columns.tests.iter().all(|test| {
            let numbers = test[*list].iter().filter_map(|value| value.parse::<Int>().ok()).collect_vec();
            match function {
                "permutation" => numbers.into_iter().sorted().eq(1..=test[*list].len() as Int),
                "increasing" | "nondecreasing" => numbers.is_sorted(),
                _ => test[*list].iter().all_unique(),
            }
        })
    };
    let fitting = lists.iter().copied().filter(holds).collect_vec();
    if let ("alldistinct", &[list], 1) = (function, &fitting[..], lists.len()) {
        return facts::read("distinct", &[Term::Field(list)], scope, &Source::Hint(sentence), findings);
    } else if function == "permutation" || !named.is_empty() && function == "distinct" {
        let is_from_zero = |list: &usize| {
            let is_whole = |test: &Vec<Vec<&str>>| {
                test[*list].iter().filter_map(|value| value.parse::<usize>().ok()).sorted().eq(0..test[*list].len())
            };
            columns.tests.iter().all(is_whole)
        };
        if let [list] = named[..]
            && is_from_zero(&list)
        {
            return facts::read("distinct", &[Term::Field(list)], scope, &Source::Hint(sentence), findings);
        }
        let read =
            |list: &usize| facts::read(function, &[Term::Field(*list)], scope, &Source::Hint(sentence), findings);
        let are_distinct = |list: &usize| columns.tests.iter().all(|test| test[*list].iter().all_unique());
        return if fitting.is_empty() && named.iter().any(are_distinct) {
            None
        } else {
            fitting.iter().try_for_each(read)
        };
    }
    let is_unique_line = |(one, other): (usize, usize)| {
        let pairs_differ = |test: &Vec<Vec<&str>>| test[one].iter().zip(&test[other]).all_unique();
        function.ends_with("distinct")
            && layout.fields[one].line == layout.fields[other].line
            && columns.tests.iter().all(pairs_differ)
    };
    (fitting.is_empty() && !lists.into_iter().tuple_windows().any(is_unique_line)).then_some(())
}

/// Whether the input has a list that a tree could be given by.
pub fn may_have_tree(layout: &Layout, findings: &Findings) -> bool {
    let is_bounded_by_name = |field: usize| {
        findings.orderings().any(|(lesser, greater)| lesser.field() == Some(field) && !greater.fields().is_empty())
    };
    layout.ids().any(|field| layout.is_repeated(field) && is_bounded_by_name(field))
}

/// Takes the characters of a grid from the sentences that say what each stands for.
pub fn take_symbols(subjects: &Subjects<'_>, columns: &Columns<'_>, findings: &mut Findings) {
    let mut symbols: Vec<(Option<usize>, Term)> = Vec::new();
    for (number, sentence) in subjects.sentences.iter().enumerate() {
        for (place, piece) in sentence.pieces.iter().enumerate() {
            let members = match (piece, piece.call()) {
                (Piece::Set(text), _) => formula::terms(text).unwrap_or_default(),
                (_, Some((function, members))) if function == "symbol" => members,
                (_, Some((function, members))) if function == "oneof" => members.into_iter().skip(1).collect(),
                _ => continue,
            };
            symbols.extend(members.into_iter().map(|member| (subjects.clause_at((number, place)), member)));
        }
    }
    // A sentence that explains one of the characters was taken for a list of them all.
    for (&field, pattern) in &mut findings.patterns {
        if pattern.letters.len() == 1
            && columns.values(field).flat_map(str::bytes).any(|letter| !pattern.letters.contains(&letter))
        {
            pattern.letters.clear();
        }
    }
    let unknown =
        findings.patterns.iter().filter(|(_, pattern)| pattern.letters.is_empty() && pattern.words.is_empty());
    let unknown = unknown.map(|(field, _)| *field).collect_vec();
    for (id, field) in subjects.layout.fields.iter().enumerate() {
        let own = symbols
            .iter()
            .filter(|(clause, _)| *clause == Some(field.clause))
            .map(|(_, member)| member.clone())
            .collect_vec();
        let letters = BTreeSet::from_iter(
            own.iter().filter_map(|member| strings::letters(std::slice::from_ref(member))).flatten(),
        );
        let covers =
            letters.len() > 1 && columns.values(id).flat_map(str::bytes).all(|letter| letters.contains(&letter));
        // The characters of the samples are all allowed, and are likely to be all that are if the statement names each.
        let seen = BTreeSet::from_iter(unknown.iter().flat_map(|&string| columns.values(string)).flat_map(str::bytes));
        let is_named = |letter: &u8| subjects.symbols.contains(&char::from(*letter));
        let is_free =
            !findings.patterns.contains_key(&id) && !findings.orderings().any(|(lesser, _)| lesser.field() == Some(id));
        let is_flag = is_free
            && subjects.layout.is_repeated(id)
            && columns.values(id).sorted().dedup().eq(["0", "1"])
            && b"01".iter().all(is_named);
        let codes =
            own.iter().filter_map(|member| strings::word(member)?.parse::<Int>().ok()).sorted().dedup().collect_vec();
        let codes = if codes.is_empty() { named_codes(id, subjects, columns) } else { codes };
        let is_code = |value: &str| value.parse().is_ok_and(|number| codes.contains(&number));
        let is_coded = is_free
            && !field.dimensions.is_empty()
            && !subjects.layout.is_count(id)
            && codes.len() > 1
            && columns.values(id).all(is_code);
        match findings.patterns.get_mut(&id).filter(|pattern| pattern.letters.is_empty() && pattern.words.is_empty()) {
            Some(pattern) if covers => pattern.letters = letters,
            Some(pattern) if (2..=5).contains(&seen.len()) && seen.iter().all(is_named) => pattern.letters = seen,
            None if is_coded => {
                findings.add(
                    Chain::of([Term::Field(id), Term::List(codes.into_iter().map(Term::Number).collect())], &['∈']),
                    &Source::Default(""),
                );
            }
            None if is_flag => findings
                .add(Chain::of([Term::Number(0), Term::Field(id), Term::Number(1)], &['≤', '≤']), &Source::Default("")),
            _ => {}
        }
    }
}

/// Returns the few digits that a field has in the samples, if the prose about its line names each of them.
fn named_codes(field: usize, subjects: &Subjects<'_>, columns: &Columns<'_>) -> Vec<Int> {
    let is_own = |&(number, sentence): &(usize, &Sentence)| {
        subjects.clause_at((number, sentence.pieces.len())) == Some(subjects.layout.fields[field].clause)
    };
    let text = subjects
        .sentences
        .iter()
        .enumerate()
        .filter(is_own)
        .map(|(_, sentence)| sentence.text.replace('$', ""))
        .join(" ");
    let digits = regex!(r#"[ (=‹"](-?[0-9])(?:[,.:)›"]| *[\p{L}—])"#).captures_iter(&text);
    let named = digits.filter_map(|found| found[1].parse::<Int>().ok()).collect_vec();
    let seen = columns.values(field).map(|value| value.parse().ok().filter(|code| named.contains(code)));
    let seen: Option<BTreeSet<Int>> = seen.collect();
    // Vertices and other positions are small in the samples too, and are said to start at 1.
    let is_numbering = regex!("(?i)numbered|indexed|from 1|부터|번").is_match(&text);
    seen.filter(|_| !is_numbering).into_iter().flatten().collect()
}

/// Adds the rules that statements tend to leave to their story. Those that a sample breaks are dropped later.
pub fn suspect(layout: &Layout, columns: &Columns<'_>, findings: &mut Findings) {
    let source = Source::Guess("every sample is like this");
    for graphs::Edges { ends, tree_size } in graphs::edges(layout, findings) {
        if tree_size.is_some() && !findings.has_call(&["tree", "index"], ends[0]) {
            // Where any edges are allowed a tree is too, and larger samples are seldom trees by chance.
            let is_sure = columns.tests.iter().any(|test| test[ends[0]].len() > 2);
            findings.add_call("tree", ends.map(Term::Field), if is_sure { &Source::Default("") } else { &source });
        }
    }
    for field in layout.ids().filter(|&field| layout.fields[field].dimensions.len() == 2) {
        let codes = findings.orderings().find_map(|pair| match pair {
            (own, Term::List(codes)) if own.field() == Some(field) && codes.len() > 2 => Some(codes.clone()),
            _ => None,
        });
        for code in codes.iter().flatten().filter_map(Term::constant) {
            let is_once =
                |test: &Vec<Vec<&str>>| test[field].iter().filter(|value| value.parse() == Ok(code)).count() == 1;
            if columns.tests.iter().all(is_once) {
                let count = Term::call("count", [Term::Field(field), Term::Number(code)]);
                findings.add(Chain::of([count, Term::Number(1)], &['=']), &source);
            }
        }
    }
    for (field, pattern) in findings.patterns.clone() {
        let is_grid =
            layout.is_repeated(field) && pattern.letters.len() < 10 && columns.values(field).any(|row| row.len() > 2);
        let is_counted = |letter: &str| {
            findings.rules.iter().any(|rule| rule.terms().any(|term| *term == Term::Text(letter.to_owned())))
        };
        let rare = pattern.letters.iter().map(|&letter| char::from(letter).to_string()).filter(|letter| {
            is_grid
                && !is_counted(letter)
                && columns.tests.iter().all(|test| test[field].concat().matches(letter).count() == 1)
        });
        for letter in rare.collect_vec() {
            let count = Term::call("count", [Term::Field(field), Term::Text(letter)]);
            findings.add(Chain::of([count, Term::Number(1)], &['=']), &source);
        }
    }
}
