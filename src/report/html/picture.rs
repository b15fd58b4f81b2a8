//! Lays out a drawing of a grid as the parts of an SVG image, in which a cell is one unit wide.

use std::fmt::Write;

use crate::model::{Drawing, Tone};
use crate::support::text::printable;

/// A grid with a longer side than this has no room for a letter in each cell.
const MAX_LETTERED_SIDE: usize = 32;

pub struct Picture {
    pub columns: usize,
    pub rows: usize,
    /// The width of the image in pixels, if the screen is wide enough.
    pub width: usize,
    pub is_lettered: bool,
    /// For each tone, its CSS class and the SVG path that covers its cells.
    pub areas: Vec<(&'static str, String)>,
    pub marks: Vec<Mark>,
    /// For each entry of the legend, its CSS class, its glyphs and their meaning.
    pub legend: Vec<(&'static str, String, String)>,
    pub caption: String,
}

pub struct Mark {
    pub column: usize,
    pub row: usize,
    pub tone: &'static str,
    pub glyph: String,
}

impl Picture {
    pub fn of(drawing: &Drawing) -> Self {
        let cells: Vec<Vec<char>> = drawing.rows.iter().map(|row| row.chars().collect()).collect();
        let (rows, columns) = (cells.len(), cells.iter().map(Vec::len).max().unwrap_or(0));
        let longest = rows.max(columns).max(1);
        let is_lettered = longest <= MAX_LETTERED_SIDE;
        let mut marks = Vec::new();
        for (row, line) in cells.iter().enumerate() {
            for (column, &glyph) in line.iter().enumerate() {
                let tone = drawing.tone_of(glyph);
                let is_marked =
                    if is_lettered { tone != Tone::Empty } else { matches!(tone, Tone::Person | Tone::Item) };
                if is_marked {
                    marks.push(Mark { column, row, tone: name(tone), glyph: shown(&glyph.to_string()) });
                }
            }
        }
        let tones = [Tone::Solid, Tone::Path, Tone::Alert, Tone::Item, Tone::Person];
        let areas = tones.map(|tone| (name(tone), outline(&cells, |glyph| drawing.tone_of(glyph) == tone)));
        let legend = drawing.legend.iter().map(|key| (name(key.tone), shown(&key.glyphs), printable(&key.meaning)));
        Self {
            columns,
            rows,
            width: columns * (600 / longest).clamp(2, 52),
            is_lettered,
            areas: areas.into_iter().filter(|(_, outline)| !outline.is_empty()).collect(),
            marks,
            legend: legend.collect(),
            caption: printable(&drawing.caption),
        }
    }

    pub fn grid_lines(&self) -> String {
        let across = (1..self.rows).map(|row| format!("M0 {row}H{}", self.columns));
        across.chain((1..self.columns).map(|column| format!("M{column} 0V{}", self.rows))).collect()
    }
}

/// Returns an SVG path with one rectangle for each run of chosen cells in a row.
fn outline(cells: &[Vec<char>], is_chosen: impl Fn(char) -> bool) -> String {
    let mut path = String::new();
    for (row, line) in cells.iter().enumerate() {
        let mut column: usize = 0;
        for run in line.chunk_by(|&a, &b| is_chosen(a) == is_chosen(b)) {
            if is_chosen(run[0]) {
                let _ = write!(path, "M{column} {row}h{0}v1h-{0}z", run.len());
            }
            column += run.len();
        }
    }
    path
}

/// Replaces ASCII arrows and lines by their Unicode forms.
fn shown(glyphs: &str) -> String {
    let forms = [('>', '→'), ('<', '←'), ('^', '↑'), ('v', '↓'), ('-', '─'), ('|', '│'), ('+', '┼')];
    let better = |glyph: char| forms.iter().find(|(ascii, _)| *ascii == glyph).map_or(glyph, |&(_, form)| form);
    printable(&glyphs.chars().map(better).collect::<String>())
}

fn name(tone: Tone) -> &'static str {
    match tone {
        Tone::Empty => "empty",
        Tone::Solid => "solid",
        Tone::Person => "person",
        Tone::Item => "item",
        Tone::Path => "path",
        Tone::Alert => "alert",
    }
}
