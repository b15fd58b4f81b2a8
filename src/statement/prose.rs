//! Proposes layouts from what the clauses of prose mention, and keeps those that read the samples.

use std::ops::Range;

use itertools::Itertools;

use super::clauses::{self, Clause};
use super::columns::{self, Columns, Lines};
use super::formula::Term;
use super::layout::{Item, Layout, Part, Tests};
use super::lines::{Width, is_indexed, key, queries, with_line};
use super::sentences::{Origin, Sentence};
use super::tagging::Piece;

const MAX_CLAUSES: usize = 40;
const MAX_FIELDS: usize = 60;
const MAX_LAYOUTS: usize = 24;
/// The search ends after this many tries, or once it has read this many tokens of samples.
const MAX_TRIES: usize = 30_000;
const MAX_TOKENS: usize = 50_000_000;
/// More values than this on a line, if they have no names, are an array.
const MAX_NAMELESS: usize = 6;

/// Returns the layouts that read all samples, the likeliest first.
pub fn layouts(sentences: &[Sentence], clauses: &[Clause], samples: &[Lines<'_>]) -> Vec<Layout> {
    let pieces = || sentences.iter().flat_map(|sentence| &sentence.pieces);
    let relations = pieces().filter_map(|piece| if let Piece::Relation(text) = piece { Some(text) } else { None });
    let bounded = relations.flat_map(|text| clauses::bounded_by(text)).map(|name| key(&name).0).collect();
    let listed = clauses
        .iter()
        .flat_map(|clause| &clause.lists)
        .flat_map(|(names, _)| names)
        .map(|name| key(name).0)
        .collect_vec();
    let constraints =
        sentences.iter().filter(|sentence| sentence.origin == Origin::Constraint).flat_map(|sentence| &sentence.pieces);
    let names = constraints
        .flat_map(|piece| if let Piece::Relation(text) = piece { clauses::bounded_by(text) } else { Vec::new() });
    let unlisted = names.filter(|name| !listed.contains(&key(name).0)).collect();
    let tokens: usize = samples.iter().flatten().map(|line| line.len() + 1).sum();
    let tries = MAX_TRIES.min(MAX_TOKENS / tokens.max(1));
    let has_tests = pieces().any(|piece| piece.is_fact("tests"));
    let mut search = Search { clauses, samples, bounded, unlisted, has_tests, tries, found: Vec::new() };
    let last_line =
        samples.iter().map(|sample| sample.last().map(|line| line.join(" "))).all_equal_value().ok().flatten();
    let says = |fact: &str| pieces().any(|piece| piece.is_fact(fact));
    let ends = [last_line.filter(|_| says("closing")).map(Some), says("eof").then_some(None)];
    let until = ends
        .into_iter()
        .flatten()
        .map(|closing| Layout { tests: Some((Tests::Until(closing), 0)), ..Layout::default() });
    let starts = until.chain([Layout::default()]).collect_vec();
    // Counts that the statement does not give are tried only if those that it gives are not enough.
    for vagueness in (0..=3).filter(|_| clauses.len() <= MAX_CLAUSES) {
        starts.iter().for_each(|start| search.extend(start, 0, None, vagueness));
    }
    search.found
}

struct Search<'a> {
    clauses: &'a [Clause],
    samples: &'a [Lines<'a>],
    /// The bases of the names that some relation bounds.
    bounded: Vec<String>,
    /// The names that only the constraints have.
    unlisted: Vec<Term>,
    has_tests: bool,
    tries: usize,
    found: Vec<Layout>,
}

impl Search<'_> {
    /// Tries each reading of a clause. `carried` is a number of lines that the clause before announced.
    fn extend(&mut self, layout: &Layout, number: usize, carried: Option<&Term>, vagueness: usize) {
        let Some(clause) = self.clauses.get(number) else {
            let is_empty_test = layout.tests.as_ref().is_some_and(|(_, start)| *start == layout.parts.len());
            let is_new = !self.found.iter().any(|other| is_same(layout, other));
            if !layout.fields.is_empty() && !is_empty_test && is_new && Columns::read(layout, self.samples).is_some() {
                self.found.push(layout.clone());
            }
            return;
        };
        let soft = self.clauses[number + 1..].iter().take_while(|next| next.is_soft).count();
        for end in (number + 1..=number + 1 + soft).rev() {
            let whole = self.clauses[number + 1..end].iter().fold(clause.clone(), Clause::followed_by);
            self.read(layout, &whole, number..end, carried, vagueness);
        }
    }

    fn read(
        &mut self,
        layout: &Layout,
        clause: &Clause,
        numbers: Range<usize>,
        carried: Option<&Term>,
        vagueness: usize,
    ) {
        let lines = clause.lines.as_ref().or(carried);
        let is_empty = clause.counts.is_empty() && clause.kinds.is_empty() && self.lists(layout, clause).is_empty();
        if is_empty {
            self.extend(layout, numbers.end, lines, vagueness);
            if clause.is_soft {
                return;
            }
        }
        let readings =
            if self.tries == 0 { return } else { self.readings(layout, clause, numbers.start, lines, vagueness) };
        self.tries = self.tries.saturating_sub(readings.len() + 20);
        for longer in readings {
            if self.tries == 0 || self.found.len() >= MAX_LAYOUTS {
                return;
            } else if longer.fields.len() <= MAX_FIELDS && columns::starts_all(&longer, self.samples) {
                for next in self.with_tests(longer, numbers.end).iter().filter(|next| next.vagueness <= vagueness) {
                    self.extend(next, numbers.end, None, vagueness);
                }
            }
        }
        if !is_empty {
            self.extend(layout, numbers.end, lines, vagueness);
        }
    }

    /// Returns the layout as it is, and with the rest of the input repeated for a value on its last line.
    fn with_tests(&self, layout: Layout, next: usize) -> Vec<Layout> {
        let (None, Some(Part::Line(items))) = (&layout.tests, layout.parts.last()) else { return vec![layout] };
        let Some(&Item::Value(count)) = items.first().filter(|_| next < self.clauses.len()) else {
            return vec![layout];
        };
        let counts_lines =
            |clause: &Clause| clause.lines.as_ref().and_then(|lines| layout.count(lines)) == Some(Term::Field(count));
        let is_likely = self.has_tests && layout.fields.len() == 1;
        let vagueness = layout.vagueness + usize::from(!is_likely);
        let tests = Layout {
            tests: Some((Tests::Counted(Term::Field(count)), layout.parts.len())),
            vagueness,
            ..layout.clone()
        };
        let spaced = Layout { parts: [tests.parts.clone(), vec![Part::Line(Vec::new())]].concat(), ..tests.clone() };
        let mut layouts = vec![tests];
        layouts.extend((is_likely && !self.samples.is_empty()).then_some(spaced));
        layouts.insert(if is_likely && !self.clauses.iter().any(counts_lines) { layouts.len() } else { 0 }, layout);
        layouts
    }

    /// Returns the lists of names that the line may have.
    fn lists(&self, layout: &Layout, clause: &Clause) -> Vec<Vec<Term>> {
        let is_new = |name: &&Term| {
            let (base, tag) = key(name);
            let is_index = ["i", "j"].contains(&&*base) && tag.is_empty();
            !is_index
                && !layout.fields.iter().any(|field| {
                    field.base == base && (field.tag == tag || !field.dimensions.is_empty() && field.tag.is_empty())
                })
        };
        let is_bounded = |name: &&Term| self.bounded.contains(&key(name).0);
        let head = || clause.lists.iter().filter(|(_, is_head)| *is_head).map(|(names, _)| names);
        let all = || clause.lists.iter().flat_map(|(names, _)| names);
        let is_old_count = |names: &&Vec<Term>| names.len() == 1 && !is_indexed(&names[0]) && !is_new(&&names[0]);
        let lists = [
            head().flatten().filter(is_new).filter(is_bounded).collect_vec(),
            head().flatten().filter(is_new).collect(),
            head().find(|names| !is_old_count(names)).into_iter().flatten().collect(),
            head().rfind(|names| !is_old_count(names)).into_iter().flatten().collect(),
            all().filter(is_new).filter(is_bounded).collect(),
            all().chain(&clause.bounded).filter(is_new).filter(is_bounded).collect(),
            clause.bounded.iter().filter(is_new).collect(),
            self.unlisted
                .iter()
                .filter(is_new)
                .take(1)
                .filter(|_| !clause.counts.is_empty() || clause.lines.is_some())
                .collect(),
            head()
                .flatten()
                .filter(|name| layout.matches(name).iter().all(|old| layout.is_repeated(old.field)))
                .collect(),
        ];
        let unique = |names: Vec<&Term>| {
            // `a_1, …, a_n` says more than the `a` that came before it.
            let sequence =
                |name: &Term| all().find(|other| matches!(other, Term::Sequence(_)) && key(other).0 == key(name).0);
            names
                .into_iter()
                .map(|name| sequence(name).unwrap_or(name))
                .unique_by(|name| key(name))
                .cloned()
                .collect_vec()
        };
        let lists = lists.into_iter().map(unique).filter(|names| !names.is_empty());
        lists.unique_by(|names| names.iter().map(key).collect_vec()).collect()
    }

    /// Returns the layout with each line, or run of lines, that the clause may describe.
    fn readings(
        &self,
        layout: &Layout,
        clause: &Clause,
        number: usize,
        lines: Option<&Term>,
        vagueness: usize,
    ) -> Vec<Layout> {
        let is_scalar =
            |&field: &usize| !layout.is_repeated(field) && (layout.tests.is_none() || layout.fields[field].is_in_test);
        let scalars = layout.ids().filter(is_scalar).map(Term::Field).take(8).collect_vec();
        let numbers = clause.counts.iter().filter_map(Term::constant).filter_map(|count| usize::try_from(count).ok());
        let stated = numbers.filter(|count| (1..=MAX_NAMELESS).contains(count)).collect_vec();
        let nameless = stated.iter().copied().chain(1..=MAX_NAMELESS).unique();
        // On a single line, any three values fit three names, but seldom a count that came before them.
        let cost = |count: usize| if lines.is_none() && count == 3 && !clause.is_repeated { 2 } else { count / 2 };
        let nameless =
            nameless.map(|count| (vec![Term::name(""); count], if stated.contains(&count) { 0 } else { cost(count) }));
        let lists = self.lists(layout, clause);
        let is_named = lists.iter().any(|names| names.len() > 1 && stated.contains(&names.len()));
        let nameless = nameless.filter(|_| !is_named);
        let mut readings = Vec::from_iter(queries(layout, clause, number, lines.or(clause.counts.first())));
        // A line may have one value without a name, as in "a word and an integer k".
        let padded = lists.first().into_iter().flat_map(|names| {
            [0, names.len()].map(|place| ([&names[..place], &[Term::name("")], &names[place..]].concat(), 1))
        });
        for (names, vague_names) in lists.iter().map(|names| (names.clone(), 0)).chain(nameless).chain(padded) {
            let last = &names[names.len() - 1];
            let is_nameless = last.bare() == Some("");
            let of_sequence = if let Term::Sequence(parts) = last {
                parts[1].constant().filter(|first| first.abs() < 100).map(|first| parts[2].clone().plus(1 - first))
            } else {
                None
            };
            let counts = of_sequence
                .iter()
                .chain(&clause.counts)
                .filter(|count| count.constant() != names.len().try_into().ok());
            let counts = counts.cloned().collect_vec();
            // In "three integers a, b and c", the last name is no array of three.
            let is_long =
                |count: &&Term| is_indexed(last) || count.constant().is_none_or(|count| count > MAX_NAMELESS as i128);

            let mut heights = vec![(lines.cloned(), 0)];
            if lines.is_none() {
                heights.extend(counts.iter().map(|count| (Some(count.clone()), 0)));
                let is_list = clause.is_repeated || is_nameless || is_indexed(last);
                heights.extend(scalars.iter().map(|scalar| (Some(scalar.clone()), 1 + usize::from(!is_list))));
                heights.rotate_left(usize::from(clause.is_repeated));
            } else if clause.lines.is_none() || lines.is_some_and(|lines| lines.constant().is_some()) {
                heights.push((None, 0));
            }
            let mut widths = Vec::new();
            let square = lines.filter(|lines| is_nameless && lines.constant().is_some());
            let vague = scalars
                .iter()
                .chain(square)
                .filter(|_| is_nameless && names.len() == 1 || is_indexed(last) || names.len() == 1);
            for (count, vague) in counts.iter().map(|count| (count, 0)).chain(vague.map(|scalar| (scalar, 1))) {
                widths.extend(is_long(&count).then(|| (Width::Array(count.clone(), 1), vague)));
                widths.extend((vague == 0).then(|| (Width::Characters(count.clone()), 0)));
                widths.extend((names.len() > 1 && is_long(&count)).then(|| (Width::Array(count.clone(), 2), vague)));
            }
            // Without its count, a list is right only by chance, if the samples have one value in it.
            let is_counted = |count: &Term| {
                count.constant().is_some() || lines.is_some_and(|lines| layout.count(lines) == layout.count(count))
            };
            widths.insert(
                if counts.iter().all(is_counted) && lines.is_none() {
                    0
                } else {
                    widths.iter().filter(|(_, vague)| *vague == 0).count()
                },
                (Width::Single, 0),
            );
            for ((height, vague_height), (width, vague_width)) in heights.iter().cartesian_product(&widths) {
                let vague = layout.vagueness + vague_names + vague_height + vague_width;
                // "n integers" are not five, even if n is 5 in every sample.
                let drops_count = is_nameless
                    && height.is_none()
                    && *width == Width::Single
                    && vague_names > 0
                    && counts.iter().any(|count| layout.count(count).is_some_and(|count| count.constant().is_none()));
                if vague <= vagueness && !drops_count {
                    let longer = Layout { vagueness: vague, ..layout.clone() };
                    readings.extend(with_line(longer, number, &names, height.as_ref(), width));
                }
            }
            let has_line_each = lines.is_none_or(|lines| lines.constant() == names.len().try_into().ok());
            if names.len() > 1 && !is_nameless && has_line_each && !names.iter().any(is_indexed) {
                let on_own_line = |longer: Layout, name: &Term| {
                    with_line(longer, number, std::slice::from_ref(name), None, &Width::Single)
                };
                readings.extend(names.iter().try_fold(layout.clone(), on_own_line));
            }
        }
        readings
    }
}

fn is_same(one: &Layout, other: &Layout) -> bool {
    let names = |layout: &Layout| {
        layout.fields.iter().map(|field| (field.base.clone(), field.clause, field.length.clone())).collect_vec()
    };
    one.parts == other.parts && one.tests == other.tests && names(one) == names(other)
}
