//! Reads the files that a Kattis checker or interactor leaves in its feedback folder.

use super::quoting::last_words;
use crate::model::{Output, Run, Score};
use crate::support::files::Blob;

pub const FOLDER: &str = "feedback";
pub const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
pub const NEXT_PASS: &str = "feedback/nextpass.in";
const OTHER_MESSAGES: [&str; 2] = ["feedback/judgeerror.txt", "feedback/teammessage.txt"];
const POINTS: &str = "feedback/score.txt";
const SHARE: &str = "feedback/score_multiplier.txt";

pub fn file<'a>(run: &'a Run, name: &str) -> Option<&'a Blob> {
    run.files.iter().find(|(path, _)| path == name).map(|(_, blob)| blob)
}

fn text(run: &Run, name: &str) -> Option<String> {
    Some(Output::Bytes(file(run, name)?.bytes().ok()?.into_owned()).excerpt())
}

/// Gives the program's reason for its verdict.
pub fn message(run: &Run) -> String {
    let mut messages = [JUDGE_MESSAGE].iter().chain(&OTHER_MESSAGES).filter_map(|name| text(run, name));
    messages.find(|message| !message.is_empty()).unwrap_or_else(|| last_words(run))
}

/// Gives the score of an accepted output. An error completes a sentence that starts with the program's name.
pub fn score(run: &Run) -> Result<Option<Score>, String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    match (text(run, POINTS), text(run, SHARE)) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err("writes both score.txt and score_multiplier.txt".to_owned()),
        (Some(text), None) => match number(&text) {
            Some(points) => Ok(Some(Score::Points(points))),
            None => Err(format!("writes `{text}` to score.txt, which is no number")),
        },
        (None, Some(text)) => match number(&text) {
            Some(share @ 0.0..=1.0) => Ok(Some(Score::Share(share))),
            _ => Err(format!("writes `{text}` to score_multiplier.txt, which is no number from 0 to 1")),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_one_number_in_one_file() {
        let read = |files: &[(&str, &str)]| {
            let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
            score(&Run { files, ..Run::answered(Output::Word("")) })
        };
        assert_eq!(read(&[]), Ok(None));
        assert_eq!(read(&[(POINTS, " 1.5e1\r\n")]), Ok(Some(Score::Points(15.0))));
        assert_eq!(read(&[(SHARE, ".5")]), Ok(Some(Score::Share(0.5))));
        for files in [&[(POINTS, "nan")][..], &[(POINTS, "")], &[(SHARE, "2")], &[(POINTS, "1"), (SHARE, "1")]] {
            assert!(read(files).is_err(), "{files:?}");
        }
    }
}
