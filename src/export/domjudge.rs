//! Exports DOMjudge's archive, which is a legacy problem package with a time limit and a statement that DOMjudge can
//! show. Hydro imports it too.

use super::{Destination, Format, Package, SourcePackage, Tree, adapt, kattis, statement};
use crate::model::Result;
use crate::support::files;

pub const FORMAT: Format = Format {
    name: "domjudge",
    description: "a legacy problem package with a time limit, for DOMjudge",
    holds_points: false,
    zips_a_folder: false,
    lay_out,
    advise,
    ..kattis::FORMAT
};

const SETTINGS: &str = "domjudge-problem.ini";
const NEEDS_ARCHIVE: &str = "DOMjudge imports an archive; end --out in .zip to get one";
/// Hydro's default cap on the sum of a problem's time limits.
const HYDRO_SECONDS: f64 = 60.0;

fn lay_out(package: &Package) -> Result<Tree> {
    let mut tree = kattis::legacy_files(package, false)?;
    add_time_limit(&mut tree, package)?;
    // Neither judge typesets LaTeX: DOMjudge shows the PDF or the HTML, and Hydro the Markdown.
    match package.typeset_statement.as_ref().and_then(|statement| statement.pdf.as_ref()) {
        Some(pdf) => tree.insert("problem.pdf".to_owned(), files::read_large(pdf)?.into()),
        None => tree.insert("problem.html".to_owned(), statement::html(package)?.into()),
    };
    // Hydro finds the images in problem_statement/ through the `file://` prefix.
    tree.insert("problem.md".to_owned(), statement::markdown(package, "file://")?.into());
    Ok(tree)
}

pub fn add_time_limit(tree: &mut Tree, package: &Package) -> Result<()> {
    let text = tree.text(SETTINGS)?;
    if !text.lines().any(|line| line.trim_start().to_lowercase().starts_with("timelimit")) {
        tree.insert(SETTINGS.to_owned(), format!("timelimit = {}\n{text}", package.seconds()).into());
    }
    Ok(())
}

/// Says which parts of a Kattis package DOMjudge does not act on.
pub fn advise_on_carried(source: &SourcePackage, destination: &Destination) -> Vec<String> {
    let has = |name: &str| source.root.join(name).exists();
    let advice = [
        (
            has("include"),
            "DOMjudge does not add the files of include/ to a submission; put them in its compile scripts",
        ),
        (source.limits_submissions, "DOMjudge reads neither `languages` nor `limits.code`; set them on its site"),
        (source.has_scores, "DOMjudge gives points only in a contest that is set up for scoring"),
        (
            !["problem.pdf", "problem.html", "problem.txt"].into_iter().any(has),
            "DOMjudge shows no LaTeX; add a problem.pdf",
        ),
        (!destination.is_archive(), NEEDS_ARCHIVE),
    ];
    advice.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}

/// Adds an archive entry for each submission's folder, since DOMjudge's importer skips a folder that has none.
pub fn add_folder_entries(tree: &mut Tree) {
    let folder_of = |path: &String| path.match_indices('/').nth(2).map(|(end, _)| path[..=end].to_owned());
    let folders: Vec<String> =
        tree.keys().filter(|path| path.starts_with("submissions/")).filter_map(folder_of).collect();
    tree.extend(folders.into_iter().map(|folder| (folder, "".into())));
}

fn advise(package: &Package, destination: &Destination) -> Result<Vec<String>> {
    let mut advice = statement::html_notes(&package.statement);
    for program in &package.accepted {
        if let Some((name, _)) = program.headers.iter().find(|(name, _)| name.contains('/')) {
            let program = &program.file_name;
            advice.push(format!("DOMjudge keeps no subfolder of a program, so {program} will not find {name}"));
        }
    }
    if !destination.is_archive() {
        advice.push(NEEDS_ARCHIVE.to_owned());
    }
    let total = package.seconds() * package.tests().count() as f64;
    if package.output_validator()?.is_some_and(|checker| package.is_interactive || !adapt::suits_hydro(&checker)) {
        advice.push("Hydro would import this archive, but cannot run its output validator".to_owned());
    } else if total > HYDRO_SECONDS {
        advice.push(format!("on Hydro, raise `total_time_limit` from {HYDRO_SECONDS} to {total} for these tests"));
    }
    Ok(advice)
}
