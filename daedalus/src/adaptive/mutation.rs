//! The small changes to a maze that `annealing` tries.

use labyrinth_maze::{Direction, Maze, Rng, Room};

/// A copy with a door more, a door less, or a door in another place.
pub(super) fn mutated(maze: &Maze, rng: &mut Rng) -> Maze {
    let (mut copy, size) = (maze.clone(), maze.size());
    let room = size.room(rng.below(size.area()));
    match rng.below(10) {
        0 => rng.pick(maze.walls(room).doors().iter()).into_iter().for_each(|side| copy.close(room, side)),
        1 => inner_wall(maze, room, rng).into_iter().for_each(|(side, _)| copy.open(room, side)),
        2..=6 => move_door(&mut copy, room, rng),
        _ => (0..2).for_each(|_| move_door(&mut copy, room, rng)),
    }
    copy
}

/// Opens a wall of `room`, and closes a door of the loop that this makes. So all rooms stay connected.
fn move_door(maze: &mut Maze, room: Room, rng: &mut Rng) {
    let Some((side, behind)) = inner_wall(maze, room, rng) else { return };
    let Some(route) = maze.shortest_route(room, &[behind]) else { return };
    let doors: Vec<_> = route.rooms().zip(route.moves().iter().copied()).collect();
    // A door beside the new one changes the walks least.
    let (owner, door) = doors[[0, doors.len() - 1, rng.below(doors.len())][rng.below(3)]];
    maze.open(room, side);
    maze.close(owner, door);
}

/// A wall of `room` that is not the outer wall, and the room behind it.
fn inner_wall(maze: &Maze, room: Room, rng: &mut Rng) -> Option<(Direction, Room)> {
    let walls = Direction::ALL.into_iter().filter(|&side| maze.walls(room).has(side));
    rng.pick(walls.filter_map(|side| Some((side, maze.size().neighbour(room, side)?))))
}
