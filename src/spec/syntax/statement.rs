//! Decides what kind of statement each line is, and parses it.

use super::ast::{Ast, Form, Item, Statement, StatementKind, WrittenPiece};
use super::expression::Parser;
use super::pasted;
use super::tokens::{self, GUESS_MARK, Token};
use crate::spec::error::{Checked, Span};

/// This comment says that a rule on a list is meant to cover all the tests of an input together.
pub const ALL_TESTS_MARK: &str = "# all tests";
const VERSION: i128 = 1;
const TAB: usize = 4;
const LAYOUT_ADVICE: &str = "A layout line holds names, arrays such as `a[n]`, and literals such as `1` or \"add\".";
const BLOCK_ADVICE: &str = "A block opens with `n times:`, `until \"0\":`, `until end:`, `either:` or `if n > 0:`.";
const RULE_ADVICE: &str = "A rule looks like `1 <= n <= 2*10^5`, on a line of its own; `#` starts a comment.";
const PATTERN_ADVICE: &str = "A pattern looks like `[a-z]{1,100}`, `[.#]{w}` or `YES|NO`.";

pub fn statements(text: &str) -> Checked<Vec<Statement>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let (mut tokens, comment) = tokens::split(line.trim_end(), start)?;
        pasted::drop_bullet(&mut tokens, text)?;
        lines.push((line, (tokens, comment)));
        start += line.len();
    }
    let is_layout =
        |tokens: &&Vec<(Token, Span)>| tokens.iter().all(|(token, _)| token.comparison().is_none() && !token.is(","));
    let words = |tokens: &Vec<(Token, Span)>| {
        tokens.iter().filter_map(|(token, _)| Some(token.name()?.to_lowercase())).collect()
    };
    let layout: Vec<Vec<String>> = lines.iter().map(|(_, (tokens, _))| tokens).filter(is_layout).map(words).collect();
    let mut statements = Vec::new();
    for (line, (mut tokens, comment)) in lines {
        // A rule that was pasted from a problem statement may end in punctuation.
        tokens.pop_if(|(token, _)| matches!(token, Token::Sign("." | "," | ";")));
        let Some(at) = tokens.first().zip(tokens.last()).map(|(first, last)| first.1.to(last.1)) else { continue };
        if let [(word, _), (Token::Number(version, 0), _)] = &tokens[..]
            && word.is("version")
            && statements.is_empty()
        {
            if *version != VERSION {
                return at.fail(format!("only version {VERSION} is known"), "A newer gridstress may read it.");
            }
            continue;
        }
        let blanks = line.chars().take_while(|character| character.is_whitespace());
        let indent = blanks.map(|blank| if blank == '\t' { TAB } else { 1 }).sum();
        let is_guess = comment.to_lowercase().starts_with(GUESS_MARK);
        statements.push(Statement { indent, at, is_guess, kind: read(&tokens, at, text, &layout)? });
    }
    Ok(statements)
}

fn read(tokens: &[(Token, Span)], at: Span, text: &str, layout: &[Vec<String>]) -> Checked<StatementKind> {
    let mut parser = Parser::new(tokens, at, layout);
    let has = |wanted: &str| tokens.iter().skip(1).any(|(token, _)| token.is(wanted));
    let is_call = matches!(tokens, [(Token::Word(_), _), (Token::Sign("("), _), ..]) && !has("[");
    let compares =
        tokens.iter().any(|(token, _)| token.comparison().is_some()) || ["in", "∈", "∉"].into_iter().any(has);
    let opens_block = has(":") || has("times") || ["either", "until", "if"].iter().any(|word| tokens[0].0.is(word));
    let has_spaced_brackets = || tokens[0].1.end < tokens[1].1.start && tokens[tokens.len() - 1].0.is(")");
    if tokens[0].0.is("else") && opens_block {
        return at.fail("there is no `else`", "Write a second `if`, with the opposite condition.");
    } else if is_call && compares && !tokens[0].0.is("if") && has_spaced_brackets() {
        return tokens[1].1.to(at).fail("a rule stands on a line of its own", "Leave only the names on a layout line.");
    } else if has("is") || has("are") {
        let advice =
            "Write such as `n % 2 == 0` or `distinct(a)`; `#` starts a comment. `is` and `are` cannot be names.";
        return at.fail("a rule is a formula", advice);
    }
    let (kind, advice) = if has("matches") {
        (parser.matches()?, PATTERN_ADVICE)
    } else if opens_block {
        (parser.header()?, BLOCK_ADVICE)
    } else if compares && parser.eat("const") {
        let advice = "A constant looks like `const M = 10^9 + 7`.";
        match parser.next().and_then(Token::name) {
            Some(name) if parser.eat("==") => (StatementKind::Constant(name.into(), parser.sum()?), advice),
            _ => return at.fail("expected a name and `=`", advice),
        }
    } else if compares || is_call {
        (StatementKind::Rule(parser.condition(true)?), RULE_ADVICE)
    } else {
        (StatementKind::Layout(parser.items(text, false)?), LAYOUT_ADVICE)
    };
    if parser.rest.is_empty() { Ok(kind) } else { Err(parser.expected("the end of the line", advice)) }
}

impl Parser<'_> {
    fn header(&mut self) -> Checked<StatementKind> {
        let kind = if self.eat("either") {
            StatementKind::Either
        } else if self.eat("if") {
            StatementKind::If(self.condition(true)?)
        } else if self.eat("until") {
            let missing = self.expected("`end`, or the closing line in quotes", BLOCK_ADVICE);
            match self.next() {
                Some(Token::Quoted(closing)) => StatementKind::Until(Some(closing.clone())),
                Some(word) if word.is("end") || word.is("eof") => StatementKind::Until(None),
                _ => return Err(missing),
            }
        } else {
            let count = self.sum()?;
            if self.eat("times") {
                StatementKind::Times(count)
            } else {
                return Err(self.expected("`times:`", BLOCK_ADVICE));
            }
        };
        if self.eat(":") { Ok(kind) } else { Err(self.expected("`:`", BLOCK_ADVICE)) }
    }

    fn items(&mut self, text: &str, is_group: bool) -> Checked<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        while !(self.rest.is_empty() || is_group && self.is_next(")")) {
            let (token, start) = (self.next(), self.last);
            let mut group = match token {
                Some(Token::Word(name)) => vec![Item::Name(name.clone(), start)],
                Some(Token::Quoted(words)) => words.split_whitespace().map(|word| Item::Literal(word.into())).collect(),
                Some(Token::Number(..)) if !self.is_glued() || is_group => {
                    vec![Item::Literal(text[start.start..start.end].into())]
                }
                Some(Token::Sign("-")) if self.is_glued() && matches!(self.next(), Some(Token::Number(..))) => {
                    vec![Item::Literal(format!("-{}", &text[self.last.start..self.last.end]))]
                }
                Some(Token::Sign("(")) if !is_group => {
                    let group = self.items(text, true)?;
                    self.close(")")?;
                    if group.is_empty() || !self.is_next("[") {
                        return Err(self.expected("a count", "`(x y)[n]` is n pairs on one line."));
                    }
                    group
                }
                Some(Token::Sign("..")) => return start.fail("a layout has no dots", "`a[n]` is n values."),
                Some(Token::Sign(",")) => return start.fail("a layout has no commas", "Part the names by spaces."),
                _ => return start.fail("expected a name", LAYOUT_ADVICE),
            };
            if !group.is_empty() && self.eat("[") {
                group = vec![Item::Array(group, self.sum()?)];
                if !self.eat("]") || self.is_next("[") {
                    let advice =
                        "`a[n]` is n values on one line. A matrix is `n times:` with `a[m]` indented below it.";
                    return Err(self.expected("one count in brackets", advice));
                }
            }
            items.extend(group);
        }
        Ok(items)
    }

    fn matches(&mut self) -> Checked<StatementKind> {
        let names = self.separated(",", Self::sum)?;
        if !self.eat("matches") {
            return Err(self.expected("`matches`", "A string's rule looks like `s matches [a-z]{1,100}`."));
        }
        let is_enclosed = self.eat("(");
        let alternatives = self.separated("|", Self::pieces)?;
        if is_enclosed {
            self.close(")")?;
        }
        Ok(StatementKind::Matches(names, alternatives))
    }

    fn pieces(&mut self) -> Checked<Vec<WrittenPiece>> {
        let mut pieces: Vec<WrittenPiece> = Vec::new();
        while let Some(token @ (Token::Letters(_) | Token::Quoted(_))) = self.peek() {
            self.next();
            let at = self.last;
            let number = |value: i128| Ast::new(at, Form::Number(value, 0));
            if let Token::Quoted(text) = token {
                pieces.extend(WrittenPiece::spelling(text, at));
            }
            let Token::Letters(letters) = token else { continue };
            let (least, most) = if self.eat("{") {
                let least = self.sum()?;
                let most = match self.eat(",") || self.eat("..") {
                    true if self.is_next("}") => None,
                    true => Some(self.sum()?),
                    false => Some(least.clone()),
                };
                self.close("}").map(|()| (least, most))?
            } else if self.eat("?") {
                (number(0), Some(number(1)))
            } else if self.eat("*") {
                (number(0), None)
            } else {
                (number(1), if self.eat("+") { None } else { Some(number(1)) })
            };
            pieces.push(WrittenPiece { letters: letters.clone(), least, most });
        }
        if pieces.is_empty() { Err(self.expected("a set of characters", PATTERN_ADVICE)) } else { Ok(pieces) }
    }
}

impl WrittenPiece {
    pub fn spelling(text: &str, at: Span) -> Vec<Self> {
        let one = Ast::new(at, Form::Number(1, 0));
        text.bytes().map(|letter| Self { letters: vec![letter], least: one.clone(), most: Some(one.clone()) }).collect()
    }
}
