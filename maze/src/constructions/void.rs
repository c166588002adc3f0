use super::{Construction, Placement};
use crate::{Direction, Maze, Rng, Size};

pub(super) const VOID: Construction = Construction {
    name: "void",
    summary: "One open hall inside the outer wall",
    placement: Placement::Fair,
    loop_free: false,
    carve,
};

fn carve(size: Size, _: &mut Rng) -> Maze {
    let mut maze = Maze::walled(size);
    for room in size.rooms() {
        maze.open(room, Direction::Right);
        maze.open(room, Direction::Down);
    }
    maze
}
