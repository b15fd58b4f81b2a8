//! What is wrong with an output.

pub struct Mistake {
    pub kind: &'static str,
    /// The checker's own words.
    pub comment: String,
}
