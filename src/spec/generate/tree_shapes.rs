//! Names the shapes in which a tree is grown.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tree {
    Path,
    Star,
    Caterpillar,
    Broom,
    Binary,
    Spider,
    Deep,
    Random,
    Comb,
}
