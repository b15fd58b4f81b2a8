//! Goes through the sentences of a statement, and finds the rules that each gives for a layout.

use itertools::Itertools;

use super::clauses::{self, is_name};
use super::columns::Columns;
use super::findings::{Findings, Source};
use super::formula::{self, Chain, Term};
use super::layout::Tests;
use super::lookup::Match;
use super::scope::Scope;
use super::sentences::{Origin, Place};
use super::strings::{self, Pattern};
use super::subjects::Subjects;
use super::tagging::Piece;
use super::{bounds, facts, graphs, hints, relations};

/// These facts are about the layout, or about the sentence itself.
const CUES: [&str; 21] = [
    "further",
    "restated",
    "conditional",
    "weakalarm",
    "vertices",
    "guarantee",
    "some",
    "exactlyone",
    "line",
    "lines",
    "each",
    "perline",
    "count",
    "end",
    "head",
    "tests",
    "overall",
    "directed",
    "undirected",
    "hint",
    "symbol",
];
const ABOUT_STRINGS: [&str; 7] = ["once", "letters", "initial", "noinitial", "balanced", "samelength", "string"];

pub fn findings(subjects: &Subjects<'_>, columns: &Columns<'_>) -> Findings {
    let layout = subjects.layout;
    let pattern = |field: usize| {
        (
            field,
            Pattern {
                lengths: layout.fields[field].length.clone().map(|length| [length.clone(), length]),
                ..Pattern::default()
            },
        )
    };
    let mut texts =
        layout.ids().filter(|&field| layout.fields[field].length.is_some() || columns.has_text(field)).collect_vec();
    let pieces = subjects
        .sentences
        .iter()
        .filter(|sentence| sentence.origin != Origin::Story)
        .flat_map(|sentence| &sentence.pieces);
    let names =
        pieces.flat_map(|piece| if let Piece::Relation(text) = piece { clauses::bounded_by(text) } else { Vec::new() });
    let compared = names.flat_map(|name| layout.matches(&name)).map(|found| found.field).collect_vec();
    // What `|s|` means depends on whether `s` is a string, which a later sentence may say.
    let mut lengths = Vec::new();
    loop {
        let known = lengths.len();
        let findings = Findings { patterns: texts.iter().copied().map(pattern).collect(), ..Findings::default() };
        let mut reader = Reader { subjects, columns, compared: &compared, findings, lengths, graph_facts: Vec::new() };
        (0..subjects.sentences.len()).for_each(|number| reader.sentence(number));
        reader.forgive_restatements();
        if reader.findings.patterns.len() == texts.len() && reader.lengths.len() == known {
            return reader.finished();
        }
        (texts, lengths) = (reader.findings.patterns.into_keys().collect(), reader.lengths);
    }
}

struct Reader<'a> {
    subjects: &'a Subjects<'a>,
    columns: &'a Columns<'a>,
    /// The fields that a formula bounds.
    compared: &'a [usize],
    findings: Findings,
    /// Names for the lengths of strings, which are not in the input themselves.
    lengths: Vec<(Term, usize)>,
    /// These wait until all bounds are known, which show the edges.
    graph_facts: Vec<(String, Vec<Term>, Place, Source)>,
}

/// What the sentence so far has been about.
#[derive(Default)]
struct Topic<'a> {
    names: Vec<Term>,
    /// A word stands before the names, as in "the degree of v".
    is_described: bool,
    noun: Option<&'a str>,
    /// The fields that an earlier phrase took the noun for.
    fields: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn sentence(&mut self, number: usize) {
        let sentence = &self.subjects.sentences[number];
        let (pieces, mut is_strict) = (&sentence.pieces, sentence.origin == Origin::Constraint);
        let indices = regex!(r"_\{?([a-z])\b|\b([a-z])\$?-?th\b")
            .captures_iter(&sentence.text)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned()));
        let is_overall = pieces.iter().any(|piece| piece.is_fact("overall"));
        let mut scope = Scope {
            layout: self.subjects.layout,
            clause: None,
            kinds: Vec::new(),
            subject: Vec::new(),
            is_overall,
            indices: indices.collect(),
        };
        let (mut topic, mut is_read, rules_before) = (Topic::default(), true, self.findings.rules.len());
        let (mut is_description, mut is_conditional) = (false, false);
        for (place, piece) in pieces.iter().enumerate() {
            is_description = piece.is_fact("end") || is_description && !piece.is_fact("line") && !piece.is_fact("head");
            is_conditional |= piece.is_fact("conditional");
            scope.clause = self.subjects.clause_at((number, place));
            let is_hint = sentence.origin == Origin::Story || place > 0 && pieces[place - 1].is_fact("hint");
            let source = if is_hint { Source::Hint(number) } else { Source::Sentence(number) };
            let (function, arguments) = piece.call().unwrap_or_default();
            is_strict |= piece.is_fact("guarantee");
            let follows = |fact: &str| place > 0 && pieces[place - 1].is_fact(fact);
            let length = match piece {
                Piece::Fact(_) if function == "count" => arguments.first().cloned(),
                Piece::Fact(text) => {
                    text.strip_prefix("len(it)=").and_then(formula::terms).and_then(|mut terms| terms.pop())
                }
                _ => None,
            };
            let outcome = match piece {
                _ if length.is_some_and(|name| self.names_length(&name, (number, place), &scope)) => Some(()),
                Piece::Word(word) => {
                    let is_noun = follows("about");
                    topic = if is_noun {
                        Topic { noun: Some(word), ..Topic::default() }
                    } else {
                        Topic { names: Vec::new(), ..topic }
                    };
                    (!is_strict || is_noun).then_some(())
                }
                Piece::Terms(text) => {
                    let terms = formula::terms(text).unwrap_or_default();
                    let is_known = |term: &Term| match term {
                        Term::List(names) => names.iter().all(|name| !scope.matches(name).is_empty()),
                        _ => !scope.matches(term).is_empty(),
                    };
                    let names = terms
                        .iter()
                        .filter(|term| is_known(term) || !is_name(term) && term.constant().is_none() && is_strict)
                        .cloned()
                        .collect_vec();
                    let is_whole = !terms.is_empty() && terms.iter().all(|term| names.contains(term) || is_name(term));
                    // A name that the layout lacks must not hand its phrases on to another.
                    let is_listed = |name: &Term| {
                        self.subjects.clauses.iter().flat_map(|clause| &clause.lists).any(|(names, is_head)| {
                            *is_head && names.contains(name) && !matches!(name.bare(), Some("i" | "j"))
                        })
                    };
                    topic.names = if names.is_empty()
                        && terms.iter().any(|name| is_name(name) && (is_strict || is_listed(name)))
                    {
                        terms
                    } else {
                        names
                    };
                    topic.is_described = place > 0 && matches!(pieces[place - 1], Piece::Word(_));
                    (!is_strict || is_whole).then_some(())
                }
                Piece::Set(_) => (!is_strict).then_some(()),
                Piece::Relation(text) if is_hint => self.story_bounds(text, &scope, &source).or(Some(())),
                Piece::Relation(text) if follows("some") || follows("exactlyone") => {
                    let sign = if follows("some") { '≥' } else { '=' };
                    formula::chain(text)
                        .and_then(|chain| relations::counted(&chain, sign, &scope, &source, &mut self.findings))
                }
                Piece::Relation(_) if follows("if") => Some(()),
                Piece::Relation(text) if place > 1 && pieces[place - 2].is_fact("if") => {
                    self.conditional(&pieces[place - 1], text, &scope, &source)
                }
                // What follows a condition in words holds only then. Bounds on both sides are still bounds.
                Piece::Relation(text) if is_conditional && text.matches(formula::SIGNS).count() < 2 => None,
                Piece::Fact(_) if function == "if" => {
                    matches!(pieces.get(place + 2), Some(Piece::Relation(_))).then_some(())
                }
                Piece::Fact(_) if function == "weakalarm" || function == "conditional" => {
                    (is_description && !is_strict).then_some(())
                }
                // In a description, an equation that is not about the input defines something.
                Piece::Relation(text) => self
                    .relation(text, &scope, &source)
                    .or((is_description && !is_strict && text.contains('=')).then_some(())),
                Piece::Fact(_) if is_description && !is_strict && function == "oneof" && arguments.len() == 2 => {
                    Some(())
                }
                Piece::Fact(_)
                    if is_description && !is_strict && function == "kind" && scope.layout.kinds().is_empty() =>
                {
                    Some(())
                }
                Piece::Fact(_) if function == "closing" || function == "eof" => {
                    matches!(scope.layout.tests, Some((Tests::Until(_), _))).then_some(())
                }
                Piece::Fact(_) if function == "about" => {
                    topic = Topic::default();
                    Some(())
                }
                Piece::Fact(_) if function == "kind" || function == "format" => {
                    let named = &arguments[..if function == "kind" { arguments.len() } else { 1 }];
                    scope.kinds = named.iter().filter_map(strings::word).collect();
                    let known = scope.layout.kinds();
                    (scope.kinds.iter().all(|kind| known.contains(kind)) || function == "format" && !is_strict)
                        .then_some(())
                }
                Piece::Fact(_) if CUES.contains(&&*function) && arguments.len() < 2 || function == "symbol" => {
                    if ["line", "lines", "each", "end"].contains(&&*function) {
                        topic = Topic::default();
                    }
                    Some(())
                }
                Piece::Fact(_) if graphs::FACTS.contains(&&*function) => {
                    self.graph_facts.push((function, arguments, (number, place), source));
                    Some(())
                }
                Piece::Fact(_) if is_hint => {
                    hints::read(&function, &arguments, &scope, self.columns, number, &mut self.findings)
                }
                Piece::Fact(text) => self.fact(text, (number, place), &mut topic, &scope, &source),
            };
            is_read &= outcome.is_some();
        }
        if !is_read {
            // Half a sentence may mean something else than the whole. Plain bounds are worth keeping even so.
            let added = self.findings.rules.split_off(rules_before);
            self.findings.rules.extend(added.into_iter().filter(|rule| rule.alternatives[0].signs.len() > 1));
            self.findings.unread.insert(number);
        }
    }

    /// Of a promise and its restatement in other words, one is enough to understand.
    fn forgive_restatements(&mut self) {
        let says_something = |piece: &Piece| {
            matches!(piece, Piece::Relation(_))
                || matches!(piece, Piece::Fact(_))
                    && piece.call().is_none_or(|(function, _)| !CUES.contains(&&*function))
        };
        let sentences = self.subjects.sentences;
        for second in (1..sentences.len())
            .filter(|&number| sentences[number].pieces.first().is_some_and(|piece| piece.is_fact("restated")))
        {
            for (read, other) in [(second - 1, second), (second, second - 1)] {
                let is_whole = !sentences[other].pieces.iter().any(|piece| piece.is_fact("further"));
                if is_whole
                    && !self.findings.unread.contains(&read)
                    && sentences[read].pieces.iter().any(says_something)
                {
                    self.findings.unread.remove(&other);
                }
            }
        }
    }

    fn relation(&mut self, text: &str, scope: &Scope<'_>, source: &Source) -> Option<()> {
        let measured = |chain: Chain, (name, string): &(Term, usize)| {
            replaced(&chain, name, &Term::call("len", [Term::Field(*string)]))
        };
        let chains = formula::alternatives(text)?.into_iter().map(|chain| self.lengths.iter().fold(chain, measured));
        relations::read(&chains.collect_vec(), scope, source, &mut self.findings)
    }

    /// Notes the `n` of "a string of n letters", if the input has no such value. Returns whether that is so.
    fn names_length(&mut self, name: &Term, place: Place, scope: &Scope<'_>) -> bool {
        let strings = self.subjects.implied(place, None, &|field| self.findings.patterns.contains_key(&field));
        let (&[string], Some(_), []) = (&strings[..], name.bare(), &scope.matches(name)[..]) else { return false };
        if self.lengths.iter().all(|(known, _)| known != name) {
            self.lengths.push((name.clone(), string));
        }
        self.lengths.contains(&(name.clone(), string))
    }

    fn conditional(&mut self, condition: &Piece, text: &str, scope: &Scope<'_>, source: &Source) -> Option<()> {
        let Piece::Relation(condition) = condition else { return None };
        relations::conditional(&formula::chain(condition)?, &formula::chain(text)?, scope, source, &mut self.findings)
    }

    /// Takes a bound from the story for a value that has none elsewhere.
    fn story_bounds(&mut self, text: &str, scope: &Scope<'_>, source: &Source) -> Option<()> {
        let chain =
            formula::chain(text).filter(|chain| chain.signs.len() > 1 && chain.lists[0][0].constant().is_some())?;
        let fields = chain.lists[1].iter().flat_map(|name| scope.matches(name)).map(|found| found.field).collect_vec();
        let is_free = |&field: &usize| {
            !self.findings.rules.iter().any(|rule| rule.source != *source && bounds::is_above(rule, field))
        };
        (!fields.is_empty() && fields.iter().all(is_free)).then_some(())?;
        relations::read(&[chain], scope, source, &mut self.findings)
    }

    fn fact(
        &mut self,
        text: &str,
        place: Place,
        topic: &mut Topic<'a>,
        scope: &Scope<'_>,
        source: &Source,
    ) -> Option<()> {
        let is_ahead = regex!(r"\bnext\b").is_match(text);
        let chains = formula::alternatives(&regex!(r"\bnext\b").replace_all(text, "it"))?;
        let call = match &chains[0].lists[..] {
            [only] => match &only[..] {
                [Term::Call(function, arguments)] => Some((&**function, &arguments[..])),
                _ => return None,
            },
            _ => None,
        };
        let mut subjects = vec![Term::name("it")];
        if regex!(r"\b(it|next)\b").is_match(text) {
            subjects = if is_ahead { self.names_after(place, scope) } else { topic.names.clone() };
        }
        let function = call.map_or("", |(function, _)| function);
        let is_compared = |name: &Term| scope.matches(name).iter().any(|found| self.compared.contains(&found.field));
        if call.is_none()
            && !is_ahead
            && topic.is_described
            && !text.contains("len(")
            && subjects.iter().any(is_compared)
        {
            return None;
        } else if subjects.is_empty() {
            let is_about_strings =
                ABOUT_STRINGS.contains(&function) || text.contains("len(") || text.starts_with("count(it");
            let function = if text.starts_with("sum(it") { "sum" } else { function };
            let fields = self.implied(function, is_about_strings, is_ahead, place, topic);
            if fields.is_empty() {
                let is_about_number = function == "noinitial" && self.findings.patterns.is_empty();
                return (function == "string" || is_about_number || is_ahead && function.is_empty()).then_some(());
            }
            subjects = fields.into_iter().map(Term::Field).collect();
        }
        let Some((function, arguments)) = call else {
            return subjects.iter().try_for_each(|subject| {
                // The length of an array is in the layout already.
                let is_array = |found: &Match| {
                    found.positions.is_empty()
                        && scope.layout.is_repeated(found.field)
                        && self.compared.contains(&found.field)
                        && !self.findings.patterns.contains_key(&found.field)
                };
                if text.starts_with("len(it)=") && scope.matches(subject).iter().any(is_array) {
                    return Some(());
                } else if text.contains("len(it") {
                    scope
                        .matches(subject)
                        .iter()
                        .for_each(|found| _ = self.findings.patterns.entry(found.field).or_default());
                }
                let chains = chains.iter().map(|chain| replaced(chain, &Term::name("it"), subject)).collect_vec();
                relations::read(&chains, scope, source, &mut self.findings)
            });
        };
        if let ("oneof", [expression @ Term::Binary(..)]) = (function, &subjects[..]) {
            let choice = Chain::of([expression.clone(), Term::List(arguments[1..].to_vec())], &['∈']);
            return relations::read(&[choice], scope, source, &mut self.findings);
        }
        let is_tuple = |term: &Term| matches!(term, Term::List(names) if names.len() > 1);
        let function = if function == "distinct" && is_ahead { "different" } else { function };
        let function =
            if function == "distinct" && subjects.len() == 1 && is_tuple(&subjects[0]) { "tuples" } else { function };
        let names = subjects
            .iter()
            .flat_map(|term| if let Term::List(names) = term { names.clone() } else { vec![term.clone()] });
        let matches: Vec<Vec<Match>> = names.map(|name| scope.matches(&name)).collect();
        let subject = if matches.iter().any(Vec::is_empty) { Vec::new() } else { matches.concat() };
        // A word such as "string" may stand before the name of something that is not in the input.
        facts::read(function, arguments, &Scope { subject, ..scope.clone() }, source, &mut self.findings)
            .or((function == "string").then_some(()))
    }

    /// Returns the names that an adjective stands before.
    fn names_after(&self, (sentence, place): Place, scope: &Scope<'_>) -> Vec<Term> {
        let rest = self.subjects.sentences[sentence].pieces[place + 1..].iter();
        let mut near =
            rest.take_while(|piece| !piece.is_fact("end") && !matches!(piece, Piece::Word(_) | Piece::Relation(_)));
        let names = near.find_map(|piece| if let Piece::Terms(text) = piece { formula::terms(text) } else { None });
        names.into_iter().flatten().filter(|name| !scope.matches(name).is_empty()).collect()
    }

    /// Returns the fields that a phrase without a name is about, or none if that is in doubt.
    fn implied(
        &self,
        function: &str,
        is_about_strings: bool,
        is_ahead: bool,
        place: Place,
        topic: &mut Topic<'a>,
    ) -> Vec<usize> {
        let (layout, findings) = (self.subjects.layout, &self.findings);
        let is_text = |field: usize| findings.patterns.contains_key(&field);
        let is_about_order = ["distinct", "tuples", "located", "permutation", "symmetric"].contains(&function)
            || function.ends_with("creasing");
        let fits = |field: usize| match function {
            // A string of digits looks like a number in the samples.
            _ if is_about_strings => {
                is_text(field)
                    || !self.compared.contains(&field) && !layout.is_count(field) && findings.patterns.is_empty()
            }
            _ if is_about_order => layout.is_repeated(field),
            "different" => !layout.is_count(field) || is_ahead,
            "sum" => layout.is_repeated(field) && !is_text(field),
            "decimals" => self.columns.places(field) > 0,
            "oneof" => is_text(field) || !self.compared.contains(&field),
            _ if is_ahead => !is_text(field),
            // A bound in words is taken only for a value that lacks one, since it may be about anything else.
            _ => {
                !is_text(field)
                    && !self.compared.contains(&field)
                    && (topic.fields.contains(&field)
                        || !findings.rules.iter().any(|rule| bounds::is_above(rule, field)))
            }
        };
        let noun = topic.noun.filter(|_| !is_ahead);
        let mut fields = self.subjects.implied(place, noun, &fits);
        if function.is_empty()
            && !is_about_strings
            && !is_ahead
            && noun.is_none()
            && fields.iter().any(|&field| layout.fields[field].dimensions.len() == 2)
        {
            // "The elements" are those of every matrix.
            fields = layout.ids().filter(|&field| fits(field) && layout.fields[field].dimensions.len() == 2).collect();
        }
        if function == "different"
            && !is_ahead
            && fields.iter().any(|&field| layout.fields[field].dimensions.len() == 2)
        {
            fields.retain(|&field| layout.fields[field].dimensions.len() == 2);
        }
        if function == "sum" && fields.iter().any(|&field| layout.is_count(field)) {
            fields.retain(|&field| layout.is_count(field));
        }
        let is_one_line = fields.iter().map(|&field| layout.fields[field].line).all_equal();
        let is_last_string =
            is_about_strings && self.subjects.clause_at(place) == layout.fields.last().map(|last| last.clause);
        if is_last_string && !is_ahead && function != "string" {
            // A closing remark is also about the earlier strings of which nothing was said.
            let lacks = |pattern: &Pattern| {
                if function == "letters" {
                    pattern.letters.is_empty() && pattern.words.is_empty()
                } else {
                    pattern.lengths.is_none()
                }
            };
            let plural = function == "samelength"
                || self.subjects.sentences[place.0].pieces.first().is_some_and(|piece| piece.is_fact("about"));
            fields.extend(
                findings.patterns.iter().filter(|(_, pattern)| plural && lacks(pattern)).map(|(field, _)| *field),
            );
            fields = fields.into_iter().sorted().dedup().collect();
        }
        let has_vertices = |field: &usize| self.clauses_with_vertices().contains(&layout.fields[*field].clause);
        if function.is_empty() && !is_about_strings && !is_ahead && fields.len() == 3 && fields.iter().all(has_vertices)
        {
            // An edge has its ends and then its weight.
            let is_about_ends = self.subjects.sentences[place.0].pieces[..place.1]
                .iter()
                .rev()
                .take(3)
                .any(|piece| piece.is_fact("vertices"));
            fields.drain(if is_about_ends { 2..3 } else { 0..2 });
        }
        let is_sure = match function {
            "tuples" => is_one_line && fields.len() <= 3,
            "different" | "located" => is_one_line,
            _ if is_about_order || function == "sum" => fields.len() == 1,
            _ if is_about_strings || function == "decimals" => true,
            _ if is_ahead => {
                is_one_line
                    && self.subjects.clause_at(place) == fields.first().map(|&field| layout.fields[field].clause)
            }
            _ if noun.is_none() && fields.iter().all(|&field| layout.fields[field].dimensions.len() == 2) => true,
            _ => {
                is_one_line
                    && (noun.is_none()
                        || fields.len() <= 2
                        || fields.iter().all(|&field| layout.fields[field].base.is_empty()))
            }
        };
        fields.retain(|_| is_sure);
        topic.fields.clone_from(&fields);
        fields
    }

    fn clauses_with_vertices(&self) -> Vec<usize> {
        let sentences = self.subjects.sentences.iter().enumerate();
        let places = sentences.flat_map(|(number, sentence)| {
            sentence.pieces.iter().positions(|piece| piece.is_fact("vertices")).map(move |place| (number, place))
        });
        places.filter_map(|place| self.subjects.clause_at(place)).collect()
    }

    fn finished(mut self) -> Findings {
        let (layout, sentences) = (self.subjects.layout, self.subjects.sentences);
        let says = |fact: &str| sentences.iter().flat_map(|sentence| &sentence.pieces).any(|piece| piece.is_fact(fact));
        let is_directed = says("directed") && !says("undirected");
        // A statement that does not even bound its vertices may well leave other rules of its graph unsaid.
        let is_explicit = self.graph_facts.iter().any(|(fact, ..)| fact.ends_with("tree") || fact == "noloops")
            || graphs::edges(layout, &self.findings).first().is_some_and(|edges| edges.tree_size.is_some());
        for clause in self.clauses_with_vertices() {
            let guess =
                Source::Guess("the vertices have no bounds; check for loops, double edges and connectedness too");
            let source = if is_explicit { Source::Hint(self.subjects.clauses[clause].start.0) } else { guess };
            graphs::number_vertices(clause, layout, &source, &mut self.findings);
        }
        for (fact, arguments, place, source) in std::mem::take(&mut self.graph_facts) {
            let clause = self.subjects.clause_at(place);
            let is_read =
                graphs::read(&fact, &arguments, clause, layout, is_directed, &source, &mut self.findings).is_some();
            let is_promise = source == Source::Sentence(place.0)
                || fact == "giventree" && hints::may_have_tree(layout, &self.findings);
            if !is_read && is_promise {
                self.findings.unread.insert(place.0);
            }
        }
        self.findings.drop_weaker_bounds();
        hints::take_symbols(self.subjects, self.columns, &mut self.findings);
        self.findings
    }
}

fn replaced(chain: &Chain, name: &Term, by: &Term) -> Chain {
    fn within(term: &Term, name: &Term, by: &Term) -> Term {
        match term {
            Term::Binary(sign, left, right) => Term::binary(*sign, within(left, name, by), within(right, name, by)),
            Term::Call(function, terms) => {
                Term::call(function, terms.iter().map(|term| within(term, name, by)).collect_vec())
            }
            _ => if term == name { by } else { term }.clone(),
        }
    }
    let lists = chain.lists.iter().map(|list| list.iter().map(|term| within(term, name, by)).collect());
    Chain { lists: lists.collect(), signs: chain.signs.clone() }
}
