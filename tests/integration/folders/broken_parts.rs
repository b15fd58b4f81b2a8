//! Breaks one part of a sound problem at a time. Whatever the fault, no wrong program passes and no right one is blamed.

use std::{fs, thread};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{Folder, have, in_c};

/// The answer to `n` is `2n`. Where there is a checker, `-2n` is right too.
const REFERENCE: &str = r#"long long n = next(); @ printf("%lld\n", 2 * n);"#;
const CHECKER: &str = r#"long long n = 0, found = 0, jury = 0;
    fscanf(fopen(words[1], "r"), "%lld", &n); fscanf(fopen(words[3], "r"), "%lld", &jury);
    int is_read = fscanf(fopen(words[2], "r"), "%lld", &found) == 1, is_right = is_read && llabs(found) == llabs(jury);
    @ return !is_right;"#;
const VALIDATOR: &str = r#"long long n = next(); int is_valid = n >= 1 && n <= 1000 && getchar() == '\n' && getchar() == EOF;
    @ return !is_valid;"#;
const GENERATOR: &str = r#"long long n = atoll(words[1]) * 761 % 900 + 1; @ printf("%lld\n", n);"#;

/// Faults that any program can have. Each is C that runs once `n` is known, and each runaway stops by itself.
const FAULTS: [&str; 9] = [
    "abort();",
    "*(volatile int *) 0 = 1;",
    "return 0;",
    "return 1;",
    "return 3;",
    "return 42;",
    r#"puts("oops");"#,
    r#"{ puts("oops"); return 0; }"#,
    "does not compile",
];
const SLOW_FAULTS: [&str; 4] = [
    "{ long clock(void); while (clock() < 40000000) {} }",
    "{ unsigned sleep(unsigned); sleep(40); }",
    r#"for (int i = 0; i < 9000000; i++) puts("0123456789");"#,
    "for (int i = 0; i < 600; i++) { volatile char *p = malloc(1 << 20); for (int j = 0; j < 1 << 20; j += 999) p[j] = 1; }",
];

/// Each program with its file, its source, and the faults that only its role can have.
const PROGRAMS: [(&str, &str, &[&str]); 4] = [
    ("correct.c", REFERENCE, &["n++;", "n = 0;", "n += (long long) &n / 4096 % 2;", r#"printf("debug ");"#]),
    (
        "checker.c",
        CHECKER,
        &[
            "is_right = !is_right;",
            "is_right = found == jury;",
            "if (!is_right) abort(); else return 0;",
            "if (!is_right) return 3;",
            r#"{ puts(is_right ? "OK" : "WA"); return 0; }"#,
            r#"{ puts(is_right ? "1" : "0"); return 0; }"#,
            r#"{ puts(is_right ? "fine" : "bad"); return 0; }"#,
            r#"{ fputs(is_right ? "ok" : "wrong answer", stderr); return 0; }"#,
            "return is_right ? 42 : 43;",
            "is_right = is_read;",
            r#"{ if (found % 2) puts("the double is wrong"); else if (!is_right) puts("no good"); return !is_read; }"#,
            "if (!found) *(volatile int *) 0 = 1; else return 0;",
        ],
    ),
    ("validator.c", VALIDATOR, &["is_valid = !is_valid;", "is_valid = n < 10;", r#"{ puts("invalid"); return 0; }"#]),
    ("generator.c", GENERATOR, &["n = 8;", "n = -n;", "n += 5000;", r#"{ fprintf(stderr, "%lld\n", n); return 0; }"#]),
];

/// What can happen to any file. `$f` is its path.
const MISHAPS: [&str; 9] = [
    ": > $f",
    "mv $f $f.txt",
    "rm $f; ln -s gone $f",
    "rm $f; mkdir $f",
    "rm $f; mkfifo $f",
    r"printf '\377\376\0\1' > $f",
    r"sed -i.bak 's/$/\r/' $f; rm $f.bak",
    r"{ printf '\357\273\277'; cat $f; } > new; mv new $f",
    "iconv -t UTF-16 $f > new; mv new $f",
];
const TEST_MISHAPS: [&str; 7] = [
    "rm $f",
    "echo 7 > $f",
    "echo -7 > $f",
    "echo 7 >> $f",
    "echo '...' > $f",
    "head -c 2 $f > new; mv new $f",
    "mv $f ${f%.*}.$(echo ${f#*.} | tr a-z A-Z)",
];

enum Fault {
    /// C that is put into a program, to run on all inputs or only on some.
    InCode { file: &'static str, source: &'static str, code: &'static str },
    /// A shell command that damages a file.
    OfFile { file: &'static str, script: &'static str },
}

fn faults(common: &'static [&'static str]) -> impl Iterator<Item = Fault> {
    PROGRAMS
        .into_iter()
        .flat_map(|(file, source, _)| common.iter().map(move |code| Fault::InCode { file, source, code }))
}

fn quick_faults() -> Vec<Fault> {
    let own = PROGRAMS
        .into_iter()
        .flat_map(|(file, source, own)| own.iter().map(move |code| Fault::InCode { file, source, code }));
    let of_programs = PROGRAMS.map(|(file, ..)| MISHAPS.map(|script| Fault::OfFile { file, script }));
    let of_tests = ["2.in", "2.out"]
        .map(|file| MISHAPS.iter().chain(&TEST_MISHAPS).map(move |script| Fault::OfFile { file, script }));
    faults(&FAULTS).chain(own).chain(of_programs.into_iter().flatten()).chain(of_tests.into_iter().flatten()).collect()
}

/// Only the generator finds the bug of `often.c`, and only test 2 finds that of `once.c`.
fn sound_problem(has_checker: bool) -> Folder {
    let folder = Folder::new();
    for (file, source, _) in PROGRAMS.into_iter().filter(|(file, ..)| has_checker || *file != "checker.c") {
        folder.write(&format!("p/{file}"), in_c(&source.replace('@', "")));
    }
    let other_answer = if has_checker { "n = -n;" } else { "" };
    for (file, change) in [
        ("p/correct2.c", format!("/* a second opinion */ {other_answer}")),
        ("right.c", other_answer.to_owned()),
        ("often.c", "n += n % 4 == 3;".to_owned()),
        ("once.c", "n += n == 990;".to_owned()),
    ] {
        folder.write(file, in_c(&REFERENCE.replace('@', &change)));
    }
    folder
        .write("p/sample_1.in", "4\n")
        .write("p/sample_1.out", "8\n")
        .write("p/2.in", "990\n")
        .write("p/2.out", "1980\n");
    folder
}

/// Gives a line for each verdict that cannot be believed.
fn false_verdicts(fault: &Fault, random: &mut ChaCha8Rng) -> Vec<String> {
    let (Fault::InCode { file, .. } | Fault::OfFile { file, .. }) = fault;
    let has_checker = *file == "checker.c" || random.random();
    let folder = sound_problem(has_checker);
    let damage = match fault {
        Fault::InCode { source, code, .. } => {
            // A checker that errs only on inputs that it was not tested on cannot be found out.
            let condition =
                ["", "if (n > 4)", "if (n % 3)"][random.random_range(0..if *file == "checker.c" { 1 } else { 3 })];
            let damage = format!("{condition} {code}");
            folder.write(&format!("p/{file}"), in_c(&source.replace('@', &damage)));
            damage
        }
        Fault::OfFile { script, .. } => {
            folder.run_shell(&format!("f=p/{file}; {script}")).exits(0);
            script.to_string()
        }
    };
    // Beside a program, a file may be damaged too. There is no second opinion there, so its code stays sound.
    let is_beside = matches!(fault, Fault::OfFile { .. }) && !file.starts_with("2.") && random.random();
    if is_beside {
        folder.run_shell("rm p/correct2.c; mv p/* .; rmdir p").exits(0);
    }
    let problem = if is_beside { "" } else { "p" };
    let stress = format!("stress --cases 40 --shrink-budget 0 --seed {}", random.random::<u16>());
    let mut runs = vec![(&*stress, "right.c", 1), (&*stress, "often.c", 0)];
    if file.starts_with("2.") {
        runs = vec![
            (&*stress, "right.c", 1),
            (&*stress, "once.c", 0),
            ("judge --tests t", "right.c", 1),
            ("judge --tests t", "once.c", 0),
        ];
        folder.run_shell("mkdir t; cp -RP p/sample_1.* p/2.* t").exits(0);
    }
    let lapse = |(command, program, forbidden): (&str, &str, i32)| {
        let outcome = folder.run(&format!("{command} {problem} {program}"));
        let is_false =
            outcome.code == forbidden || !(0..=2).contains(&outcome.code) || outcome.stderr.contains("panicked");
        is_false.then(|| {
            format!("{file} with `{damage}`, checker: {has_checker}; {command} {problem} {program}: {outcome:?}")
        })
    };
    runs.into_iter().filter_map(lapse).collect()
}

fn assert_believable(faults: &[Fault], seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let lapses: Vec<String> = faults.iter().flat_map(|fault| false_verdicts(fault, &mut random)).collect();
    assert!(lapses.is_empty(), "seed {seed}:\n{}", lapses.join("\n\n"));
}

#[test]
fn the_sound_problem_tells_right_from_wrong() {
    for has_checker in [false, true].into_iter().filter(|_| have(&["gcc"])) {
        let folder = sound_problem(has_checker);
        for (program, code) in [("right.c", 0), ("often.c", 1), ("once.c", 1)] {
            folder.run(&format!("stress p {program} --cases 40 --shrink-budget 0 --seed 1")).exits(code);
        }
        fs::remove_file(folder.join("p/2.out")).unwrap();
        folder.run("stress p once.c --cases 40 --shrink-budget 0 --seed 1").exits(1);
    }
}

#[test]
fn no_broken_part_gives_a_false_verdict() {
    if have(&["gcc", "iconv"]) {
        assert_believable(&quick_faults(), 0);
    }
}

#[test]
#[ignore = "repeats every fault with more seeds"]
fn no_broken_part_gives_a_false_verdict_on_other_seeds() {
    if have(&["gcc", "iconv"]) {
        (1..=4).for_each(|seed| assert_believable(&quick_faults(), seed));
    }
}

#[test]
#[ignore = "waits for programs that never end"]
fn no_broken_part_gives_a_false_verdict_by_running_away() {
    if have(&["gcc"]) {
        // Much of the time goes to waiting, so the kinds of fault run side by side.
        thread::scope(|scope| {
            for (seed, kind) in (0..).zip(SLOW_FAULTS.chunks(1)) {
                scope.spawn(move || assert_believable(&Vec::from_iter(faults(kind)), seed));
            }
        });
    }
}
