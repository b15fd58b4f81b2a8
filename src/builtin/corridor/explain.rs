//! Draws a corridor with its sight lines, and with obstacles that block them.

use super::Corridor;
use super::grid::{Cells, OBSTACLES, beside, cell, each};
use super::sight::Sight;
use crate::model::{Drawing, Tone};

const LEGEND: &[(&str, &str, Tone)] = &[
    ("T", "teacher", Tone::Item),
    ("S", "student", Tone::Person),
    ("!", "student beside a teacher", Tone::Alert),
    ("-|+", "sight line", Tone::Path),
    ("O", "obstacle", Tone::Solid),
];

pub fn draw(corridor: &Corridor) -> Drawing {
    let sight = Sight::of(corridor);
    let exposed = beside(corridor.teachers) & corridor.students;
    let (lines, need) = (sight.lines().len(), sight.need());
    let (obstacles, caption) = if exposed != 0 {
        (0, "A student stands right beside a teacher, where no obstacle fits.".to_owned())
    } else if need > OBSTACLES {
        (0, format!("The {lines} sight lines need {need} obstacles, and there are only 3."))
    } else {
        let caption = match need {
            0 => "No teacher sees a student, so any 3 obstacles will do.".to_owned(),
            OBSTACLES => format!("The {lines} sight lines need all 3 obstacles."),
            _ => format!("The sight lines need {need} of the 3 obstacles; the rest go anywhere."),
        };
        (with_spares(corridor, &sight), caption)
    };
    let glyph = |row: usize, column: usize| match cell(row, column) {
        here if here & exposed != 0 => '!',
        here if here & corridor.people() != 0 => char::from(corridor.symbol(row, column)),
        here if here & obstacles != 0 => 'O',
        here if here & sight.crossings != 0 => '+',
        here if here & sight.watched == 0 => '.',
        here if lies_on_row_line(corridor, &sight, here) => '-',
        _ => '|',
    };
    let cells: Vec<Vec<char>> =
        (0..corridor.side).map(|row| (0..corridor.side).map(|column| glyph(row, column)).collect()).collect();
    Drawing::new(&cells, LEGEND, caption)
}

/// Returns the needed obstacles and enough spares to make three. Spares avoid the sight lines if they can, so that the
/// drawing stays readable.
fn with_spares(corridor: &Corridor, sight: &Sight) -> Cells {
    let needed = sight.fewest_obstacles();
    let spares = each(corridor.empty() & !sight.watched).chain(each(sight.watched & !needed));
    needed | spares.take((OBSTACLES - needed.count_ones()) as usize).sum::<Cells>()
}

fn lies_on_row_line(corridor: &Corridor, sight: &Sight, here: Cells) -> bool {
    sight.lines().iter().any(|&line| {
        let ends = (line << 1 | line >> 1) & !line;
        line & here != 0 && ends.count_ones() == 2 && ends & corridor.teachers != 0 && ends & corridor.students != 0
    })
}
