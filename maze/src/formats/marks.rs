//! The letters, symbols and colours in the rooms of a maze, and which of them are its ends.

use std::collections::HashSet;

use super::ends::{Chosen, Ends};
use crate::{Room, Size};

/// In order of preference.
const STARTS: [&str; 4] = ["S", "A", "P", "green"];
const GOALS: [&str; 6] = ["G", "E", "B", "F", "X", "red"];
/// These mark goals in any number of places. Other marks are then a drawn path, or a kind of floor.
const REPEATABLE: [&str; 2] = ["G", "E"];
/// With more different marks than this, they are labels, and only single letters are still noted.
const MAX_KINDS: usize = 16;
/// No spot covers more rooms than this.
pub(super) const MAX_SPOT_ROOMS: usize = 400;

/// Whether the letter is usual for a start or a goal.
pub(super) fn is_mark(letter: u8) -> bool {
    STARTS.iter().chain(&GOALS).any(|name| name.as_bytes() == [letter.to_ascii_uppercase()])
}

/// `S` for a word that names a start, and `E` for one that names a goal.
pub(super) fn letter_for_word(word: &str) -> Option<char> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "start" | "begin" | "enter" | "entry" | "entrance" | "source" => Some('S'),
        "out" | "end" | "exit" | "goal" | "goals" | "finish" | "target" | "destination" => Some('E'),
        _ => None,
    }
}

struct Mark {
    name: String,
    rooms: Vec<Room>,
    /// The number of separate spots. It is `None` if some rooms form a path or another loose shape.
    spots: Option<usize>,
}

#[derive(Default)]
pub(super) struct Marks {
    list: Vec<Mark>,
    /// In a picture, a path may be drawn over the mark at which it begins.
    is_picture: bool,
}

impl Marks {
    #[cfg(feature = "pictures")]
    pub(super) fn of_picture() -> Self {
        Self { is_picture: true, ..Self::default() }
    }

    /// Letters count in any case.
    pub(super) fn add_all(&mut self, name: &str, rooms: impl IntoIterator<Item = Room>) {
        let is_letter = name.len() == 1;
        let index = self.list.iter().position(|mark| mark.name.eq_ignore_ascii_case(name));
        if index.is_none() && (is_letter || self.list.len() <= MAX_KINDS) {
            let name = if is_letter { name.to_ascii_uppercase() } else { name.to_owned() };
            self.list.push(Mark { name, rooms: Vec::from_iter(rooms), spots: None });
        } else if let Some(mark) = index.map(|index| &mut self.list[index]) {
            let last = mark.rooms.last().copied();
            mark.rooms.extend(rooms.into_iter().filter(|&room| Some(room) != last));
        }
    }

    pub(super) fn rooms(&self, name: &str) -> &[Room] {
        self.find(name).map_or(&[], |mark| &mark.rooms)
    }

    /// Drops the marks that stand in all of these rooms, since they draw the route between them.
    pub(super) fn remove_route(&mut self, start: Room, goals: &[Room]) {
        let is_route =
            |mark: &Mark| mark.rooms.contains(&start) && goals.iter().any(|goal| mark.rooms.contains(goal));
        self.list.retain(|mark| !is_route(mark) || STARTS.contains(&mark.name.as_str()) || mark.name == "G");
    }

    /// Whether every letter is a usual one for an end.
    pub(super) fn has_only_ends(&self) -> bool {
        self.list
            .iter()
            .all(|mark| !matches!(mark.name.as_bytes(), &[letter @ b'A'..=b'Z'] if !is_mark(letter)))
    }

    /// `gaps` holds a room at each gap in the outer wall.
    pub(super) fn into_ends(mut self, size: Size, gaps: Vec<Room>) -> Ends {
        let are_labels = self.are_labels(size);
        self.remove_series();
        self.count_spots();
        let mut ends = Ends { gaps, ..Ends::default() };
        if self.find("S").is_some_and(|mark| mark.spots != Some(1)) {
            ends.notes
                .push("S appears more than once, so it is not the start: choose with --start".to_owned());
        }
        let (start, goal) = self.usual_pair();
        ends.start = start.and_then(|name| self.take(name));
        ends.goals = goal.and_then(|name| self.take(name));
        if are_labels {
            return ends;
        }
        self.take_unusual(&mut ends);

        for mark in self.list {
            match mark.spots {
                Some(1..=3) => ends.unexplained.push((mark.name, mark.rooms[0])),
                None if self.is_picture => ends.paths.push((mark.name, mark.rooms)),
                _ => {}
            }
        }
        ends
    }

    fn find(&self, name: &str) -> Option<&Mark> {
        self.list.iter().find(|mark| mark.name == name)
    }

    fn take(&mut self, name: &str) -> Option<Chosen> {
        let mark = self.list.remove(self.list.iter().position(|mark| mark.name == name)?);
        Some(Chosen::new(mark.rooms, format!("marked {name}")))
    }

    /// A, B, C and so on are labels. So are 1, 2 and 3.
    fn remove_series(&mut self) {
        let letters: Vec<String> = ('A'..='Z').map(String::from).collect();
        let numbers = |first: usize| (first..=2 * MAX_KINDS).map(|number| number.to_string()).collect();
        for mut series in [letters, numbers(0), numbers(1)] {
            series.truncate(series.iter().take_while(|name| self.find(name).is_some()).count());
            self.list.retain(|mark| series.len() < 3 || !series.contains(&mark.name));
        }
    }

    /// Whether many different marks stand in many of the rooms.
    fn are_labels(&self, size: Size) -> bool {
        let rooms: usize = self.list.iter().map(|mark| mark.rooms.len()).sum();
        self.list.len() > MAX_KINDS || self.list.len() > 4 && 3 * rooms > size.area() && !self.is_picture
    }

    fn count_spots(&mut self) {
        let singles: Vec<Room> =
            self.list.iter().filter(|mark| mark.rooms.len() == 1).map(|mark| mark.rooms[0]).collect();
        for mark in self.list.iter_mut().filter(|mark| mark.rooms.len() <= MAX_SPOT_ROOMS) {
            let groups = groups(&mark.rooms);
            // A few X in a line from the start are the beginning of a path.
            let is_trail = mark.name == "X"
                && mark.rooms.len() > 1
                && mark.rooms.iter().any(|&room| singles.iter().any(|&other| touch(room, other)));
            mark.spots = (!is_trail && groups.iter().all(|group| is_spot(group))).then_some(groups.len());
        }
    }

    /// The names of the start and the goal, as far as they are usual ones.
    fn usual_pair(&self) -> (Option<&'static str>, Option<&'static str>) {
        let is_single = |name: &str| self.find(name).is_some_and(|mark| mark.spots == Some(1));
        let is_goal = |name: &str| is_single(name) || REPEATABLE.contains(&name) && self.find(name).is_some();
        let singles = self.list.iter().filter(|mark| mark.spots == Some(1)).count();
        match STARTS.into_iter().find(|name| is_single(name)) {
            Some("A") if is_single("B") => (Some("A"), Some("B")),
            // Entrance and exit.
            None if is_single("E") && is_single("X") => (Some("E"), Some("X")),
            // Red is the goal only against green.
            None if is_single("red") && singles == 2 => (None, None),
            start => (start, GOALS.into_iter().find(|name| is_goal(name))),
        }
    }

    /// Takes any other marks, if there are exactly as many spots as ends are missing.
    fn take_unusual(&mut self, ends: &mut Ends) {
        let missing = usize::from(ends.start.is_none()) + usize::from(ends.goals.is_none());
        let with_spots = |count: usize| self.list.iter().filter(move |mark| mark.spots == Some(count));
        let mut singles: Vec<&Mark> = with_spots(1).collect();
        // The smaller of two digits is the start, and otherwise the first in reading order.
        let are_digits = singles.iter().all(|mark| mark.name.parse::<u8>().is_ok());
        singles.sort_by_key(|mark| (are_digits.then(|| mark.name.clone()), mark.rooms[0].y, mark.rooms[0].x));
        let mut names: Vec<String> = singles.iter().map(|mark| mark.name.clone()).collect();
        let doubles: Vec<String> = with_spots(2).map(|mark| mark.name.clone()).collect();

        if names.len() == missing || names.len() == 1 && missing == 2 && ends.gaps.len() == 1 {
            if ends.goals.is_none() {
                ends.goals = names.pop().and_then(|name| self.take(&name));
            }
            if ends.start.is_none() {
                ends.start = names.pop().and_then(|name| self.take(&name));
            }
        } else if let ([], [name], 2) = (&names[..], &doubles[..], missing)
            && name != "S"
            && let Some(both) = self.take(name)
        {
            let mut spots =
                groups(&both.rooms).into_iter().map(|rooms| Chosen::new(rooms, both.reason.clone()));
            (ends.start, ends.goals) = (spots.next(), spots.next());
        }
    }
}

pub(super) const fn touch(one: Room, other: Room) -> bool {
    one.x.abs_diff(other.x) <= 1 && one.y.abs_diff(other.y) <= 1
}

/// The rooms in groups of neighbours, in the order of their first rooms.
fn groups(rooms: &[Room]) -> Vec<Vec<Room>> {
    let mut remaining: HashSet<Room> = rooms.iter().copied().collect();
    let mut groups = Vec::new();
    for &first in rooms {
        let (mut group, mut next) = (Vec::from_iter(remaining.take(&first)), 0);
        while let Some(&Room { x, y }) = group.get(next) {
            let neighbours = [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)];
            group.extend(neighbours.into_iter().filter_map(|(x, y)| remaining.take(&Room::new(x, y))));
            next += 1;
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}

/// Whether the rooms fill a short rectangle or a disc, as a mark does and a path does not.
fn is_spot(rooms: &[Room]) -> bool {
    let extent = |along: fn(&Room) -> u32| {
        let values = rooms.iter().map(along);
        (values.clone().max().unwrap_or(0) - values.min().unwrap_or(0) + 1) as usize
    };
    let (width, height) = (extent(|room| room.x), extent(|room| room.y));
    let (short, long) = (width.min(height), width.max(height));
    long <= 4 * short
        && (rooms.len() == width * height || short >= 3 && 10 * rooms.len() >= 7 * width * height)
}
