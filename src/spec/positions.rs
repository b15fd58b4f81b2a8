//! Evaluates what a rule says about a single position, such as `a[x]`, `row[x][y]` and `subtree(x)`.

use itertools::Itertools;

use super::column::Cell;
use super::expr::{Int, NameId, Part, Pick};
use super::model::{GraphKind, Property};
use super::position_index::Subtrees;
use super::state::State;

impl State<'_> {
    pub(super) fn pick(&self, pick: &Pick) -> Int {
        match pick.part {
            Part::Value => self.picked(pick).unwrap_or(0),
            Part::Exists => self.picked(pick).is_some().into(),
            Part::Subtree => self.subtree(pick.name, self.eval(&pick.at[0])),
            Part::Unique => self.letters(self.latest[pick.name]).unwrap_or_default().iter().all_unique().into(),
            Part::Leads(ahead, behind) => {
                let step = |&letter: &u8| isize::from(letter == ahead) - isize::from(letter == behind);
                let mut steps = self.letters(self.latest[pick.name]).unwrap_or_default().iter().map(step);
                steps.try_fold(0, usize::checked_add_signed).is_some().into()
            }
            Part::Mirrors => {
                let row = self.letters(self.latest[pick.name]).unwrap_or_default();
                self.column_above(pick.name).is_some_and(|column| row.starts_with(&column)).into()
            }
        }
    }

    /// Returns the number or the character at a position, or `None` if it has not been read.
    pub(super) fn picked(&self, Pick { name, at, .. }: &Pick) -> Option<Int> {
        let index = |which: usize| usize::try_from(self.eval(&at[which]) - 1).ok();
        let word = match (self.spec.names[*name].is_word(), at.len()) {
            (false, 1) => return Some(self.cell(*name, None, index(0)?)?.number),
            (false, _) => return Some(self.cell(*name, Some(index(0)?), index(1)?)?.number),
            (true, 1) => self.latest[*name],
            (true, _) => self.cell(*name, None, index(0)?)?,
        };
        self.letters(word)?.get(index(at.len() - 1)?).map(|&letter| letter.into())
    }

    /// Returns the characters of the earlier rows of a grid in the column that has the number of the current row.
    pub(super) fn column_above(&self, name: NameId) -> Option<Vec<u8>> {
        let own = self.runs[self.spec.block_of(name)].index;
        (0..own).map(|row| self.letters(self.cell(name, None, row)?)?.get(own).copied()).collect()
    }

    /// A generator may ask about a string that it has since taken back, so the text need not hold it.
    fn letters(&self, cell: Cell) -> Option<&[u8]> {
        self.text.get(cell.start..cell.start + cell.number as usize)
    }

    fn cell(&self, name: NameId, row: Option<usize>, index: usize) -> Option<Cell> {
        let (rows, outer) = (&self.positions.rows[name], self.spec.blocks[self.spec.block_of(name)].loc.block);
        let row = row.or(rows.len().checked_sub(1)).filter(|&row| row < self.runs[outer].count)?;
        let place = rows.get(row)?.checked_add(index)?;
        self.kept[name].after(0).get(place).filter(|_| rows.get(row + 1).is_none_or(|&end| place < end))
    }

    fn subtree(&self, name: NameId, vertex: Int) -> Int {
        let serial = self.runs[self.spec.block_of(name)].serial;
        let cached = &mut self.positions.subtrees.borrow_mut()[name];
        if cached.serial != serial {
            let (lowest, sizes) = self.subtree_sizes(name).unwrap_or_default();
            *cached = Subtrees { serial, lowest, sizes };
        }
        let size = usize::try_from(vertex - cached.lowest).ok().and_then(|index| cached.sizes.get(index));
        size.map_or(0, |&size| size.into())
    }

    fn subtree_sizes(&self, name: NameId) -> Option<(Int, Vec<u32>)> {
        self.spec.lists().filter(|(_, names, _)| names[0] == name).find_map(|(property, _, rule)| {
            let numbers = |column: usize| self.column(rule, column).iter().map(|cell| cell.number);
            match *property {
                Property::Graph(GraphKind::Tree, ref low, _) => {
                    let low = self.eval(low);
                    Some((low, sizes_below(numbers(0).zip(numbers(1)).collect(), low, low)?))
                }
                Property::Parents { first: 2, is_forest: false } => {
                    Some((1, sizes_below(numbers(0).zip(2..).collect(), 1, 1)?))
                }
                Property::Parents { first, is_forest: false } => {
                    let vertices = first..first + numbers(0).len() as Int;
                    let is_edge = |(parent, child): &(Int, Int)| parent != child && vertices.contains(parent);
                    let (edges, roots): (Vec<_>, Vec<_>) = numbers(0).zip(first..).partition(is_edge);
                    Some((first, sizes_below(edges, first, roots.first()?.1)?))
                }
                _ => None,
            }
        })
    }
}

/// Returns the size of each subtree of a tree on the vertices from `low` up, by removing leaves one at a time.
fn sizes_below(edges: Vec<(Int, Int)>, low: Int, root: Int) -> Option<Vec<u32>> {
    let count = edges.len() + 1;
    let index = |vertex: Int| usize::try_from(vertex - low).ok().filter(|&index| index < count);
    // Each vertex keeps its degree and the XOR of its neighbours. For a leaf, that XOR is its parent.
    let (mut degrees, mut neighbours, mut sizes) = (vec![0_usize; count], vec![0; count], vec![1; count]);
    for (a, b) in edges {
        for (own, other) in [(index(a)?, index(b)?), (index(b)?, index(a)?)] {
            (degrees[own], neighbours[own]) = (degrees[own] + 1, neighbours[own] ^ other);
        }
    }
    degrees[index(root)?] += 2;
    for mut leaf in 0..count {
        while degrees[leaf] == 1 {
            let parent = neighbours[leaf];
            (degrees[leaf], degrees[parent]) = (0, degrees[parent] - 1);
            (neighbours[parent], sizes[parent]) = (neighbours[parent] ^ leaf, sizes[parent] + sizes[leaf]);
            leaf = parent;
        }
    }
    Some(sizes)
}
