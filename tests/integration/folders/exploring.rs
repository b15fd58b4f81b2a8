//! A timed search finds bugs that need a coincidence. Each search here ends at its failure, long before its time.

use super::{ARRAY, repro};
use crate::common::{Folder, have, in_c};

const SEARCH: &str = "stress mine.c --seed 1 --time 5m --out out --json";

#[test]
fn a_value_that_equals_a_sum_of_large_others_is_found_and_replays() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let program = |test: &str| {
            in_c(&format!(
                r#"long long n = next(), k = next(), sum = 0; for (int i = 0; i < n; i++) sum += next(); puts({test} ? "Yes" : "No");"#
            ))
        };
        folder.write("input.spec", "n k\na[n]\n3 <= n <= 1000\n1 <= k <= 10^12\n10^6 <= a <= 10^9\n");
        folder.write("brute.c", program("sum <= k")).write("mine.c", program("sum < k"));
        let outcome = folder.run(SEARCH).exits(1);
        let numbers =
            Vec::from_iter(repro(&folder, &outcome).split_whitespace().map(|word| word.parse::<u64>().unwrap()));
        assert_eq!((numbers[0], numbers[1]), (3, numbers[2..].iter().sum()));
        folder.run("replay out").exits(1);
    }
}

#[test]
fn a_literal_of_the_source_is_tried() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        folder.write("input.spec", ARRAY).write("brute.c", in_c(r#"puts("0");"#));
        folder.write(
            "mine.c",
            in_c(r#"int found = 0; for (int n = next(); n--;) found |= next() == 73519246; printf("%d", found);"#),
        );
        let outcome = folder.run(SEARCH).exits(1);
        assert_eq!(repro(&folder, &outcome), "1\n73519246\n");
        let result = &outcome.json()["results"][0];
        assert!(result["failures"][0]["explored"] == true && result["explored_cases"].as_u64() > Some(0), "{result}");
    }
}

#[test]
fn a_large_repro_is_shown_in_short_and_a_pass_has_no_id() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\na[n]\n1 <= n <= 700\n0 <= a <= 1\n").write("brute.c", in_c(r#"puts("0");"#));
        folder.write("mine.c", in_c(r#"printf("%d", next() == 700);"#));
        folder.run("stress mine.c --family largest --cases 1 --seed 1").exits(1).says("0 × 700");
        assert!(!folder.run("stress mine.c --family tiny --cases 2").exits(0).stdout.contains(":seed"));
    }
}

#[test]
fn each_of_two_generators_gets_odd_and_even_seeds() {
    for parity in [0, 1].into_iter().filter(|_| have(&["gcc"])) {
        let folder = Folder::new();
        folder
            .write("gen1.c", in_c(r#"printf("%d\n", atoi(words[1]) % 2);"#))
            .write("gen2.c", in_c(r#"printf("%d\n", 2 + atoi(words[1]) % 2);"#));
        folder
            .write("brute.c", in_c(r#"puts("0");"#))
            .write("mine.c", in_c(&format!(r#"printf("%d", next() == {parity});"#)));
        folder.run("stress mine.c --cases 4 --seed 1 --shrink-budget 0").exits(1);
    }
}

#[test]
fn a_program_of_loose_files_gets_the_files_that_it_names() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let program = |factor: u32| {
            in_c(&format!(
                r#"freopen("cow.in", "r", stdin); freopen("cow.out", "w", stdout); printf("%lld", {factor} * next());"#
            ))
        };
        folder.write("input.spec", "n\n1 <= n <= 9\n").write("brute.c", in_c(r#"printf("%lld", 2 * next());"#));
        folder.write("mine.c", program(2)).run("stress mine.c --cases 3").exits(0).says("was given cow.in and cow.out");
        let outcome = folder.write("mine.c", program(3)).run("stress mine.c --cases 3 --json").exits(1).json();
        assert_eq!(outcome["results"][0]["failures"][0]["actual"], "3");
    }
}

#[test]
#[ignore = "waits for a program that runs past the time limit"]
fn a_reserved_hash_table_is_attacked() {
    if have(&["g++"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\na[n]\n1 <= n <= 2*10^5\n1 <= a <= 10^12\n").write(
            "mine.cpp",
            "#include <cstdio>\n#include <unordered_set>\nint main() { std::unordered_set<long long> s; s.reserve(1 << 20);\n\
             for (long long x; scanf(\"%lld\", &x) == 1;) s.insert(x); printf(\"%zu\", s.size()); }",
        );
        folder.run("stress mine.cpp --seed 1 --time 5m --shrink-budget 0").exits(1).says("TLE");
    }
}

#[test]
fn an_overflow_on_one_order_of_letters_is_found_by_stretching() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let triples = |kind: &str| {
            in_c(&format!(
                r#"long long c = 0, ca = 0; {kind} cab = 0; for (int letter; (letter = getchar()) > 0;)
                   c += letter == 'c', ca += letter == 'a' ? c : 0, cab += letter == 'b' ? ca : 0;
                   printf("%lld", (long long)cab);"#
            ))
        };
        folder.write("input.spec", "s\ns matches [abc]{1,6000}\n");
        folder.write("brute.c", triples("long long")).write("mine.c", triples("unsigned"));
        folder.run(&format!("{SEARCH} --shrink-budget 0")).exits(1);
    }
}
