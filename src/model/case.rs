//! One input of a problem, with its type erased.

use std::any::Any;
use std::sync::Arc;

/// The order in which shrinking descends. Equal ranks are ordered by their text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Cells of a grid, or tokens of a text.
    pub size: u64,
    /// How much there is to look at: walls, people or bytes.
    pub clutter: u64,
    /// How large the numbers are.
    pub magnitude: u64,
}

pub trait CaseData: Any + Send + Sync {
    /// The exact bytes that a program reads.
    fn text(&self) -> Vec<u8>;
    fn rank(&self) -> Rank;
    /// The size as a person says it, such as `3×4`.
    fn size_label(&self) -> String;
}

#[derive(Clone)]
pub struct Case(Arc<dyn CaseData>);

impl Case {
    pub fn new(data: impl CaseData) -> Self {
        Self(Arc::new(data))
    }

    /// The typed case. Only the problem that made this case may ask.
    pub fn data<T: CaseData>(&self) -> &T {
        let data: &dyn Any = &*self.0;
        data.downcast_ref().expect("a case stays with its problem")
    }

    pub fn text(&self) -> Vec<u8> {
        self.0.text()
    }

    pub fn rank(&self) -> Rank {
        self.0.rank()
    }

    pub fn size_label(&self) -> String {
        self.0.size_label()
    }
}

/// Something on which a case's answer hangs: its kind, and up to three numbers that tell it apart.
pub type Detail = (&'static str, [usize; 3]);
