//! Defines the shapes that a design can ask of a string, or of the rows of a grid.

use super::terrain::{Position, Terrain};
use crate::support::random::Random;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum StringShape {
    #[default]
    Random,
    FirstLetter,
    LastLetter,
    OtherAtEnd,
    OtherAtStart,
    OtherInMiddle,
    TwoLetters,
    Alternating,
    Halves,
    Alphabet,
    Fibonacci,
    /// From 1,024 letters on, this word and its complement have the same polynomial hash modulo 2^64 for any odd base.
    ThueMorse {
        is_complement: bool,
    },
    Grid(Terrain),
}

use StringShape::*;

pub const OF_STRINGS: [StringShape; 13] = [
    Random,
    FirstLetter,
    OtherAtEnd,
    ThueMorse { is_complement: false },
    Alternating,
    Halves,
    OtherAtStart,
    LastLetter,
    OtherInMiddle,
    TwoLetters,
    Fibonacci,
    Alphabet,
    ThueMorse { is_complement: true },
];

pub const OF_GRIDS: [StringShape; 8] = [
    Grid(Terrain::Scattered(0)),
    Grid(Terrain::Snake),
    Grid(Terrain::Scattered(100)),
    Grid(Terrain::Scattered(5)),
    Grid(Terrain::Spiral),
    Grid(Terrain::Maze),
    Grid(Terrain::Scattered(25)),
    Grid(Terrain::Chequered),
];

impl StringShape {
    /// Builds a string of this shape. For a row of a grid, `row` holds its index and the number of rows.
    pub fn word(self, letters: &[u8], length: usize, row: Option<(usize, usize)>, random: &mut Random) -> Vec<u8> {
        let two = |is_second: bool| letters[usize::from(is_second) % letters.len()];
        if self == Fibonacci {
            return fibonacci([two(false), two(true)], length);
        }
        let open = letters.iter().position(|&letter| letter == b'.').unwrap_or(0);
        let wall = letters.iter().position(|&letter| letter == b'#').unwrap_or((open + 1) % letters.len());
        let (row, rows) = row.unwrap_or((0, 1));
        let letter = |index: usize| match self {
            Random | Fibonacci => random.pick(letters),
            FirstLetter => letters[0],
            LastLetter => letters[letters.len() - 1],
            OtherAtEnd => two(index + 1 == length),
            OtherAtStart => two(index == 0),
            OtherInMiddle => two(index == length / 2),
            TwoLetters => two(random.percent(50)),
            Alternating => two(index % 2 == 1),
            Halves => two(2 * index >= length),
            Alphabet => letters[index % letters.len()],
            ThueMorse { is_complement } => two((index.count_ones() % 2 == 1) != is_complement),
            Grid(terrain) => {
                let is_wall = terrain.is_wall(Position { index, count: length, row, rows }, 0, random);
                letters[if is_wall { wall } else { open }]
            }
        };
        (0..length).map(letter).collect()
    }

    /// Returns the words that follow a name in a description, as in `s a Fibonacci word`.
    pub fn describe(self) -> &'static str {
        match self {
            Random => "random",
            FirstLetter => "one letter throughout",
            LastLetter => "its last letter throughout",
            OtherAtEnd => "one letter, with another at the end",
            OtherAtStart => "one letter, with another at the start",
            OtherInMiddle => "one letter, with another in the middle",
            TwoLetters => "of two letters",
            Alternating => "two letters in turn",
            Halves => "one letter, then another",
            Alphabet => "its alphabet over and over",
            Fibonacci => "a Fibonacci word",
            ThueMorse { .. } => "a Thue–Morse word",
            Grid(Terrain::Scattered(0)) => "an open grid",
            Grid(Terrain::Scattered(100)) => "a solid grid",
            Grid(Terrain::Scattered(_)) => "a grid with some walls",
            Grid(Terrain::Snake) => "a snake",
            Grid(Terrain::Spiral) => "a spiral",
            Grid(Terrain::Maze) => "a maze",
            Grid(Terrain::Chequered) => "chequered",
        }
    }
}

pub fn fibonacci([first, second]: [u8; 2], length: usize) -> Vec<u8> {
    let (mut word, mut before) = (vec![first, second], 1);
    while word.len() < length {
        let now = word.len();
        word.extend_from_within(..before);
        before = now;
    }
    word.truncate(length);
    word
}
