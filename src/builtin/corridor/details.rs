//! Extracts the features of a corridor that its answer depends on: the cells that a YES cannot do without, and the
//! sight lines that alone make it NO.

use super::Corridor;
use super::grid::{Cells, Direction, MAX_SIDE, OBSTACLES, beside, each, position};
use super::sight::{Sight, line_from};
use crate::model::Detail;

pub fn of(corridor: &Corridor) -> Vec<Detail> {
    let sight = Sight::of(corridor);
    let exposed = beside(corridor.teachers) & corridor.students;
    match (exposed.count_ones(), sight.need()) {
        (0, ..=OBSTACLES) => of_placement(corridor, &sight),
        (0, 4) => of_near_miss(corridor, &sight),
        (1, ..=OBSTACLES) => of_neighbour(corridor, &sight, exposed),
        _ => Vec::new(),
    }
}

/// Returns how many of `cells` come before `cell` in row order, and how many come after it.
fn rank_among(cells: Cells, cell: Cells) -> (usize, usize) {
    ((cells & (cell - 1)).count_ones() as usize, (cells & !(cell | (cell - 1))).count_ones() as usize)
}

fn of_placement(corridor: &Corridor, sight: &Sight) -> Vec<Detail> {
    let (side, empty) = (corridor.side, corridor.empty());
    let (lines, crossings) = (sight.lines().len(), sight.crossings.count_ones() as usize);
    let need = sight.need() as usize;
    let mut details = vec![("YES by lines", [need, lines, crossings])];
    // A solver may consider only the cells in some zone that seems useful, and go wrong if there are fewer than three.
    let in_line = |people: Cells| Direction::ALL.iter().fold(0, |cells, &way| cells | corridor.beyond(people, way));
    let (teachers, students) = (corridor.teachers, corridor.students);
    let zones = [sight.watched, beside(teachers), beside(students), in_line(teachers), in_line(students)];
    for (zone, cells) in zones.into_iter().enumerate() {
        details.push(("YES by room", [zone, (cells & empty).count_ones().min(OBSTACLES) as usize, 0]));
    }
    details.push(("YES by cells on lines", [need, sight.watched.count_ones().min(OBSTACLES) as usize, 0]));
    let placement = match empty.count_ones() {
        OBSTACLES => empty,
        _ if sight.has_one_placement() => sight.fewest_obstacles(),
        _ => return details,
    };
    for (level, obstacle) in each(placement).enumerate() {
        let ((row, column), (before, after)) = (position(obstacle), rank_among(empty, obstacle));
        let touches = |people: Cells| usize::from(beside(people) & obstacle != 0);
        details.extend([
            ("obstacle", [side, row, column]),
            ("obstacle's row", [level, side, row]),
            ("obstacle's column", [level, side, column]),
            ("obstacle among the empty cells", [level, before.min(3), after.min(3)]),
            ("obstacle beside people", [touches(corridor.teachers), touches(corridor.students), 0]),
        ]);
        details.extend(Direction::ALL.into_iter().filter_map(|direction| {
            let mut lines = each(corridor.teachers).map(|teacher| line_from(corridor, teacher, direction));
            let (before, after) = rank_among(lines.find(|line| line & obstacle != 0)?, obstacle);
            Some(("obstacle along its line", [direction as usize, before, after]))
        }));
    }
    let places: Vec<(usize, usize)> = each(placement).map(position).collect();
    let [first, second] = [0, 1].map(|level| {
        let (from, to) = (places[level], places[level + 1]);
        details.push(("rows to the next obstacle", [level, to.0 - from.0, 0]));
        details.push(("columns to the next obstacle", [level, MAX_SIDE + to.1 - from.1, 0]));
        usize::from(to.0 > from.0) * 3 + usize::from(to.1 >= from.1) + usize::from(to.1 > from.1)
    });
    details.push(("pattern of obstacles", [first, second, 0]));
    details
}

fn of_near_miss(corridor: &Corridor, sight: &Sight) -> Vec<Detail> {
    let mut details = vec![("NO by lines", [sight.lines().len(), sight.crossings.count_ones() as usize, 0])];
    for teacher in each(corridor.teachers) {
        for direction in Direction::ALL {
            let line = line_from(corridor, teacher, direction);
            if line != 0 && sight.without(line).need() <= OBSTACLES {
                details.extend(of_sighting(corridor, teacher, direction, line));
            }
        }
    }
    details
}

fn of_neighbour(corridor: &Corridor, sight: &Sight, student: Cells) -> Vec<Detail> {
    let teacher = beside(student) & corridor.teachers;
    let Some(direction) = Direction::ALL.into_iter().find(|way| way.step(teacher) == student) else {
        return Vec::new();
    };
    let mut details = of_sighting(corridor, teacher, direction, 0);
    let (before, after) = rank_among(corridor.teachers, teacher);
    details.extend([
        ("neighbour", [direction as usize, sight.need() as usize, 0]),
        ("neighbour among the teachers", [before.min(1), after.min(1), direction as usize]),
        ("neighbour by the rim", [direction as usize, usize::from(student & corridor.edge(direction) != 0), 0]),
    ]);
    details
}

/// Returns the features of one teacher seeing one student. `line` holds the empty cells between them.
fn of_sighting(corridor: &Corridor, teacher: Cells, direction: Direction, line: Cells) -> Vec<Detail> {
    let student = direction.step(teacher | line) & !line;
    let (side, way) = (corridor.side, direction as usize);
    let ((row, column), (student_row, student_column)) = (position(teacher), position(student));
    let (before, after) = rank_among(corridor.teachers, teacher);
    let (students_before, students_after) = rank_among(corridor.students, student);
    let backed_by = |behind: Cells, people: Cells| usize::from(behind & people != 0);
    let behind_teacher = backed_by(corridor.beyond(teacher, direction.opposite()), corridor.people());
    let behind_student = backed_by(corridor.beyond(student, direction), corridor.teachers);
    vec![
        ("sighting's length", [way, line.count_ones() as usize, 0]),
        ("sighting's lane", [way, side, if direction.is_along_row() { row } else { column }]),
        ("teacher who sees", [side, row, column]),
        ("student who is seen", [side, student_row, student_column]),
        ("teacher's rank", [before, after, 0]),
        ("student's rank", [students_before.min(3), students_after.min(3), 0]),
        ("others in the lane", [way, behind_teacher, behind_student]),
    ]
}
