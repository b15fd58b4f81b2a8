//! The validator that a package carries must agree with `validate`, which shares no code with it.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::common::{Folder, have};

/// The input with each byte deleted, replaced, and preceded by another.
fn edits(input: &str, alphabet: &str) -> Vec<String> {
    let mut edits = vec![input.to_owned(), format!("{input}\n"), format!("\u{feff}{input}"), String::new()];
    for at in 0..input.len() {
        let (before, after) = input.split_at(at);
        edits.push(format!("{before}{}", &after[1..]));
        for letter in alphabet.chars().chain([' ', '\n', '\r']) {
            edits.extend([format!("{before}{letter}{after}"), format!("{before}{letter}{}", &after[1..])]);
        }
    }
    edits
}

fn assert_agreement(problem: &str, inputs: Vec<String>) {
    if !have(&["g++"]) {
        return;
    }
    let folder = Folder::new();
    folder.run(&format!("gen {problem} --format kattis --out package")).exits(0);
    let source = folder.join("package/input_validators/validate_input/validate_input.cpp");
    let mut compiler = Command::new("g++");
    compiler.args(["-Wall", "-Wextra", "-Werror", "-o"]).arg(folder.join("validator")).arg(source);
    assert!(compiler.status().unwrap().success());
    let name = |number: usize| format!("inputs/{number:04}.in");
    for (number, input) in inputs.iter().enumerate() {
        folder.write(&name(number), input);
    }
    let ours = folder.run(&format!("validate {problem} inputs --json")).exits(1).json();
    let ours = ours["files"].as_array().unwrap();
    assert_eq!(ours.len(), inputs.len());
    assert!(ours.iter().filter(|file| file["valid"] == true).count() > 10);
    for (number, input) in inputs.iter().enumerate() {
        let mut validator = Command::new(folder.join("validator"));
        let status = validator.stdin(File::open(folder.join(&name(number))).unwrap()).stderr(Stdio::null()).status();
        assert_eq!(status.unwrap().code(), Some(if ours[number]["valid"] == true { 42 } else { 43 }), "{input:?}");
    }
}

/// The cells in rows, with `fill` for those that are not given.
fn grid(rows: usize, columns: usize, cells: &str, fill: char) -> String {
    let cells = cells.chars().chain(std::iter::repeat(fill)).take(rows * columns).enumerate();
    cells.flat_map(|(index, cell)| [cell, if (index + 1) % columns == 0 { '\n' } else { ' ' }]).collect()
}

#[test]
fn the_castle_validator_agrees_near_every_rule() {
    let mut inputs = edits("3 3 1000\n0 1 2\n1 0 0\n0 1 0\n", "0123+");
    for [rows, columns] in [[2, 3], [3, 2], [100, 100], [101, 3], [3, 101]] {
        for deadline in ["0", "1", "10000", "10001", "4294967297", "99999999999999999999"] {
            inputs.push(format!("{rows} {columns} {deadline}\n{}", grid(rows, columns, "02", '0')));
        }
    }
    inputs.extend(["2", "000000002"].map(|cells| format!("3 3 5\n{}", grid(3, 3, cells, '0'))));
    assert_agreement("castle", inputs);
}

#[test]
fn the_corridor_validator_agrees_near_every_rule() {
    let mut inputs = edits("3\nT X T\nX S X\nT T T\n", "STXs0");
    for side in [2, 3, 6, 7] {
        for teachers in [0, 1, 5, 6] {
            for students in [0, 1, 28, 29, 30, 31] {
                let people = "T".repeat(teachers) + &"S".repeat(students);
                inputs.push(format!("{side}\n{}", grid(side, side, &people, 'X')));
            }
        }
    }
    assert_agreement("corridor", inputs);
}
