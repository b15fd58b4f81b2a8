//! Reads the names that Moodle and Canvas give to the files of a class's download.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::model::Site;
use crate::problem::is_named_like_a_source;

/// Moodle makes a folder for each student and kind of hand-in, or puts that folder's name before each file's.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<name>.+)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext|comments)_?(?<own>.*)$";
    Regex::new(pattern).expect("it is valid")
});
/// Canvas puts all files in one folder. Its ids are long, which tells them from the numbers in other names.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<name>.+?)(?i:_late)?_(?<id>[0-9]{4,})_(?:[0-9]{4,}_(?<own>.+)|(?<page>text|link)\.html)$";
    Regex::new(pattern).expect("it is valid")
});
/// With anonymous grading, it gives no name, and an id of five letters and digits.
static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:LATE_)?(?<name>anon)_(?<id>[[:alnum:]]{5})_(?:[0-9]{4,}_(?<own>.+)|(?<page>text|link)\.html)$";
    Regex::new(pattern).expect("it is valid")
});
/// Canvas numbers a file whose name the student has used before.
static REPEATED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-[0-9]+(\.[^.]+)$").expect("it is valid"));

/// A student as the course's site knows them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Participant {
    pub name: String,
    pub id: String,
    pub site: Site,
}

impl Participant {
    /// Gives the name under which the site takes feedback on these files of theirs. Canvas takes none on a typed text.
    pub fn feedback_name(&self, downloaded: impl Iterator<Item = String>) -> Option<String> {
        let is_file = |name: &String| CANVAS.captures(name).is_some_and(|found| found.name("own").is_some());
        let is_text = |name: &String| is_named_like_a_source(name.as_ref());
        match self.site {
            Site::Moodle => Some(format!("{}_{}_assignsubmission_file_", self.name, self.id)),
            Site::Canvas => downloaded.filter(is_file).find_or_first(is_text),
        }
    }
}

/// Gives whose a file or a folder is, and the name that they gave it. That name is empty for a folder of theirs.
pub fn owner_and_name(downloaded: &str) -> Option<(Participant, String)> {
    let moodle = MOODLE.captures(downloaded).map(|found| (found["own"].to_owned(), found));
    let site = if moodle.is_some() { Site::Moodle } else { Site::Canvas };
    let (own, found) = moodle.or_else(|| {
        let found = ANONYMOUS.captures(downloaded).or_else(|| CANVAS.captures(downloaded))?;
        let own = found.name("own").map(|own| REPEATED.replace(own.as_str(), "$1").into_owned());
        Some((own.unwrap_or_else(|| format!("{}.html", &found["page"])), found))
    })?;
    let is_a_name = ![".", ".."].contains(&&*own);
    is_a_name.then(|| (Participant { name: found["name"].to_owned(), id: found["id"].to_owned(), site }, own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_gives_the_student_their_id_and_their_own_name_for_the_file() {
        let read = |name: &str| owner_and_name(name).map(|(owner, own)| format!("{}|{}|{own}", owner.name, owner.id));
        for (downloaded, parts) in [
            ("Student A_12_assignsubmission_file", "Student A|12|"),
            ("Student A_12_assignsubmission_onlinetext_", "Student A|12|"),
            ("Student A_12_assignsubmission_file_sum-2.py", "Student A|12|sum-2.py"),
            ("studentb_LATE_1002_5003_Main-1.java", "studentb|1002|Main.java"),
            ("studentb_1002_5003_2024_1001_a.py", "studentb|1002|2024_1001_a.py"),
            ("LATE_anon_x7Qa2_5003_sum.py", "anon|x7Qa2|sum.py"),
            ("studentb_1002_text.html", "studentb|1002|text.html"),
        ] {
            assert_eq!(read(downloaded).as_deref(), Some(parts));
        }
        assert!(["sol_1_2_a.py", "anna_2024_sum.py", "a_1001_5001_.."].iter().all(|name| read(name).is_none()));
    }
}
