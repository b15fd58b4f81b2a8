//! A folder's cases in order: fixed inputs, then the generators in turn, with the large fixed
//! inputs of `singlegen` programs after the first few dozen.

use std::collections::BTreeMap;
use std::path::Path;

use super::sources::{FIXED_FAMILY, Fixed, Generator, generator_seed};
use super::{Folder, helper};
use crate::model::{Case, CaseId, Error, FamilyInfo, Result, SAMPLE_FAMILY, Selection, Shard, Stream};

/// A small failure is quicker to shrink, so small cases get the first chance.
const GENERATED_BEFORE_LARGE: u64 = 32;

pub struct FolderStream<'a> {
    folder: &'a Folder,
    seed: u64,
    small: Vec<&'a Fixed>,
    large: Vec<&'a Fixed>,
    generators: Vec<&'a Generator>,
}

enum Slot<'a> {
    Fixed(&'a Fixed),
    Generated(&'a Generator),
}

pub fn families(folder: &Folder) -> Vec<FamilyInfo> {
    let info = |name: &str, version: u32, description: String| FamilyInfo {
        name: name.to_owned(),
        version,
        description,
        min_size: 0,
    };
    let fixed = [(SAMPLE_FAMILY, "the inputs named sample*"), (FIXED_FAMILY, "the other fixed inputs")].into_iter();
    let fixed = fixed.filter(|(name, _)| folder.fixed.iter().any(|fixed| fixed.family == *name));
    let generated = folder.generators.iter().map(|generator| {
        info(&generator.family, generator.version, format!("what {} prints", generator.program.name()))
    });
    fixed.map(|(name, description)| info(name, 1, description.to_owned())).chain(generated).collect()
}

/// An id's version is a hash of the file, so that an edit can never give the id another case unseen.
pub fn case_of(folder: &Folder, id: &CaseId) -> Result<Case> {
    if let Some(fixed) = folder.fixed.iter().find(|fixed| (fixed.family, fixed.version) == (&id.family, id.version)) {
        return folder.fixed_case(fixed);
    }
    match folder.generators.iter().find(|generator| (&generator.family, generator.version) == (&id.family, id.version))
    {
        Some(generator) => folder.generated_case(generator, generator_seed(id.seed, id.index)),
        None => Err(Error::Usage(format!(
            "the file that made {id} has changed or is gone; replay the report's folder, which holds the input itself"
        ))),
    }
}

impl<'a> FolderStream<'a> {
    pub fn new(folder: &'a Folder, selection: &Selection) -> Result<Self> {
        if selection.max_size.is_some() || selection.exhaustive.is_some() {
            let flag = if selection.max_size.is_some() { "--max-size" } else { "--exhaustive" };
            return Err(Error::Usage(format!("{flag} is for the built-in problems; your generator chooses the sizes")));
        }
        let is_chosen = |family: &str| selection.family.as_deref().is_none_or(|chosen| chosen == family);
        let fixed = folder.fixed.iter().filter(|fixed| is_chosen(fixed.family));
        let (large, small): (Vec<&Fixed>, Vec<&Fixed>) = fixed.partition(|fixed| fixed.is_program());
        let generators: Vec<&Generator> =
            folder.generators.iter().filter(|generator| is_chosen(&generator.family)).collect();
        if small.is_empty() && large.is_empty() && generators.is_empty() {
            let families = families(folder);
            return Err(match &selection.family {
                Some(name) if !families.is_empty() => {
                    Error::unknown("family", name, families.iter().map(|info| &*info.name))
                }
                _ => Error::Usage(format!(
                    "{} has no inputs: add a program such as generator.py, or name one with --generator",
                    folder.recipe.folder.as_deref().unwrap_or(Path::new("the problem")).display()
                )),
            });
        }
        if !generators.is_empty() {
            folder.require_reference()?;
        }
        helper::build_all(generators.iter().map(|generator| &generator.program).chain(folder.judges()))?;
        for generator in &generators {
            generator.check_seeding(selection.seed)?.into_iter().for_each(|warning| folder.note(warning));
        }
        if folder.generators.is_empty() && !folder.metadata.is_output_only {
            folder.note(format!(
                "warning: {} has only fixed inputs; a generator's name starts with `generator`, or is given by --generator",
                folder.name
            ));
        }
        Ok(Self { folder, seed: selection.seed, small, large, generators })
    }

    fn slot(&self, index: u64) -> Option<Slot<'a>> {
        let Some(position) = index.checked_sub(self.small.len() as u64) else {
            return Some(Slot::Fixed(self.small[index as usize]));
        };
        let before_large = if self.generators.is_empty() { 0 } else { GENERATED_BEFORE_LARGE };
        match position.checked_sub(before_large).and_then(|place| self.large.get(usize::try_from(place).ok()?)) {
            Some(fixed) => Some(Slot::Fixed(fixed)),
            None => {
                Some(Slot::Generated(self.generators[position.checked_rem(self.generators.len() as u64)? as usize]))
            }
        }
    }

    fn family(&self, index: u64) -> (&'a str, u32) {
        match self.slot(index) {
            Some(Slot::Fixed(fixed)) => (fixed.family, fixed.version),
            Some(Slot::Generated(generator)) => (&generator.family, generator.version),
            None => (FIXED_FAMILY, 0),
        }
    }
}

impl Stream for FolderStream<'_> {
    fn mix_version(&self) -> u32 {
        1
    }

    fn end(&self) -> Option<u64> {
        self.generators.is_empty().then_some((self.small.len() + self.large.len()) as u64)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        let case = self.slot(index).map(|slot| match slot {
            Slot::Fixed(fixed) => self.folder.fixed_case(fixed),
            Slot::Generated(generator) => self.folder.generated_case(generator, generator_seed(self.seed, index)),
        });
        case.transpose()
    }

    fn id(&self, index: u64) -> CaseId {
        let (family, version) = self.family(index);
        CaseId {
            problem: self.folder.name.clone(),
            family: family.to_owned(),
            version,
            max_size: 0,
            seed: self.seed,
            index,
        }
    }

    fn test_name(&self, index: u64) -> Option<String> {
        if let Slot::Fixed(fixed) = self.slot(index)? { fixed.name() } else { None }
    }

    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64> {
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        shard.indices_below(end).for_each(|index| *counts.entry(self.family(index).0).or_default() += 1);
        counts.into_iter().map(|(family, count)| (family.to_owned(), count)).collect()
    }
}
