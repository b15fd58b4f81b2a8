//! A problem's cases in order: fixed inputs, then the generators in turn, with the large fixed
//! inputs that programs print after the first few dozen.

use itertools::Itertools;

use super::generator::{Generator, generator_seed, version_of};
use super::sources::Sources;
use super::{Content, FIXED_FAMILY, FixedTest, program};
use crate::model::{Case, CaseId, Error, FamilyInfo, Result, SAMPLE_FAMILY, Selection, Stream};
use crate::problem::Families;

/// A small failure is quicker to shrink, so small cases get the first chance.
const GENERATED_BEFORE_LARGE: u64 = 32;

struct OwnStream<'a> {
    sources: &'a Sources,
    seed: u64,
    small: Vec<&'a FixedTest>,
    large: Vec<&'a FixedTest>,
    generators: Vec<&'a Generator>,
}

enum Slot<'a> {
    Fixed(&'a FixedTest),
    Generated(&'a Generator),
}

/// Tests that one program prints differ in their arguments.
fn version(test: &FixedTest) -> u32 {
    let arguments =
        if let Content::PrintedBy(_, arguments) = &test.content { arguments.join(" ") } else { String::new() };
    let start = test.path().map_or(0, version_of);
    arguments.bytes().fold(start, |version, byte| (version * 251 + u32::from(byte)) % 999_983)
}

impl Families for Sources {
    fn list(&self) -> Vec<FamilyInfo> {
        let info = |name: &str, version: u32, description: &str, is_fixed: bool| FamilyInfo {
            name: name.to_owned(),
            version,
            description: description.to_owned(),
            min_size: 0,
            is_fixed,
        };
        let fixed = self.shared.description.tests.iter().map(|test| &test.family).unique().map(|name| {
            let description = match name.as_str() {
                _ if self.shared.description.are_tests_final => "a group of tests",
                SAMPLE_FAMILY => "the inputs named sample*",
                _ => "the other fixed inputs",
            };
            info(name, 1, description, true)
        });
        let generated = self.generators.iter().map(|generator| {
            info(&generator.family, generator.version, &format!("what {} prints", generator.program.name()), false)
        });
        fixed.chain(generated).collect()
    }

    /// An id's version is a hash of the file, so that an edit can never give the id another case unseen.
    fn case(&self, id: &CaseId) -> Result<Case> {
        let (all, index) = (&self.shared.description.tests, id.index as usize);
        let of_family = all.iter().filter(|test| test.family == id.family);
        // Two files may share a version, so those that the index can mean come first.
        let mut tests = of_family.clone().nth(index).into_iter().chain(all.get(index)).chain(of_family);
        if let Some(test) = tests.find(|test| test.family == id.family && version(test) == id.version) {
            return self.fixed_case(test);
        }
        match self.generators.iter().find(|one| (&one.family, one.version) == (&id.family, id.version)) {
            Some(generator) => self.generated_case(generator, generator_seed(id.seed, id.index)),
            None => Err(Error::Usage(format!(
                "the file that made {id} has changed or is gone; a report's folder holds the input itself, and a plan \
                 must be saved again"
            ))),
        }
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        if selection.max_size.is_some() || selection.exhaustive.is_some() {
            let flag = if selection.max_size.is_some() { "--max-size" } else { "--exhaustive" };
            return Err(Error::Usage(format!("{flag} is for the built-in problems; your generator chooses the sizes")));
        }
        let is_chosen = |family: &str| selection.family.as_deref().is_none_or(|chosen| chosen == family);
        let tests = self.shared.description.tests.iter().filter(|test| is_chosen(&test.family));
        let is_final = self.shared.description.are_tests_final;
        let (large, small): (Vec<_>, Vec<_>) =
            tests.partition(|test| !is_final && matches!(test.content, Content::PrintedBy(..)));
        let generators: Vec<&Generator> = self.generators.iter().filter(|one| is_chosen(&one.family)).collect();
        let (families, label) = (self.list(), &self.shared.label);
        if families.is_empty() {
            let advice = "add a program such as generator.py, or name one with --generator";
            return Err(Error::Usage(format!("{label} has no inputs: {advice}")));
        } else if let Some(name) =
            selection.family.as_ref().filter(|_| !families.iter().any(|one| is_chosen(&one.name)))
        {
            return Err(Error::unknown("family", name, families.iter().map(|info| &*info.name)));
        } else if !generators.is_empty() && self.shared.description.references.is_empty() {
            return Err(self.shared.lacks_reference());
        }
        let needed = generators.iter().map(|one| &one.program).chain(&self.validators.programs).chain(&self.judges);
        program::build_all(needed.filter(|_| !is_final || !generators.is_empty()))?;
        for generator in &generators {
            generator.check_seeding(selection.seed)?.into_iter().for_each(|warning| self.shared.notes.add(warning));
        }
        self.shared.description.warning_on_search.iter().for_each(|warning| self.shared.notes.add(warning.clone()));
        Ok(Box::new(OwnStream { sources: self, seed: selection.seed, small, large, generators }))
    }
}

impl<'a> OwnStream<'a> {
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
}

impl Stream for OwnStream<'_> {
    fn end(&self) -> Option<u64> {
        self.generators.is_empty().then_some((self.small.len() + self.large.len()) as u64)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        let case = self.slot(index).map(|slot| match slot {
            Slot::Fixed(fixed) => self.sources.fixed_case(fixed),
            Slot::Generated(generator) => self.sources.generated_case(generator, generator_seed(self.seed, index)),
        });
        case.transpose()
    }

    fn id(&self, index: u64) -> CaseId {
        let (family, version) = match self.slot(index) {
            Some(Slot::Fixed(test)) => (test.family.clone(), version(test)),
            Some(Slot::Generated(generator)) => (generator.family.clone(), generator.version),
            None => (FIXED_FAMILY.to_owned(), 0),
        };
        let problem = self.sources.shared.description.recipe.clone();
        CaseId { problem, family, version, max_size: 0, seed: self.seed, index }
    }

    fn test_name(&self, index: u64) -> Option<String> {
        if let Slot::Fixed(test) = self.slot(index)? { Some(test.name.clone()) } else { None }
    }
}
