//! `audit` adds the tests that a package lacks, and names the rules that its validator does not check.

use crate::common::{Folder, SUM_IN_C, have, in_c};

/// Accepts a list of up to as many digits as its argument says.
const VALIDATOR: &str = "int n = next(); if (n < 1 || n > atoi(words[1])) return 43;
    while (n--) { long long a = next(); if (a < 1 || a > 9) return 43; }
    return scanf(\"%d\", &n) == EOF ? 42 : 43;";

fn package(groups: &[(&str, u8, &[&str])]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Sums\n").write("p/.timelimit", "2\n");
    folder.write("p/input_validators/v.c", in_c(VALIDATOR)).write("p/submissions/accepted/sum.c", in_c(SUM_IN_C));
    for (group, most, lists) in groups {
        folder.write(&format!("p/data/secret/{group}/testdata.yaml"), format!("input_validator_flags: '{most}'\n"));
        for (number, list) in (1..).zip(*lists) {
            let numbers = Vec::from_iter(list.split(' ').map(|word| word.parse::<u32>().unwrap()));
            folder.write(&format!("p/data/secret/{group}/{number:02}.in"), format!("{}\n{list}\n", numbers.len()));
            folder
                .write(&format!("p/data/secret/{group}/{number:02}.ans"), format!("{}\n", numbers.iter().sum::<u32>()));
        }
    }
    folder
}

#[test]
fn added_tests_join_the_groups_that_allow_them_and_nothing_else_changes() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = package(&[("g1", 3, &["1 2", "5"]), ("g2", 9, &["3 1 2 5"])]);
    let wrong = SUM_IN_C.replace("int n = next();", "int n = next(), odd = n == 7 ? sum++ : 0;");
    folder
        .write("p/input.spec", "n\na[n]\n1 <= n <= 9\n1 <= a <= 9\n")
        .write("p/submissions/wrong_answer/seven.c", in_c(&wrong));
    let before = folder.tree("p");
    folder.run("audit p --mutants 0 --quick").exits(1).says("offered/g2/offered-01.in");
    assert_eq!(folder.tree("p"), before);

    folder.run("audit p --mutants 0 --quick --add").exits(1).says("Added tests").says("p/data/secret/g2/02.in");
    let after = folder.tree("p");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert!(folder.read("p/data/secret/g2/02.in").starts_with("7\n"));
    let added = after.keys().filter(|path| !before.contains_key(*path));
    assert!(added.clone().count() >= 2 && added.clone().all(|path| path.starts_with("data/secret")), "{added:?}");
    folder.run("audit p --mutants 0 --quick").exits(0).says("Judged as filed: 2 of 2").says("Reached 4 of 4");
    folder.run("audit castle --add").exits(2).says("--add needs a problem folder");
}

#[test]
fn a_rule_that_every_test_obeys_and_the_validator_does_not_check_is_reported() {
    if !have(&["gcc"]) {
        return;
    }
    let sorted = ["1 2 3 5 8 9", "1 1 4 6 7 7 9", "2 3 3 4 5 6 8 9 9", "1 4 5 9", "3 4 6 7 8", "1 2 2 5 6 8 9"];
    let folder = package(&[("all", 9, &sorted)]);
    let audit = folder.run("audit p --mutants 1 --quick --out r --json").json()["audit"].clone();
    let mut rules = audit["unchecked_rules"].as_array().unwrap_or_else(|| panic!("{audit}")).iter();
    let rule = rules.find(|rule| rule["message"].as_str().unwrap().contains("sorted")).unwrap();
    let input = folder.read(&format!("r/{}", rule["path"].as_str().unwrap()));
    assert!(!input.split_whitespace().skip(1).is_sorted(), "{input}");
}
