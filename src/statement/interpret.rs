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
use super::topic::{Candidates, Topic};
use super::{bounds, facts, graphs, hints, relations};

/// These facts are about the layout, or about the sentence itself.
const CUES: &str = "line lines each perline count end tests symbol vertices guarantee restated further conditional \
                    weakalarm hint some exactlyone overall directed undirected onto never unlessblank repeated";
const ABOUT_STRINGS: [&str; 9] =
    ["anagram", "final", "once", "letters", "initial", "noinitial", "balanced", "samelength", "string"];

fn is_cue(function: &str) -> bool {
    CUES.split_whitespace().any(|cue| cue == function)
}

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
        let mut reader = Reader {
            subjects,
            columns,
            compared: &compared,
            findings,
            lengths,
            graph_facts: Vec::new(),
            kinds: Vec::new(),
        };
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
    /// The kinds of query that the sentence before was about.
    kinds: Vec<String>,
    /// These wait until all bounds are known, which show the edges.
    graph_facts: Vec<(String, Vec<Term>, Place, Source)>,
}

/// How far a sentence has been read, and what it has said of itself so far.
struct Cursor<'a> {
    pieces: &'a [Piece],
    place: Place,
    scope: Scope<'a>,
    source: Source,
    topic: Topic<'a>,
    /// It is a promise, of which every word must be understood.
    is_strict: bool,
    /// It has gone on to describe the values.
    is_description: bool,
    is_conditional: bool,
}

impl<'a> Cursor<'a> {
    fn back(&self, steps: usize) -> Option<&'a Piece> {
        self.pieces.get(self.place.1.checked_sub(steps)?)
    }

    fn follows(&self, fact: &str) -> bool {
        self.back(1).is_some_and(|piece| piece.is_fact(fact))
    }

    fn only_describes(&self) -> bool {
        self.is_description && !self.is_strict
    }
}

/// Each method that reads a piece returns `None` if the piece is not understood.
impl<'a> Reader<'a> {
    fn sentence(&mut self, number: usize) {
        let (sentence, layout) = (&self.subjects.sentences[number], self.subjects.layout);
        let indices = regex!(r"_\{?([a-z])\b|\b([a-z])\$?-?th\b").captures_iter(&sentence.text);
        let indices = indices.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned())).collect();
        let is_overall = sentence.pieces.iter().any(|piece| piece.is_fact("overall"));
        // Bounds in parentheses belong to the sentence before them.
        let is_appendix =
            sentence.text.starts_with('(') && sentence.pieces.iter().all(|piece| matches!(piece, Piece::Relation(_)));
        let kinds = if is_appendix { self.kinds.clone() } else { Vec::new() };
        let mut at = Cursor {
            pieces: &sentence.pieces,
            place: (number, 0),
            scope: Scope { layout, clause: None, kinds, subject: Vec::new(), is_overall, indices },
            source: Source::Sentence(number),
            topic: Topic::default(),
            is_strict: sentence.origin == Origin::Constraint,
            is_description: false,
            is_conditional: false,
        };
        let (mut is_read, rules_before) = (true, self.findings.rules.len());
        for (place, piece) in sentence.pieces.iter().enumerate() {
            (at.place, at.scope.clause) = ((number, place), self.subjects.clause_at((number, place)));
            let is_hint = sentence.origin == Origin::Story || at.follows("hint");
            at.source = if is_hint { Source::Hint(number) } else { Source::Sentence(number) };
            at.is_strict |= piece.is_fact("guarantee");
            at.is_description = piece.is_fact("end") || at.is_description && !piece.is_fact("line");
            at.is_conditional |= piece.is_fact("conditional");
            let outcome = match piece {
                Piece::Word(word) if at.follows("about") => {
                    at.topic = Topic { noun: Some(word), ..Topic::default() };
                    Some(())
                }
                Piece::Word(_) => {
                    at.topic.names.clear();
                    (!at.is_strict).then_some(())
                }
                Piece::Set(_) => (!at.is_strict).then_some(()),
                Piece::Terms(text) => self.terms(text, &mut at),
                Piece::Relation(text) => self.relation(text, &at),
                Piece::Fact(text) => self.fact(text, piece.call().unwrap_or_default(), &mut at),
            };
            is_read &= outcome.is_some();
        }
        self.kinds = at.scope.kinds;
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
                || matches!(piece, Piece::Fact(_)) && piece.call().is_none_or(|(function, _)| !is_cue(&function))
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

    /// Makes the names that the layout has the topic of the sentence.
    fn terms(&self, text: &str, at: &mut Cursor<'a>) -> Option<()> {
        let terms = formula::terms(text).unwrap_or_default();
        let is_known = |term: &&Term| match term {
            Term::List(names) if names.iter().all(|name| !at.scope.matches(name).is_empty()) => true,
            _ => !at.scope.matches(term).is_empty() || at.is_strict && !is_name(term) && term.constant().is_none(),
        };
        let names = terms.iter().filter(is_known).cloned().collect_vec();
        let is_whole = !terms.is_empty() && terms.iter().all(|term| names.contains(term) || is_name(term));
        // A name that the layout lacks must not hand its phrases on to another.
        let lists = || self.subjects.clauses.iter().flat_map(|clause| &clause.lists);
        let is_listed = |name: &Term| lists().any(|(names, is_head)| *is_head && names.contains(name));
        let is_missing =
            |name: &Term| is_name(name) && (at.is_strict || is_listed(name) && !matches!(name.bare(), Some("i" | "j")));
        at.topic.names = if names.is_empty() && terms.iter().any(is_missing) { terms } else { names };
        at.topic.is_described = matches!(at.back(1), Some(Piece::Word(_)));
        (!at.is_strict || is_whole).then_some(())
    }

    fn relation(&mut self, text: &str, at: &Cursor<'a>) -> Option<()> {
        let Cursor { scope, source, .. } = at;
        match (at.back(2), at.back(1)) {
            _ if matches!(source, Source::Hint(_)) => self.story_bounds(text, scope, source).or(Some(())),
            _ if at.follows("if") => Some(()),
            _ if at.follows("onto") => relations::onto(&formula::chain(text)?, scope, source, &mut self.findings),
            _ if at.follows("never") => {
                relations::read(&[formula::chain(&text.replace('=', "≠"))?], scope, source, &mut self.findings)
            }
            _ if at.follows("unlessblank") => {
                relations::unless_blank(&formula::chain(text)?, scope, source, &mut self.findings)
            }
            _ if at.follows("some") => {
                relations::counted(&formula::chain(text)?, '≥', scope, source, &mut self.findings)
            }
            _ if at.follows("exactlyone") => {
                relations::counted(&formula::chain(text)?, '=', scope, source, &mut self.findings)
            }
            (Some(cue), Some(Piece::Relation(condition))) if cue.is_fact("if") => relations::conditional(
                &formula::chain(condition)?,
                &formula::chain(text)?,
                scope,
                source,
                &mut self.findings,
            ),
            // What follows a condition in words holds only then. Bounds on both sides are still bounds.
            _ if at.is_conditional && text.matches(formula::SIGNS).count() < 2 => None,
            _ => {
                let measured = |chain: Chain, (name, string): &(Term, usize)| {
                    chain.replacing(name, &Term::call("len", [Term::Field(*string)]))
                };
                let with_lengths = |chains: Vec<Chain>| {
                    chains.into_iter().map(|chain| self.lengths.iter().fold(chain, measured)).collect_vec()
                };
                let chains = formula::alternatives(text).map(with_lengths);
                // In a description, an equation that is not about the input defines something.
                let defines = at.only_describes() && text.contains('=');
                chains
                    .and_then(|chains| relations::read(&chains, scope, source, &mut self.findings))
                    .or(defines.then_some(()))
            }
        }
    }

    fn fact(&mut self, text: &str, (function, arguments): (String, Vec<Term>), at: &mut Cursor<'a>) -> Option<()> {
        let length = match text.strip_prefix("len(it)=") {
            Some(length) => formula::terms(length).and_then(|mut terms| terms.pop()),
            None => arguments.first().filter(|_| function == "count").cloned(),
        };
        let kinds = at.scope.layout.kinds();
        match &*function {
            _ if length.is_some_and(|name| self.names_length(&name, at.place, &at.scope)) => {}
            "if" => matches!(at.pieces.get(at.place.1 + 2), Some(Piece::Relation(_))).then_some(())?,
            "weakalarm" | "conditional" => at.only_describes().then_some(())?,
            "closing" | "eof" => matches!(at.scope.layout.tests, Some((Tests::Until(_), _))).then_some(())?,
            "oneof" if at.only_describes() && arguments.len() == 2 => {}
            "kind" if at.only_describes() && kinds.is_empty() => {}
            "kind" | "format" => {
                let named = arguments.iter().take(if function == "kind" { arguments.len() } else { 1 });
                at.scope.kinds = named.filter_map(strings::word).collect();
                (at.scope.kinds.iter().all(|kind| kinds.contains(kind)) || function == "format" && !at.is_strict)
                    .then_some(())?;
            }
            "about" | "line" | "lines" | "each" | "end" => at.topic = Topic::default(),
            _ if is_cue(&function) => {}
            _ if graphs::FACTS.contains(&&*function) => {
                self.graph_facts.push((function, arguments, at.place, at.source.clone()))
            }
            _ if matches!(at.source, Source::Hint(_)) => {
                hints::read(&function, &arguments, &at.scope, self.columns, at.place.0, &mut self.findings)?
            }
            // A value that this does not reach has a bound already, or is marked for the lack of one.
            _ if at.follows("repeated") => _ = self.predicate(text, at.place, &mut at.topic, &at.scope, &at.source),
            _ => self.predicate(text, at.place, &mut at.topic, &at.scope, &at.source)?,
        }
        Some(())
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

    /// Reads a fact about `it`, the topic, or about `next`, the names that follow.
    fn predicate(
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
            subjects = if is_ahead { self.subjects.names_after(place, scope) } else { topic.names.clone() };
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
            let Self { subjects: all, columns, compared, ref findings, .. } = *self;
            let fields = Candidates { subjects: all, columns, findings, compared }.fields(
                function,
                is_about_strings,
                is_ahead,
                place,
                topic,
            );
            if fields.is_empty() {
                let is_about_number = function == "noinitial" && self.findings.patterns.is_empty();
                return (function == "string" || is_about_number || is_ahead && function.is_empty()).then_some(());
            }
            subjects = fields.into_iter().map(Term::Field).collect();
        }
        if text.starts_with("sum(len(it))") && subjects.len() > 1 {
            // The total length of all strings is one sum, even if they stand on lines of different kinds.
            let total = |string: &Term| Term::call("sum", [Term::call("len", [string.clone()])]);
            let sum = subjects.iter().map(total).reduce(|sum, one| Term::binary('+', sum, one))?;
            let chain = Chain { lists: vec![vec![sum], chains[0].lists.get(1)?.clone()], ..chains[0].clone() };
            return relations::read(&[chain], scope, source, &mut self.findings);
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
                let chains = chains.iter().map(|chain| chain.replacing(&Term::name("it"), subject)).collect_vec();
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

    fn finished(mut self) -> Findings {
        let (layout, sentences) = (self.subjects.layout, self.subjects.sentences);
        let says = |fact: &str| sentences.iter().flat_map(|sentence| &sentence.pieces).any(|piece| piece.is_fact(fact));
        let is_directed = says("directed") && !says("undirected");
        // A statement that does not even bound its vertices may well leave other rules of its graph unsaid.
        let is_explicit = self.graph_facts.iter().any(|(fact, ..)| fact.ends_with("tree") || fact == "noloops")
            || graphs::edges(layout, &self.findings).first().is_some_and(|edges| edges.tree_size.is_some());
        for clause in self.subjects.clauses_with_vertices() {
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
