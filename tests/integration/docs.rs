//! The manual against the product: its examples run, its flags exist and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use crate::common::{Folder, Outcome, have, project, without_progress};

/// The fences of the blocks whose commands are run.
const QUICK: &str = "console";
const NIGHTLY: &str = "console,nightly";

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = walkdir::WalkDir::new(project("docs")).sort_by_file_name().into_iter();
    let pages = docs.map(|entry| entry.unwrap().into_path()).chain(["README.md", "CONTRIBUTING.md"].map(project));
    pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")).map(|page| {
        let text = fs::read_to_string(&page).unwrap();
        (page, text)
    })
}

fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

fn blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2)
}

/// The text of each block in this language, on any page.
pub fn code_blocks(language: &str) -> Vec<String> {
    let text = |block: &str| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned());
    pages().flat_map(|(_, page)| Vec::from_iter(blocks(&page).filter_map(text))).collect()
}

/// A line's words, less what varies between runs: times, memory and the date of a report's folder.
fn steady(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        let is_unit =
            ["µs", "ms", "s", "KiB", "MiB", "GiB"].contains(&word.trim_end_matches([',', '.', ':', ';', ')']));
        if is_unit && words.pop_if(|last| last.ends_with(|end: char| end.is_ascii_digit())).is_some() {
            words.push("AMOUNT".to_owned());
        } else if let Some((before, dated)) = word.split_once("reports/2") {
            words.push(format!("{before}reports/DATED/{}", dated.split_once('/').map_or("", |(_, after)| after)));
        } else {
            words.push(word.to_owned());
        }
    }
    words
}

/// Whether the runs of lines between the `...` are all printed, in order.
fn shows(printed: &str, shown: &str) -> bool {
    let [printed, shown] = [printed, shown].map(|text| text.lines().map(steady).collect::<Vec<_>>());
    let mut runs = shown.split(|line| *line == ["..."]).filter(|run| !run.is_empty());
    let find = |from, run: &[_]| Some(from + printed[from..].windows(run.len()).position(|at| at == run)? + run.len());
    runs.try_fold(0, find).is_some()
}

#[test]
fn output_is_matched_loosely_only_where_it_varies() {
    let printed = "AC  9 cases in 1.2 s\nskipped\nreport  reports/2031-01-02-030405-fuzz/a\n";
    assert!(shows(printed, "AC 9 cases in 3 ms\n...\nreport reports/2026-01-01-000000-fuzz/a"));
    for wrong in ["AC 8 cases in 1.2 s", "report reports/2031/b", "skipped\n...\nskipped", "skipped\nmore"] {
        assert!(!shows(printed, wrong), "{wrong}");
    }
}

/// Each command of the blocks with one of these fences, and the output that the page shows for it.
fn examples<'a>(page: &'a str, fences: &[&str]) -> Vec<(&'a str, &'a str)> {
    let is_chosen = |block: &&str| fences.contains(&block.lines().next().unwrap_or_default().trim_end());
    let examples = blocks(page).filter(is_chosen).flat_map(|block| block.split("\n$ ").skip(1));
    examples.map(|example| example.split_once('\n').unwrap_or((example, ""))).collect()
}

#[test]
fn a_block_is_chosen_by_its_whole_fence() {
    let page = "```console\n$ a\n1\n$ b\n```\n```console,nightly\n$ c\n```\n```sh\n$ d\n```";
    assert_eq!(examples(page, &[QUICK]), [("a", "1"), ("b", "")]);
    assert_eq!(examples(page, &[QUICK, NIGHTLY]), [("a", "1"), ("b", ""), ("c", "")]);
}

/// A misspelt fence would leave its commands unchecked, and nobody would notice.
#[test]
fn every_console_block_has_a_known_fence() {
    for (page, text) in pages() {
        for fence in blocks(&text).filter_map(|block| block.lines().next()).filter(|fence| fence.starts_with(QUICK)) {
            assert!([QUICK, NIGHTLY].contains(&fence.trim_end()), "{}: {fence}", page.display());
        }
    }
}

/// A page's blocks share one folder, as they would for a reader who types them in turn.
fn assert_examples_print_what_they_show(fences: &[&str]) {
    if !have(&["bash", "g++", "python3"]) {
        return;
    }
    let (mut ran, mut wrong) = (0, Vec::new());
    for (page, text) in pages() {
        let folder = Folder::new();
        let mut here = folder.path().to_owned();
        folder.run_shell(&format!("cp -R '{}' .", project("examples").display())).exits(0);
        for (command, shown) in examples(&text, fences) {
            let shown = shown.trim_end();
            // A reader's shell goes on after a command fails, and a pipe ends as its last command does.
            let mut shell = folder.shell(&format!("set +e +o pipefail; exec 2>&1; {command}"));
            let Outcome { code, stdout, .. } = shell.current_dir(&here).output().unwrap().into();
            // A command may fail only where the page shows how.
            let may_fail = (code == 1 && !shown.is_empty()) || (code == 2 && shown.contains("error"));
            if !((code == 0 || may_fail) && shows(&without_progress(&stdout), shown)) {
                wrong.push(format!("{}: `{command}` exits with {code} and prints\n{stdout}", page.display()));
            } else if let Some(name) = command.strip_prefix("cd ") {
                here.push(name);
            }
            ran += 1;
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(ran > 15, "only {ran} commands were found");
}

#[test]
fn every_example_prints_what_it_shows() {
    assert_examples_print_what_they_show(&[QUICK]);
}

/// The quick blocks run too, since a slow one may need the files that they write.
#[test]
#[ignore = "runs the examples that search at full effort"]
fn every_slow_example_prints_what_it_shows() {
    assert_examples_print_what_they_show(&[QUICK, NIGHTLY]);
}

/// As GitHub makes them from the headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).flat_map(str::lines).filter(|line| line.starts_with('#')).map(|heading| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    })
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let links =
            prose(&text).flat_map(|prose| prose.split("](").skip(1)).map(|rest| rest.split(')').next().unwrap());
        // A package leaves out the hidden folders.
        for link in links.filter(|link| !link.contains("://") && !link.trim_start_matches("../").starts_with(".github"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).any(|name| name == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

/// For the commands that take too long to run, or need a reader's own files.
#[test]
fn every_other_command_has_flags_that_exist() {
    let (folder, mut checked) = (Folder::new(), 0);
    for (_, page) in pages() {
        let inline = prose(&page).flat_map(|prose| prose.split('`').skip(1).step_by(2));
        for line in blocks(&page).flat_map(str::lines).chain(inline).filter_map(|line| line.strip_prefix("gridstress "))
        {
            let command = line.split(['#', '|']).next().unwrap();
            if command.starts_with(|first: char| first.is_ascii_lowercase()) {
                // Arguments are read in order, so one that is unknown comes before the request for help.
                folder.run(&format!("{} --help", command.replace(" SHELL", " bash").replace(" N", " 1"))).exits(0);
                checked += 1;
            }
        }
    }
    assert!(checked > 10, "only {checked} commands were found");
}
