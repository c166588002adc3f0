//! Sorting the pixels of a picture into dark, light and other colours, by linear unmixing: a pixel is
//! taken as a blend of the two main colours and at most one other.

use super::mask::{FAINT, FIRST_COLOUR, FLOOR, Mask, WALL, WEAK_WALL};
use super::pixels::{Picture, Rgb, brightness, distance};
use crate::formats::ParseError;

/// Two colours that are closer than this count as one.
const SIMILAR: f64 = 45.0;
/// A small area of one colour is a mark if it lies this far from all blends of the main colours.
const PALE: f64 = 28.0;
/// Compression never moves a blend of the main colours this far from them.
const VIVID: f64 = 110.0;
const MAX_OTHER_COLOURS: usize = 8;
/// About this many pixels are counted to find the main colours.
const SAMPLE_PIXELS: usize = 1_000_000;
/// A picture with no more bins in use than this was drawn, and neither compressed nor photographed.
const FEW_BINS: usize = 24;

pub(super) type Vector = [f64; 3];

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

    /// Says that this shade was taken for the walls, and how to take the other.
    pub(super) fn note(self) -> String {
        let other = if self == Self::Dark { Self::Light } else { Self::Dark };
        format!("{} pixels are read as walls: for the opposite, add --wall {}", self.name(), other.name())
    }
}

/// The colours of a picture, and which of them each pixel has.
pub(super) struct Colours {
    /// With the dark pixels as walls.
    pub(super) mask: Mask,
    /// The dark colour, the light one, and then the others in the order of their classes.
    pub(super) used: Vec<Rgb>,
    /// Whether nearly no pixel lies between dark and light.
    pub(super) is_sharp: bool,
}

/// The pixels whose colours agree in the high four bits of each channel.
#[derive(Clone, Copy, Default)]
struct Bin {
    /// The first that was seen.
    colour: Option<Rgb>,
    /// Their number in the sample. Those in a margin count little.
    weight: u64,
    /// How many of the sample have the same colour all around them.
    flat: u32,
    /// Whether one of those has it at its corners too, unlike a crossing of two thin lines.
    is_wide: bool,
    /// A bit for each of 8x8 parts of the picture in which they occur.
    parts: u64,
}

impl Colours {
    pub(super) fn measure(picture: &Picture) -> Result<Self, ParseError> {
        let bins = histogram(picture);
        let no_maze = |cause| ParseError::of_file(format!("the picture shows no maze: {cause}"));
        let [dark, light] = main_colours(&bins).ok_or_else(|| no_maze("it has no dark and light parts"))?;
        let axis = Axis { dark: vector(dark), light: vector(light) };
        let others = OtherColours::find(&bins, &axis);

        // Small pictures are sorted sooner without a table of all colours.
        let pixels = if picture.samples.len() < 3 << 15 {
            picture.map(|colour| axis.class(colour, &others))
        } else {
            let centre = |key: usize| [key >> 10, key >> 5, key].map(|bits| (bits % 32 * 8 + 4) as u8);
            let table: Vec<u8> = (0..1 << 15).map(|key| axis.class(centre(key), &others)).collect();
            picture.map(|colour| table[key(colour, 5)])
        };
        let blends = pixels.iter().map(|&class| u32::from(class == FAINT || class == WEAK_WALL)).sum::<u32>();
        let blend_share = f64::from(blends) / pixels.len() as f64;
        if blend_share > 0.5 {
            return Err(no_maze("it needs one colour for walls and one for floors"));
        }
        Ok(Self {
            mask: Mask { width: picture.width, height: picture.height, pixels },
            used: [dark, light].into_iter().chain(others.strongest).collect(),
            is_sharp: blend_share < 0.01 || bins.len() <= 5,
        })
    }

    /// The offset of a colour from all blends of dark and light.
    pub(super) fn tint(&self, colour: Rgb) -> Vector {
        Axis { dark: vector(self.used[0]), light: vector(self.used[1]) }.split(colour).1
    }

    /// The word for a class from [`FIRST_COLOUR`] on.
    pub(super) fn name(&self, class: u8) -> &'static str {
        let [red, green, blue] = vector(self.used[2 + usize::from(class - FIRST_COLOUR)]);
        let hue = (3_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        match hue.rem_euclid(360.0) as u32 {
            _ if red.max(green).max(blue) - red.min(green).min(blue) < 30.0 => "grey",
            0..20 | 340.. => "red",
            20..45 => "orange",
            45..75 => "yellow",
            75..165 => "green",
            165..195 => "cyan",
            195..260 => "blue",
            260..340 => "purple",
        }
    }
}

#[inline]
fn key(colour: Rgb, bits: u32) -> usize {
    let [red, green, blue] = colour.map(|channel| usize::from(channel >> (8 - bits)));
    (red << bits | green) << bits | blue
}

/// The bins that are in use.
fn histogram(picture: &Picture) -> Vec<Bin> {
    let (width, height) = (picture.width, picture.height);
    let (mut bins, mut row) = (vec![Bin::default(); 1 << 12], Vec::new());
    let stride = (width * height / SAMPLE_PIXELS) | 1;
    // A mark may be one pixel, so every row with colours is looked at.
    for y in (0..height).filter(|y| picture.channels > 1 || y % stride == 0) {
        row.clear();
        picture.extend_with_row(y, &mut row);
        for &colour in &row {
            bins[key(colour, 4)].colour.get_or_insert(colour);
        }
        if y % stride != 0 {
            continue;
        }
        let differs = |colour: &Rgb| !is_near(*colour, row[0], 40);
        let first = row.iter().position(differs).map_or(width, |x| x - 1);
        let inside_margin = first..=row.iter().rposition(differs).map_or(0, |x| x + 1);
        for (x, &colour) in row.iter().enumerate() {
            let bin = &mut bins[key(colour, 4)];
            bin.weight += if inside_margin.contains(&x) { 8 } else { 1 };
            bin.parts |= u64::from(inside_margin.contains(&x)) << (8 * y / height * 8 + 8 * x / width);
            if bin.flat < 100 && (2..width.saturating_sub(2)).contains(&x) && y >= 2 && y + 2 < height {
                let around = [row[x - 2], row[x + 2], picture.at(x, y - 2), picture.at(x, y + 2)];
                let is_flat = around.iter().all(|&other| is_near(colour, other, 12));
                bin.flat += u32::from(is_flat);
                bin.is_wide |= is_flat && is_near(colour, picture.at(x + 2, y + 2), 12);
            }
        }
    }
    bins.retain(|bin| bin.colour.is_some());
    bins
}

fn is_near(one: Rgb, other: Rgb, tolerance: u8) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= tolerance)
}

impl Bin {
    fn colour(&self) -> Rgb {
        self.colour.unwrap_or_default()
    }
}

/// The dark and the light colour. One is the most frequent. The other may be thin lines with fewer pixels
/// than a mark has, but it differs much from the first, and occurs all over the picture.
fn main_colours(bins: &[Bin]) -> Option<[Rgb; 2]> {
    let is_grey = |colour: Rgb| is_near(colour, [colour[1]; 3], 30);
    let first = bins.iter().max_by_key(|bin| bin.weight * (1 + u64::from(is_grey(bin.colour()))))?.colour();
    let merit = |bin: &&Bin| {
        let spread = f64::from(1 + bin.parts.count_ones());
        // Compression overshoots at edges, so a colour that fills areas is preferred.
        let filling = if bin.flat >= 50 { 1.6 } else { 1.0 };
        (filling * spread * spread * distance(bin.colour(), first) * (bin.weight as f64).powf(0.15)) as u64
    };
    let distinct = bins.iter().filter(|bin| distance(bin.colour(), first) > SIMILAR);
    let second = distinct.max_by_key(merit)?.colour();
    Some(if brightness(first) < brightness(second) { [first, second] } else { [second, first] })
}

/// The colours that are no blend of the main ones. All with one hue form a class.
struct OtherColours {
    /// One for each class.
    strongest: Vec<Rgb>,
    /// The colours that fill an area, each with its class. A pale one would pass for a blend otherwise.
    shades: Vec<(Rgb, u8)>,
}

impl OtherColours {
    fn find(bins: &[Bin], axis: &Axis) -> Self {
        let strength = |bin: &Bin| length(axis.split(bin.colour()).1);
        let is_flat = |bin: &Bin| bin.flat >= 8;
        // Compression tints the edges of walls, so a weak colour must fill an area.
        let is_real = |bin: &&Bin| match strength(bin) {
            ..PALE => false,
            PALE..SIMILAR => is_flat(bin) && bin.parts.count_ones() <= 8,
            _ if bins.len() <= FEW_BINS => true,
            SIMILAR..VIVID => is_flat(bin),
            _ => bin.weight >= 16,
        };
        // Thin pale lines all over the picture, as on graph paper, are faint whatever their hue.
        let is_ruling = |bin: &&Bin| {
            !bin.is_wide
                && bin.parts.count_ones() >= 48
                && axis.split(bin.colour()).0 < 0.4
                && strength(bin) < VIVID
        };
        let (rulings, mut candidates): (Vec<&Bin>, Vec<&Bin>) =
            bins.iter().filter(is_real).partition(is_ruling);
        candidates.sort_by_key(|bin| std::cmp::Reverse((is_flat(bin), strength(bin) as u32)));
        let shades = rulings.iter().map(|bin| (bin.colour(), FAINT)).collect();
        let mut found = Self { strongest: Vec::new(), shades };
        for bin in candidates {
            let tint = axis.split(bin.colour()).1;
            let known = found.strongest.iter().position(|&colour| cosine(axis.split(colour).1, tint) >= 0.87);
            let index = known.unwrap_or(found.strongest.len());
            if index == MAX_OTHER_COLOURS {
                continue;
            }
            found.strongest.extend(known.is_none().then(|| bin.colour()));
            if is_flat(bin) && found.shades.len() < 4 * MAX_OTHER_COLOURS {
                found.shades.push((bin.colour(), FIRST_COLOUR + index as u8));
            }
        }
        found
    }
}

/// The line through the two main colours, on which all their blends lie.
struct Axis {
    dark: Vector,
    light: Vector,
}

impl Axis {
    /// How far the colour lies along the line from light (0) to dark (1), and its offset from the line.
    fn split(&self, colour: Rgb) -> (f64, Vector) {
        let [along, offset] =
            [self.dark, vector(colour)].map(|end| [0, 1, 2].map(|c| end[c] - self.light[c]));
        let darkness = dot(offset, along) / dot(along, along);
        (darkness, [0, 1, 2].map(|c| offset[c] - darkness * along[c]))
    }

    fn class(&self, colour: Rgb, others: &OtherColours) -> u8 {
        if let Some(&(_, class)) = others.shades.iter().find(|&&(shade, _)| is_near(shade, colour, 14)) {
            return class;
        }
        let (mut dark, tint) = self.split(colour);
        let mut light = 1.0 - dark;
        let parts = (FIRST_COLOUR..).zip(&others.strongest).map(|(class, &other)| (class, self.split(other)));
        // A pale colour is no sure part of a blend, so only its own shade counts.
        let parts = parts.filter(|(_, part)| length(part.1) >= SIMILAR);
        let nearest =
            parts.max_by(|(_, one), (_, other)| cosine(one.1, tint).total_cmp(&cosine(other.1, tint)));
        if let Some((class, (its_darkness, its_tint))) =
            nearest.filter(|(_, part)| cosine(part.1, tint) > 0.7)
        {
            let share = dot(tint, its_tint) / dot(its_tint, its_tint);
            dark -= share * its_darkness;
            light -= share * (1.0 - its_darkness);
            if share > dark.max(light) {
                return class;
            }
        }
        match dark / (dark + light) {
            ..0.2 => FLOOR,
            0.2..0.5 => FAINT,
            0.5..0.8 => WEAK_WALL,
            _ => WALL,
        }
    }
}

fn vector(colour: Rgb) -> Vector {
    colour.map(f64::from)
}

fn dot(one: Vector, other: Vector) -> f64 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}

pub(super) fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

fn cosine(one: Vector, other: Vector) -> f64 {
    dot(one, other) / (length(one) * length(other)).max(1e-9)
}
