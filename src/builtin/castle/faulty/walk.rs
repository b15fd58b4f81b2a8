//! Runs the search of a faulty solver. A mutation that would crash a real program panics.

use std::collections::VecDeque;

use super::mutation::{Method, Mutation};
use super::steps::{Board, Position};
use crate::builtin::castle::Castle;
use crate::builtin::castle::routes::Routes;

/// The hours at which the search believes that it reaches the goal.
#[derive(Clone, Copy, Default)]
pub struct Arrivals {
    pub plain: Option<i32>,
    pub by_sword: Option<i32>,
}

#[derive(Clone, Copy, Default)]
struct State {
    position: Position,
    hours: i32,
    armed: bool,
    /// The walls broken or the hours spent since taking the sword, for the mutations in which it wears out.
    wear: u16,
}

/// A longer queue counts as a crash. This stands in for the memory limit when a queue grows without bound.
const QUEUE_THAT_FITS: usize = 50_000;

/// Returns what `search` would find with no mutation, but much faster.
pub fn true_arrivals(castle: &Castle, method: Method) -> Arrivals {
    let Routes { mut plain, by_sword } = Routes::of(castle);
    if method == Method::States && by_sword.is_some() && by_sword <= plain {
        // A search over states always picks the sword up, so its plain route must avoid the sword's cell.
        let mut blocked = castle.clone();
        blocked.build_wall(castle.sword);
        plain = Routes::of(&blocked).plain;
    }
    Arrivals { plain: plain.map(|hours| hours as i32), by_sword: by_sword.map(|hours| hours as i32) }
}

pub fn search(board: &Board<'_>, method: Method) -> Arrivals {
    let mutation = board.mutation;
    let steps = board.steps();
    let (goal, deadline) = (board.goal(), board.castle.deadline as i32);
    let capacity = if let Mutation::QueueCapacity(capacity) = mutation { capacity } else { QUEUE_THAT_FITS };
    let longest_queue = if let Mutation::RingCapacity(capacity) = mutation { capacity } else { QUEUE_THAT_FITS };
    let layers = usize::from(!matches!(mutation, Mutation::SharedVisited(_)));
    let key = |state: &State| board.key(state.position) * 2 + (usize::from(state.armed) & layers);
    let marks = |state: &State| !matches!(mutation, Mutation::MarksLate(which) if which.holds(state.armed));
    let mut visited = vec![false; board.key((board.rows, board.columns)) * 2 + 2];
    let mut queue: VecDeque<State> = VecDeque::with_capacity(64);
    queue.push_back(State::default());
    let mut pushes: usize = 1;
    let mut arrivals = Arrivals::default();
    let mut sword_taken = false;
    while let Some(state) = take_next(&mut queue, board) {
        match mutation {
            Mutation::SearchDepth(depth) if state.hours > depth => break,
            Mutation::RecursionLimit(depth) => assert!(state.hours <= depth, "recursion too deep"),
            Mutation::GivesUpPastDeadline if state.hours > deadline && arrivals.plain.is_none() => {
                return Arrivals::default();
            }
            _ => {}
        }
        visited[key(&state)] = true;
        if state.position == goal {
            let route = if state.armed { &mut arrivals.by_sword } else { &mut arrivals.plain };
            route.get_or_insert(state.hours);
            if !mutation.searches_past_the_goal() {
                break;
            }
        }
        if board.has_sword_at(state.position) {
            if method == Method::TwoRoutes {
                arrivals.by_sword.get_or_insert(state.hours + board.sword_to_goal());
            }
            match mutation {
                Mutation::StopsAtSword => break,
                Mutation::RestartsAtSword if !sword_taken => queue.clear(),
                _ => {}
            }
            sword_taken = true;
        }
        let breaks_walls = state.armed || (sword_taken && matches!(mutation, Mutation::SwordForEveryone(_)));
        for &step in &steps {
            let Some(next) = advance(board, method, state, step, breaks_walls) else {
                continue;
            };
            let seen = &mut visited[key(&next)];
            if !*seen {
                *seen = marks(&next);
                queue.push_back(next);
                pushes += 1;
            } else if let Mutation::Overwrites(which) = mutation {
                if next.position == goal && which.holds(false) {
                    arrivals.plain = Some(next.hours);
                } else if board.has_sword_at(next.position) && which.holds(true) {
                    arrivals.by_sword = Some(next.hours + board.sword_to_goal());
                }
            }
        }
        assert!(pushes <= capacity && queue.len() <= longest_queue, "the queue overflows");
    }
    if mutation == Mutation::SwordReachedThroughWalls {
        arrivals.by_sword = Some(board.rows + board.columns - 2);
    }
    arrivals
}

fn take_next(queue: &mut VecDeque<State>, board: &Board<'_>) -> Option<State> {
    let guess = |state: &State, weight: i32| state.hours - weight * (state.position.0 + state.position.1);
    match board.mutation {
        Mutation::DepthFirst(_) => queue.pop_back(),
        Mutation::BestFirst(weight, _) => {
            let best = (0..queue.len()).min_by_key(|&index| guess(&queue[index], weight))?;
            queue.swap_remove_back(best)
        }
        _ => queue.pop_front(),
    }
}

fn advance(board: &Board<'_>, method: Method, from: State, step: Position, breaks_walls: bool) -> Option<State> {
    let position = board.landing(from.position, step, from.armed)?;
    let is_wall = board.is_wall(position);
    let (is_blunt, wears) = match board.mutation {
        Mutation::SwordBreaks(walls) => (from.wear >= walls, is_wall),
        Mutation::SwordLasts(hours) => (from.wear >= hours, from.armed),
        Mutation::SwordArmsLate => (board.has_sword_at(from.position), false),
        Mutation::SwordBluntToward(side) => (step == side.step(), false),
        _ => (false, false),
    };
    if is_wall && (!breaks_walls || is_blunt) {
        return None;
    }
    let keeps_sword = from.armed && (is_wall || !matches!(board.mutation, Mutation::SwordDropped));
    let hours = match board.mutation {
        Mutation::WallsTakeHours(hours) if is_wall => hours,
        _ => 1,
    };
    Some(State {
        position,
        hours: from.hours + hours,
        armed: method == Method::States && (keeps_sword || board.has_sword_at(position)),
        wear: from.wear + u16::from(wears),
    })
}
