//! A folder of inputs that once failed: `PROBLEM/HASH.in`. Names follow from contents, so runs that
//! share the folder need no lock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::{Case, Error, Result};
use crate::problem::{Problem, STATEMENT_KEY};
use crate::support::files::{self, slug};

pub struct Corpus {
    folder: PathBuf,
    /// The subfolder, under each problem, in which the shards of this run put the inputs that they add.
    shared_by_shards: Option<String>,
}

#[derive(Clone)]
pub struct CorpusEntry {
    /// The path within the corpus. It is empty for an input that failed earlier in a watch.
    pub name: String,
    pub case: Case,
}

impl Corpus {
    /// The folder need not exist. The shards of one run give the same `sharded_run`, and ignore each other's additions,
    /// so that the order in which they start changes nothing.
    pub fn open(folder: &Path, sharded_run: Option<&str>) -> Result<Self> {
        if folder.exists() && !folder.is_dir() {
            bail!("--corpus {}: not a folder", folder.display());
        }
        let shared_by_shards = sharded_run.map(|run| format!("shards-{}", short_hash(run.as_bytes())));
        Ok(Self { folder: folder.to_owned(), shared_by_shards })
    }

    /// Reads the problem's inputs, without duplicates and smallest first.
    pub fn entries(&self, problem: &Problem) -> Result<Vec<CorpusEntry>> {
        let home = self.home(&problem.recipe);
        let of_this_run = self.shared_by_shards.as_ref().map(|name| home.join(name));
        let mut entries = BTreeMap::new();
        for path in inputs_under(&home)? {
            if of_this_run.as_ref().is_some_and(|folder| path.starts_with(folder)) {
                continue;
            }
            let case = problem.inputs.read(&path.display().to_string(), &files::read_large(&path)?)?;
            let name = path.strip_prefix(&self.folder).unwrap_or(&path).to_string_lossy().into_owned();
            entries.entry((case.rank(), case.text())).or_insert(CorpusEntry { name, case });
        }
        // Inputs that a person dropped in at the top belong to whichever problem can read them.
        for path in inputs_under(&self.folder)?.into_iter().filter(|path| path.parent() == Some(&self.folder)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match problem.inputs.read(&name, &files::read_large(&path)?) {
                Ok(case) => _ = entries.entry((case.rank(), case.text())).or_insert(CorpusEntry { name, case }),
                Err(Error::Input { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(entries.into_values().collect())
    }

    /// Saves an input, unless it is there already under any name.
    pub fn add(&self, problem: &str, input: &[u8]) -> Result<()> {
        let mut folder = self.home(problem);
        let holds_input = |path: &PathBuf| {
            path.metadata().is_ok_and(|file| file.len() == input.len() as u64)
                && fs_err::read(path).is_ok_and(|bytes| bytes == input)
        };
        if inputs_under(&folder)?.iter().any(holds_input) {
            return Ok(());
        }
        folder.extend(&self.shared_by_shards);
        fs_err::create_dir_all(&folder)?;
        Ok(files::write_atomically(&folder.join(format!("{}.in", short_hash(input))), input)?)
    }

    /// A problem keeps its inputs when it gains a statement.
    fn home(&self, problem: &str) -> PathBuf {
        let problem = problem.split(&format!(",{STATEMENT_KEY}")).next().unwrap_or(problem);
        self.folder.join(slug(Path::new(problem).file_name()))
    }
}

fn inputs_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() { files::files_under(folder)? } else { Vec::new() };
    paths.retain(|path| files::has_extension(path, "in"));
    Ok(paths)
}

fn short_hash(bytes: &[u8]) -> String {
    files::sha256(bytes)[..16].to_owned()
}
