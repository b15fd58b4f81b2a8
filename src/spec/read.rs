//! Reads and validates an input by following the spec. Every byte counts, including spaces and line ends.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use super::boundaries::BoundaryTracker;
use super::bounds::{Bounds, Narrower};
use super::check::Violation;
use super::column::Cell;
use super::expr::{Expr, Int, MAX_VALUE, Part, Pick};
use super::model::{BlockId, Kind, NameId, Node, Piece, ROOT, Repeat, Spec, Step, Test};
use super::state::{State, starts_with_line};
use crate::model::InputError;

const MAX_QUOTE: usize = 24;

/// Records something that the reader met, with the number of lines and of tokens before it.
#[derive(Clone, Copy)]
pub struct Event {
    pub kind: EventKind,
    pub line: u32,
    pub token: u32,
}

#[derive(Clone, Copy)]
pub enum EventKind {
    /// A value was read. The fields are its name and the offsets of its start and its end.
    Value(u16, u32, u32),
    /// A repetition of this block starts.
    Repetition(u16),
    /// The last repetition of this block has ended.
    End(u16),
}

struct ReadError {
    offset: usize,
    cause: Cause,
}

enum Cause {
    Expected(&'static str),
    Value(NameId),
    Literal(String),
    NegativeCount(BlockId),
    Broken(Violation),
}

struct Reader<'a> {
    state: State<'a>,
    text: &'a [u8],
    offset: usize,
    line: u32,
    token: u32,
    events: Option<Vec<Event>>,
    /// If this is set, a number that is out of range is replaced by the nearest valid one instead of being an error.
    narrower: Option<Narrower<'a>>,
    replaced: Vec<(Range<usize>, NameId, Int)>,
    tracker: Option<BoundaryTracker<'a>>,
}

impl Spec {
    pub fn validate(&self, text: &[u8]) -> Result<(), InputError> {
        let mut reader = Reader::new(self, text);
        reader.read().map_err(|error| reader.explain(&error))
    }

    pub fn accepts(&self, text: &[u8]) -> bool {
        Reader::new(self, text).read().is_ok()
    }

    /// Gives the text of the first rule that an input breaks, if its layout is right that far.
    pub fn broken_rule(&self, text: &[u8]) -> Option<&str> {
        let Cause::Broken(violation) = Reader::new(self, text).read().err()?.cause else { return None };
        Some(self.source.excerpt(self.rules[violation.rule].at))
    }

    /// Returns what the reader meets in the text, in order, or `None` if the text is not valid.
    pub(super) fn events(&self, text: &[u8]) -> Option<Vec<Event>> {
        let mut reader = Reader { events: Some(Vec::new()), ..Reader::new(self, text) };
        reader.read().ok().and(reader.events)
    }

    /// Reads the text and returns the tracker without the boundaries that were reached, or `None` if the text is not
    /// valid.
    pub(super) fn tracked<'a>(&'a self, text: &'a [u8], tracker: BoundaryTracker<'a>) -> Option<BoundaryTracker<'a>> {
        let mut reader = Reader { tracker: Some(tracker), ..Reader::new(self, text) };
        reader.read().ok().and(reader.tracker)
    }

    /// Moves each number that is out of range into it. Returns `None` if none is, or if the text is still invalid
    /// afterwards.
    pub(super) fn mended(&self, bounds: &Bounds, text: &[u8]) -> Option<Vec<u8>> {
        let mut reader = Reader { narrower: Some(Narrower::new(self, bounds)), ..Reader::new(self, text) };
        if reader.read().is_err() || reader.replaced.is_empty() {
            return None;
        }
        let (mut mended, mut copied) = (Vec::with_capacity(text.len()), 0);
        for (old, name, value) in reader.replaced {
            mended.extend(&text[copied..old.start]);
            self.names[name].spell(value, &mut mended);
            copied = old.end;
        }
        Some([&mended, &text[copied..]].concat())
    }
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, text: &'a [u8]) -> Self {
        let (state, replaced) = (State::new(spec, text.into()), Vec::new());
        Self { state, text, offset: 0, line: 0, token: 0, events: None, narrower: None, replaced, tracker: None }
    }

    fn read(&mut self) -> Result<(), ReadError> {
        self.run(ROOT)?;
        if self.offset == self.text.len() { Ok(()) } else { Err(self.error(Cause::Expected("the end of the input"))) }
    }

    fn error(&self, cause: Cause) -> ReadError {
        ReadError { offset: self.offset, cause }
    }

    fn note(&mut self, kind: EventKind) {
        if let Some(events) = &mut self.events {
            events.push(Event { kind, line: self.line, token: self.token });
        }
    }

    fn run(&mut self, id: BlockId) -> Result<(), ReadError> {
        let block = &self.state.spec.blocks[id];
        let count = match &block.repeat {
            Repeat::Once => 1,
            Repeat::Times(expr) | Repeat::If(expr) => self.state.eval(expr),
            Repeat::Until(_) => MAX_VALUE,
        };
        if count < 0 {
            return Err(self.error(Cause::NegativeCount(id)));
        }
        let count = count.min(u32::MAX.into()) as usize;
        self.state.begin_run(id, count);
        for index in 0..count {
            let start = self.offset;
            if let Repeat::Until(closing) = &block.repeat
                && self.is_closed_by(closing.as_deref())
            {
                if index == 0 {
                    return Err(self.error(Cause::Expected("at least one repetition of the `until` block")));
                }
                break;
            }
            self.note(EventKind::Repetition(id as u16));
            self.state.begin_repetition(id, index);
            match self.tracker {
                None => block.steps.iter().try_for_each(|step| self.step(step))?,
                Some(_) => {
                    block.steps.iter().try_for_each(|step| self.step(step).map(|()| self.update_tracker(step)))?
                }
            }
            // This repetition read nothing, so the others would read nothing too. Stopping keeps a huge count from
            // hanging.
            if self.offset == start && !block.is_parallel {
                break;
            }
        }
        self.note(EventKind::End(id as u16));
        if let Some(tracker) = &mut self.tracker {
            tracker.after_block(id, count > 0);
        }
        if let Repeat::Until(Some(closing)) = &block.repeat {
            if !self.is_closed_by(Some(closing)) {
                return Err(self.error(Cause::Literal(closing.clone())));
            }
            self.offset += closing.len() + 1;
            (self.line, self.token) = (self.line + 1, self.token + closing.split_whitespace().count() as u32);
        }
        Ok(())
    }

    fn update_tracker(&mut self, step: &Step) {
        let Some(mut tracker) = self.tracker.take() else { return };
        tracker.after_step(&self.state, step, |name, pattern| match &self.state.spec.names[name].kind {
            Kind::Word(patterns) => self.matches(&patterns[pattern], self.state.word(self.state.latest[name])),
            _ => false,
        });
        self.tracker = Some(tracker);
    }

    fn is_closed_by(&self, closing: Option<&str>) -> bool {
        let rest = &self.text[self.offset..];
        closing.map_or(rest.is_empty(), |line| starts_with_line(rest, line))
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Result<(), ReadError> {
        match &step.node {
            Node::Value(name) => return self.value(*name, step),
            Node::LineEnd if self.text.get(self.offset) == Some(&b'\n') => {
                (self.offset, self.line) = (self.offset + 1, self.line + 1)
            }
            Node::LineEnd => return Err(self.error(Cause::Expected("the end of the line"))),
            Node::Literal(literal) => {
                if !self.skip_space() || self.next_token(false) != literal.as_bytes() {
                    return Err(self.error(Cause::Literal(literal.clone())));
                }
                (self.offset, self.token) = (self.offset + literal.len(), self.token + 1);
            }
            Node::Block(block) => self.run(*block)?,
            Node::Either(alternatives) => self.either(alternatives)?,
        }
        self.state.check(step).map_err(|violation| {
            let offset = violation.start.unwrap_or(self.offset.saturating_sub(1));
            ReadError { offset, cause: Cause::Broken(violation) }
        })
    }

    /// Reads the first alternative that matches. If none does, the error comes from the one that got furthest.
    fn either(&mut self, alternatives: &[BlockId]) -> Result<(), ReadError> {
        let start = (self.offset, self.line, self.token);
        let (events, replaced) = (self.events.as_ref().map_or(0, Vec::len), self.replaced.len());
        let mut furthest = self.error(Cause::Expected("one of the alternatives"));
        let pending = self.tracker.as_ref().map(|tracker| tracker.pending.clone());
        self.state.save();
        for &alternative in alternatives {
            match self.run(alternative) {
                Ok(()) => {
                    self.state.release();
                    return Ok(());
                }
                Err(error) if error.offset > furthest.offset => furthest = error,
                Err(_) => {}
            }
            self.state.restore(start.0);
            (self.offset, self.line, self.token) = start;
            if let Some(all) = &mut self.events {
                all.truncate(events);
            }
            self.replaced.truncate(replaced);
            self.tracker = pending.clone().map(|pending| BoundaryTracker { pending });
        }
        self.state.release();
        Err(furthest)
    }

    #[inline]
    fn skip_space(&mut self) -> bool {
        let is_first = self.offset == 0 || self.text[self.offset - 1] == b'\n';
        let has_space = !is_first && self.text.get(self.offset) == Some(&b' ');
        self.offset += usize::from(has_space);
        is_first || has_space
    }

    #[inline]
    fn next_token(&self, has_spaces: bool) -> &'a [u8] {
        let rest = &self.text[self.offset..];
        &rest[..rest.iter().position(|&byte| byte == b'\n' || byte == b' ' && !has_spaces).unwrap_or(rest.len())]
    }

    #[inline]
    fn value(&mut self, name: NameId, step: &Step) -> Result<(), ReadError> {
        let spec = self.state.spec;
        let (before, is_parted) = (self.offset, self.skip_space());
        let (token, number) = match &spec.names[name].kind {
            Kind::Word(alternatives) => {
                let token = self.next_token(spec.names[name].has_spaces());
                // An empty string has no space before it, and is not allowed in an array.
                let is_placed = match token.is_empty() {
                    true => self.offset == before && !spec.blocks[spec.block_of(name)].is_array,
                    false => is_parted && token.split(|&byte| byte == b' ').all(|word| !word.is_empty()),
                };
                let fits = is_placed && alternatives.iter().any(|pieces| self.matches(pieces, token));
                (token, fits.then_some(token.len() as Int))
            }
            Kind::Number(places) => {
                let token = self.next_token(false);
                (token, if is_parted { parse_number(token, places) } else { None })
            }
            _ => unreachable!("no step reads a hidden name"),
        };
        let (start, end) = (self.offset, self.offset + token.len());
        let number = number.ok_or_else(|| match token.ends_with(b"\r") {
            true => ReadError { offset: end - 1, cause: Cause::Expected("a plain line break") },
            false => self.error(Cause::Value(name)),
        })?;
        self.state.record(name, Cell { number, start });
        if let Err(violation) = self.state.check(step)
            && !self.replace(name, start..end, step)
        {
            return Err(self.error(Cause::Broken(violation)));
        }
        if self.events.is_some() {
            self.note(EventKind::Value(name as u16, start as u32, end as u32));
            self.token += token.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).count() as u32;
        }
        self.offset = end;
        Ok(())
    }

    fn replace(&mut self, name: NameId, old: Range<usize>, step: &Step) -> bool {
        let (Some(narrower), false) = (&self.narrower, self.state.spec.names[name].is_word()) else { return false };
        self.state.undo_record(name);
        let number = narrower.by_own_rules(&self.state, name).nearest(self.state.latest[name].number);
        self.state.record(name, Cell { number, start: old.start });
        self.replaced.push((old, name, number));
        self.state.check(step).is_ok()
    }

    fn matches(&self, pieces: &[Piece], mut token: &[u8]) -> bool {
        self.state.piece_lengths(pieces, token.len()).is_some_and(|lengths| {
            pieces.iter().zip(lengths).all(|(piece, length)| {
                let set = piece.letters.iter().fold(0_u128, |set, letter| set | 1 << letter);
                let is_allowed = |&byte: &u8| byte < 128 && set >> byte & 1 == 1;
                token.split_off(..length).is_some_and(|part| part.iter().all(is_allowed))
            })
        })
    }

    /// Says what stands at a position, as in `a[3] is 7`.
    fn described(&self, pick: &Pick) -> Option<String> {
        let (own, value) = (&self.state.spec.names[pick.name], self.state.pick(pick));
        let positions = pick.at.iter().map(|at| self.state.eval(at)).join("][");
        Some(match pick.part {
            Part::Exists => return None,
            Part::Unique => format!("{} repeats a character", own.text),
            Part::Leads(ahead, behind) => {
                format!("a prefix of {} has more `{}` than `{}`", own.text, char::from(behind), char::from(ahead))
            }
            Part::Mirrors => "this row differs from its column".to_owned(),
            Part::Subtree => format!("subtree({positions}) is {value}"),
            Part::Value if own.is_word() => format!("{}[{positions}] is `{}`", own.text, (value as u8).escape_ascii()),
            Part::Value => format!("{}[{positions}] is {}", own.text, own.spelled(value)),
        })
    }

    fn explain(&self, ReadError { offset, cause }: &ReadError) -> InputError {
        let (spec, found) = (self.state.spec, found(&self.text[*offset..]));
        let cite =
            |at| format!("`{}` ({}, line {})", spec.source.excerpt(at), spec.source.file, spec.source.line_number(at));
        let message = match cause {
            Cause::Expected(what) => format!("expected {what}, found {found}"),
            Cause::Literal(literal) => format!("expected `{literal}`, found {found}"),
            Cause::NegativeCount(block) => format!("the count of {} is negative", cite(spec.blocks[*block].at)),
            Cause::Value(name) => {
                let kind = match &spec.names[*name].kind {
                    Kind::Word(_) => "a string that fits its pattern".to_owned(),
                    Kind::Number(places) if *places.end() > 0 => {
                        format!("a number with {} to {} places", places.start(), places.end())
                    }
                    _ => "a plain integer".to_owned(),
                };
                format!("expected `{}`, {kind}, found {found}", spec.names[*name].text)
            }
            Cause::Broken(Violation { rule, cause, .. }) => {
                let state_of = |name: NameId| {
                    let (own, cell) = (&spec.names[name], self.state.latest[name]);
                    let original = if let Kind::Previous(name) = own.kind { &spec.names[name] } else { own };
                    if own.is_hidden() && cell.number.abs() > MAX_VALUE {
                        return format!("{} has no value", own.text);
                    }
                    let verb = if original.is_word() { "has length" } else { "is" };
                    format!("{} {verb} {}", own.text, own.spelled(cell.number))
                };
                let why = match &spec.rules[*rule].test {
                    Test::Holds(Expr::Inside(part, whole, _)) => {
                        format!("{} does not occur in {}", spec.names[*part].text, spec.names[*whole].text)
                    }
                    Test::Holds(test) => {
                        let is_latest =
                            |&name: &NameId| spec.encloses(spec.block_of(name), spec.rules[*rule].loc.block);
                        let plain = test.mapped(&|part| matches!(part, Expr::Pick(_)).then_some(Expr::Index(ROOT)));
                        let values = plain.names().into_iter().unique().filter(is_latest).map(state_of);
                        let values = values.chain(test.picks().filter_map(|pick| self.described(pick)).unique());
                        values.pad_using(1, |_| "a value stands here".to_owned()).join(" and ")
                    }
                    Test::List(..) => (*cause).to_owned(),
                };
                format!("{why}, which breaks {}", cite(spec.rules[*rule].at))
            }
        };
        InputError::after(&String::from_utf8_lossy(&self.text[..*offset]), message)
    }
}

fn found(rest: &[u8]) -> String {
    let token = &rest[..rest.iter().take(MAX_QUOTE + 1).take_while(|byte| !b" \n".contains(byte)).count()];
    match rest {
        [] => "the end of the input".to_owned(),
        [b'\n', ..] => "the end of the line".to_owned(),
        [b' ', b'\n', ..] | [b' '] | [b' ', b' ', ..] => "a space".to_owned(),
        [b' ', more @ ..] => found(more),
        _ if token.ends_with(b"\r") => "a Windows line end".to_owned(),
        _ if token.len() > MAX_QUOTE => format!("`{}…`", token[..MAX_QUOTE].escape_ascii()),
        _ => format!("`{}`", token.escape_ascii()),
    }
}

/// Parses a number and scales it to the most decimal places allowed. A plus sign, leading zeros and `-0` are rejected.
#[inline]
pub fn parse_number(token: &[u8], places: &RangeInclusive<u32>) -> Option<Int> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let point = if *places.end() == 0 { None } else { digits.iter().position(|&byte| byte == b'.') };
    let (whole, fraction) = point.map_or((digits, &[][..]), |point| (&digits[..point], &digits[point + 1..]));
    let is_plain = matches!(whole, [b'1'..=b'9', ..] | [b'0']) && point.is_some() != fraction.is_empty();
    if !is_plain || whole.len() + *places.end() as usize > 37 || !places.contains(&(fraction.len().min(99) as u32)) {
        return None;
    }
    let push = |units: Int, digit: &u8| digit.is_ascii_digit().then(|| units * 10 + Int::from(digit - b'0'));
    let units = fraction.iter().try_fold(whole.iter().try_fold(0, push)?, push)?;
    let units = (fraction.len() as u32..*places.end()).fold(units, |units, _| units * 10);
    let is_negative = digits.len() < token.len();
    (units <= MAX_VALUE && (units > 0 || !is_negative)).then_some(if is_negative { -units } else { units })
}
