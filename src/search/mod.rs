//! The one search for a counterexample, which `stress`, `fuzz`, `gen` and `audit` share.

mod checks;
mod corpus;
pub mod coverage;
mod explore;
mod ledger;
mod new_test;
mod scan;
mod stages;

pub use checks::with_check;
pub use corpus::{Corpus, CorpusEntry};
pub use explore::{AnswerKind, Explorer, Stint, dictionary_of};
pub use ledger::{Counterexample, FoundIn};
pub use new_test::find_new_test;
pub use stages::{OPENING_CASES, Search, SearchPlan};
