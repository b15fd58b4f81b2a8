//! The exported C++ validator, built by a real compiler, gives the same verdicts as our reader.

use std::io::Write;
use std::process::{Command, Stdio};

use super::random_specs::{damaged, random_spec};
use super::{inputs, spec};
use crate::support::random::Key;

const PIECES: [&str; 14] =
    ["0", "1", "2", "-1", "-0", "01", "1.5", "1000000000000000000000", "S", "(", "a", " ", "\n", "\r"];

/// Compares verdicts on each spec's given inputs, on generated ones and on so many damaged ones. Each spec gets a
/// namespace in one file, so the compiler runs once.
fn agree_on(texts: &[(String, Vec<String>)], damages: usize) {
    let (folder, specs) = (tempfile::tempdir().unwrap(), Vec::from_iter(texts.iter().map(|(text, _)| spec(text))));
    let runtime = include_str!("../cpp/runtime.h");
    let own_part = |(index, own): (usize, &crate::spec::InputSpec)| {
        format!("namespace spec_{index} {{{}}}\n", own.spec.as_cpp().strip_prefix(runtime).unwrap())
    };
    let entries: String = (0..specs.len()).map(|index| format!("spec_{index}::block_0,")).collect();
    let choice = format!(
        "#include <cstdlib>\nbool (*all[])() = {{{entries}}};\nbool block_0() {{ return all[atoi(getenv(\"SPEC\"))](); }}\n"
    );
    std::fs::write(
        folder.path().join("all.cpp"),
        [runtime, &specs.iter().enumerate().map(own_part).collect::<String>(), &choice].concat(),
    )
    .unwrap();
    let Ok(built) =
        Command::new("g++").args(["-std=c++11", "-Wall", "-Werror", "all.cpp"]).current_dir(&folder).output()
    else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "g++ is missing");
        return std::io::stderr().write_all(b"SKIPPED: no g++\n").unwrap();
    };
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let mut verdicts = [0, 0];
    for (index, (own, (text, given))) in specs.iter().zip(texts).enumerate() {
        let (valid, random) = (inputs(own, Some(4), 7), &mut Key::new("damaged inputs").stream(index as u64));
        let others = Vec::from_iter(valid.iter().cycle().take(damages).map(|input| damaged(input, &PIECES, random)));
        for input in valid.iter().chain(&others).chain(given) {
            let mut command = Command::new(folder.path().join("a.out"));
            let mut child =
                command.env("SPEC", index.to_string()).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
            child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
            let is_valid = own.spec.accepts(input.as_bytes());
            assert_eq!(child.wait().unwrap().code(), Some(if is_valid { 42 } else { 43 }), "{input:?}\n{text}");
            verdicts[usize::from(is_valid)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > damages / 10 * specs.len()), "{verdicts:?}");
}

fn random_specs(seeds: std::ops::Range<u64>) -> Vec<(String, Vec<String>)> {
    seeds.map(|seed| (random_spec(seed), Vec::new())).collect()
}

fn constructs() -> Vec<(String, Vec<String>)> {
    let lines = |input: &&str| input.replace('/', "\n");
    super::constructs::cases()
        .chain(super::promises::cases())
        .map(|(text, valid, invalid)| (text, valid.iter().chain(invalid).map(lines).collect()))
        .collect()
}

#[test]
fn on_valid_and_damaged_inputs() {
    agree_on(&random_specs(0..24), 60);
}

#[test]
fn on_positions_operations_and_shapes() {
    agree_on(&constructs(), 10);
}

#[test]
#[ignore = "a long run"]
fn for_many_specs() {
    agree_on(&random_specs(24..400), 60);
    agree_on(&constructs(), 300);
}
