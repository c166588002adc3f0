//! Writing mazes as the flags ask: as data or as a picture, to a file or to standard output.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use indicatif::ProgressBar;
use labyrinth_maze::formats::{Format, WriteError, Writer};
use labyrinth_maze::{MarkedMaze, MazeSpec, Route, Seed, Size};
use labyrinth_viewer::pictures::{Kind, PictureError, Style};

use super::destination::{is_standard_output, write_to};
use super::flags::{FormatName, OutputFlags};
use super::progress;
use crate::terminal::{self, counted, say};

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
            FormatName::Svg => OutputKind::Picture(Kind::Svg),
            FormatName::Png => OutputKind::Picture(Kind::Png),
            FormatName::Gif => OutputKind::Picture(Kind::Gif),
        };
        let style = flags.cell.into_iter().fold(Style::default().heat(flags.heat), Style::cell);
        ensure!(
            matches!(kind, OutputKind::Picture(_)) || style == Style::default(),
            "--cell and --heat are for pictures: add -o maze.png, or another file of svg, png or gif"
        );
        let output = Self { kind, path, style, solution };
        let binary = matches!(name, FormatName::Maz | FormatName::Png | FormatName::Gif);
        ensure!(!(binary && output.is_terminal()), "a terminal can't show this format: name a file with -o");
        Ok(output)
    }

    /// Refuses what the format can't hold, before any work is done.
    pub fn check(&self, size: Size, count: u64) -> anyhow::Result<()> {
        match self.kind {
            OutputKind::Data(format) => Ok(format.check(size, count, self.solution != Solution::Hidden)?),
            OutputKind::Picture(_) if count > 1 => {
                bail!("a picture holds only one maze: use mazes, text or json for several")
            }
            OutputKind::Picture(kind) => Ok(self.style.check(kind, size)?),
        }
    }

    pub fn animate(&self, spec: &MazeSpec, seed: Seed) -> anyhow::Result<()> {
        let _spinner = progress::busy("drawing frames");
        let solved = self.solution != Solution::Hidden;
        write_to(self.path, |out| self.style.gif(spec, seed, solved, out).map_err(from_picture))
    }

    /// Writes each maze with its route, moving `bar` on by its rooms.
    pub fn write(
        &self,
        mazes: impl Iterator<Item = anyhow::Result<(MarkedMaze, Option<Route>)>>,
        bar: &ProgressBar,
    ) -> anyhow::Result<()> {
        let captioned = self.solution == Solution::Captioned;
        let inline =
            self.path.is_none() && matches!(self.kind, OutputKind::Data(Format::Text | Format::Unicode));
        let (mut rooms, mut captions, on_terminal) = (0, Vec::new(), self.is_terminal());
        let mut mazes = mazes.inspect(|marked| {
            rooms += marked.as_ref().map_or(0, |(marked, _)| marked.size().area() as u64);
            bar.set_position(rooms);
            if on_terminal {
                bar.finish_and_clear();
            } else if bar.length() == Some(rooms) {
                bar.set_message("(writing)");
            }
        });
        let mut caption = |route: Option<Route>, out: &mut dyn Write| {
            let Some(route) = route.filter(|_| captioned) else { return Ok(()) };
            let line = format!("Shortest way: {}", counted(route.steps() as u64, "step"));
            if inline {
                return writeln!(out, "{line}");
            }
            captions.push(line);
            Ok(())
        };
        write_to(self.path, |out| match self.kind {
            OutputKind::Data(format) => {
                let mut writer = Writer::new(format, out);
                for marked in mazes {
                    let (marked, route) = marked?;
                    writer.write(&marked, route.as_ref()).map_err(from_data)?;
                    caption(route, writer.stream())?;
                }
                writer.finish().map_err(from_data)
            }
            OutputKind::Picture(kind) => {
                let (marked, route) = mazes.next().context("there is no maze to draw")??;
                let drawn = match kind {
                    Kind::Svg => self.style.svg(&marked, route.as_ref(), &mut *out),
                    _ => self.style.png(&marked, route.as_ref(), &mut *out),
                };
                drawn.map_err(from_picture)?;
                Ok(caption(route, out)?)
            }
        })?;
        bar.finish_and_clear();
        for line in captions {
            // Standard output may hold a document that a caption would spoil.
            if self.path.is_some() { say!("{line}")? } else { terminal::note(line) }
        }
        Ok(())
    }

    fn is_terminal(&self) -> bool {
        self.path.is_none() && io::stdout().is_terminal()
    }
}

fn format_of(path: Option<&Path>) -> anyhow::Result<FormatName> {
    let Some(extension) = path.and_then(Path::extension) else { return Ok(FormatName::Text) };
    let known = extension.to_str().and_then(|extension| FormatName::from_str(extension, true).ok());
    known.with_context(|| {
        format!(
            "no format has the extension .{}: use .txt, .mazes, .num, .maz, .json, .svg, .png or .gif, or add --format",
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
