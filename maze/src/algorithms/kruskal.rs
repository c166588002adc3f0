//! Kruskal's algorithm. Each wall gets a random weight. Walls are tried from the lightest to the heaviest,
//! with ties in random order, and a wall opens if its two rooms are not connected yet.
//!
//! Random access to a large grid is slow, so one pass in row order first decides five walls in seven. The
//! lightest wall of a room always opens, and the heaviest of the four walls around a post always stays.

use std::hint::select_unpredictable;

use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{self, Down, Right};
use crate::builder::{Builder, Cell};
use crate::observer::Observer;

pub(super) const KRUSKAL: Algorithm = Algorithm {
    name: "kruskal",
    summary: "Opens walls in random order wherever they separate two parts",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

/// The weight of the outer wall, which is never tried.
const OUTER_WEIGHT: u8 = u8::MAX;
const BATCH: usize = 64;
const SIDES: [Direction; 2] = [Right, Down];

// What the first pass finds out about a wall. The near room is the one above it or to its left.
const LIGHTEST_OF_NEAR: u8 = 1;
const LIGHTEST_OF_FAR: u8 = 2;
const UNDECIDED: u8 = 4;

/// The right or bottom wall of a room.
#[derive(Clone, Copy, Default)]
struct Wall(u32);

impl Wall {
    fn new(cell: Cell, axis: usize) -> Self {
        Self((2 * cell + axis) as u32)
    }

    fn cell(self) -> Cell {
        self.0 as Cell / 2
    }

    /// The index into [`SIDES`].
    fn axis(self) -> usize {
        self.0 as usize % 2
    }
}

fn carve(builder: &mut Builder<impl Observer>) {
    let weights = Weights::random(builder);
    let mut sets = DisjointSets((0..builder.cell_count() as u32).collect());
    let (certain, undecided) = first_pass(builder, &weights, &mut sets);
    let (mut undecided, ends) = weights.sort(undecided);
    let mut certain = weights.sort(certain).0.into_iter().peekable();
    let mut start = 0;
    for (weight, end) in (0..OUTER_WEIGHT).zip(ends) {
        while let Some(wall) = certain.next_if(|&wall| weights.of(wall) == weight) {
            open(builder, wall);
        }
        if start < end {
            builder.shuffle(&mut undecided[start..end]);
            try_walls(builder, &mut undecided[start..end], &mut sets);
        }
        start = end;
    }
}

/// Returns the walls that are certain to open but are not open yet, and the undecided walls.
#[inline(never)]
fn first_pass<O: Observer>(
    builder: &mut Builder<O>,
    weights: &Weights,
    sets: &mut DisjointSets,
) -> (Vec<Wall>, Vec<Wall>) {
    let (mut certain, mut undecided) = (Vec::new(), Vec::with_capacity(builder.area() * 5 / 8));
    let mut classes = vec![0; builder.width() as usize];
    for y in 0..builder.height() {
        let first = builder.cell(0, y);
        for (axis, side) in SIDES.into_iter().enumerate() {
            weights.classify(first, axis, &mut classes);
            append_matching(&mut undecided, &classes, UNDECIDED, first, axis);
            for wall in
                append_matching(&mut certain, &classes, LIGHTEST_OF_NEAR | LIGHTEST_OF_FAR, first, axis)
            {
                // A room has at most one lightest wall, so it is still the root of its own set.
                let (near, far) = (wall.cell(), builder.neighbour(wall.cell(), side));
                let lightest_of_near = classes[near - first] & LIGHTEST_OF_NEAR != 0;
                let (room, parent) = select_unpredictable(lightest_of_near, (near, far), (far, near));
                sets.0[room] = parent as u32;
                // For an animation the wall opens later, in the order of the weights.
                if !O::WANTS_EVENTS {
                    builder.open(near, side);
                }
            }
            if !O::WANTS_EVENTS {
                certain.clear();
            }
        }
    }
    (certain, undecided)
}

/// Opens those of `walls` that separate two sets. Working in batches lets the memory reads overlap.
#[inline(never)]
fn try_walls(builder: &mut Builder<impl Observer>, walls: &mut [Wall], sets: &mut DisjointSets) {
    let mut rooms = [(0, 0); BATCH];
    for batch in walls.chunks_mut(BATCH) {
        let rooms = &mut rooms[..batch.len()];
        for (pair, wall) in rooms.iter_mut().zip(&*batch) {
            *pair = (
                sets.parent(wall.cell() as u32),
                sets.parent(builder.neighbour(wall.cell(), SIDES[wall.axis()]) as u32),
            );
        }
        for (near, far) in rooms.iter_mut() {
            (*near, *far) = (sets.parent(*near), sets.parent(*far));
        }
        let mut opened = 0;
        for (slot, &(near, far)) in rooms.iter().enumerate() {
            batch[opened] = batch[slot];
            opened += usize::from(sets.union(near, far));
        }
        batch[..opened].iter().for_each(|&wall| open(builder, wall));
    }
}

#[inline(always)]
fn open(builder: &mut Builder<impl Observer>, wall: Wall) {
    builder.open(wall.cell(), SIDES[wall.axis()]);
}

/// Appends the walls of a row that have one of the `wanted` classes, without a branch, and returns them.
#[inline(never)]
fn append_matching<'a>(
    walls: &'a mut Vec<Wall>,
    classes: &[u8],
    wanted: u8,
    first: Cell,
    axis: usize,
) -> &'a [Wall] {
    let (known, mut len) = (walls.len(), walls.len());
    walls.resize(len + classes.len(), Wall::default());
    let slots = walls.as_mut_slice();
    for (cell, class) in (first..).zip(classes) {
        slots[len] = Wall::new(cell, axis);
        len += usize::from(class & wanted != 0);
    }
    walls.truncate(len);
    &walls[known..]
}

/// The weights of the right walls and of the bottom walls, by cell.
struct Weights {
    by_axis: [Vec<u8>; 2],
    offsets: [usize; 2],
}

impl Weights {
    fn random(builder: &mut Builder<impl Observer>) -> Self {
        let (width, height) = (builder.width(), builder.height());
        let by_axis = [(width - 1, height), (width, height - 1)].map(|(columns, rows)| {
            let mut weights = vec![OUTER_WEIGHT; builder.cell_count() + 1];
            for y in 0..rows {
                let row = &mut weights[builder.cell(0, y)..builder.cell(columns, y)];
                builder.fill_random(row);
                row.iter_mut().for_each(|weight| *weight = (*weight).min(OUTER_WEIGHT - 1));
            }
            weights
        });
        Self { by_axis, offsets: SIDES.map(|side| builder.neighbour(0, side)) }
    }

    fn of(&self, wall: Wall) -> u8 {
        self.by_axis[wall.axis()][wall.cell()]
    }

    /// Classifies the right walls or the bottom walls of the row that starts at `first`.
    fn classify(&self, first: Cell, axis: usize, classes: &mut [u8]) {
        let (through, beside, len) = (self.offsets[axis], self.offsets[1 - axis], classes.len());
        let parallel = |cell: Cell| &self.by_axis[axis][cell..][..len];
        let crossing = |cell: Cell| &self.by_axis[1 - axis][cell..][..len];
        let (own, behind, ahead) = (parallel(first), parallel(first - through), parallel(first + through));
        let (before, after) = (parallel(first - beside), parallel(first + beside));
        let (near_before, near_after) = (crossing(first - beside), crossing(first));
        let (far_before, far_after) = (crossing(first + through - beside), crossing(first + through));
        for x in 0..len {
            let lightest_of_near = own[x] < behind[x].min(near_before[x]).min(near_after[x]);
            let lightest_of_far = own[x] < ahead[x].min(far_before[x]).min(far_after[x]);
            let stays = (own[x] == OUTER_WEIGHT)
                | (own[x] > before[x].max(near_before[x]).max(far_before[x]))
                | (own[x] > after[x].max(near_after[x]).max(far_after[x]));
            classes[x] = u8::from(lightest_of_near) * LIGHTEST_OF_NEAR
                + u8::from(lightest_of_far) * LIGHTEST_OF_FAR
                + u8::from(!(lightest_of_near | lightest_of_far | stays)) * UNDECIDED;
        }
    }

    /// The walls in order of weight, and where those of each weight end.
    /// This is a counting sort.
    fn sort(&self, walls: Vec<Wall>) -> (Vec<Wall>, [usize; 256]) {
        let mut slots = [0; 256];
        walls.iter().for_each(|&wall| slots[usize::from(self.of(wall))] += 1);
        let mut start = 0;
        for slot in &mut slots {
            start += std::mem::replace(slot, start);
        }
        let mut sorted = vec![Wall::default(); walls.len()];
        for wall in walls {
            let slot = &mut slots[usize::from(self.of(wall))];
            sorted[*slot] = wall;
            *slot += 1;
        }
        (sorted, slots)
    }
}

/// A union-find structure over the rooms. It holds the parent of each.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    #[inline(always)]
    fn parent(&self, cell: u32) -> u32 {
        self.0[cell as usize]
    }

    #[inline(always)]
    fn root(&mut self, mut cell: u32) -> u32 {
        loop {
            let grandparent = self.parent(self.parent(cell));
            self.0[cell as usize] = grandparent;
            if self.parent(grandparent) == grandparent {
                return grandparent;
            }
            cell = grandparent;
        }
    }

    /// Merges the sets of two rooms. False if they were in the same set already.
    #[inline(always)]
    fn union(&mut self, near: u32, far: u32) -> bool {
        let (near, far) = (self.root(near), self.root(far));
        self.0[near.max(far) as usize] = near.min(far);
        near != far
    }
}
