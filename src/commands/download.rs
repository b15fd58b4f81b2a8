//! Reads the names that Moodle and Canvas give to the files of a class's download.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::model::Site;
use crate::problem::is_named_like_a_source;
use crate::support::files;

/// Moodle makes a folder for each student and kind of hand-in, or puts that folder's name before each file's.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<name>.+)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext|comments)_?(?<own>.*)$";
    Regex::new(pattern).expect("it is valid")
});
/// Canvas puts all files in one folder. Its ids are long, which tells them from the numbers in other names.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| canvas_with_ids("[0-9]{4,}"));
/// The first users of a site have short ids all the same.
static SURELY_CANVAS: LazyLock<Regex> = LazyLock::new(|| canvas_with_ids("[0-9]+"));
/// With anonymous grading, it gives no name, and an id of five letters and digits.
static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:LATE_)?(?<name>anon)_(?<id>[[:alnum:]]{5})_(?:[0-9]{4,}_(?<own>.+)|(?<page>text|link)\.html)$";
    Regex::new(pattern).expect("it is valid")
});
/// Canvas numbers a file whose name the student has used before.
static REPEATED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-[0-9]+(\.[^.]+)$").expect("it is valid"));

fn canvas_with_ids(id: &str) -> Regex {
    let file = r"(?:[0-9]{4,}_(?<own>.+)|(?<page>text|link)\.html)";
    Regex::new(&format!("^(?<name>.+?)(?i:_late)?_(?<id>{id})_{file}$")).expect("it is valid")
}

/// A student as the course's site knows them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Participant {
    pub name: String,
    pub id: String,
    pub site: Site,
}

impl Participant {
    /// Gives the name under which the site takes feedback on these files of theirs. Canvas gives feedback the name of
    /// one of them, so that must be one under which a text or a zip opens.
    pub fn downloaded_as(&self, mut names: impl Iterator<Item = String>) -> Option<String> {
        let is_file = |name: &str| SURELY_CANVAS.captures(name).is_some_and(|found| found.name("own").is_some());
        let opens = |path: &Path| is_named_like_a_source(path) || files::has_any_extension(path, &["txt", "zip"]);
        match self.site {
            Site::Moodle => Some(format!("{}_{}_assignsubmission_file_", self.name, self.id)),
            Site::Canvas => names.find(|name| is_file(name) && opens(name.as_ref())),
        }
    }

    /// Gives the names that the student chose for their files, from those that the site `kept`.
    pub fn own_names(&self, kept: &[&str]) -> Vec<String> {
        let plain = kept.iter().map(|name| REPEATED.replace(name, "$1")).collect_vec();
        // Files that differ only in their numbers got them from the student.
        let is_numbered = |name| self.site == Site::Canvas && plain.iter().filter(|other| *other == name).count() == 1;
        plain.iter().zip(kept).map(|(plain, kept)| if is_numbered(plain) { plain } else { *kept }.to_owned()).collect()
    }
}

/// Gives whose a file or a folder is, and the rest of its name, which is empty for a folder of theirs. `is_canvas` says
/// that the names beside it are Canvas's.
pub fn owner_and_name(downloaded: &str, is_canvas: bool) -> Option<(Participant, String)> {
    let moodle = MOODLE.captures(downloaded);
    let site = if moodle.is_some() { Site::Moodle } else { Site::Canvas };
    let short = || SURELY_CANVAS.captures(downloaded).filter(|_| is_canvas);
    let found =
        moodle.or_else(|| ANONYMOUS.captures(downloaded)).or_else(|| CANVAS.captures(downloaded)).or_else(short)?;
    let own = found.name("own").map_or_else(|| format!("{}.html", &found["page"]), |own| own.as_str().to_owned());
    let is_a_name = ![".", ".."].contains(&&*own);
    is_a_name.then(|| (Participant { name: found["name"].to_owned(), id: found["id"].to_owned(), site }, own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_gives_the_student_their_id_and_their_own_name_for_the_file() {
        let read = |name: &str| {
            let (owner, own) = owner_and_name(name, false)?;
            Some(format!("{}|{}|{}", owner.name, owner.id, owner.own_names(&[&own])[0]))
        };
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
        assert_eq!(read("studentb_87_5003_a.py"), None);
        let (owner, _) = owner_and_name("studentb_87_5003_a.py", true).unwrap();
        assert_eq!(owner.own_names(&["part-1.h", "part-2.h", "main-1.c"]), ["part-1.h", "part-2.h", "main.c"]);
    }
}
