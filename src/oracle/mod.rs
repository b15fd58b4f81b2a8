//! Says what the right answer is, how far the reference is trusted, and who is at fault when a program disagrees.

mod answer_key;
mod answers;
mod doubts;
mod opinions;
mod rules;

pub use answer_key::AnswerKey;
pub use answers::Oracle;
pub use rules::Reply;
