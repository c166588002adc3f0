//! Writing a maze as tiles.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::formats::WriteError;
use crate::formats::border::Border;
use crate::formats::ends::Ends;
use crate::{MarkedMaze, Maze, Room, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tile {
    Wall,
    Floor,
    Route,
    Start,
    Goal,
}

/// A maze as tiles. A tile grid stays as it is, and any other maze gets a tile for each wall and post.
pub(crate) struct TileView<'a> {
    maze: Cow<'a, Maze>,
    start: Room,
    goals: Vec<Room>,
    /// Row by row from the top.
    pub(crate) tiles: Vec<Tile>,
}

impl<'a> TileView<'a> {
    /// The start and the goals are not marked yet.
    pub(crate) fn new(marked: &'a MarkedMaze, route: Option<&Route>) -> Result<Self, WriteError> {
        let (maze, scale) = match marked.maze() {
            grid if grid.is_tile_grid() => (Cow::Borrowed(grid), 1),
            rooms => (Cow::Owned(rooms.to_tiles().map_err(|_| WriteError::TooManyTiles(rooms.size()))?), 2),
        };
        let tile_of = |room: Room| Room::new(scale * (room.x + 1) - 1, scale * (room.y + 1) - 1);
        let size = maze.size();
        let mut tiles = Vec::with_capacity(size.area());
        tiles.extend(maze.solid_flags().map(|solid| if solid { Tile::Wall } else { Tile::Floor }));
        let rooms = route.into_iter().flat_map(Route::rooms).take_while(|&room| marked.size().contains(room));
        let mut previous = None;
        for tile in rooms.map(tile_of) {
            let from: Room = previous.replace(tile).unwrap_or(tile);
            // With a tile for each wall, the door between two rooms is on the route too.
            let door = Room::new(from.x.midpoint(tile.x), from.y.midpoint(tile.y));
            tiles[size.index(door)] = Tile::Route;
            tiles[size.index(tile)] = Tile::Route;
        }
        let goals = marked.goals().iter().copied().map(tile_of).collect();
        Ok(Self { maze, start: tile_of(marked.start()), goals, tiles })
    }

    pub(crate) fn width(&self) -> usize {
        self.maze.size().width() as usize
    }

    pub(crate) fn mark_ends(&mut self) {
        let size = self.maze.size();
        self.goals.iter().for_each(|&goal| self.tiles[size.index(goal)] = Tile::Goal);
        self.tiles[size.index(self.start)] = Tile::Start;
    }

    /// Whether a reader would choose this start and these goals without any marks.
    pub(crate) fn are_ends_implied(&self) -> bool {
        let border = Border::of_tiles(&self.maze);
        if !border.is_wall() {
            return false;
        }
        let ends = Ends { gaps: border.into_gaps(), ..Ends::default() };
        let read = ends.apply(self.maze.clone().into_owned(), None, "");
        read.is_ok_and(|read| read.maze.start() == self.start && read.maze.goals() == self.goals)
    }

    pub(crate) fn write_text(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.mark_ends();
        let mut line = Vec::new();
        for row in self.tiles.chunks(self.width()) {
            line.clear();
            line.extend(row.iter().map(|&tile| b"#.oSE"[tile as usize]));
            line.push(b'\n');
            out.write_all(&line)?;
        }
        Ok(())
    }

    /// Programs expect only numbers, so letters are written only where they are needed.
    pub(crate) fn write_csv(mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.are_ends_implied() {
            self.mark_ends();
        }
        let mut line = Vec::new();
        for row in self.tiles.chunks(self.width()) {
            line.clear();
            line.extend(row.iter().flat_map(|&tile| [b"100SE"[tile as usize], b',']));
            line.pop();
            line.push(b'\n');
            out.write_all(&line)?;
        }
        Ok(())
    }
}
