//! The scripts and workflows that users copy into their own CI.

mod contest;
mod workflows;
