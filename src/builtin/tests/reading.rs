//! Tests the two readers: one forgives how people save files, and one is strict to the byte.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{property_config, text_of};
use crate::load::open;
use crate::model::{Error, Result};

const CASTLE: &str = "3 4 7\n0 0 0 1\n1 0 0 1\n2 0 1 0\n";
const CORRIDOR: &str = "3\nX T T\nS X T\nS X T\n";

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let (header, grid) = text.split_once('\n').unwrap();
    let windows = text.replace('\n', "\r\n");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let texts = [
        format!("\u{feff}{windows}"),
        text.replace('\n', "\r"),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        text.replace(' ', "\u{3000}"),
        text.replace(' ', "   "),
        text.replace('\n', " \n "),
        text.replace('\n', "\n\n"),
        format!("\n{text}\n \n"),
        text.trim_end().to_owned(),
        format!("{header}\n{}", grid.replace(' ', "")),
        format!("{header}\n{}", grid.replace(' ', "").to_lowercase()),
        format!("0{text}"),
        windows.clone(),
    ];
    let mut files: Vec<Vec<u8>> = texts.map(String::into_bytes).into();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        files.push(utf16(&format!("\u{feff}{windows}"), order));
    }
    files
}

#[test]
fn files_as_people_save_them_are_read_but_are_not_valid() {
    for (name, text) in [("castle", CASTLE), ("corridor", CORRIDOR)] {
        let problem = open(name).unwrap();
        problem.inputs.validate("a.in", text.as_bytes()).unwrap().unwrap();
        for bytes in as_saved(text) {
            let case =
                problem.inputs.read("a.in", &bytes).unwrap_or_else(|error| panic!("{error}: {}", bytes.escape_ascii()));
            assert_eq!(text_of(&case), text);
            assert!(
                matches!(problem.inputs.validate("a.in", &bytes).unwrap(), Err(Error::Input { .. })),
                "{}",
                bytes.escape_ascii()
            );
        }
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, line: usize, column: usize, rule: &str) {
    let Err(Error::Input { file, error }) = result else { panic!("not refused: {rule}") };
    assert_eq!((file.as_str(), error.line, error.column), ("a.in", line, column), "{error}");
    assert!(error.message.contains(rule), "{error}");
}

#[test]
fn a_broken_rule_is_named_with_its_place() {
    let crowded = format!("6\nTXXXSS\nSXSSSS\n{}", "SSSSSS\n".repeat(4));
    for (name, text, line, column, rule) in [
        ("castle", " \n", 1, 1, "empty"),
        ("castle", "3 3\n", 1, 4, "T is missing"),
        ("castle", "2 3 1\n", 1, 1, "N must be a whole number from 3 to 100, not `2`"),
        ("castle", "3 101 1\n", 1, 3, "M must be"),
        ("castle", "3 3 0\n", 1, 5, "T must be a whole number from 1 to 10000"),
        ("castle", "3 3 +5\n", 1, 5, "not `+5`"),
        ("castle", "3 3 99999999999999999999999\n", 1, 5, "T must be"),
        ("castle", "3 3 5 0\n", 1, 7, "no more"),
        ("castle", "3 3 5\n0 2 0\n0 0\n0 0 0\n", 3, 4, "row 2 must have 3 cells, not 2"),
        ("castle", "3 3 5\n0 2 0 0\n", 2, 7, "row 1 must have 3 cells, not 4"),
        ("castle", "3 3 5\n02 0\n", 2, 1, "one of 0, 1, 2, not `02`"),
        ("castle", "3 3 5\r\n\r\n020\r\n030\r\n", 4, 2, "not `3`"),
        ("castle", "3 3 5\n020\n000\n", 4, 1, "ends after 2 of its 3 rows"),
        ("castle", "3 3 5\n020\n000\n000\n4\n", 5, 1, "must end after its 3 rows"),
        ("castle", "3 3 5\n200\n000\n000\n", 2, 1, "the start must be 0"),
        ("castle", "3 3 5\n020\n000\n001\n", 4, 3, "the goal must be 0"),
        ("castle", "3 3 5\n020\n002\n000\n", 3, 3, "this is a second"),
        ("castle", "3 3 5\n000\n000\n000\n", 2, 1, "has none"),
        ("corridor", "7\n", 1, 1, "from 3 to 6"),
        ("corridor", "3\nS\u{a0}O\u{a0}T\n", 2, 3, "one of S, T, X, not `O`"),
        ("corridor", "3\nSXX\nXXX\nXXX\n", 2, 1, "at least 1 teacher"),
        ("corridor", "3\nTXX\nXXX\nXXX\n", 2, 1, "at least 1 student"),
        ("corridor", "3\nTSS\nSSS\nSXX\n", 2, 1, "at least 3 empty cells (X), and this grid has 2"),
        ("corridor", "4\nTTTT\nTTXX\nXXXX\nXXXS\n", 3, 2, "at most 5 teachers"),
        ("corridor", &crowded, 7, 6, "at most 30 students"),
    ] {
        let problem = open(name).unwrap();
        assert_refused(problem.inputs.read("a.in", text.as_bytes()), line, column, rule);
        assert_refused(problem.inputs.validate("a.in", text.as_bytes()).unwrap(), line, column, rule);
    }
    assert_refused(open("corridor").unwrap().inputs.read("a.in", b"3\nS \xb0\xa1"), 2, 3, "not UTF-8");
}

#[test]
fn the_validator_names_the_first_wrong_byte() {
    let corridor = open("corridor").unwrap();
    for (text, line, column, rule) in [
        (CORRIDOR.replace('\n', "\r\n"), 1, 2, "found a carriage return"),
        (format!("\u{feff}{CORRIDOR}"), 1, 1, "found a byte-order mark"),
        (CORRIDOR.replace("S X", "S\tX"), 3, 2, "expected a space, found a tab"),
        (CORRIDOR.replace("S X", "S\u{a0}X"), 3, 2, "found U+00A0"),
        (CORRIDOR.replace('S', "s"), 3, 1, "expected `S`, found `s`"),
        (CORRIDOR.replace("T\n", "T \n"), 2, 6, "expected a line feed, found a space"),
        (CORRIDOR.trim_end().to_owned(), 4, 6, "expected a line feed, found the end of the file"),
        (format!("{CORRIDOR}\n"), 5, 1, "expected the end of the file"),
    ] {
        assert_refused(corridor.inputs.validate("a.in", text.as_bytes()).unwrap(), line, column, rule);
    }
}

proptest! {
    #![proptest_config(property_config(3_000))]

    #[test]
    fn a_damaged_file_is_refused_or_read_as_a_valid_case(
        place: Index,
        removed in 0..3_usize,
        inserted in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(b"0129STXs \n".to_vec())], 0..3),
    ) {
        for (name, text) in [("castle", CASTLE), ("corridor", CORRIDOR)] {
            let (problem, mut bytes, start) = (open(name).unwrap(), text.as_bytes().to_vec(), place.index(text.len()));
            bytes.splice(start..text.len().min(start + removed), inserted.clone());
            let is_valid = problem.inputs.validate("a.in", &bytes).unwrap().is_ok();
            match problem.inputs.read("a.in", &bytes) {
                Ok(case) => prop_assert!(problem.inputs.validate("a.in", &case.text()).unwrap().is_ok() && is_valid == (case.text() == bytes)),
                Err(error) => prop_assert!(matches!(error, Error::Input { .. }) && !is_valid, "{}", error),
            }
        }
    }
}
