//! The observation for a language model. Policies are trained on these words, so they never change.

use labyrinth_icarus::{Map, Offset};

use crate::observer::Event;

pub(crate) fn describe(event: Event, map: &Map) -> String {
    let happened = match event {
        Event::Woke => "You wake up in a maze".to_owned(),
        Event::Moved(direction) => format!("You moved {direction}"),
        Event::Bumped(direction) => format!("You tried to move {direction} and hit a wall"),
        Event::NamedNoMove => "Your reply named no move".to_owned(),
        Event::Won(direction) => return format!("You moved {direction} and found the treasure."),
    };
    format!("{happened}. You are {}. You can go {}.", position(map.offset(map.here())), doors(map))
}

pub(crate) fn position(offset: Offset) -> String {
    let distance = |rooms: i32, [negative, positive]: [&str; 2]| {
        let side = if rooms < 0 { negative } else { positive };
        match rooms.abs() {
            0 => None,
            1 => Some(format!("1 room {side}")),
            rooms => Some(format!("{rooms} rooms {side}")),
        }
    };
    match (distance(offset.x, ["left of", "right of"]), distance(offset.y, ["above", "below"])) {
        (Some(across), Some(down)) => format!("{across} and {down} the start"),
        (Some(only), None) | (None, Some(only)) => format!("{only} the start"),
        (None, None) => "at the start".to_owned(),
    }
}

fn doors(map: &Map) -> String {
    let unexplored = map.unexplored(map.here());
    let describe = |door| format!("{door} ({})", if unexplored.contains(door) { "new" } else { "visited" });
    let doors: Vec<_> = map.walls(map.here()).doors().iter().map(describe).collect();
    match doors.as_slice() {
        [] => "nowhere".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}
