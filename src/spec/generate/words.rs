//! Generates strings and the rows of grids in shapes that tend to break programs, such as periodic words.

use itertools::Itertools;

use super::numbers::{Distribution, Shape, Window};
use super::string_shapes::fibonacci;
use super::terrain::Position;
use crate::spec::state::BRACKETS;
use crate::support::random::Random;

/// These numbers tell apart the choices that are made with `Distribution::fixed_choice`.
const ALPHABET: usize = 10;
const LAYOUT: usize = 11;
const DETAIL: usize = 12;
const PLACEMENT: usize = 13;

/// Draws a string. For a row of a grid, `row` holds its index and the number of rows. `earlier` is another string of
/// the input, which this one may copy from.
pub fn fill(
    letters: &[u8],
    length: usize,
    dist: &Distribution,
    row: Option<(usize, usize)>,
    earlier: &[u8],
    random: &mut Random,
) -> Vec<u8> {
    if let Some(string_shape) = dist.string_shape {
        return string_shape.word(letters, length, row, random);
    }
    let used = alphabet(letters, dist);
    let (first, second) = (used[0], used[1 % used.len()]);
    let two = |is_second: bool| if is_second { second } else { first };
    let mut word = Vec::from_iter((0..length).map(|_| random.pick(used)));
    let is_grid = || !dist.is_plain && letters.len() <= 6 && dist.fixed_choice(LAYOUT, 4) > 0;
    if let Some((row, rows)) = row
        && is_grid()
    {
        let dot = letters.iter().position(|&letter| letter == b'.');
        let open = dot.unwrap_or(dist.fixed_choice(DETAIL, letters.len().min(2)));
        let walls =
            letters.iter().copied().filter(|&letter| letter != letters[open] || letters.len() == 1).collect_vec();
        for (index, cell) in word.iter_mut().enumerate() {
            let is_wall = dist.terrain.is_wall(Position { index, count: length, row, rows }, dist.salt, random);
            *cell = if is_wall { random.pick(&walls) } else { letters[open] };
        }
        return word;
    }
    let period = 1 + dist.fixed_choice(DETAIL, length.isqrt() + 2);
    match dist.shape {
        Shape::Equal | Shape::Outlier => word.fill(first),
        Shape::Rising | Shape::NearlySorted => word.sort_unstable(),
        Shape::Falling => word.sort_unstable_by(|a, b| b.cmp(a)),
        Shape::OrganPipe | Shape::Ends => (0..length / 2).for_each(|index| word[length - 1 - index] = word[index]),
        Shape::Zigzag | Shape::Progression | Shape::Two => {
            (period..length).for_each(|index| word[index] = word[index - period])
        }
        Shape::Runs => (0..length).for_each(|index| word[index] = word[index - index % period]),
        // This makes the Thue–Morse word.
        Shape::Spread => (0..length).for_each(|index| word[index] = two(index.count_ones() % 2 == 1)),
        Shape::Special | Shape::Grid => word = fibonacci([first, second], length),
        _ => {}
    }
    if !earlier.is_empty() && !dist.is_plain && (dist.shape == Shape::Echo || dist.fixed_choice(PLACEMENT, 4) == 0) {
        let start = random.below(earlier.len().saturating_sub(length) + 1);
        let pairs = word.iter_mut().zip(earlier.iter().cycle().skip(start));
        pairs.filter(|(_, old)| letters.contains(old)).for_each(|(new, old)| *new = *old);
    }
    if length > 0 && (dist.shape == Shape::Outlier || !dist.is_plain && random.percent(10)) {
        let (anywhere, other) = (random.below(length), random.pick(letters));
        word[random.pick(&[0, length - 1, anywhere])] = other;
    }
    word
}

fn alphabet<'a>(letters: &'a [u8], dist: &Distribution) -> &'a [u8] {
    let size = [2, 2, 3][dist.fixed_choice(ALPHABET, 3)].min(letters.len());
    match dist.window {
        Window::Whole => letters,
        Window::Low(0) => &letters[..1],
        Window::High(0) => &letters[letters.len() - 1..],
        Window::Low(_) | Window::NearZero(_) => &letters[..size],
        Window::High(_) => &letters[letters.len() - size..],
        Window::Anywhere(_) => &letters[dist.fixed_choice(LAYOUT, letters.len() - size + 1)..][..size],
    }
}

/// Rewrites the brackets of a word so that they match. An odd number of them cannot match, and the rule then rejects
/// the word.
pub fn balance(word: &mut [u8], letters: &[u8], dist: &Distribution, random: &mut Random) {
    let kinds = BRACKETS.into_iter().filter(|pair| pair.iter().all(|bracket| letters.contains(bracket))).collect_vec();
    let indices = word.iter().positions(|letter| kinds.iter().flatten().contains(letter)).collect_vec();
    let (opens_percent, mut awaited) = ([0, 50, 50, 70, 100][dist.fixed_choice(LAYOUT, 5)], Vec::new());
    for (done, &index) in indices.iter().enumerate() {
        let has_room = awaited.len() + 2 <= indices.len() - done;
        word[index] = awaited.pop_if(|_| !(has_room && random.percent(opens_percent))).unwrap_or_else(|| {
            let [opening, closing] = random.pick(&kinds);
            awaited.push(closing);
            opening
        });
    }
}

/// Decides where a rare letter goes: first (`Some(false)`), last (`Some(true)`) or anywhere (`None`).
pub fn placement(dist: &Distribution, letter: usize) -> Option<bool> {
    [None, None, Some(false), Some(true)][dist.fixed_choice(PLACEMENT + letter, if dist.is_plain { 1 } else { 4 })]
}

/// Adds or removes occurrences of a letter until the word has `wanted` of them. It overwrites only letters in `free`,
/// and fills in with those.
pub fn set_count(word: &mut [u8], letter: u8, wanted: usize, free: &[u8], is_last: Option<bool>, random: &mut Random) {
    let has = word.iter().filter(|&&found| found == letter).count();
    if has == wanted {
        return;
    }
    let mut indices =
        word.iter().positions(|found| if has > wanted { *found == letter } else { free.contains(found) }).collect_vec();
    match is_last {
        None => random.shuffle(&mut indices),
        Some(true) => indices.reverse(),
        Some(false) => {}
    }
    for index in indices.into_iter().take(has.abs_diff(wanted)) {
        word[index] = if has > wanted && !free.is_empty() { random.pick(free) } else { letter };
    }
}

/// Scatters single spaces through a word, and removes any that are doubled or at either end.
pub fn tidy_spaces(word: &mut [u8], letters: &[u8], random: &mut Random) {
    let others = letters.iter().copied().filter(|&letter| letter != b' ').collect_vec();
    if others.is_empty() {
        return;
    }
    for index in 0..word.len() {
        let has_room = index > 0 && index + 1 < word.len() && word[index - 1] != b' ';
        if word[index] == b' ' && !has_room {
            word[index] = random.pick(&others);
        } else if has_room && others.len() < letters.len() && random.percent(15) {
            word[index] = b' ';
        }
    }
}
