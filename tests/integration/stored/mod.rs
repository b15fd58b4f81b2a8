//! Files that a release wrote must go on opening. Their fixtures under `data/` are never to be made again.

mod folders;
mod plans;
#[cfg(unix)]
mod reports;
mod specs;
