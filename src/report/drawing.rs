//! Renders a drawing of a grid as lines of coloured text.

use anstyle::{AnsiColor, Style};

use crate::model::{Drawing, Tone};
use crate::support::text::printable;

/// A grid with more columns than this is drawn without spaces between its cells.
const MAX_SPACED_COLUMNS: usize = 40;

fn paint(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Empty => Style::new().dimmed(),
        Tone::Solid => Style::new().bold(),
        Tone::Person => AnsiColor::Cyan.on_default().bold(),
        Tone::Item => AnsiColor::Yellow.on_default().bold(),
        Tone::Path => AnsiColor::Green.on_default(),
        Tone::Alert => AnsiColor::Red.on_default().bold(),
    };
    format!("{style}{}{style:#}", printable(text))
}

pub fn grid(drawing: &Drawing) -> Vec<String> {
    let row = |row: &String| {
        let cells: Vec<String> = row.chars().map(|glyph| paint(drawing.tone_of(glyph), &glyph.to_string())).collect();
        cells.join(if cells.len() <= MAX_SPACED_COLUMNS { " " } else { "" })
    };
    drawing.rows.iter().map(row).collect()
}

pub fn legend(drawing: &Drawing) -> String {
    let entries =
        drawing.legend.iter().map(|key| format!("{} {}", paint(key.tone, &key.glyphs), printable(&key.meaning)));
    entries.collect::<Vec<String>>().join("   ")
}
