//! Defines the questions that inference may ask a problem's validator.

use crate::model::Result;

pub trait Validator {
    fn accepts(&self, input: &str) -> Result<bool>;
    /// Returns the validator's error message, or `None` if the input is valid. This may be slower than `accepts`.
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
