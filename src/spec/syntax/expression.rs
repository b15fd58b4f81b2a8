//! Parses arithmetic and chains of comparisons, such as `1 <= k <= n <= 2*10^5`.

use super::ast::{Ast, Form};
use super::latex::{self, FRACTION};
use super::pasted::{EXACTLY, lost_power};
use super::tokens::{Token, too_many_digits};
use crate::spec::error::{Checked, Span, SpecError};
use crate::spec::expr::{Int, MAX_VALUE, Op};

const MAX_DEPTH: usize = 24;
const MAX_NODES: usize = 1_000;
const KEYWORDS: [&str; 5] = ["and", "or", "in", "times", "matches"];

pub struct Parser<'a> {
    pub rest: &'a [(Token, Span)],
    /// This is the span of the last token that was consumed.
    pub last: Span,
    depth: usize,
    /// The members of a set are not bounds, so none of them is taken for a pasted power.
    is_in_set: bool,
    /// This holds the words of each layout line in lower case, which `list` needs to interpret a comma.
    layout: &'a [Vec<String>],
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [(Token, Span)], line: Span, layout: &'a [Vec<String>]) -> Self {
        Self { rest: tokens, last: Span { end: line.start, ..line }, depth: 0, is_in_set: false, layout }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.rest.first().map(|(token, _)| token)
    }

    pub fn next(&mut self) -> Option<&'a Token> {
        let ((token, at), rest) = self.rest.split_first()?;
        (self.last, self.rest) = (*at, rest);
        Some(token)
    }

    /// Returns whether the next token is this sign or keyword.
    pub fn is_next(&self, wanted: &str) -> bool {
        self.peek().is_some_and(|token| token.is(wanted))
    }

    /// Consumes the next token if it is this sign or keyword, and returns whether it was.
    pub fn eat(&mut self, wanted: &str) -> bool {
        self.is_next(wanted) && self.next().is_some()
    }

    /// Returns whether the next token follows the last one with no space between them.
    pub fn is_glued(&self) -> bool {
        self.rest.first().is_some_and(|(_, at)| at.start == self.last.end)
    }

    pub fn expected(&self, what: &str, advice: &str) -> SpecError {
        let at = self.rest.first().map_or(Span { start: self.last.end, ..self.last }, |(_, at)| *at);
        at.error(format!("expected {what}"), advice)
    }

    pub fn close(&mut self, sign: &str) -> Checked<()> {
        let advice = "Each bracket needs its partner.";
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"), advice)) }
    }

    /// Parses one or more items with this sign between them.
    pub fn separated<T>(&mut self, sign: &str, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(sign) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Parses a condition. `has_lists` allows `a, b <= 5`, and is false among arguments, where a comma separates those.
    pub fn condition(&mut self, has_lists: bool) -> Checked<Ast> {
        let mut all = self.disjunction(has_lists)?;
        while self.eat(";") || has_lists && self.eat(",") {
            self.eat("and");
            all = joined(Op::And, all, self.disjunction(has_lists)?)?;
        }
        Ok(all)
    }

    fn disjunction(&mut self, has_lists: bool) -> Checked<Ast> {
        let mut any = self.conjunction(has_lists)?;
        while self.eat("or") || self.eat("||") {
            any = joined(Op::Or, any, self.conjunction(has_lists)?)?;
        }
        Ok(any)
    }

    fn conjunction(&mut self, has_lists: bool) -> Checked<Ast> {
        let mut all = self.chain(has_lists)?;
        while self.eat("and") || self.eat("&&") {
            all = joined(Op::And, all, self.chain(has_lists)?)?;
        }
        Ok(all)
    }

    fn chain(&mut self, has_lists: bool) -> Checked<Ast> {
        let (mut left, mut pairs) = (self.list(has_lists, &[])?, Vec::new());
        let is_not =
            matches!(self.rest, [(not, _), (next, _), ..] if not.is("not") && next.is("in")) && self.eat("not");
        let is_negated = is_not || self.is_next("∉");
        if self.eat("in") || self.eat("∈") || self.eat("∉") {
            if self.is_next("[") {
                return Err(self.expected("a set in braces", "A range is written `1 <= n <= 100`."));
            }
            self.is_in_set = true;
            let mut set = self.primary()?;
            self.is_in_set = false;
            if self.eat("-") {
                set = joined(Op::Subtract, set, self.primary()?)?;
            }
            let form = if is_negated { Form::NotIn } else { Form::In };
            pairs.extend(left.drain(..).map(|one| Ast::new(one.at.to(set.at), form(one.into(), set.clone().into()))));
        }
        let mut links: Vec<(Vec<Ast>, (Op, bool))> = Vec::new();
        while !left.is_empty()
            && let Some(sign) = self.peek().and_then(Token::comparison)
        {
            self.next();
            let right = self.list(has_lists, &left)?;
            pairs.extend(compared(&left, sign, &right)?);
            links.push((std::mem::replace(&mut left, right), sign));
        }
        // `1 <= u <= n <= 9` must imply `1 <= n` even in an input with no `u`, so the first constant is also compared
        // with each later name.
        if let [(first, (_, is_reversed)), _, _, ..] = &links[..]
            && first[0].names().is_empty()
        {
            let mut op = Op::AtMost;
            let ordered =
                |(_, sign): &&(_, (Op, bool))| matches!(sign.0, Op::Less | Op::AtMost) && sign.1 == *is_reversed;
            for (index, (inner, sign)) in links.iter().take_while(ordered).enumerate() {
                if index > 1 && !inner[0].names().is_empty() {
                    pairs.extend(compared(first, (op, *is_reversed), inner)?);
                }
                op = if sign.0 == Op::Less { Op::Less } else { op };
            }
        }
        let mut parts = if pairs.is_empty() { left } else { pairs }.into_iter();
        let first = parts.next().expect("a list is never empty");
        parts.try_fold(first, |all, part| joined(Op::And, all, part))
    }

    /// Parses operands that are separated by commas. It stops before a comma that starts another rule, as in `k <= n, 1
    /// <= m` and `l <= n, l <= r`.
    fn list(&mut self, has_lists: bool, before_sign: &[Ast]) -> Checked<Vec<Ast>> {
        let mut list = vec![self.sum()?];
        while has_lists && !list[0].names().is_empty() && self.is_next(",") {
            let before = (self.rest, self.last);
            self.next();
            self.eat("and");
            let next = self.sum()?;
            let is_repeat = before_sign.iter().chain(&list).any(|other| other.names() == next.names());
            if next.names().is_empty() || is_repeat {
                (self.rest, self.last) = before;
                break;
            }
            list.push(next);
        }
        // `k <= n, m <= 9` has a list, but `x <= n, y <= m` is two rules. A list is accepted here only if its names
        // share a layout line.
        let is_between = before_sign.iter().any(|other| !other.names().is_empty())
            && self.peek().and_then(Token::comparison).is_some();
        let is_on = |line: &Vec<String>| {
            list.iter().all(|one| matches!(&one.form, Form::Name(name) if line.contains(&name.to_lowercase())))
        };
        if list.len() > 1 && is_between && !self.layout.iter().any(is_on) {
            let advice = "Put each rule on a line of its own.";
            return list[0].at.to(self.last).fail("this comma may make a list, or start another rule", advice);
        }
        Ok(list)
    }

    pub fn sum(&mut self) -> Checked<Ast> {
        let mut sum = self.product()?;
        while let Some((_, op)) = [("+", Op::Add), ("-", Op::Subtract)].into_iter().find(|(sign, _)| self.eat(sign)) {
            sum = joined(op, sum, self.product()?)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Checked<Ast> {
        let mut product = self.signed()?;
        loop {
            let signs = [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder), ("mod", Op::Remainder)];
            let is_number = matches!(product.form, Form::Number(..));
            let is_glued_factor =
                self.is_glued() && self.peek().is_some_and(|next| next.is("(") || next.name().is_some());
            let op = match signs.into_iter().find(|(sign, _)| self.eat(sign)) {
                Some((_, op)) => op,
                // A product may be written without `*`, as in `2n`, `n(n-1)` and `2 x 10^5`.
                None if is_glued_factor || is_number && self.eat("x") => Op::Multiply,
                None => return Ok(product),
            };
            product = joined(op, product, self.signed()?)?;
        }
    }

    fn signed(&mut self) -> Checked<Ast> {
        self.depth += 1;
        let signed = if self.depth > MAX_DEPTH {
            self.last.fail(format!("an expression nests at most {MAX_DEPTH} deep"), "Split it in two.")
        } else if self.eat("-") {
            joined(Op::Subtract, Ast::new(self.last, Form::Number(0, 0)), self.signed()?)
        } else {
            self.eat("+");
            let base = self.primary()?;
            if self.eat("^") { joined(Op::Power, base, self.signed()?) } else { Ok(base) }
        };
        self.depth -= 1;
        signed
    }

    fn primary(&mut self) -> Checked<Ast> {
        let missing = self.expected("a number or a name", "A rule looks like `1 <= n <= 2*10^5`.");
        let (token, start) = (self.next(), self.last);
        let form = match token {
            Some(&Token::Number(mut units, places)) => {
                self.refuse_lost_caret(units)?;
                // Spaces may separate groups of three digits, as in `200 000`.
                while let [(Token::Number(group, 0), at), ..] = self.rest
                    && places == 0
                    && at.end - at.start == 3
                {
                    units = Op::Add.apply(Op::Multiply.apply(units, 1_000), *group);
                    if units > MAX_VALUE {
                        return Err(too_many_digits(start.to(*at)));
                    }
                    self.next();
                }
                Form::Number(units, places)
            }
            Some(Token::Quoted(text)) => Form::Quoted(text.clone()),
            Some(token @ Token::Word(word)) if token.name().is_some() => self.named(word)?,
            Some(Token::Word(word)) => {
                return start.fail(format!("`{word}` is a word of the notation"), "A value needs another name.");
            }
            Some(Token::Sign(FRACTION)) => Form::Call(FRACTION.to_owned(), vec![self.braced()?, self.braced()?]),
            Some(Token::Sign("(")) => {
                let inner = self.condition(true)?;
                return self.close(")").map(|()| Ast { at: start.to(self.last), ..inner });
            }
            Some(Token::Sign("{")) => Form::Set(self.arguments("}")?),
            Some(Token::Sign("|")) => {
                let inner = self.sum()?;
                self.close("|").map(|()| Form::Bars(inner.into()))?
            }
            _ => return Err(missing),
        };
        Ok(Ast::new(start.to(self.last), form))
    }

    /// Refuses the number that was just read if it looks like a pasted power, such as `105` or `10-6`.
    fn refuse_lost_caret(&self, number: Int) -> Checked<()> {
        let is_plain = self.last.end - self.last.start == number.to_string().len() && !self.is_in_set;
        let (at, power, instead) = match self.rest {
            [(Token::Sign("-"), sign), (Token::Number(places @ 1..=18, 0), end), ..]
                if number == 10 && self.is_glued() && sign.end == end.start =>
            {
                (self.last.to(*end), Some(format!("10^-{places}")), (10 - places).to_string())
            }
            // These are the first digits of a longer number, such as `105 000`.
            [(Token::Number(..), _), ..] => return Ok(()),
            _ => (self.last, lost_power(number), format!("{EXACTLY}({number})")),
        };
        power.filter(|_| is_plain).map_or(Ok(()), |power| {
            at.fail(
                format!("this may be {power}, pasted without its `^`"),
                format!("Write `{power}`, or else `{instead}`."),
            )
        })
    }

    fn named(&mut self, word: &str) -> Checked<Form> {
        if let [(Token::Sign("("), _), (Token::Number(units, places), _), (Token::Sign(")"), end), rest @ ..] =
            self.rest
            && word.eq_ignore_ascii_case(EXACTLY)
        {
            (self.last, self.rest) = (*end, rest);
            return Ok(Form::Number(*units, *places));
        }
        if self.eat("(") {
            return Ok(Form::Call(word.to_owned(), self.arguments(")")?));
        }
        if ["min", "max"].contains(&word) && self.eat("{") {
            return Ok(Form::Call(word.to_owned(), self.arguments("}")?));
        }
        self.subscripted(word)
    }

    /// Parses the brackets after a name. `a[i]` and `a[i][j]` stand for each value, and anything else picks one.
    fn subscripted(&mut self, word: &str) -> Checked<Form> {
        let (name, mut subscript, mut positions) =
            (Ast::new(self.last, Form::Name(word.into())), String::new(), Vec::new());
        while self.eat("[") {
            let letter = ["i", "j"]
                .into_iter()
                .find(|letter| matches!(self.rest, [(one, _), (end, _), ..] if one.is(letter) && end.is("]")));
            subscript += letter.unwrap_or("?");
            positions.push(self.sum()?);
            self.close("]")?;
        }
        Ok(match &*subscript {
            "" => name.form,
            "i" | "j" | "ij" | "ji" => Form::Name(format!("{word}_{subscript}")),
            "ii" => Form::Pick(name.into(), Vec::new()),
            "i?" if !self.layout.iter().flatten().any(|name| name == "i") => {
                Form::Pick(name.into(), positions.split_off(1))
            }
            _ => Form::Pick(name.into(), positions),
        })
    }

    fn braced(&mut self) -> Checked<Ast> {
        if !self.eat("{") {
            return Err(self.expected("`{`", "A fraction looks like `\\frac{n}{2}`, or `n/2`."));
        }
        let inner = self.sum()?;
        self.close("}").map(|()| inner)
    }

    fn arguments(&mut self, closing: &str) -> Checked<Vec<Ast>> {
        let arguments = self.separated(",", |parser| parser.condition(false))?;
        self.close(closing).map(|()| arguments)
    }
}

/// Compares each operand on the left with each operand on the right.
fn compared(left: &[Ast], (op, is_reversed): (Op, bool), right: &[Ast]) -> Checked<Vec<Ast>> {
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| if is_reversed { (b, a) } else { (a, b) }));
    pairs.map(|(a, b)| latex::without_fractions(op, a, b)).map(|(a, b)| joined(op, a, b)).collect()
}

fn joined(op: Op, a: Ast, b: Ast) -> Checked<Ast> {
    let ast = Ast::new(a.at.to(b.at), Form::Binary(op, a.into(), b.into()));
    if ast.size > MAX_NODES { ast.at.fail("this rule is too long", "Split it in two.") } else { Ok(ast) }
}

impl Token {
    pub fn is(&self, wanted: &str) -> bool {
        match self {
            Self::Sign(sign) => *sign == wanted,
            Self::Word(word) => word.eq_ignore_ascii_case(wanted),
            _ => false,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Word(word) if !KEYWORDS.iter().any(|keyword| self.is(keyword)) => Some(word),
            _ => None,
        }
    }

    /// Returns the operator of a comparison sign, and whether its operands must be swapped, as they must for `>`.
    pub fn comparison(&self) -> Option<(Op, bool)> {
        match self {
            Self::Sign(sign @ ("<" | ">")) => Some((Op::Less, *sign == ">")),
            Self::Sign(sign @ ("<=" | ">=")) => Some((Op::AtMost, *sign == ">=")),
            Self::Sign("==") => Some((Op::Equal, false)),
            Self::Sign("!=") => Some((Op::Differ, false)),
            _ => None,
        }
    }
}
