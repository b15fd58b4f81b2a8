//! Makes a failing input smaller.

pub mod text;
