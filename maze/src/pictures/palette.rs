//! The colours of every picture. None depends on telling red from green.

/// An index into the palette. In an SVG, a higher index is drawn on top of a lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Colour(pub(crate) u8);

const HEAT_LEVELS: u8 = 96;
const HEAT_STOPS: [[u8; 3]; 4] = [[255, 250, 214], [253, 204, 122], [243, 140, 128], [186, 124, 200]];

impl Colour {
    pub(crate) const BACKGROUND: Self = Self(0);
    /// A room that is not yet part of the maze, or that can't be reached.
    pub(crate) const UNREACHED: Self = Self(HEAT_LEVELS + 1);
    /// The frontier or the current walk.
    pub(crate) const MARK: Self = Self(HEAT_LEVELS + 2);
    pub(crate) const ROUTE: Self = Self(HEAT_LEVELS + 3);
    pub(crate) const WALL: Self = Self(HEAT_LEVELS + 4);
    /// The outline that separates the start and the goals from what lies under them.
    pub(crate) const OUTLINE: Self = Self(HEAT_LEVELS + 5);
    pub(crate) const START: Self = Self(HEAT_LEVELS + 6);
    pub(crate) const GOAL: Self = Self(HEAT_LEVELS + 7);
    /// In a frame of an animation, what stays as it was.
    pub(crate) const UNCHANGED: Self = Self(HEAT_LEVELS + 8);

    pub(crate) fn heat(steps: u32, most: u32) -> Self {
        Self(1 + (u64::from(steps) * u64::from(HEAT_LEVELS - 1) / u64::from(most.max(1))) as u8)
    }

    pub(crate) fn rgb(self) -> [u8; 3] {
        match self {
            Self::BACKGROUND | Self::OUTLINE | Self::UNCHANGED => [255, 255, 255],
            Self::UNREACHED => [196, 202, 212],
            Self::MARK => [255, 184, 64],
            Self::ROUTE | Self::START => [24, 94, 208],
            Self::WALL => [26, 30, 42],
            Self::GOAL => [214, 72, 16],
            Self(level) => {
                let span = usize::from(HEAT_LEVELS);
                let along = usize::from(level - 1) * (HEAT_STOPS.len() - 1);
                let (from, to, part) = (HEAT_STOPS[along / span], HEAT_STOPS[along / span + 1], along % span);
                [0, 1, 2].map(|c| {
                    ((usize::from(from[c]) * (span - part) + usize::from(to[c]) * part) / span) as u8
                })
            }
        }
    }

    /// The colour as SVG writes it, such as `#1a1e2a`.
    pub(crate) fn hex(self) -> String {
        let [red, green, blue] = self.rgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Red, green and blue of every colour, in order.
    pub(crate) fn table() -> Vec<u8> {
        (0..=Self::UNCHANGED.0).flat_map(|index| Self(index).rgb()).collect()
    }
}
