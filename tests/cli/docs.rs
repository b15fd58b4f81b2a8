use std::path::Path;

use crate::common::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_readme_shows_real_output() {
    let readme = std::fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let example = readme.split("```console\n$ gridstress ").nth(1).unwrap().split("```").next().unwrap();
    let (command, shown) = example.split_once('\n').unwrap();
    let printed = Folder::new().run(command).exits(1).stdout.replace('\\', "/");
    assert!(printed.starts_with(shown), "{printed}");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in docs
        .filter(|page| page.extension().unwrap() == "md")
        .chain(["README.md", "CONTRIBUTING.md"].map(|page| Path::new(ROOT).join(page)))
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        // A package leaves out the hidden folders.
        for target in
            targets.filter(|target| !target.contains("://") && !target.trim_start_matches("../").starts_with(".github"))
        {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn every_command_in_the_manual_has_flags_that_exist() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([Path::new(ROOT).join("README.md")]).map(|page| std::fs::read_to_string(page).unwrap());
    let (folder, mut checked) = (Folder::new(), 0);
    for page in pages {
        let in_blocks = page.split("```").skip(1).step_by(2).flat_map(str::lines);
        let inline = page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
        for line in in_blocks.chain(inline).filter_map(|line| line.trim_start_matches("$ ").strip_prefix("gridstress "))
        {
            let command = line.split(['#', '|']).next().unwrap();
            if command.starts_with(|first: char| first.is_ascii_lowercase()) {
                // Arguments are read in order, so one that is unknown comes before the request for help.
                folder.run(&format!("{} --help", command.replace(" SHELL", " bash").replace(" N", " 1"))).exits(0);
                checked += 1;
            }
        }
    }
    assert!(checked > 30, "only {checked} commands were found");
}
