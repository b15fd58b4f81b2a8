//! Adds a test to a contestant's samples, under the names that their editor would give it.

use std::path::{Path, PathBuf};

use super::{Listing, TestFiles, cph};
use crate::model::{Output, Result};
use crate::support::files;

pub struct Added {
    /// The test's input, or the cph file that holds it.
    pub path: PathBuf,
    /// If this is false, the samples had the input already.
    pub is_new: bool,
}

/// `location` is a cph file, a folder of samples, or one of them. With none, the test goes beside `source`, and
/// is named after it if the folder `is_shared` with other problems.
pub fn add(location: Option<&Path>, (source, is_shared): (&Path, bool), [input, answer]: [&[u8]; 2]) -> Result<Added> {
    // A cph file with no test in it yet is not among a problem's samples.
    let unused = cph::of_source(&files::parent_of(source).join(".cph"), source).filter(|_| location.is_none());
    let cph_file = location.filter(|path| cph::is_cph_file(path)).or(unused.as_deref());
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let like = location.map(Listing::at).transpose()?.unwrap_or_default();
    let home =
        location.map_or(files::parent_of(source), |path| if path.is_dir() { path } else { files::parent_of(path) });
    let neighbours = if cph_file.is_some() { Listing::default() } else { Listing::directly_in(home)? };
    for test in like.tests.iter().chain(&neighbours.tests) {
        if Output::tokens(&files::read_test(&test.input.path)?).eq(Output::tokens(input)) {
            let lacks_answer =
                test.answer.is_none() && cph_file.is_none() && files::has_extension(&test.input.path, "in");
            if lacks_answer {
                files::write_new(&test.input.path.with_extension("out"), answer)?;
            }
            return Ok(Added { path: cph_file.unwrap_or(&test.input.path).to_owned(), is_new: lacks_answer });
        }
    }
    if let Some(path) = cph_file {
        return cph::append(path, input, answer).map(|()| Added { path: path.to_owned(), is_new: true });
    }
    let pair = |test: &TestFiles| Some([test.input.path.clone(), test.answer.as_ref()?.path.clone()]);
    let model = like.tests.iter().rev().find_map(pair).unwrap_or(
        ["in", "out"].map(|end| home.join(if is_shared { format!("{stem}-0.{end}") } else { format!("test0.{end}") })),
    );
    let mut names = (1..)
        .map(|step| model.clone().map(|path| home.join(later(path.strip_prefix(home).unwrap_or(&path), &stem, step))));
    let paths =
        names.find(|paths| paths.iter().all(|path| path.symlink_metadata().is_err())).expect("numbers do not run out");
    for (path, bytes) in paths.iter().zip([input, answer]) {
        fs_err::create_dir_all(files::parent_of(path))?;
        files::write_new(path, bytes)?;
    }
    let [path, _] = paths;
    Ok(Added { path, is_new: true })
}

/// Raises the last number in a path by `step`, and keeps its width. A name with no number counts as the first. Digits
/// in the program's `stem` are left alone, since `1001.in` is a test of another problem than `1000.in`.
fn later(path: &Path, stem: &str, step: u64) -> String {
    let text = path.to_string_lossy();
    let own = text.get(..stem.len()).filter(|start| start.eq_ignore_ascii_case(stem)).map_or(0, str::len);
    let Some(last) = text.rfind(|letter: char| letter.is_ascii_digit()).filter(|&last| last >= own) else {
        let (name, ending) = text.split_at(text.rfind('.').unwrap_or(text.len()));
        return format!("{name}{}{}{ending}", if own > 0 { "-" } else { "" }, 1 + step);
    };
    let start = text[..=last].trim_end_matches(|letter: char| letter.is_ascii_digit()).len().max(own);
    let (number, width) = (text[start..=last].parse::<u64>().unwrap_or(0).saturating_add(step), last + 1 - start);
    format!("{}{number:0width$}{}", &text[..start], &text[last + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_test_is_named_like_the_last_in_each_layout() {
        for [input, answer, new_input, new_answer] in [
            ["sample-1.in", "sample-1.ans", "sample-2.in", "sample-2.ans"],
            ["in9.txt", "ans9.txt", "in10.txt", "ans10.txt"],
            ["1000.in", "1000.out", "1000-2.in", "1000-2.out"],
            ["01", "01.a", "02", "02.a"],
            ["Test01/TASK.INP", "Test01/TASK.OUT", "Test02/TASK.INP", "Test02/TASK.OUT"],
            ["sample.in", "sample.out", "sample2.in", "sample2.out"],
        ] {
            let folder = tempfile::tempdir().unwrap();
            for name in [input, answer] {
                std::fs::create_dir_all(files::parent_of(&folder.path().join(name))).unwrap();
                std::fs::write(folder.path().join(name), "1\n").unwrap();
            }
            let add = || add(Some(folder.path()), (Path::new("1000.cpp"), false), [b"5\n", b"25\n"]).unwrap();
            assert_eq!((add().path, add().is_new), (folder.path().join(new_input), false));
            assert_eq!(std::fs::read(folder.path().join(new_answer)).unwrap(), b"25\n");
            assert_eq!(Listing::complete_at(folder.path()).unwrap().tests.len(), 2, "{input}");
        }
    }
}
