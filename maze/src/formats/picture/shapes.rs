//! The connected shapes of a mask, and which of them form the maze.
//!
//! The method is connected-component labelling on runs, with union-find. Pixels touch at corners too.

use std::ops::Range;

use super::mask::{Mask, Rect, Widths, runs};

pub(super) struct Shape {
    pub(super) bounds: Rect,
    pub(super) area: usize,
    /// The number of its runs, which grows with the length of its outline.
    runs: usize,
}

/// A stretch of one row that belongs to a shape.
struct Run {
    y: u32,
    columns: Range<u32>,
    /// While shapes are being found, this is the index of an earlier run of the same shape.
    shape: u32,
}

pub(super) struct Shapes {
    pub(super) list: Vec<Shape>,
    runs: Vec<Run>,
}

impl Shapes {
    /// The shapes of the `wanted` classes, in reading order.
    pub(super) fn find(mask: &Mask, wanted: impl Fn(u8) -> bool + Copy) -> Self {
        let (mut all, mut above) = (Vec::<Run>::new(), 0..0);
        for (y, row) in (0..).zip(mask.rows()) {
            let first = all.len();
            for run in runs(row, wanted) {
                let (index, start, end) = (all.len(), run.start as u32, run.end as u32);
                all.push(Run { y, columns: start..end, shape: index as u32 });
                while !above.is_empty() && all[above.start].columns.end < start {
                    above.start += 1;
                }
                for other in above.clone() {
                    if all[other].columns.start > end {
                        break;
                    }
                    let roots = [index, other].map(|run| root(&mut all, run));
                    all[roots[0].max(roots[1])].shape = roots[0].min(roots[1]) as u32;
                }
            }
            above = first..all.len();
        }

        let mut list: Vec<Shape> = Vec::new();
        for index in 0..all.len() {
            let (earlier, bounds) = (all[index].shape as usize, all[index].bounds());
            if earlier == index {
                all[index].shape = list.len() as u32;
                list.push(Shape { bounds, area: 0, runs: 0 });
            } else {
                all[index].shape = all[earlier].shape;
            }
            let shape = &mut list[all[index].shape as usize];
            *shape = Shape {
                bounds: shape.bounds.union(bounds),
                area: shape.area + bounds.width(),
                runs: shape.runs + 1,
            };
        }
        Self { list, runs: all }
    }

    /// Gives the pixels of each shape the class that `class_of` returns for it, if any.
    pub(super) fn paint(&self, mask: &mut Mask, class_of: impl Fn(&Shape) -> Option<u8>) {
        for run in &self.runs {
            if let Some(class) = class_of(&self.list[run.shape as usize]) {
                let Rect { left, right, top, .. } = run.bounds();
                mask.pixels[top * mask.width..][left..right].fill(class);
            }
        }
    }

    /// Each pixel of any shape, as the shape's index, x and y.
    pub(super) fn pixels(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.runs
            .iter()
            .flat_map(|run| run.columns.clone().map(|x| (run.shape as usize, x as usize, run.y as usize)))
    }

    /// The shape that only surrounds the others, such as a border around the page or the table under it.
    pub(super) fn frame(&self) -> Option<usize> {
        let (index, outer) =
            self.list.iter().enumerate().max_by_key(|(_, shape)| shape.bounds.longer_side())?;
        let others =
            self.list.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, shape)| shape);
        let long: Vec<_> =
            others.filter(|shape| 4 * shape.bounds.longer_side() > outer.bounds.longer_side()).collect();
        let inner = long.iter().map(|shape| shape.bounds).reduce(Rect::union)?;
        let is_apart = |run: &Run| run.shape as usize != index || run.bounds().distance(inner) > 0;
        let is_frame = outer.bounds.union(inner) == outer.bounds && self.runs.iter().all(is_apart);
        (is_frame && long.iter().map(|shape| shape.runs).sum::<usize>() > outer.runs).then_some(index)
    }

    /// Whether shapes of the maze's own size lie outside it, with an outline at least half as long.
    pub(super) fn has_rival_of(&self, maze: Rect) -> bool {
        let (mut inside, mut outside) = (0, 0);
        for shape in self.list.iter().filter(|shape| 3 * shape.bounds.longer_side() >= maze.longer_side()) {
            *if shape.bounds.distance(maze) == 0 { &mut inside } else { &mut outside } += shape.runs;
        }
        outside > 0 && 2 * outside >= inside
    }

    /// Where the maze is, without titles and arrows beside it. It grows from the shape with the longest
    /// outline, since gaps cut a maze into several shapes.
    pub(super) fn maze_bounds(&self, widths: Widths, left_out: Option<usize>) -> Option<Rect> {
        const ROUNDS: usize = 8;
        let shapes = || {
            self.list.iter().enumerate().filter(|&(index, _)| Some(index) != left_out).map(|(_, shape)| shape)
        };
        let mut bounds = shapes().max_by_key(|shape| shape.runs + shape.bounds.width())?.bounds;
        for _ in 0..ROUNDS {
            let before = bounds;
            for shape in shapes() {
                let side = shape.bounds.longer_side();
                let is_near =
                    3 * side >= bounds.longer_side() && shape.bounds.distance(bounds) <= 2 * widths.sight;
                let is_inside = side > widths.passage && bounds.contains(shape.bounds.centre());
                if is_near || is_inside && !shape.is_arrow_into(bounds, widths) {
                    bounds = bounds.union(shape.bounds);
                }
            }
            if bounds == before {
                break;
            }
        }
        Some(bounds)
    }
}

impl Shape {
    /// Whether it is small and narrow, and crosses the edge of the maze, as an arrow through a gap does.
    pub(super) fn is_arrow_into(&self, maze: Rect, widths: Widths) -> bool {
        let (own, both) = (self.bounds, self.bounds.union(maze));
        let sticks_out = (both.width() - maze.width()).max(both.height() - maze.height());
        sticks_out > widths.wall + 2
            && own.distance(maze) == 0
            && own.longer_side() <= 3 * widths.passage
            && own.width().min(own.height()) < widths.passage
    }
}

impl Run {
    const fn bounds(&self) -> Rect {
        let top = self.y as usize;
        Rect { left: self.columns.start as usize, top, right: self.columns.end as usize, bottom: top + 1 }
    }
}

/// The first run of the shape that this run belongs to.
fn root(runs: &mut [Run], mut index: usize) -> usize {
    while runs[index].shape as usize != index {
        runs[index].shape = runs[runs[index].shape as usize].shape;
        index = runs[index].shape as usize;
    }
    index
}
