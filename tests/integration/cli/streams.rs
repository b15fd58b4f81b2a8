use std::process::Command;

use crate::common::{BINARY, Folder, Outcome, have};

const FAILING: &str = "fuzz castle --solver strict-deadline --seed 1";

/// What a terminal receives.
fn on_terminal(folder: &Folder, settings: &str, arguments: &str) -> String {
    let line = format!("env -u NO_COLOR -u CI TERM=xterm {settings} {} {arguments}", shlex::try_quote(BINARY).unwrap());
    let output = Command::new("script").args(["-qc", &line, "/dev/null"]).current_dir(folder.path()).output();
    Outcome::from(output.unwrap()).stdout
}

#[test]
fn pipes_get_no_colour_and_no_bar() {
    let outcome = Folder::new().run(FAILING).exits(1);
    assert!(!outcome.stdout.contains('\x1b'));
    assert_eq!(outcome.stderr, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_bar_and_colour_unless_told_otherwise() {
    if have(&["script"]) {
        let folder = Folder::new();
        assert!(on_terminal(&folder, "", FAILING).contains("\x1b[31m"));
        assert!(!on_terminal(&folder, "NO_COLOR=1", FAILING).contains("\x1b[31m"));
        let shown = on_terminal(&folder, "", "fuzz castle --time 1s --jobs 1");
        assert!(shown.contains("/s, ") && shown.contains(" left"), "{shown}");
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let folder = Folder::new();
    for (arguments, code) in [(FAILING, 1), ("list", 0), ("list --json", 0), ("completions bash", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::from(folder.command(arguments).stdout(writer).output().unwrap());
        assert_eq!(outcome.exits(code).stderr, "");
    }
}

#[test]
fn every_command_has_examples_and_completes() {
    let folder = Folder::new();
    let completions = folder.run("completions bash").exits(0).stdout;
    let help = folder.run("--help").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !matches!(*name, "" | "help")).collect();
    assert!(commands.contains(&"fuzz"));
    for command in commands {
        folder.run(&format!("{command} --help")).exits(0).says(&format!("  gridstress {command}"));
        assert!(completions.contains(command));
    }
}
