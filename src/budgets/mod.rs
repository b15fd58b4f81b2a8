//! Shares out time and runs. Every choice of how much time a command spends on something is made here.
//!
//! The limits that a program is judged by belong to its problem, and the runner keeps its own polling intervals.

mod answers;
mod search;
mod selection;
mod shrink;

pub use answers::*;
pub use search::*;
pub use selection::*;
pub use shrink::*;

/// All of a command's budgets. They are made once from the flags, and passed down with the problem.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budgets {
    pub search: SearchBudget,
    pub shrink: ShrinkBudget,
    pub answers: AnswerBudget,
    pub selection: SelectionBudget,
}

impl Budgets {
    /// Gives the budgets of `--quick`: a small pool of candidates, and a tenth of the time for mutants and searches.
    pub fn quick(self) -> Self {
        Self {
            search: SearchBudget { default_time: self.search.default_time / 10, ..self.search },
            answers: AnswerBudget { judge_data_time: self.answers.search_time, ..self.answers },
            selection: self.selection.quick(),
            ..self
        }
    }
}
