//! The six flavours of 2015: three ways to choose a door, times two ways out of a dead end.

use labyrinth_maze::{Direction, Directions, Rng};

use super::Flavour;
use super::nearest::Nearest;
use crate::strategy::CloneStrategy;
use crate::{Map, RoomId, Strategy};

pub(super) const SAME_DIRECTION: Flavour = Flavour {
    name: "samedirection",
    summary: "Keeps going the same way if he can; when stuck, goes to the nearest new room",
    learns: false,
    strategy: || Simple::boxed(straight_on, Retreat::Shortest(Nearest::default())),
};

pub(super) const RANDOM: Flavour = Flavour {
    name: "random",
    summary: "Picks a new room at random; when stuck, goes to the nearest new room",
    learns: false,
    strategy: || Simple::boxed(at_random, Retreat::Shortest(Nearest::default())),
};

pub(super) const MOSTLY_RIGHT: Flavour = Flavour {
    name: "mostlyright",
    summary: "Tries top, right, bottom, left; when stuck, goes to the nearest new room",
    learns: false,
    strategy: || Simple::boxed(clockwise, Retreat::Shortest(Nearest::default())),
};

pub(super) const CLASSIC_SAME_DIRECTION: Flavour = Flavour {
    name: "classicsamedirection",
    summary: "As samedirection, but steps back one room at a time",
    learns: false,
    strategy: || Simple::boxed(straight_on, Retreat::StepBack),
};

pub(super) const CLASSIC_RANDOM: Flavour = Flavour {
    name: "classicrandom",
    summary: "As random, but steps back one room at a time",
    learns: false,
    strategy: || Simple::boxed(at_random, Retreat::StepBack),
};

pub(super) const CLASSIC_MOSTLY_RIGHT: Flavour = Flavour {
    name: "classicmostlyright",
    summary: "As mostlyright, but steps back one room at a time",
    learns: false,
    strategy: || Simple::boxed(clockwise, Retreat::StepBack),
};

/// Chooses among unexplored doors, given the direction of the last step.
type ChooseDoor = fn(Directions, Option<Direction>, &mut Rng) -> Option<Direction>;

fn straight_on(doors: Directions, heading: Option<Direction>, rng: &mut Rng) -> Option<Direction> {
    heading.filter(|&ahead| doors.contains(ahead)).or_else(|| rng.pick(doors.iter()))
}

fn at_random(doors: Directions, _: Option<Direction>, rng: &mut Rng) -> Option<Direction> {
    rng.pick(doors.iter())
}

fn clockwise(doors: Directions, _: Option<Direction>, _: &mut Rng) -> Option<Direction> {
    doors.iter().next()
}

#[derive(Clone)]
enum Retreat {
    Shortest(Nearest),
    StepBack,
}

#[derive(Clone)]
struct Simple {
    choose_door: ChooseDoor,
    retreat: Retreat,
}

impl Simple {
    fn boxed(choose_door: ChooseDoor, retreat: Retreat) -> Box<dyn CloneStrategy> {
        Box::new(Self { choose_door, retreat })
    }
}

impl Strategy for Simple {
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        let fork = match &mut self.retreat {
            Retreat::Shortest(nearest) => nearest.find(map, route),
            Retreat::StepBack => step_back(map, route),
        };
        let heading = route.last().copied().or(map.heading());
        match fork.and_then(|room| (self.choose_door)(map.unexplored(room), heading, rng)) {
            Some(door) => route.push(door),
            None => route.clear(),
        }
    }
}

fn step_back(map: &Map, route: &mut Vec<Direction>) -> Option<RoomId> {
    let mut room = map.here();
    while map.unexplored(room).is_empty() {
        let back = map.way_back(room)?;
        route.push(back);
        room = map.beyond(room, back)?;
    }
    Some(room)
}
