//! A right and a wrong program in each language.

use super::{expect, late, mentions, right};
use crate::common::{Folder, have};

fn right_passes_and_wrong_is_shrunk(name: &str, tools: &[&str], flags: &str) {
    if !have(tools) {
        return;
    }
    let folder = Folder::new();
    folder.write(&format!("right/{name}"), right(name)).write(&format!("wrong/{name}"), late(name));
    let command = format!("stress castle right wrong --seed 1 --cases 30 --shrink-budget 30 --json --out out {flags}");
    let report = folder.run(&command).exits(1).json();
    let passed = expect(report["results"][0].clone(), "AC");
    assert_eq!(passed["cases"], 30);
    assert!(!passed["notes"].to_string().contains("new process"), "{passed:#}");
    let failure = &expect(report["results"][1].clone(), "WA")["failures"][0];
    assert!(folder.read(&format!("out/{}", failure["input"].as_str().unwrap())).starts_with("3 3 4\n"));
    assert_eq!((&failure["expected"], &failure["actual"]), (&"4".into(), &"Fail".into()));
    mentions(&failure["notes"], "behaves like: strict-deadline");
}

#[test]
fn c() {
    right_passes_and_wrong_is_shrunk("castle.c", &["gcc"], "");
}

#[test]
fn cpp() {
    right_passes_and_wrong_is_shrunk("castle.cpp", &["g++"], "");
}

#[test]
fn java() {
    right_passes_and_wrong_is_shrunk("Main.java", &["javac", "java"], "");
}

#[test]
#[ignore = "kotlinc takes many seconds a file"]
fn kotlin() {
    right_passes_and_wrong_is_shrunk("castle.kt", &["kotlinc", "javac"], "");
}

#[test]
fn python() {
    right_passes_and_wrong_is_shrunk("castle.py", &["python3"], "");
}

#[test]
#[ignore = "starts PyPy anew for each case"]
fn pypy() {
    right_passes_and_wrong_is_shrunk("castle.py", &["pypy3"], "--lang pypy");
}

#[test]
#[ignore = "starts Node anew for each case"]
fn javascript() {
    right_passes_and_wrong_is_shrunk("castle.js", &["node"], "");
}

#[test]
fn rust() {
    right_passes_and_wrong_is_shrunk("castle.rs", &["rustc"], "");
}

#[test]
#[ignore = "builds two Go programs"]
fn go() {
    right_passes_and_wrong_is_shrunk("castle.go", &["go"], "");
}

#[test]
#[ignore = "starts Mono anew for each case"]
fn csharp_with_mono() {
    right_passes_and_wrong_is_shrunk("castle.cs", &["mcs", "mono"], "--lang mono");
}

#[test]
#[ignore = "the .NET compiler is slow to start"]
fn csharp_with_dotnet() {
    right_passes_and_wrong_is_shrunk("castle.cs", &["dotnet"], "");
}

#[test]
fn csharp_falls_back_on_mono() {
    if have(&["mcs", "mono"]) {
        let folder = super::with_one_test();
        folder.write(".config/gridstress/languages.toml", "[languages.csharp]\nrun = ['no-such-dotnet']");
        for flags in ["", "--lang csharp"] {
            mentions(&expect(super::judge_in(&folder, "a.cs", &right("castle.cs"), flags), "AC")["origin"], "mono");
        }
    }
}

#[test]
fn a_command_that_cannot_start_is_skipped_and_the_rest_go_on() {
    let folder = super::with_one_test();
    folder.write("script", "#!/no/such/interpreter\n");
    std::fs::set_permissions(folder.join("script"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    for command in ["judge castle --tests tests", "stress castle --cases 1"] {
        let commands = "--cmd 'true; no-such-program' --cmd ./script --cmd 'echo 5'";
        let report = folder.run(&format!("{command} {commands} --json")).exits(2).json();
        assert_eq!([0, 1, 2].map(|place| &report["results"][place]["verdict"]), ["SKIPPED", "SKIPPED", "WA"]);
    }
}

#[test]
fn a_config_file_adds_a_language() {
    let folder = super::with_one_test();
    let config = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\nextra_seconds = 2";
    folder.write(".config/gridstress/languages.toml", config);
    let result = expect(super::judge_in(&folder, "a.sh", "echo 4", ""), "AC");
    assert_eq!(result["limits"]["cpu_seconds"], 3.0);
    folder.run("list").exits(0).says(".sh");
}

#[test]
fn a_command_runs_in_the_users_folder() {
    let folder = super::with_one_test();
    folder.write("my answer", "4");
    folder.run(r#"judge castle --tests tests --cmd 'cat "my answer"' --cmd 'echo 3 | tr 3 4'"#).exits(0);
    folder.run("judge castle --tests tests --cmd 'echo 5' --out out").exits(1);
    folder.run("replay out").exits(2).says("--cmd 'echo 5'");
    folder.run("replay out --cmd 'echo 4'").exits(0);
    folder.run("judge castle --tests tests --cmd 'cd tests; cat 1.ans|cat 2>../log'").exits(0);
    folder.run("judge castle --tests tests --cmd 'true; no-such-program'").exits(2).says("did not start");
    folder.run("judge castle --tests tests --cmd no-such-program").exits(2).says("SKIPPED");
}
