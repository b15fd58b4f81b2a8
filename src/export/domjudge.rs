//! Exports DOMjudge's archive, which is a legacy problem package with a time limit and a statement that DOMjudge can
//! show. Hydro imports it too, but cannot run its checker.

use super::{Destination, Format, Package, Tree, kattis, statement};
use crate::model::Result;

pub const FORMAT: Format = Format {
    name: "domjudge",
    description: "a legacy problem package with a time limit, for DOMjudge",
    holds_points: false,
    zips_a_folder: false,
    lay_out,
    advise,
    ..kattis::FORMAT
};

/// Hydro's default cap on the sum of a problem's time limits.
const HYDRO_SECONDS: f64 = 60.0;

fn lay_out(package: &Package) -> Result<Tree> {
    let mut tree = kattis::legacy_files(package, false)?;
    tree.insert("domjudge-problem.ini".to_owned(), format!("timelimit = {}\n", package.seconds()).into());
    // Neither judge typesets LaTeX: DOMjudge shows the HTML, and Hydro the Markdown.
    tree.insert("problem.html".to_owned(), statement::html(package)?.into());
    // Hydro finds the images in problem_statement/ through the `file://` prefix.
    tree.insert("problem.md".to_owned(), statement::markdown(package, "file://")?.into());
    Ok(tree)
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
    for program in package.checker.iter().chain(&package.accepted) {
        if let Some((name, _)) = program.headers.iter().find(|(name, _)| name.contains('/')) {
            let program = &program.file_name;
            advice.push(format!("DOMjudge keeps no subfolder of a program, so {program} will not find {name}"));
        }
    }
    if !destination.is_archive() {
        advice.push("DOMjudge imports an archive; end --out in .zip to get one".to_owned());
    }
    let total = package.seconds() * package.tests().count() as f64;
    if package.output_validator()?.is_some() {
        advice.push("Hydro would import this archive, but cannot run its checker".to_owned());
    } else if total > HYDRO_SECONDS {
        advice.push(format!("on Hydro, raise `total_time_limit` from {HYDRO_SECONDS} to {total} for these tests"));
    }
    Ok(advice)
}
