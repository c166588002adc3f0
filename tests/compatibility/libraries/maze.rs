//! `labyrinth-maze`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::Path;
use std::str::FromStr;

use labyrinth_maze::formats::{
    Format, LineError, MAX_FILE_BYTES, ParseError, ReadError, WriteError, Writer, parse, read_courses,
    read_from, read_puzzles,
};
use labyrinth_maze::{
    Construction, Course, Direction, Directions, Distances, Event, Maze, Puzzle, PuzzleError, Recipe, Rng,
    Room, Seed, Size, SizeError, Statistics, UnknownName, Unsolvable, WallError, Walls, Way, find_by_name,
};

use super::*;

implements!(Construction: Send + Sync + Clone + Copy + Default + FromStr<Err = UnknownName> + PartialEq + Eq + Debug + Display);
fn construction_all() -> impl Iterator<Item = Construction> + Clone {
    Construction::all()
}
const fn construction_name(this: Construction) -> &'static str {
    this.name()
}
const fn construction_summary(this: Construction) -> &'static str {
    this.summary()
}
fn construction_is_fair(this: Construction) -> bool {
    this.is_fair()
}
const fn construction_is_loop_free(this: Construction) -> bool {
    this.is_loop_free()
}
fn construction_most_rooms(this: Construction) -> usize {
    this.most_rooms()
}

implements!(Course: Send + Sync + Clone + Debug + PartialEq + Eq + From<Puzzle>);
fn course_corner_to_corner(maze: Maze) -> Course {
    Course::corner_to_corner(maze)
}
fn course_micromouse(maze: Maze) -> Course {
    Course::micromouse(maze)
}
fn course_with_start(this: Course, start: Room) -> Result<Course, PuzzleError> {
    this.with_start(start)
}
fn course_with_goals(this: Course, goals: Vec<Room>) -> Result<Course, PuzzleError> {
    this.with_goals(goals)
}
const fn course_maze(this: &Course) -> &Maze {
    this.maze()
}
const fn course_size(this: &Course) -> Size {
    this.size()
}
const fn course_start(this: &Course) -> Room {
    this.start()
}
fn course_goals(this: &Course) -> &[Room] {
    this.goals()
}
fn course_solve(this: &Course) -> Result<Way, Unsolvable> {
    this.solve()
}
fn course_into_puzzle(this: Course) -> Result<Puzzle, Unsolvable> {
    this.into_puzzle()
}

implements!(Direction: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display);
fn variants_of_direction(this: Direction) {
    match this {
        Direction::Up => {}
        Direction::Right => {}
        Direction::Down => {}
        Direction::Left => {}
    }
}
const _: [Direction; 4] = Direction::ALL;
const fn direction_opposite(this: Direction) -> Direction {
    this.opposite()
}
const fn direction_offset(this: Direction) -> (i32, i32) {
    this.offset()
}
const fn direction_name(this: Direction) -> &'static str {
    this.name()
}
const fn direction_letter(this: Direction) -> char {
    this.letter()
}
fn direction_from_name(name: &str) -> Option<Direction> {
    Direction::from_name(name)
}
fn direction_from_letter(letter: char) -> Option<Direction> {
    Direction::from_letter(letter)
}
fn direction_spell(moves: &[Direction]) -> String {
    Direction::spell(moves)
}
fn direction_read(letters: &str) -> Result<Vec<Direction>, char> {
    Direction::read(letters)
}
implements!(Directions: FromIterator<Direction>);
implements!(Walls: FromIterator<Direction>);

implements!(Directions: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + FromIterator<Direction>);
const fn directions_contains(this: Directions, direction: Direction) -> bool {
    this.contains(direction)
}
const fn directions_with(this: Directions, direction: Direction) -> Directions {
    this.with(direction)
}
const fn directions_without(this: Directions, direction: Direction) -> Directions {
    this.without(direction)
}
const fn directions_len(this: Directions) -> usize {
    this.len()
}
const fn directions_is_empty(this: Directions) -> bool {
    this.is_empty()
}
fn directions_iter(this: Directions) -> impl Iterator<Item = Direction> + Clone {
    this.iter()
}

implements!(Distances: Send + Sync + Clone + Debug);
fn distances_to(this: &Distances, room: Room) -> Option<u32> {
    this.to(room)
}
fn distances_reached(this: &Distances) -> impl Iterator<Item = (Room, u32)> + '_ {
    this.reached()
}
fn distances_furthest(this: &Distances) -> (Room, u32) {
    this.furthest()
}
fn distances_depth_first_score(this: &Distances) -> f64 {
    this.depth_first_score()
}

implements!(Event: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_event(this: Event) {
    match this {
        Event::Cleared => {}
        Event::Opened(a, b) => drop(Event::Opened(is::<Room>(a), is::<Direction>(b))),
        Event::Closed(a, b) => drop(Event::Closed(is::<Room>(a), is::<Direction>(b))),
        Event::Marked(a) => drop(Event::Marked(is::<Room>(a))),
        Event::Unmarked(a) => drop(Event::Unmarked(is::<Room>(a))),
        _ => {}
    }
}

implements!(Maze: Send + Sync + Clone + Debug + PartialEq + Eq + Hash);
fn maze_walled(size: Size) -> Maze {
    Maze::walled(size)
}
fn maze_from_walls(size: Size, walls: impl IntoIterator<Item = Walls>) -> Result<Maze, WallError> {
    Maze::from_walls(size, walls)
}
const fn maze_size(this: &Maze) -> Size {
    this.size()
}
fn maze_walls(this: &Maze, room: Room) -> Walls {
    this.walls(room)
}
fn maze_step(this: &Maze, room: Room, direction: Direction) -> Option<Room> {
    this.step(room, direction)
}
fn maze_open(this: &mut Maze, room: Room, direction: Direction) {
    this.open(room, direction)
}
fn maze_close(this: &mut Maze, room: Room, direction: Direction) {
    this.close(room, direction)
}
fn maze_distances(this: &Maze, start: Room) -> Distances {
    this.distances(start)
}
fn maze_shortest_way(this: &Maze, start: Room, goals: &[Room]) -> Option<Way> {
    this.shortest_way(start, goals)
}

implements!(Puzzle: Send + Sync + FromStr<Err = LineError> + Display + Clone + Debug + PartialEq + Eq + Hash);
fn puzzle_new(maze: Maze, start: Room, treasure: Room) -> Result<Puzzle, PuzzleError> {
    Puzzle::new(maze, start, treasure)
}
const fn puzzle_maze(this: &Puzzle) -> &Maze {
    this.maze()
}
const fn puzzle_start(this: &Puzzle) -> Room {
    this.start()
}
const fn puzzle_treasure(this: &Puzzle) -> Room {
    this.treasure()
}
implements!(Course: From<Puzzle>);

implements!(PuzzleError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_puzzle_error(this: PuzzleError) {
    match this {
        PuzzleError::Outside(a, b) => drop(PuzzleError::Outside(is::<Room>(a), is::<Size>(b))),
        PuzzleError::Unreachable(a, b) => drop(PuzzleError::Unreachable(is::<Room>(a), is::<Room>(b))),
        _ => {}
    }
}

implements!(Recipe: Send + Sync + Clone + Copy + Debug + PartialEq);
const fn recipe_new(construction: Construction, size: Size) -> Recipe {
    Recipe::new(construction, size)
}
const fn recipe_braided(this: Recipe, share: f64) -> Recipe {
    this.braided(share)
}
const fn recipe_construction(this: &Recipe) -> Construction {
    this.construction()
}
const fn recipe_size(this: &Recipe) -> Size {
    this.size()
}
const fn recipe_braid(this: &Recipe) -> f64 {
    this.braid()
}
fn recipe_is_loop_free(this: &Recipe) -> bool {
    this.is_loop_free()
}
fn recipe_maze(this: &Recipe, seed: Seed) -> Maze {
    this.maze(seed)
}
fn recipe_puzzle(this: &Recipe, seed: Seed) -> Puzzle {
    this.puzzle(seed)
}
fn recipe_watch(this: &Recipe, seed: Seed, watcher: impl FnMut(Event)) -> Maze {
    this.watch(seed, watcher)
}
fn recipe_maze_with_progress(this: &Recipe, seed: Seed, progress: impl FnMut(usize)) -> Maze {
    this.maze_with_progress(seed, progress)
}
fn recipe_puzzle_with_progress(this: &Recipe, seed: Seed, progress: impl FnMut(usize)) -> Puzzle {
    this.puzzle_with_progress(seed, progress)
}

implements!(Rng: Send + Sync + Clone + Debug);
fn rng_bits(this: &mut Rng) -> u64 {
    this.bits()
}
fn rng_below(this: &mut Rng, bound: usize) -> usize {
    this.below(bound)
}
fn rng_fraction(this: &mut Rng) -> f64 {
    this.fraction()
}
fn rng_pick<T>(this: &mut Rng, choices: impl Iterator<Item = T> + Clone) -> Option<T> {
    this.pick(choices)
}
fn rng_shuffle<T>(this: &mut Rng, items: &mut [T]) {
    this.shuffle(items)
}

implements!(Room: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + Display);
fn fields_of_room(this: &Room) {
    let _: &u32 = &this.x;
    let _: &u32 = &this.y;
}
fn build_room() -> Room {
    Room { x: any(), y: any() }
}
const fn room_new(x: u32, y: u32) -> Room {
    Room::new(x, y)
}

implements!(Seed: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + Display);
const fn seed_new(value: u64) -> Seed {
    Seed::new(value)
}
fn seed_secret() -> Seed {
    Seed::secret()
}
const fn seed_value(this: Seed) -> u64 {
    this.value()
}
fn seed_derive(this: Seed, purpose: &str, index: u64) -> Seed {
    this.derive(purpose, index)
}
fn seed_rng(this: Seed) -> Rng {
    this.rng()
}

implements!(Size: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + Display);
const _: u32 = Size::MAX_SIDE;
const _: Size = Size::CONTEST;
const fn size_new(width: u32, height: u32) -> Result<Size, SizeError> {
    Size::new(width, height)
}
const fn size_width(this: Size) -> u32 {
    this.width()
}
const fn size_height(this: Size) -> u32 {
    this.height()
}
const fn size_area(this: Size) -> usize {
    this.area()
}
const fn size_contains(this: Size, room: Room) -> bool {
    this.contains(room)
}
const fn size_index(this: Size, room: Room) -> usize {
    this.index(room)
}
const fn size_room(this: Size, index: usize) -> Room {
    this.room(index)
}
fn size_rooms(this: Size) -> impl Iterator<Item = Room> + Clone {
    this.rooms()
}
fn size_neighbour(this: Size, room: Room, direction: Direction) -> Option<Room> {
    this.neighbour(room, direction)
}

implements!(SizeError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_size_error(this: SizeError) {
    match this {
        SizeError::Empty(a, b) => drop(SizeError::Empty(is::<u32>(a), is::<u32>(b))),
        SizeError::TooLarge(a, b) => drop(SizeError::TooLarge(is::<u32>(a), is::<u32>(b))),
        _ => {}
    }
}

implements!(Statistics: Send + Sync + Clone + Debug + PartialEq);
fn fields_of_statistics(this: &Statistics) {
    let _: &usize = &this.dead_ends;
    let _: &usize = &this.loops;
    let _: &usize = &this.unreachable;
    let _: &u32 = &this.longest_way;
    let _: &bool = &this.longest_way_exact;
    let _: &Option<u32> = &this.solution;
    let _: &f64 = &this.score;
    let _: &f64 = &this.fair_score;
    let _: &bool = &this.scores_exact;
}
fn statistics_measure(course: &Course, walks: usize, seed: Seed) -> Statistics {
    Statistics::measure(course, walks, seed)
}

implements!(UnknownName: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);

implements!(Unsolvable: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);

implements!(WallError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_wall_error(this: WallError) {
    match this {
        WallError::Count(a, b) => drop(WallError::Count(is::<Size>(a), is::<usize>(b))),
        WallError::NotEnclosed(a, b) => drop(WallError::NotEnclosed(is::<Room>(a), is::<Direction>(b))),
        WallError::OneSided(a, b) => drop(WallError::OneSided(is::<Room>(a), is::<Room>(b))),
        _ => {}
    }
}

implements!(Walls: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + FromIterator<Direction>);
const _: Walls = Walls::ALL;
const _: Walls = Walls::NONE;
const fn walls_from_bits(bits: u8) -> Walls {
    Walls::from_bits(bits)
}
const fn walls_bits(this: Walls) -> u8 {
    this.bits()
}
const fn walls_has(this: Walls, side: Direction) -> bool {
    this.has(side)
}
const fn walls_doors(this: Walls) -> Directions {
    this.doors()
}

implements!(Way: Send + Sync + Clone + Debug + PartialEq + Eq);
const fn way_start(this: &Way) -> Room {
    this.start()
}
const fn way_end(this: &Way) -> Room {
    this.end()
}
fn way_moves(this: &Way) -> &[Direction] {
    this.moves()
}
fn way_steps(this: &Way) -> usize {
    this.steps()
}
fn way_rooms(this: &Way) -> impl Iterator<Item = Room> + '_ {
    this.rooms()
}

fn call_find_by_name<T>(
    kind: &'static str,
    given: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, UnknownName> {
    find_by_name(kind, given, choices)
}

implements!(Format: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_format(this: Format) {
    match this {
        Format::Text => {}
        Format::Unicode => {}
        Format::Mazes => {}
        Format::Num => {}
        Format::Maz => {}
        Format::Json => {}
        _ => {}
    }
}
const fn format_name(this: Format) -> &'static str {
    this.name()
}
fn format_check(this: Format, size: Size, count: u64, solved: bool) -> Result<(), WriteError> {
    this.check(size, count, solved)
}
fn format_keeps_start_and_goal(this: Format, course: &Course) -> bool {
    this.keeps_start_and_goal(course)
}
fn format_write(
    this: Format,
    course: &Course,
    way: Option<&Way>,
    out: impl std::io::Write,
) -> Result<(), WriteError> {
    this.write(course, way, out)
}

implements!(LineError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);

const _: u64 = MAX_FILE_BYTES;

implements!(ParseError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
const fn parse_error_line(this: &ParseError) -> Option<usize> {
    this.line()
}

implements!(ReadError: Send + Sync + Debug + std::error::Error + Display);

implements!(WriteError: Send + Sync + Debug + std::error::Error + Display + From<std::io::Error>);
fn variants_of_write_error(this: WriteError) {
    match this {
        WriteError::Size(a) => drop(WriteError::Size(is::<Size>(a))),
        WriteError::Several(a) => drop(WriteError::Several(is::<&'static str>(a))),
        WriteError::Solution(a) => drop(WriteError::Solution(is::<&'static str>(a))),
        WriteError::Unsolvable(a) => drop(WriteError::Unsolvable(is::<Unsolvable>(a))),
        WriteError::Io(a) => drop(WriteError::Io(is::<std::io::Error>(a))),
        _ => {}
    }
}

implements!(Writer<Vec<u8>>: Send + Sync + Debug);
const fn writer_new<W: std::io::Write>(format: Format, out: W) -> Writer<W> {
    Writer::new(format, out)
}
fn writer_write<W: std::io::Write>(
    this: &mut Writer<W>,
    course: &Course,
    way: Option<&Way>,
) -> Result<(), WriteError> {
    this.write(course, way)
}
const fn writer_stream<W: std::io::Write>(this: &mut Writer<W>) -> &mut W {
    this.stream()
}
fn writer_finish<W: std::io::Write>(this: Writer<W>) -> Result<(), WriteError> {
    this.finish()
}

fn call_formats_parse(bytes: &[u8]) -> Result<Vec<Course>, ParseError> {
    parse(bytes)
}

fn call_formats_read_courses(path: &Path) -> Result<Vec<Course>, ReadError> {
    read_courses(path)
}

fn call_formats_read_from(stream: impl std::io::Read, name: &str) -> Result<Vec<Course>, ReadError> {
    read_from(stream, name)
}

fn call_formats_read_puzzles(path: &Path) -> Result<Vec<Puzzle>, ReadError> {
    read_puzzles(path)
}
