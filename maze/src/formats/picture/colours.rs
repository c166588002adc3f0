//! What the colours of a picture stand for.

use super::count_colours;
use super::decode::{Image, Rgb, distance};
use super::write::GOAL_COLOUR;
use crate::formats::ParseError;
use crate::formats::ends::{Chosen, Ends};
use crate::{Room, Size};

/// Two colours that are closer than this count as one.
const SIMILAR: f64 = 60.0;

/// One of the two main colours of a picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shade {
    Dark,
    Light,
}

impl Shade {
    pub(super) fn parse(name: &str) -> Result<Self, ParseError> {
        match name.to_ascii_lowercase().as_str() {
            "dark" | "black" => Ok(Self::Dark),
            "light" | "white" => Ok(Self::Light),
            _ => Err(ParseError::of_file(format!("for a picture, --wall is dark or light, not {name:?}"))),
        }
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Dark => "dark",
            Self::Light => "light",
        }
    }

    pub(super) const fn opposite(self) -> Self {
        match self {
            Self::Dark => Self::Light,
            Self::Light => Self::Dark,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ColourClass {
    Main(Shade),
    Green,
    Red,
    /// The red of the goals in the tiles that `maze` writes.
    OwnGoal,
    Other,
}

pub(super) struct Colours {
    /// For each colour of the palette.
    classes: Vec<ColourClass>,
    /// Whether edges are smoothed, so that they can lie a pixel off.
    pub(super) is_blurred: bool,
    pub(super) light_share: f64,
}

impl Colours {
    pub(super) fn measure(image: &Image) -> Result<Self, ParseError> {
        let counts = count_colours(image);
        let colours = || image.palette.iter().copied().zip(counts.iter().copied());
        // A drawn route can cover more of a small maze than the floor does.
        let weight = |&(colour, count): &(Rgb, usize)| {
            if hue_of(colour) == ColourClass::Other { 4 * count } else { count }
        };
        let most_frequent = |wanted: &dyn Fn(Rgb) -> bool| {
            colours().filter(|&(colour, _)| wanted(colour)).max_by_key(weight).map(|(colour, _)| colour)
        };
        let (dark, light) = if image.is_own_tiles {
            ([0; 3], [255; 3])
        } else {
            let first = most_frequent(&|_| true).unwrap_or_default();
            let second = most_frequent(&|colour| brightness(colour).abs_diff(brightness(first)) >= 40)
                .ok_or_else(|| {
                    ParseError::of_file("the picture shows no maze: it has no dark and light parts")
                })?;
            if brightness(first) < brightness(second) { (first, second) } else { (second, first) }
        };
        let share = |wanted: &dyn Fn(Rgb) -> bool| {
            let pixels: usize = colours().filter(|&(colour, _)| wanted(colour)).map(|(_, count)| count).sum();
            pixels as f64 / image.pixels.len() as f64
        };
        let is_main = |colour: Rgb| distance(colour, dark).min(distance(colour, light)) < SIMILAR;
        let class = |colour: Rgb| class_of(colour, dark, light);
        let is_blend = |colour: Rgb| !is_main(colour) && matches!(class(colour), ColourClass::Main(_));
        if !image.is_own_tiles && (share(&is_main) < 0.5 || share(&is_blend) > 0.4) {
            return Err(ParseError::of_file(
                "the picture shows no maze that can be read: it needs one colour for walls and one for floors",
            ));
        }
        Ok(Self {
            classes: image.palette.iter().copied().map(class).collect(),
            is_blurred: share(&is_blend) > 0.005,
            light_share: share(&|colour| class(colour) == ColourClass::Main(Shade::Light)),
        })
    }

    /// Whether each colour of the palette is of this shade.
    pub(super) fn having(&self, shade: Shade) -> [bool; 256] {
        std::array::from_fn(|index| self.classes.get(index) == Some(&ColourClass::Main(shade)))
    }

    /// One green room is the start, and one red room the goal. More of a colour are a drawn path.
    pub(super) fn find_marks(&self, size: Size, colour: impl Fn(Room) -> u8) -> Ends {
        let rooms = |class: ColourClass, limit: usize| -> Vec<Room> {
            let candidates = size.rooms().take(if self.classes.contains(&class) { size.area() } else { 0 });
            candidates.filter(|&room| self.classes[usize::from(colour(room))] == class).take(limit).collect()
        };
        let single = |class: ColourClass| Some(rooms(class, 2)).filter(|rooms| rooms.len() == 1);
        let own_goals = Some(rooms(ColourClass::OwnGoal, usize::MAX)).filter(|rooms| !rooms.is_empty());
        Ends {
            start: single(ColourClass::Green).map(|rooms| Chosen::new(rooms[0], "marked green")),
            goals: own_goals
                .or_else(|| single(ColourClass::Red))
                .map(|rooms| Chosen::new(rooms, "marked red")),
            ..Ends::default()
        }
    }
}

fn brightness([red, green, blue]: Rgb) -> u32 {
    (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10
}

fn class_of(colour: Rgb, dark: Rgb, light: Rgb) -> ColourClass {
    // A blend of the two main colours lies on the line between them.
    let (to_dark, to_light) = (distance(colour, dark), distance(colour, light));
    let is_blend = to_dark + to_light < distance(dark, light) + SIMILAR / 4.0;
    if is_blend || to_dark.min(to_light) < SIMILAR {
        return ColourClass::Main(if to_dark < to_light { Shade::Dark } else { Shade::Light });
    }
    hue_of(colour)
}

fn hue_of(colour: Rgb) -> ColourClass {
    let [red, green, blue] = colour.map(i32::from);
    match colour {
        GOAL_COLOUR => ColourClass::OwnGoal,
        _ if green > red.max(blue) + 50 => ColourClass::Green,
        _ if red > green.max(blue) + 90 => ColourClass::Red,
        _ => ColourClass::Other,
    }
}
