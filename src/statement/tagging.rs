//! Finds the formulas in a sentence, whether or not they are marked as such, and splits the rest into words.

use itertools::Itertools;

use super::formula::SIGNS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A word in lower case, or a punctuation mark.
    Word(String),
    /// A formula that compares nothing, such as a list of names.
    Terms(String),
    Relation(String),
    /// Quoted texts, or classes of characters.
    Set(String),
    /// What a phrase says, as a formula.
    Fact(String),
}

pub fn pieces(sentence: &str) -> Vec<Piece> {
    // A dash is a bullet, and no minus sign, at the start or before a formula.
    let text = regex!(r"^([-*•] +)+").replace(sentence, "");
    // Braces around a whole relation only keep it on one line, or give it a colour.
    let text = regex!(r"([$(] *)\{((?:[^{}|$]|\{[^{}]*\})*[≤<=](?:[^{}|$]|\{[^{}]*\})*)\}( *[$)])")
        .replace_all(&text, "$1$2$3");
    let text = with_numbers_joined(&with_quotes_marked(&with_commas(&text.replace("length-", "length "))));
    let tokens = regex!(r"‹[^›]*›|[0-9]+(\.[0-9]+)?|[A-Za-z]+('[a-z]{1,2}\b)?|[\p{L}--[A-Za-z]]+| +|.");
    // In prose of another script, each Latin word is a name.
    let is_english = !regex!(r"[\p{Hangul}\p{Han}\p{Hiragana}]|\p{Cyrillic}{2}").is_match(&text);
    let (mut pieces, mut formula, mut is_in_math) = (Vec::new(), String::new(), false);
    for found in tokens.find_iter(&text) {
        let (token, after) = (found.as_str(), &text[found.end()..]);
        let first = token.chars().next().unwrap_or_default();
        let belongs = match first {
            '$' => {
                is_in_math = !is_in_math;
                // The comma in `$k ≤ n$, $m ≤ 5$` makes no list.
                if !is_in_math && after.trim_start().starts_with(',') && is_whole_relation(&formula) {
                    split(&std::mem::take(&mut formula), &mut pieces);
                }
                continue;
            }
            '‹' => formula.trim_end().ends_with(['=', '≠']) || formula.contains('∈') && !formula.contains('}'),
            _ if token == "mod"
                && formula.trim_end().ends_with(|last: char| last.is_alphanumeric() || last == ')')
                && regex!(r"^ *[\w({]").is_match(after) =>
            {
                formula.push('%');
                continue;
            }
            'A'..='Z' | 'a'..='z' if is_in_math => !["and", "or", "if", "then", "for", "all", "is"].contains(&token),
            'A'..='Z' | 'a'..='z' => !is_english && token != "and" || is_name(token, &text[..found.start()], after),
            '\'' => is_in_math || formula.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic),
            '–' if is_in_math || after.starts_with(char::is_numeric) => {
                formula.push('-');
                continue;
            }
            // This is the hyphen of `i-th` or `space-separated`.
            '-' if !is_in_math && !text[..found.start()].ends_with(' ') && regex!("^[A-Za-z]{2}").is_match(after) => {
                split(&std::mem::take(&mut formula), &mut pieces);
                continue;
            }
            '-' if !is_in_math
                && after.starts_with(' ')
                && after.trim_start().starts_with('$')
                && !formula.contains(char::is_alphanumeric) =>
            {
                continue;
            }
            '?' if formula.contains('∈') => true,
            '.' | ';' | ':' => false,
            _ => {
                is_in_math && !first.is_alphabetic()
                    || first.is_ascii_digit()
                    || " +-*/^_|,()[]{}…∑".contains(first)
                    || SIGNS.contains(&first)
            }
        };
        if belongs {
            formula += token;
        } else {
            split(&std::mem::take(&mut formula), &mut pieces);
            pieces.push(if first == '‹' {
                quoted(token)
            } else {
                Piece::Word(token.to_lowercase().replace('\'', ""))
            });
        }
    }
    split(&formula, &mut pieces);
    pieces.retain(|piece| *piece != Piece::Word(String::new()));
    pieces
}

fn is_whole_relation(formula: &str) -> bool {
    let last = formula.rsplit(['(', ',']).next().unwrap_or_default();
    last.matches(SIGNS).count() > 1 || formula.contains(SIGNS) && !regex!(r"^[^A-Za-z]*[≤<][^≤<]*$").is_match(last)
}

/// Spells the subscripts and the lists that lack their commas, and the lists of pairs, in the usual way.
fn with_commas(text: &str) -> String {
    let text = regex!(r"_\{i(?:([0-9abkl])|\{?([a-z]_i)\}?)\}").replace_all(text, "_{i,$1$2}");
    let text = regex!(r"([A-Za-z]), *≤").replace_all(&text, "$1 ≤");
    let glued = regex!(r"([A-Za-z]_\{i, ?1\}) ?([A-Za-z]_\{i, ?2\} ?…)");
    let text = glued.replace_all(&text, "$1,$2");
    let pairs = regex!(r"\((\w)_\{?1\}?, ?(\w)_\{?1\}?\)(?:, ?\([^()]*\))*,? ?…,? ?\([^()]*(?:\([^()]*\)[^()]*)*\)");
    pairs.replace_all(&text, "(${1}_i,${2}_i)").into_owned()
}

fn with_quotes_marked(text: &str) -> String {
    let text = regex!(r"([}$0-9])'s\b").replace_all(text, "$1");
    let text = regex!(r#"["'] ?\$?(‹[^›]*›)\$? ?["']|\$(‹[^›]*›)\$"#).replace_all(&text, "$1$2");
    let quotation = regex!(r#"‹["']([^›]+)["']›|‹[^›]*›|"([^"]{1,40})"|\B'([^' ]{1,12}| )'\B"#);
    let marked = quotation.replace_all(&text, |found: &regex::Captures<'_>| {
        let inner = found.iter().skip(1).flatten().next().map_or(&found[0], |inner| inner.as_str());
        let inner = inner.replace(['‹', '›'], "");
        format!("‹{}›", if inner.len() > 1 { inner.replace('$', "") } else { inner }.replace('＄', "$"))
    });
    marked.into_owned()
}

fn with_numbers_joined(text: &str) -> String {
    let grouped = regex!(r"‹[^›]*›|[_^]\{?[0-9]+|(?-u:\b)[0-9]{1,3}(?:(?:,|\{,\}|[ $]+|, +0|')[0-9]{2,3})+(?-u:\b)");
    let joined = grouped.replace_all(text, |found: &regex::Captures<'_>| {
        let groups =
            found[0].split(|digit: char| !digit.is_ascii_digit()).filter(|group| !group.is_empty()).collect_vec();
        let is_number = found[0].starts_with(char::is_numeric) && groups[1..].iter().all(|group| group.len() == 3);
        if is_number { groups.concat() + &"$".repeat(found[0].matches('$').count() % 2) } else { found[0].to_owned() }
    });
    joined.into_owned()
}

/// Whether a run of letters in English prose is a name.
fn is_name(word: &str, before: &str, after: &str) -> bool {
    let is_compared = after.trim_start().starts_with(SIGNS) || before.trim_end().ends_with(SIGNS);
    match word {
        "s" if before.ends_with(['\'', '›', '$']) || before.ends_with(char::is_numeric) => false,
        "i" | "e" | "g" if regex!(r"^\. ?[eg]\.").is_match(after) || regex!(r"\b[ie]\. ?$").is_match(before) => false,
        "a" | "A" | "I" if regex!(r#"^ +[A-Za-z$‹0-9]"#).is_match(after) => {
            is_compared || regex!(r"^ (and|or|is|are|of|in|consists|contains|has)\b").is_match(after)
        }
        "min" | "max" | "gcd" | "floor" | "ceil" | "abs" if after.starts_with('(') => true,
        _ => {
            let is_script = before.ends_with(['_', '^', '{', '|']) || after.starts_with(['_', '[', '|']);
            word.len() == 1
                || is_script
                || after.starts_with(char::is_numeric)
                || is_compared && word.len() <= 3 && !["and", "for", "is", "are"].contains(&word)
        }
    }
}

/// Takes a quotation such as `1 l r` or `x_i y_i` as the format of a line.
fn quoted(token: &str) -> Piece {
    let words = token.trim_matches(['‹', '›']).split_whitespace().collect_vec();
    let is_name = |word: &&str| regex!(r"^[A-Za-z]([0-9]|_.+)?$|^(val|pos|id|len|idx)$").is_match(word);
    match &words[..] {
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(is_name) => {
            if is_name(first) && (first.len() > 1 || first.starts_with(char::is_lowercase)) {
                Piece::Terms(words.join(","))
            } else {
                Piece::Fact(format!("format(‹{first}›,{})", rest.join(",")))
            }
        }
        _ => Piece::Set(token.to_owned()),
    }
}

/// Gives the characters that lie within no bracket or quotation, with their offsets.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    text.char_indices().filter(move |&(_, character)| {
        match character {
            '‹' | '›' => is_quoted = character == '‹',
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

fn split_outermost<'a>(text: &'a str, signs: &[char]) -> (Vec<&'a str>, Vec<char>) {
    let (mut parts, mut found, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, sign) in outermost(text).filter(|(_, character)| signs.contains(character)) {
        parts.push(text[start..at].trim());
        found.push(sign);
        start = at + sign.len_utf8();
    }
    parts.push(text[start..].trim());
    (parts, found)
}

/// Splits a run of symbols at the parentheses that belong to the prose: those without a partner, and those around a
/// relation.
fn split(run: &str, pieces: &mut Vec<Piece>) {
    let (mut open, mut cuts, mut is_quoted) = (Vec::new(), Vec::new(), false);
    for (at, character) in run.char_indices() {
        match character {
            '‹' | '›' => is_quoted = character == '‹',
            '(' if !is_quoted => open.push(at),
            ')' if !is_quoted => match open.pop() {
                Some(start) if !outermost(&run[start + 1..at]).any(|(_, sign)| SIGNS.contains(&sign)) => {}
                start => cuts.extend(start.into_iter().chain([at])),
            },
            _ => {}
        }
    }
    let mut start = 0;
    for cut in cuts.into_iter().chain(open).sorted() {
        formulas(&run[start..cut], pieces);
        pieces.push(Piece::Word(run[cut..=cut].to_owned()));
        start = cut + 1;
    }
    formulas(&run[start..], pieces);
}

fn formulas(text: &str, pieces: &mut Vec<Piece>) {
    let Some(found) = regex!(r"^((?: |,|- +)*?) *((?:- *)?[0-9]|-?[^ ,-])(.*?)([ ,/*-]*)$").captures(text) else {
        return punctuation(text, pieces);
    };
    punctuation(&found[1], pieces);
    // Dots are an item of a list, with or without commas around them.
    let formula = format!("{}{}", &found[2], &found[3]);
    let formula = regex!(r"([\w}\]']) *…").replace_all(&formula, "$1,…");
    let formula = regex!(r"… *(\w)").replace_all(&formula, "…,$1");
    let formula = regex!(r"([<≤>≥])([^<≤>≥,]+),…( *[<≤>≥])").replace_all(&formula, "$1$2$1…$3");
    let formula = regex!(r"([<≤>≥]) *…,").replace_all(&formula, "$1…$1");
    let (lists, signs) = split_outermost(&formula, &SIGNS);
    if signs.is_empty() {
        let is_gap = |&(at, character): &(usize, char)| {
            character == ' '
                && formula[..at].ends_with(|last: char| last.is_alphanumeric() || "}])'".contains(last))
                && formula[at..].trim_start().starts_with(|next: char| next.is_alphanumeric() || next == '(')
        };
        let gaps = outermost(&formula).filter(is_gap).map(|(at, _)| at);
        let ends = [0].into_iter().chain(gaps).chain([formula.len()]);
        pieces.extend(ends.tuple_windows().map(|(start, end)| Piece::Terms(formula[start..end].trim().to_owned())));
    } else if let ([left, right], ['≤' | '≥' | '<' | '>']) = (&lists[..], &signs[..])
        && (left.is_empty() || right.is_empty())
    {
        // Its other side is in words. The phrase tables have another use for `<` and `>`.
        let side =
            |side: &str| if side.is_empty() { Piece::Word(String::new()) } else { Piece::Terms(side.to_owned()) };
        pieces.extend([side(left), Piece::Word(signs[0].to_string().replace('<', "≺").replace('>', "≻")), side(right)]);
    } else {
        relations(&lists.iter().map(|list| split_outermost(list, &[',']).0).collect_vec(), &signs, pieces);
    }
    punctuation(&found[4], pieces);
}

fn punctuation(text: &str, pieces: &mut Vec<Piece>) {
    pieces.extend(text.matches([',', '-']).map(|mark| Piece::Word(mark.replace('-', "—"))));
}

/// Tells the comma of `1 ≤ n, m ≤ 9`, which makes a list, from that of `1 ≤ n ≤ 9, 1 ≤ m`, which ends a relation.
fn relations(lists: &[Vec<&str>], signs: &[char], pieces: &mut Vec<Piece>) {
    let is_name = |item: &&str| regex!(r"^(…|\|? *[A-Za-z]+[0-9']*(_\{.*\}|_\w+|\[.*\])*'* *\|?)$").is_match(item);
    let direction = |sign: char| [['<', '≤'], ['>', '≥']].iter().position(|pair| pair.contains(&sign));
    let (mut relation, mut start) = (String::new(), 0);
    let terms = |items: &[&str]| Piece::Terms(items.join(","));
    for (place, list) in lists.iter().enumerate() {
        let are_names = list.iter().all(is_name);
        let (before, after) = (place.checked_sub(1).map(|last| signs[last]), signs.get(place).copied());
        match (before, after) {
            _ if list.len() == 1 => relation += list[0],
            (None, _) if !are_names => {
                pieces.extend([terms(&list[..list.len() - 1]), Piece::Word(",".to_owned())]);
                relation += list[list.len() - 1];
            }
            (Some(before), None) if !are_names && direction(before).is_some() => {
                return pieces.extend([
                    Piece::Relation(relation + list[0]),
                    Piece::Word(",".to_owned()),
                    terms(&list[1..]),
                ]);
            }
            (Some(before), Some(after)) => {
                let recurs = list[1..]
                    .iter()
                    .any(|item| list[0] == *item || lists[start..place].iter().any(|earlier| earlier.contains(item)));
                let next = &lists[place + 1];
                let is_between_names = is_name(&lists[start][lists[start].len() - 1]) && is_name(&next[0]);
                let starts_chain = place - start > 1 && next.len() == 1 && place + 2 < lists.len();
                let goes_on = direction(before).is_some() && direction(before) == direction(after);
                let are_values = is_name(&list[0])
                    && list.iter().all(|item| item.contains(char::is_alphabetic))
                    && place - start == 1;
                if (are_names || are_values) && goes_on && !recurs && !is_between_names && !starts_chain {
                    relation += &list.join(",");
                } else {
                    pieces.extend([Piece::Relation(relation + list[0]), Piece::Word(",".to_owned())]);
                    (relation, start) = (list[1..].join(","), place);
                }
            }
            _ => relation += &list.join(","),
        }
        relation.extend(after);
    }
    pieces.push(Piece::Relation(relation));
}
