//! Reads the hand-ins of a class from a folder or a zip, and joins the files that a download keeps apart.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::download::{Participant, owner_and_name};
use super::hand_in::HandIn;
use super::workspace::Workspace;
use crate::load;
use crate::model::{Result, Site};
use crate::runner::Language;
use crate::support::files::{self, name_of};

const MAX_UNPACKED_BYTES: u64 = 2 << 30;

pub struct ClassFolder<'a> {
    pub path: &'a Path,
    pub chosen: Option<&'static Language>,
    pub workspace: &'a Workspace,
}

impl ClassFolder<'_> {
    /// Whether a zip is a download of a whole class, and not the work of one student.
    pub fn is_download(&self) -> bool {
        let archive = std::fs::File::open(self.path).ok().and_then(|file| zip::ZipArchive::new(file).ok());
        archive.is_some_and(|mut archive| {
            (0..archive.len()).any(|index| {
                let name =
                    archive.by_index_raw(index).map(|entry| String::from_utf8_lossy(entry.name_raw()).into_owned());
                name.is_ok_and(|name| name.split('/').take(2).any(|part| owner_and_name(part, false).is_some()))
            })
        })
    }

    pub fn read(&self) -> Result<Vec<HandIn>> {
        let unpacked = self.path.is_file().then(|| self.workspace.new_folder()).transpose()?;
        unpacked.iter().try_for_each(|(folder, _)| load::unpack_into(self.path, folder, MAX_UNPACKED_BYTES))?;
        let (mut all, mut gathered) = (Vec::new(), Vec::new());
        let entries =
            unpacked.as_ref().map_or_else(|| files::entries_in(self.path), |(folder, _)| downloaded(folder))?;
        let mut owners = entries.iter().filter_map(|entry| owner_and_name(&name_of(entry), false));
        let is_canvas = owners.any(|(owner, _)| owner.site == Site::Canvas);
        for entry in entries {
            match owner_and_name(&name_of(&entry), is_canvas) {
                Some((owner, own)) if unpacked.is_some() || entry.is_file() && !entry.is_symlink() => {
                    gathered.push((owner, (entry, own)));
                }
                None if unpacked.is_some() => {
                    bail!("{} holds {}, which is no student's", self.path.display(), name_of(&entry))
                }
                found => {
                    let participant = found.map(|(owner, _)| owner);
                    let read = HandIn::read(&entry, self.chosen, self.workspace)?.into_iter();
                    let name = participant.as_ref().and_then(|it| it.downloaded_as([name_of(&entry)].into_iter()));
                    all.extend(read.map(|it| HandIn {
                        participant: participant.clone(),
                        downloaded_as: name.clone(),
                        ..it
                    }));
                }
            }
        }
        let owners = gathered.iter().map(|(owner, _)| owner.clone()).unique().collect_vec();
        let by_owner = gathered.into_iter().into_group_map();
        for owner in owners {
            all.extend(self.joined(&owner, &by_owner[&owner])?);
        }
        Ok(all)
    }

    /// Puts a student's files into one folder, under their own names. Those of a zip are moved, so that no copy is left
    /// where a classmate's build could find it.
    fn joined(&self, owner: &Participant, entries: &[(PathBuf, String)]) -> Result<Vec<HandIn>> {
        let (folder, kept) = self.workspace.new_folder()?;
        let names = owner.own_names(&entries.iter().map(|(_, kept)| &**kept).collect_vec());
        for ((entry, _), own) in entries.iter().zip(names) {
            let parts = match own.is_empty() && entry.is_dir() {
                true => files::entries_in(entry)?.into_iter().map(|part| (name_of(&part), part)).collect(),
                false => vec![(own, entry.clone())],
            };
            for (name, part) in parts {
                let place = Some(folder.join(name)).filter(|place| !place.exists());
                let place = place.unwrap_or_else(|| folder.join(name_of(entry)));
                if self.path.is_file() { fs_err::rename(part, place)? } else { _ = fs_err::copy(part, place)? }
            }
        }
        let shown = self.path.join(format!("{}_{}", owner.name, owner.id));
        let read = HandIn::read_as(&shown, (folder, kept), self.chosen, self.workspace)?.into_iter();
        let name = owner.downloaded_as(entries.iter().map(|(entry, _)| name_of(entry)));
        Ok(read.map(|it| HandIn { participant: Some(owner.clone()), downloaded_as: name.clone(), ..it }).collect())
    }
}

/// Lists an unpacked download. One that was zipped again has its folder at the top, and on a Mac another beside that.
fn downloaded(unpacked: &Path) -> Result<Vec<PathBuf>> {
    let entries = files::entries_in(unpacked)?.into_iter().filter(|entry| !entry.ends_with("__MACOSX")).collect_vec();
    match &entries[..] {
        [only] if only.is_dir() && !only.is_symlink() && owner_and_name(&name_of(only), false).is_none() => {
            files::entries_in(only)
        }
        _ => Ok(entries),
    }
}
