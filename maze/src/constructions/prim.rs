use super::{Construction, Placement};
use crate::{Direction, Maze, Rng, Size};

pub(super) const PRIM: Construction = Construction {
    name: "prim",
    summary: "Grows from one room by joining a random room on its edge: many short dead ends",
    placement: Placement::Fair,
    loop_free: true,
    carve,
};

fn carve(size: Size, rng: &mut Rng) -> Maze {
    let mut maze = Maze::walled(size);
    let (mut joined, mut listed) = (vec![false; size.area()], vec![false; size.area()]);
    let mut frontier = vec![size.room(rng.below(size.area()))];
    listed[size.index(frontier[0])] = true;
    while !frontier.is_empty() {
        let room = frontier.swap_remove(rng.below(frontier.len()));
        let around = Direction::ALL.into_iter().filter_map(|side| Some((side, size.neighbour(room, side)?)));
        if let Some((side, _)) = rng.pick(around.clone().filter(|&(_, next)| joined[size.index(next)])) {
            maze.open(room, side);
        }
        joined[size.index(room)] = true;
        frontier.extend(
            around
                .map(|(_, next)| next)
                .filter(|&next| !std::mem::replace(&mut listed[size.index(next)], true)),
        );
    }
    maze
}
