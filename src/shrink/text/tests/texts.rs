//! Tests shrinking strings, character grids, decimals and long integers.

use super::*;
use crate::model::Provenance;

#[test]
fn string_with_a_stated_length() {
    let format: Format = |r| {
        let [n] = r.line(1, 1000)?;
        let text = r.grid(1, n, "abcdefghijklmnopqrstuvwxyz")?[0];
        Some(text.windows(3).any(|three| three[0] == three[2] && three[0] != three[1]))
    };
    check(|r| format!("500\n{}", word(r, 500, "defghijkl")), format, &["3\naba\n", "3\nbab\n"], 50, 100);
}

#[test]
fn brackets_stay_balanced() {
    let generate = |r: &mut Random| {
        (0..40).fold("\n".to_owned(), |mut text, _| {
            text.insert_str(r.below(text.len()), "()");
            text
        })
    };
    let format: Format = |r| {
        let (mut depth, mut deepest) = (0_u32, 0);
        for bracket in r.word()?.chars() {
            depth = depth.checked_add_signed([1, -1]["()".find(bracket)?])?;
            deepest = deepest.max(depth);
        }
        (depth == 0).then_some(deepest >= 3)
    };
    check(generate, format, &["((()))\n"], 30, 150);
}

#[test]
fn character_grid_keeps_its_one_start() {
    let generate = |r: &mut Random| {
        let mut grid: String = (0..20).map(|_| word(r, 30, "..#")).collect();
        let at = r.below(20) * 31 + r.below(30);
        grid.replace_range(at..=at, "S");
        format!("20 30\n{grid}")
    };
    let format: Format = |r| {
        let [n, m] = r.line(2, 100)?;
        let grid = r.grid(n, m, ".#S")?;
        let has_one_start = grid.concat().iter().filter(|&&cell| cell == b'S').count() == 1;
        let below = |rows: &[&[u8]]| rows[0].windows(2).zip(rows[1]).any(|(top, cell)| top == b"S#" && *cell == b'#');
        has_one_start.then(|| grid.windows(2).any(below))
    };
    check(generate, format, &["2 2\nS#\n#.\n"], 20, 200);
}

#[test]
fn square_grid_of_digits() {
    let generate = |r: &mut Random| (0..16).fold("16\n".to_owned(), |text, _| text + &word(r, 16, "01"));
    let format: Format = |r| {
        let [n] = r.line(1, 64)?;
        let grid = r.grid(n, n, "01").filter(|_| n.count_ones() == 1)?;
        Some(grid.iter().any(|row| row.windows(2).any(|pair| pair == b"11")))
    };
    check(generate, format, &["2\n00\n11\n"], 30, 300);
}

#[test]
fn decimals_keep_their_places() {
    let generate = |r: &mut Random| format!("-{}.{}", r.between(100, 999), word(r, 2, "0123456789"));
    let format: Format = |r| {
        let number = r.word().filter(|word| word.split_once('.').is_some_and(|(_, places)| places.len() == 2))?;
        Some(number.parse::<f64>().ok()? < -2.5)
    };
    check(generate, format, &["-2.51\n"], 60, 150);
}

#[test]
fn long_integer_stops_where_it_overflows() {
    let format: Format = |r| {
        let digits =
            r.word().filter(|word| !word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(digits.parse::<i64>().is_err()).filter(|_| !digits.is_empty())
    };
    check(|r| word(r, 300, "123456789"), format, &["9223372036854775808\n"], 530, 550);
}

#[test]
fn odd_number_stops_at_the_least_valid_one() {
    let format: Format = |r| r.line(1001, 1 << 40).filter(|[n]| n % 2 == 1).map(|_| true);
    check(|r| join([r.between(1 << 20, 1 << 30) | 1]), format, &["1001\n"], 20, 100);
}

#[test]
fn any_text_is_safe_to_edit() {
    let pieces = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "9223372036854775807",
        "1.5",
        "-",
        ".",
        "é",
        "ab",
        " ",
        " ",
        " ",
        "\n",
        "\n",
        "\r\n",
    ];
    for index in 0..150 {
        let mut random = Key::new("noise").stream(index);
        let text: String = (0..random.below(40)).map(|_| random.pick(&pieces)).collect();
        assert_eq!(super::super::tokenized::Text::new(text.clone().into_bytes()).unwrap().editor().finish(), text);
        let mut attempts = Loop::new(&text, usize::MAX, &|_| Some(false));
        let outcome = super::super::simplify(&mut attempts, None, Provenance::Edited, &|_| Ok(true));
        assert!(matches!(outcome, Ok(()) | Err(Stop::OutOfBudget)));
        assert_eq!(attempts.best.text(), text.as_bytes());
    }
}
