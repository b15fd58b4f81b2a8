//! Carries the LaTeX statement of a Polygon package into an export.

use std::path::PathBuf;

use crate::export::Tree;
use crate::model::Result;
use crate::support::files;

/// The name of each section's file, with its heading.
const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];
const IMAGES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

#[derive(Clone, Debug)]
pub struct TypesetStatement {
    /// The folder that holds a file for each section, and the images.
    pub sections: PathBuf,
    pub pdf: Option<PathBuf>,
}

impl TypesetStatement {
    /// Gives the text that follows the title.
    pub fn body(&self) -> Result<String> {
        let mut body = String::new();
        for (name, heading) in SECTIONS {
            let path = self.sections.join(format!("{name}.tex"));
            let text = if path.is_file() { files::read_text(&path)? } else { String::new() };
            if !text.trim().is_empty() {
                let heading = if heading.is_empty() { String::new() } else { format!("\\section*{{{heading}}}\n") };
                // Polygon's style file makes `\t` mean a typewriter font.
                body += &format!("\n{heading}{}\n", text.trim().replace("\\t{", "\\texttt{"));
            }
        }
        Ok(body)
    }

    pub fn add_images(&self, tree: &mut Tree, prefix: &str) -> Result<()> {
        for path in files::entries_in(&self.sections)?.iter().filter(|path| files::has_any_extension(path, &IMAGES)) {
            tree.insert(format!("{prefix}{}", files::name_of(path)), files::read_large(path)?.into());
        }
        Ok(())
    }
}
