//! Multi-pass problems, with and without a dialogue.

use crate::common::{Folder, have, in_c};

/// Has a number encoded in the first pass, and decoded in the second. It keeps the pass in a file of its own.
const VALIDATOR: &str = r#"
    char path[300], text[50]; long long wanted, got; FILE *file = fopen(words[2], "r");
    if (fscanf(file, "%lld", &wanted) != 1) return 1;
    sprintf(path, "%s/state", words[3]);
    int is_second = fopen(path, "r") != NULL;
    if (TALKS) { file = fopen(words[1], "r"); puts(fgets(text, 50, file)); fflush(stdout); }
    if (scanf("%lld", &got) != 1) return 43;
    if (is_second && !ENDLESS) return got == wanted ? 42 : 43;
    fclose(fopen(path, "w"));
    sprintf(path, "%s/nextpass.in", words[3]);
    file = fopen(path, "w"); fprintf(file, "2 %lld\n", got); fclose(file);
    return 42;"#;

fn package(kind: &str, is_endless: bool) -> Folder {
    let folder = Folder::new();
    let yaml = format!("problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 2}}");
    let validator = VALIDATOR.replace("TALKS", &u8::from(kind.contains("interactive")).to_string());
    folder.write("p/problem.yaml", yaml);
    folder.write("p/output_validator/v.c", in_c(&validator.replace("ENDLESS", &u8::from(is_endless).to_string())));
    folder.write("p/data/secret/1.in", "1 7\n").write("p/data/secret/1.ans", "7\n");
    folder.write(
        "p/submissions/accepted/a.c",
        in_c(r#"int pass = next(); printf("%lld\n", next() + (pass == 1 ? 5 : -5));"#),
    );
    folder.write("forgets.c", in_c(r#"next(); printf("%lld\n", next() + 5);"#));
    folder.write("crashes.c", in_c(r#"if (next() == 2) abort(); puts("1");"#));
    folder
}

#[test]
fn each_pass_gets_the_input_that_the_validator_wrote() {
    for kind in ["multi-pass", "[interactive, multi-pass]"].into_iter().filter(|_| have(&["gcc"])) {
        let outcome =
            package(kind, false).run("judge p p/submissions/accepted/a.c forgets.c crashes.c --json").exits(1);
        assert_eq!(outcome.verdicts(), ["p/submissions/accepted/a.c AC", "forgets.c WA", "crashes.c RE"]);
        let dialogue = outcome.json()["results"][1]["failures"][0]["dialogue"].as_str().unwrap().replace("< \n", "");
        assert_eq!(dialogue, "< 1 7\n> 12\n--- next pass\n< 2 12\n> 17");
    }
}

#[test]
fn a_pass_too_many_is_the_validators_fault() {
    if have(&["gcc"]) {
        let command = "judge p p/submissions/accepted/a.c";
        package("multi-pass", true).run(command).exits(2).says("but the problem has 2 passes");
        package("pass-fail", true).run(command).exits(2).says("but the problem is not multi-pass");
    }
}

#[test]
fn a_validator_that_accepts_any_last_pass_proves_nothing() {
    if have(&["gcc"]) {
        let folder = package("multi-pass", false);
        let lax = folder.read("p/output_validator/v.c").replace("got == wanted ? 42 : 43", "42");
        folder.write("p/output_validator/v.c", lax.replace("!= 1) return 43", "!= 1) return 42"));
        folder.run("judge p forgets.c").exits(2).says("accepts every wrong dialogue");
    }
}
