//! `gen` and `audit`, as a problem setter uses them.

mod audit;
mod generate;
mod judges;
mod layouts;
mod plans;
mod validators;

use std::collections::BTreeMap;
use std::io::Read;

use crate::common::Folder;

const PROBLEMS: [&str; 2] = ["castle", "corridor"];
const FORMATS: [&str; 6] = ["plain", "kattis", "icpc", "domjudge", "dmoj", "qduoj"];

type Texts = BTreeMap<String, String>;

/// The files of a folder or an archive.
fn texts(folder: &Folder, name: &str) -> Texts {
    if !name.ends_with(".zip") {
        let files = folder.tree(name).into_iter();
        return files.map(|(path, bytes)| (path.display().to_string(), String::from_utf8(bytes).unwrap())).collect();
    }
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.join(name)).unwrap()).unwrap();
    let count = archive.len();
    let read = |index| {
        let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), text)
    };
    (0..count).map(read).collect()
}

/// Each input with its answer, in the order of their paths.
fn pairs(files: &Texts, answer_extension: &str) -> Vec<(String, String)> {
    let stems = files.keys().filter_map(|path| path.strip_suffix(".in"));
    stems
        .map(|stem| (files[&format!("{stem}.in")].clone(), files[&format!("{stem}.{answer_extension}")].clone()))
        .collect()
}

fn entries(folder: &Folder) -> Vec<String> {
    let names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}
