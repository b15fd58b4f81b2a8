//! Replaces the characters of words and grids by plainer ones.

use std::collections::BTreeSet;

use super::distinct;
use super::reduce::reduce;
use super::session::Session;
use super::tokenized::Text;
use crate::model::{Result, Stop};
use crate::problem::weight;

pub fn simplify(session: &mut Session<'_>) -> Result<(), Stop> {
    let (most_groups, most_targets) = (session.depth(3, 12), session.depth(2, 4));
    for index in 0..most_targets {
        let word_groups = |text: &Text| groups(text, most_groups);
        session.for_each(word_groups, |session, text, words| {
            let Some(&target) = targets(text, words).get(index) else { return Ok(()) };
            let is_heavier = |character: char| weight(character) > weight(target);
            let items = characters(text, words).filter(|&character| is_heavier(character)).count();
            let replace = |gone: &[bool]| {
                let mut gone = gone.iter();
                rewrite(text, words, |old| if is_heavier(old) && gone.next() == Some(&true) { target } else { old })
            };
            reduce(session, items, replace).map(drop)
        })?;
    }
    rename(session)
}

/// Replaces every occurrence of one letter by another, so that equal characters stay equal.
fn rename(session: &mut Session<'_>) -> Result<(), Stop> {
    let alphabet = |text: &Text| alphabet(text, &words(text));
    for old in alphabet(&session.text()).into_iter().take(session.depth(26, 128)) {
        let text = session.text();
        let used = alphabet(&text);
        let unused = (first_of_its_kind(old)..old).find(|new| !used.contains(new));
        let lighter = used.iter().copied().filter(|&new| weight(new) < weight(old)).take(session.depth(1, 3));
        for new in lighter.chain(unused) {
            let renamed = rewrite(&text, &words(&text), |character| if character == old { new } else { character });
            if session.adopts(renamed)? {
                break;
            }
        }
    }
    Ok(())
}

/// Returns the tokens to treat as words. A long integer alone on its line counts too, since it may be a row of digits.
fn words(text: &Text) -> Vec<usize> {
    let on_line = |line: usize| {
        let is_row = move |token: usize| text.width(line) == 1 && text.length(token) > 2 && token > 0;
        text.tokens(line).filter(move |&token| text.integer(token).is_none() || is_row(token))
    };
    (0..text.height()).flat_map(on_line).collect()
}

/// Returns groups of words to simplify together: all of them, then each column, then each word. Columns are separate
/// since a keyword and a name use different alphabets.
fn groups(text: &Text, most: usize) -> Vec<Vec<usize>> {
    let words = words(text);
    let is_word = |token: &usize| words.binary_search(token).is_ok();
    let columns = text.columns(0..text.height());
    let columns = columns.map(|column| text.tokens_of(column, 0..text.height()).filter(is_word).collect());
    let each = words.iter().map(|&word| vec![word]);
    let groups = [words.clone()].into_iter().chain(columns).chain(each).filter(|group: &Vec<usize>| !group.is_empty());
    distinct(groups.take(most)).collect()
}

/// Returns the characters to try as replacements, plainest first. They are those in use, and the first of each kind,
/// such as `a`, `0` or `.`.
fn targets(text: &Text, words: &[usize]) -> Vec<char> {
    let used = alphabet(text, words);
    let firsts = used.iter().map(|&character| first_of_its_kind(character));
    let mut targets: Vec<char> = distinct(firsts.chain(used.iter().copied())).collect();
    targets.sort_by_key(|&character| (weight(character), !used.contains(&character)));
    targets
}

fn alphabet(text: &Text, words: &[usize]) -> BTreeSet<char> {
    // The set is extended and not collected, since `collect` would first copy every character into a vector.
    let mut used = BTreeSet::new();
    used.extend(characters(text, words));
    used
}

fn first_of_its_kind(character: char) -> char {
    match character {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '#' | '*' => '.',
        _ => character,
    }
}

fn characters<'a>(text: &'a Text, words: &'a [usize]) -> impl Iterator<Item = char> {
    words.iter().flat_map(|&word| text.spelling(word).chars())
}

fn rewrite(text: &Text, words: &[usize], mut change: impl FnMut(char) -> char) -> String {
    let mut editor = text.editor();
    for &word in words {
        editor.set(word, text.spelling(word).chars().map(&mut change).collect::<String>());
    }
    editor.finish()
}
