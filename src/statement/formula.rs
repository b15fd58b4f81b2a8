//! Parses the formulas of a statement, as `tex::plain` spells them.

use itertools::Itertools;

use crate::spec::Int;

pub const SIGNS: [char; 8] = ['<', '≤', '>', '≥', '=', '≠', '∈', '∉'];
const MAX_DEPTH: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Number(Int),
    Decimal(String),
    Text(String),
    /// A name of the statement, with its subscripts.
    Name(String, Vec<Term>),
    /// A value of the layout, which a name becomes once it is looked up.
    Field(usize),
    Binary(char, Box<Term>, Box<Term>),
    /// `|x|` is a call of `abs`, and `a_1 + … + a_n` one of `sum`.
    Call(String, Vec<Term>),
    /// A tuple or a set.
    List(Vec<Term>),
    /// `a_1, …, a_n` is `a_i` with its first and last subscript. `1, …, n` has `Dots` in place of a name.
    Sequence(Box<[Term; 3]>),
    Dots,
}

/// Lists of terms with a sign between each two, as in `1 ≤ n, m ≤ 100`. It may be a single list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    pub lists: Vec<Vec<Term>>,
    pub signs: Vec<char>,
}

impl Term {
    pub fn name(base: &str) -> Self {
        Self::Name(base.to_owned(), Vec::new())
    }

    pub fn call(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(function.to_owned(), arguments.into())
    }

    pub fn binary(sign: char, left: Self, right: Self) -> Self {
        Self::Binary(sign, Box::new(left), Box::new(right))
    }

    /// Adds a number, and folds it into one that the term ends with.
    pub fn plus(self, added: Int) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.saturating_add(added)),
            Self::Binary(sign @ ('+' | '-'), left, right) if matches!(*right, Self::Number(_)) => {
                let number = right.constant().unwrap_or_default();
                left.plus(added.saturating_add(if sign == '+' { number } else { -number }))
            }
            _ if added == 0 => self,
            _ => Self::binary(if added > 0 { '+' } else { '-' }, self, Self::Number(added.saturating_abs())),
        }
    }

    /// Returns the term and all terms within it, but for subscripts.
    pub fn parts(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, terms) | Self::List(terms) => terms.iter().collect(),
            Self::Sequence(parts) => vec![&parts[0]],
            _ => Vec::new(),
        };
        std::iter::once(self).chain(inner.into_iter().flat_map(Self::parts)).collect()
    }

    pub fn fields(&self) -> Vec<usize> {
        self.parts().into_iter().filter_map(Self::field).collect()
    }

    pub fn field(&self) -> Option<usize> {
        if let Self::Field(field) = self { Some(*field) } else { None }
    }

    /// Returns the name, if this is one without subscripts.
    pub fn bare(&self) -> Option<&str> {
        match self {
            Self::Name(base, subscripts) if subscripts.is_empty() => Some(base),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<Int> {
        self.value(&|_| None)
    }

    pub fn value(&self, known: &dyn Fn(&Self) -> Option<Int>) -> Option<Int> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Binary(sign, left, right) => {
                let (left, right) = (left.value(known)?, right.value(known)?);
                match sign {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '^' => left.checked_pow(right.try_into().ok()?),
                    _ => left.checked_rem_euclid(right),
                }
            }
            _ => known(self),
        }
    }

    /// Puts `i` in place of the subscript in which this name differs from `last`, and returns both values of it.
    fn up_to(&self, last: &Self) -> Option<[Self; 3]> {
        let (Self::Name(base, first), Self::Name(other, last)) = (self, last) else {
            return self.constant().map(|_| [Self::Dots, self.clone(), last.clone()]);
        };
        let place = first.iter().zip(last).rposition(|(one, other)| one != other).filter(|_| base == other)?;
        let mut subscripts = first.clone();
        subscripts[place] = Self::name(if first.contains(&Self::name("i")) { "j" } else { "i" });
        Some([Self::Name(base.clone(), subscripts), first[place].clone(), last[place].clone()])
    }
}

/// Makes one `Sequence` of the terms around each `…`.
pub fn collapsed(terms: Vec<Term>) -> Option<Vec<Term>> {
    let Some(dots) = terms.iter().position(|term| *term == Term::Dots) else { return Some(terms) };
    let stem = |term: &Term| match term {
        Term::Name(base, subscripts) if !subscripts.is_empty() => Some(base.clone()),
        _ => None,
    };
    let own = stem(terms.get(dots.checked_sub(1)?)?);
    let start = dots - terms[..dots].iter().rev().take_while(|term| stem(term) == own).count();
    let end = dots + terms[dots + 1..].iter().take_while(|term| stem(term) == own).count();
    let sequence = Term::Sequence(Box::new(terms[start].up_to(&terms[end])?));
    collapsed([&terms[..start], &[sequence], &terms[end + 1..]].concat())
}

/// Parses a chain, or several with `∨` between them.
pub fn alternatives(text: &str) -> Option<Vec<Chain>> {
    text.split('∨').map(chain).collect()
}

pub fn chain(text: &str) -> Option<Chain> {
    let mut parser = Parser { rest: text.trim(), depth: 0, is_within_bars: false };
    let mut chain = Chain { lists: vec![parser.list()?], signs: Vec::new() };
    while let Some(sign) = parser.eat(&SIGNS) {
        chain.signs.push(sign);
        chain.lists.push(parser.list()?);
    }
    parser.rest.is_empty().then_some(chain)
}

pub fn terms(text: &str) -> Option<Vec<Term>> {
    chain(text)?.lists.into_iter().exactly_one().ok()
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    is_within_bars: bool,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, signs: &[char]) -> Option<char> {
        let sign = self.rest.trim_start().chars().next().filter(|next| signs.contains(next))?;
        self.rest = &self.rest.trim_start()[sign.len_utf8()..];
        Some(sign)
    }

    fn take(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(pattern.find(self.rest)?.end());
        self.rest = rest;
        Some(taken.trim_start())
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.sum()?];
        while self.eat(&[',']).is_some() {
            terms.push(self.sum()?);
        }
        if terms == [Term::Dots] { Some(terms) } else { collapsed(terms) }
    }

    fn sum(&mut self) -> Option<Term> {
        let mut addends = vec![('+', self.product()?)];
        while let Some(sign) = self.eat(&['+', '-']) {
            addends.push((sign, self.product()?));
        }
        if addends.len() > 1 && addends.contains(&('+', Term::Dots)) && addends.iter().all(|(sign, _)| *sign == '+') {
            let unbarred = |(_, term): &(char, Term)| match term {
                Term::Call(_, inner) if inner.len() == 1 => inner[0].clone(),
                _ => term.clone(),
            };
            let sequence = collapsed(addends.iter().map(unbarred).collect())?.into_iter().exactly_one().ok()?;
            let has_bars = matches!(&addends[0].1, Term::Call(function, _) if function == "abs");
            return Some(Term::call("sum", [if has_bars { Term::call("abs", [sequence]) } else { sequence }]));
        }
        let mut addends = addends.into_iter();
        let first = addends.next()?.1;
        Some(addends.fold(first, |sum, (sign, term)| match term {
            Term::Number(number) => sum.plus(if sign == '+' { number } else { number.saturating_neg() }),
            _ => Term::binary(sign, sum, term),
        }))
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        loop {
            let opens = |next: char| next.is_ascii_alphabetic() || next == '(' || next == '|' && !self.is_within_bars;
            let is_implied = self.rest.trim_start().starts_with(opens);
            let Some(sign) = self.eat(&['*', '/', '%']).or(is_implied.then_some('*')) else { return Some(product) };
            let factor = self.power()?;
            let scaled = match (&product, factor.constant()) {
                (Term::Decimal(decimal), Some(power @ ..1_000_000_000_000)) if sign == '*' => {
                    decimal.parse::<f64>().ok().map(|decimal| decimal * power as f64)
                }
                _ => None,
            };
            product = match scaled.filter(|scaled| (scaled - scaled.round()).abs() < 1e-3) {
                Some(whole) => Term::Number(whole.round() as Int),
                None => Term::binary(sign, product, factor),
            };
        }
    }

    fn power(&mut self) -> Option<Term> {
        self.depth += 1;
        let term = if self.depth > MAX_DEPTH {
            return None;
        } else if self.eat(&['-']).is_some() {
            match self.power()? {
                Term::Number(number) => Term::Number(-number),
                term => Term::binary('-', Term::Number(0), term),
            }
        } else {
            let base = self.primary()?;
            if self.eat(&['^']).is_some() {
                Term::binary('^', base, self.script()?.into_iter().exactly_one().ok()?)
            } else {
                base
            }
        };
        self.depth -= 1;
        Some(term)
    }

    /// Parses what follows `_` or `^`.
    fn script(&mut self) -> Option<Vec<Term>> {
        if self.eat(&['{', '(']).is_some() {
            return self.closed();
        }
        // In `a_ib_i` the subscript is one letter, and in `max_len` it is a word.
        let is_letter = regex!(r"^[A-Za-z]{2,}_").is_match(self.rest);
        let text = self.take(if is_letter { regex!("^.") } else { regex!(r"^(-?[0-9]+|[A-Za-z]+)") })?;
        Some(vec![text.parse().map_or_else(|_| Term::name(text), Term::Number)])
    }

    fn closed(&mut self) -> Option<Vec<Term>> {
        let was_within_bars = std::mem::take(&mut self.is_within_bars);
        let terms = self.list()?;
        self.is_within_bars = was_within_bars;
        self.eat(&[')', '}', ']']).map(|_| terms)
    }

    fn primary(&mut self) -> Option<Term> {
        if let Some(number) = self.take(regex!(r"^ *[0-9]+(\.[0-9]+)?")) {
            let number = number.parse().map_or_else(|_| Term::Decimal(number.to_owned()), Term::Number);
            let Some(power) = self.take(regex!(r"^[eE][0-9]{1,2}\b")) else { return Some(number) };
            let power = Term::binary('^', Term::Number(10), Term::Number(power[1..].parse().ok()?));
            return Some(Term::binary('*', number, power));
        } else if let Some(text) = self.take(regex!("^ *‹[^›]*›")) {
            return Some(Term::Text(text.trim_matches(['‹', '›']).to_owned()));
        } else if let Some(name) = self.take(regex!(r"^ *[A-Za-z]+'*")) {
            return self.named(name);
        }
        match self.eat(&['(', '{', '[', '|', '…', '∑', '?'])? {
            '?' => Some(Term::Text("?".to_owned())),
            '…' => Some(Term::Dots),
            '∑' => {
                self.take(regex!(r"^(_(\{[^{}]*\}|.))?(\^(\{[^{}]*\}|.))?"));
                Some(Term::call("sum", [self.product()?]))
            }
            '|' => {
                self.is_within_bars = true;
                let inner = self.sum()?;
                self.is_within_bars = false;
                self.eat(&['|']).map(|_| Term::call("abs", [inner]))
            }
            // `[1, n]` is a range, and must not be taken for the set of its ends.
            '[' => Some(Term::call("range", self.closed()?)),
            _ => Some(self.closed()?.into_iter().exactly_one().unwrap_or_else(|terms| Term::List(terms.collect()))),
        }
    }

    fn named(&mut self, name: &str) -> Option<Term> {
        if name.len() > 2 && self.eat(&['(', '{']).is_some() {
            return Some(Term::call(name, self.closed()?));
        }
        let mut subscripts =
            Vec::from_iter(self.take(regex!("^[0-9]+")).and_then(|digits| digits.parse().ok()).map(Term::Number));
        while let Some(sign) = self.take(regex!(r"^[_\[]")) {
            subscripts.extend(if sign == "_" { self.script()? } else { self.closed()? });
        }
        Some(Term::Name(name.to_owned() + self.take(regex!("^'+")).unwrap_or_default(), subscripts))
    }
}
