//! The questions that inference may ask a problem's validator.

use crate::model::Result;

pub trait Validator {
    fn accepts(&self, input: &str) -> Result<bool>;
    /// What it says against an input, which may take longer to learn. `None` if it is valid.
    fn complaint(&self, input: &str) -> Result<Option<String>>;
}

pub fn first_valid(inputs: impl IntoIterator<Item = String>, validator: &dyn Validator) -> Result<Option<String>> {
    for input in inputs {
        if validator.accepts(&input)? {
            return Ok(Some(input));
        }
    }
    Ok(None)
}
