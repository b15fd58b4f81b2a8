//! Removes items along an axis, which is a run of lines, tokens or characters that holds one list.

use std::ops::Range;

use super::tokenized::{Text, TextEditor};
pub use crate::model::{Axis, Slots};

impl Axis {
    pub fn of(slots: Slots) -> Self {
        Self { slots, stride: 1 }
    }

    pub fn len(&self, text: &Text) -> usize {
        match &self.slots {
            Slots::Lines(range) | Slots::Tokens(range) => range.len(),
            Slots::Blocks(bounds) => bounds.len() - 1,
            Slots::Characters(token) => text.length(*token),
        }
    }

    pub fn lines(&self, text: &Text) -> Range<usize> {
        match &self.slots {
            Slots::Lines(lines) => lines.clone(),
            Slots::Blocks(bounds) => bounds[0]..bounds[bounds.len() - 1],
            Slots::Tokens(Range { start: token, .. }) | Slots::Characters(token) => {
                text.line_of(*token)..text.line_of(*token) + 1
            }
        }
    }

    pub fn cut(&self, text: &Text, editor: &mut TextEditor<'_>, gone: &[bool]) {
        let flags = self.slot_flags(self.len(text), gone);
        let dropped = (0..flags.len()).filter(|&slot| flags[slot]);
        match &self.slots {
            Slots::Lines(lines) => {
                dropped.for_each(|slot| editor.drop_lines(lines.start + slot..lines.start + slot + 1))
            }
            Slots::Blocks(bounds) => dropped.for_each(|slot| editor.drop_lines(bounds[slot]..bounds[slot + 1])),
            Slots::Tokens(tokens) => dropped.for_each(|slot| editor.drop_token(tokens.start + slot)),
            Slots::Characters(token) => {
                let kept = text.spelling(*token).chars().zip(&flags).filter(|(_, gone)| !**gone);
                editor.set(*token, kept.map(|(character, _)| character).collect::<String>());
            }
        }
    }

    /// Turns a flag for each item into a flag for each slot. With one slot too few, as in a list of parents, the first
    /// item has no slot; with one too many, the first slot belongs to no item.
    fn slot_flags(&self, slots: usize, gone: &[bool]) -> Vec<bool> {
        let mut flags: Vec<bool> = gone.iter().flat_map(|&gone| std::iter::repeat_n(gone, self.stride)).collect();
        if flags.len() > slots {
            flags.remove(flags.iter().position(|gone| !gone).unwrap_or(0));
        } else if flags.len() < slots {
            flags.insert(0, false);
        }
        flags.resize(slots, false);
        flags
    }
}

/// Removes the items that are `gone` from every axis, and lowers the tokens in `counts` to match.
pub fn without<'a>(text: &'a Text, counts: &[usize], axes: &[Axis], gone: &[bool]) -> TextEditor<'a> {
    let mut editor = text.editor();
    axes.iter().for_each(|axis| axis.cut(text, &mut editor, gone));
    counts.iter().for_each(|&count| editor.subtract(count, super::reduce::count_gone(gone)));
    editor
}
