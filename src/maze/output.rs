//! Writing mazes as the flags ask: as data or as a picture, to a file or to standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use indicatif::ProgressBar;
use labyrinth_maze::formats::{Format, Picture, Stroke, WriteError, Writer};
use labyrinth_maze::pictures::{Kind, PictureError, Style};
use labyrinth_maze::{MarkedMaze, MazeSpec, Route, Seed, Size};

use super::destination::{is_standard_output, write_to};
use super::flags::{FormatName, OutputFlags};
use super::progress;
use crate::terminal::{self, counted, say};

const MAX_NUMBERED_FILES: u64 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OutputKind {
    Data(Format),
    Picture(Kind),
}

/// What is shown of a maze's solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Solution {
    Hidden,
    Drawn,
    /// Drawn, and followed by a line that gives its length.
    Captioned,
}

pub(super) struct Output<'a> {
    pub kind: OutputKind,
    /// None for standard output.
    path: Option<&'a Path>,
    style: Style,
    solution: Solution,
}

impl<'a> Output<'a> {
    pub fn new(flags: &'a OutputFlags, solution: Solution) -> anyhow::Result<Self> {
        let path = flags.output.as_deref();
        let name = flags.format.map_or_else(|| format_of(path), Ok)?;
        let path = path.filter(|path| !is_standard_output(path));
        let kind = match name {
            FormatName::Text => OutputKind::Data(Format::Text),
            FormatName::Unicode => OutputKind::Data(Format::Unicode),
            FormatName::Mazes => OutputKind::Data(Format::Mazes),
            FormatName::Num => OutputKind::Data(Format::Num),
            FormatName::Maz => OutputKind::Data(Format::Maz),
            FormatName::Json => OutputKind::Data(Format::Json),
            FormatName::Tiles => OutputKind::Data(Format::Tiles),
            FormatName::Csv => OutputKind::Data(Format::Csv),
            FormatName::Pixels => OutputKind::Data(Format::Pixels),
            FormatName::Svg => OutputKind::Picture(Kind::Svg),
            FormatName::Png => OutputKind::Picture(Kind::Png),
            FormatName::Gif => OutputKind::Picture(Kind::Gif),
        };
        let is_styled = flags.cell.is_some() || flags.heat;
        ensure!(
            !(is_styled && name == FormatName::Pixels),
            "pixels has one pixel a tile: for --cell and --heat, use png"
        );
        let style = flags.cell.into_iter().fold(Style::default().heat(flags.heat), Style::cell);
        ensure!(
            matches!(kind, OutputKind::Picture(_)) || !is_styled,
            "--cell and --heat are for pictures: add -o maze.png, or another file of svg, png or gif"
        );
        let output = Self { kind, path, style, solution };
        let binary = matches!(name, FormatName::Maz | FormatName::Pixels | FormatName::Png | FormatName::Gif);
        ensure!(!(binary && output.is_terminal()), "a terminal can't show this format: name a file with -o");
        Ok(output)
    }

    /// Writes text as tiles instead of as a drawing.
    pub fn prefer_tiles(&mut self) {
        if self.kind == OutputKind::Data(Format::Text) {
            self.kind = OutputKind::Data(Format::Tiles);
        }
    }

    /// Refuses a maze that the format can't hold, before any work is done.
    pub fn check_size(&self, size: Size, is_tile_grid: bool) -> anyhow::Result<()> {
        match self.kind {
            OutputKind::Data(format) => {
                format.check(size, 1, self.solution != Solution::Hidden)?;
                Ok(if is_tile_grid { Ok(()) } else { format.check_rooms(size) }?)
            }
            OutputKind::Picture(kind) => self.style.check(kind, size).map_err(|error| match error {
                PictureError::Rooms { .. } if is_tile_grid => {
                    anyhow::anyhow!("{error}, or use --format pixels")
                }
                other => other.into(),
            }),
        }
    }

    /// Refuses more mazes than the output can hold.
    pub fn check_count(&self, size: Size, count: u64) -> anyhow::Result<()> {
        match self.kind {
            OutputKind::Data(format) if !self.is_one_file_each() => Ok(format.check(size, count, false)?),
            _ if count == 1 => Ok(()),
            _ => {
                let is_file = self.path.is_some_and(|path| path.is_file() || !path.exists());
                ensure!(
                    is_file,
                    "this format holds only one maze: name a file with -o to get numbered files"
                );
                ensure!(
                    count <= MAX_NUMBERED_FILES,
                    "at most {MAX_NUMBERED_FILES} numbered files are written, not {count}"
                );
                Ok(())
            }
        }
    }

    /// Writes a GIF for each of `count` seeds.
    pub fn animate(
        &self,
        spec: &MazeSpec,
        seeds: impl Iterator<Item = Seed>,
        count: u64,
    ) -> anyhow::Result<()> {
        let _spinner = progress::busy("drawing frames");
        let solved = self.solution != Solution::Hidden;
        for (number, seed) in (1..).zip(seeds) {
            let path = self.numbered_path(number, count);
            write_to(path.as_deref(), |out| self.style.gif(spec, seed, solved, out).map_err(from_picture))?;
        }
        Ok(())
    }

    /// Writes each of `count` mazes with its route, moving `bar` on by its rooms.
    pub fn write(
        &self,
        mazes: impl Iterator<Item = anyhow::Result<(MarkedMaze, Option<Route>)>>,
        count: u64,
        bar: &ProgressBar,
    ) -> anyhow::Result<()> {
        let (mut rooms, on_terminal) = (0, self.is_terminal());
        let mazes = mazes.inspect(|marked| {
            rooms += marked.as_ref().map_or(0, |(marked, _)| marked.size().area() as u64);
            bar.set_position(rooms);
            if on_terminal {
                bar.finish_and_clear();
            } else if bar.length() == Some(rooms) {
                bar.set_message("(writing)");
            }
        });
        let mut captions = Vec::new();
        match self.kind {
            OutputKind::Data(format) if !self.is_one_file_each() => write_to(self.path, |out| {
                let is_inline =
                    self.path.is_none() && matches!(format, Format::Text | Format::Unicode | Format::Tiles);
                let mut writer = Writer::new(format, out);
                for maze in mazes {
                    let (marked, route) = maze?;
                    writer.write(&marked, route.as_ref()).map_err(from_data)?;
                    match self.caption(route.as_ref()) {
                        Some(caption) if is_inline => writeln!(writer.stream(), "{caption}")?,
                        caption => captions.extend(caption),
                    }
                }
                writer.finish().map_err(from_data)
            })?,
            _ => {
                for (number, maze) in (1..).zip(mazes) {
                    let (marked, route) = maze?;
                    let path = self.numbered_path(number, count);
                    write_to(path.as_deref(), |out| self.write_single(&marked, route.as_ref(), out))?;
                    captions.extend(self.caption(route.as_ref()));
                }
            }
        }
        bar.finish_and_clear();
        captions.iter().try_for_each(|line| self.print_caption(line))
    }

    /// Whether it is a PNG for which no style was chosen, so that the user's own picture can serve.
    pub fn is_plain_png(&self) -> bool {
        self.kind == OutputKind::Picture(Kind::Png) && self.style == Style::default()
    }

    /// Writes the user's own picture with a route on it.
    pub fn write_on_picture(&self, picture: &Picture, stroke: &Stroke, caption: &str) -> anyhow::Result<()> {
        write_to(self.path, |out| Ok(picture.write_png(Some(stroke), out)?))?;
        self.print_caption(caption)
    }

    fn print_caption(&self, line: &str) -> anyhow::Result<()> {
        // Standard output may hold a document that a caption would spoil.
        if self.path.is_some() {
            say!("{line}")?
        } else {
            terminal::note(line)
        }
        Ok(())
    }

    fn write_single(
        &self,
        marked: &MarkedMaze,
        route: Option<&Route>,
        out: impl Write,
    ) -> anyhow::Result<()> {
        match self.kind {
            OutputKind::Data(format) => format.write(marked, route, out).map_err(from_data),
            OutputKind::Picture(Kind::Svg) => self.style.svg(marked, route, out).map_err(from_picture),
            OutputKind::Picture(_) => self.style.png(marked, route, out).map_err(from_picture),
        }
    }

    fn caption(&self, route: Option<&Route>) -> Option<String> {
        route.filter(|_| self.solution == Solution::Captioned).map(steps_caption)
    }

    fn is_one_file_each(&self) -> bool {
        matches!(self.kind, OutputKind::Picture(_) | OutputKind::Data(Format::Pixels | Format::Csv))
    }

    /// `maze-07.png` for maze 7 of 12. A single maze gets no number.
    fn numbered_path(&self, number: u64, count: u64) -> Option<PathBuf> {
        let path = self.path?;
        if count == 1 {
            return Some(path.to_owned());
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:0digits$}", digits = count.to_string().len()));
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        Some(path.with_file_name(name))
    }

    fn is_terminal(&self) -> bool {
        self.path.is_none() && io::stdout().is_terminal()
    }
}

pub(super) fn steps_caption(route: &Route) -> String {
    format!("Shortest way: {}", counted(route.steps() as u64, "step"))
}

fn format_of(path: Option<&Path>) -> anyhow::Result<FormatName> {
    let Some(extension) = path.and_then(Path::extension) else { return Ok(FormatName::Text) };
    ensure!(!extension.eq_ignore_ascii_case("pdf"), "a PDF is a sheet of new puzzles: use `maze sheet`");
    let known = extension.to_str().and_then(|extension| FormatName::from_str(extension, true).ok());
    known.with_context(|| {
        format!(
            "no format has the extension .{}: use .txt, .mazes, .num, .maz, .json, .csv, .svg, .png or .gif, or add --format",
            extension.display()
        )
    })
}

// These two unwrap an I/O error, so that the caller can recognise a closed pipe.

fn from_data(error: WriteError) -> anyhow::Error {
    if let WriteError::Io(error) = error { error.into() } else { error.into() }
}

fn from_picture(error: PictureError) -> anyhow::Error {
    if let PictureError::Io(error) = error { error.into() } else { error.into() }
}
