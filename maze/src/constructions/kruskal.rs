//! Each wall draws a lot, and walls take their turns by lot, with ties in random order.
//!
//! Jumping about a large grid is slow, so two rules settle five walls in seven in one sweep. The first
//! wall of a room is sure to open, and the last of the four walls round a post is sure to stand.

use std::hint::select_unpredictable;

use super::{Algorithm, Placement, carver};
use crate::Direction::{self, Down, Right};
use crate::site::{Cell, Site, Watcher};

pub(super) const KRUSKAL: Algorithm = Algorithm {
    name: "kruskal",
    summary: "Opens walls in random order wherever they part two pieces",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

/// The lot of the outer wall, which never has its turn.
const NEVER: u8 = u8::MAX;
const BATCH: usize = 64;
const SIDES: [Direction; 2] = [Right, Down];

// Verdicts on a wall. The near room is the one above it or to its left.
const FIRST_OF_NEAR: u8 = 1;
const FIRST_OF_FAR: u8 = 2;
const DOUBTFUL: u8 = 4;

/// The right or bottom wall of a room.
#[derive(Clone, Copy, Default)]
struct Wall(u32);

impl Wall {
    fn new(cell: Cell, kind: usize) -> Self {
        Self((2 * cell + kind) as u32)
    }

    fn cell(self) -> Cell {
        self.0 as Cell / 2
    }

    fn kind(self) -> usize {
        self.0 as usize % 2
    }
}

fn carve(site: &mut Site<impl Watcher>) {
    let lots = Lots::draw(site);
    let mut pieces = Pieces((0..site.span() as u32).collect());
    let (sure, doubtful) = sweep(site, &lots, &mut pieces);
    let (mut doubtful, ends) = lots.sort(doubtful);
    let mut sure = lots.sort(sure).0.into_iter().peekable();
    let mut start = 0;
    for (lot, end) in (0..NEVER).zip(ends) {
        while let Some(wall) = sure.next_if(|&wall| lots.of(wall) == lot) {
            open(site, wall);
        }
        if start < end {
            site.shuffle(&mut doubtful[start..end]);
            take_turns(site, &mut doubtful[start..end], &mut pieces);
        }
        start = end;
    }
}

/// Returns the sure walls that are still to open, and the doubtful ones.
#[inline(never)]
fn sweep<W: Watcher>(site: &mut Site<W>, lots: &Lots, pieces: &mut Pieces) -> (Vec<Wall>, Vec<Wall>) {
    let (mut sure, mut doubtful) = (Vec::new(), Vec::with_capacity(site.area() * 5 / 8));
    let mut verdicts = vec![0; site.width() as usize];
    for y in 0..site.height() {
        let first = site.cell(0, y);
        for (kind, side) in SIDES.into_iter().enumerate() {
            lots.judge(first, kind, &mut verdicts);
            gather(&mut doubtful, &verdicts, DOUBTFUL, first, kind);
            for wall in gather(&mut sure, &verdicts, FIRST_OF_NEAR | FIRST_OF_FAR, first, kind) {
                // A room has one first wall at most, so it still leads its own piece.
                let (near, far) = (wall.cell(), site.next(wall.cell(), side));
                let first_of_near = verdicts[near - first] & FIRST_OF_NEAR != 0;
                let (room, piece) = select_unpredictable(first_of_near, (near, far), (far, near));
                pieces.0[room] = piece as u32;
                // A watcher sees it open later, in its turn.
                if !W::PRESENT {
                    site.open(near, side);
                }
            }
            if !W::PRESENT {
                sure.clear();
            }
        }
    }
    (sure, doubtful)
}

/// Opens those of `walls` that part two pieces. Each pass over a batch waits for memory only once.
#[inline(never)]
fn take_turns(site: &mut Site<impl Watcher>, walls: &mut [Wall], pieces: &mut Pieces) {
    let mut rooms = [(0, 0); BATCH];
    for batch in walls.chunks_mut(BATCH) {
        let rooms = &mut rooms[..batch.len()];
        for (pair, wall) in rooms.iter_mut().zip(&*batch) {
            *pair =
                (pieces.up(wall.cell() as u32), pieces.up(site.next(wall.cell(), SIDES[wall.kind()]) as u32));
        }
        for (near, far) in rooms.iter_mut() {
            (*near, *far) = (pieces.up(*near), pieces.up(*far));
        }
        let mut opened = 0;
        for (place, &(near, far)) in rooms.iter().enumerate() {
            batch[opened] = batch[place];
            opened += usize::from(pieces.unite(near, far));
        }
        batch[..opened].iter().for_each(|&wall| open(site, wall));
    }
}

#[inline(always)]
fn open(site: &mut Site<impl Watcher>, wall: Wall) {
    site.open(wall.cell(), SIDES[wall.kind()]);
}

/// Appends the walls of a row that have one of the `wanted` verdicts, without a branch, and returns them.
#[inline(never)]
fn gather<'a>(walls: &'a mut Vec<Wall>, verdicts: &[u8], wanted: u8, first: Cell, kind: usize) -> &'a [Wall] {
    let (known, mut len) = (walls.len(), walls.len());
    walls.resize(len + verdicts.len(), Wall::default());
    let places = walls.as_mut_slice();
    for (cell, verdict) in (first..).zip(verdicts) {
        places[len] = Wall::new(cell, kind);
        len += usize::from(verdict & wanted != 0);
    }
    walls.truncate(len);
    &walls[known..]
}

/// The lots of the right walls and of the bottom walls, by cell.
struct Lots {
    by_kind: [Vec<u8>; 2],
    offsets: [usize; 2],
}

impl Lots {
    fn draw(site: &mut Site<impl Watcher>) -> Self {
        let (width, height) = (site.width(), site.height());
        let by_kind = [(width - 1, height), (width, height - 1)].map(|(columns, rows)| {
            let mut lots = vec![NEVER; site.span() + 1];
            for y in 0..rows {
                let row = &mut lots[site.cell(0, y)..site.cell(columns, y)];
                site.fill(row);
                row.iter_mut().for_each(|lot| *lot = (*lot).min(NEVER - 1));
            }
            lots
        });
        Self { by_kind, offsets: SIDES.map(|side| site.next(0, side)) }
    }

    fn of(&self, wall: Wall) -> u8 {
        self.by_kind[wall.kind()][wall.cell()]
    }

    /// Gives the verdict on one kind of wall in the row that starts at `first`.
    fn judge(&self, first: Cell, kind: usize, verdicts: &mut [u8]) {
        let (through, beside, len) = (self.offsets[kind], self.offsets[1 - kind], verdicts.len());
        let parallel = |cell: Cell| &self.by_kind[kind][cell..][..len];
        let crossing = |cell: Cell| &self.by_kind[1 - kind][cell..][..len];
        let (own, behind, ahead) = (parallel(first), parallel(first - through), parallel(first + through));
        let (before, after) = (parallel(first - beside), parallel(first + beside));
        let (near_before, near_after) = (crossing(first - beside), crossing(first));
        let (far_before, far_after) = (crossing(first + through - beside), crossing(first + through));
        for x in 0..len {
            let first_of_near = own[x] < behind[x].min(near_before[x]).min(near_after[x]);
            let first_of_far = own[x] < ahead[x].min(far_before[x]).min(far_after[x]);
            let stands = (own[x] == NEVER)
                | (own[x] > before[x].max(near_before[x]).max(far_before[x]))
                | (own[x] > after[x].max(near_after[x]).max(far_after[x]));
            verdicts[x] = u8::from(first_of_near) * FIRST_OF_NEAR
                + u8::from(first_of_far) * FIRST_OF_FAR
                + u8::from(!(first_of_near | first_of_far | stands)) * DOUBTFUL;
        }
    }

    /// The walls in order of lot, and where those of each lot end.
    fn sort(&self, walls: Vec<Wall>) -> (Vec<Wall>, [usize; 256]) {
        let mut places = [0; 256];
        walls.iter().for_each(|&wall| places[usize::from(self.of(wall))] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        let mut sorted = vec![Wall::default(); walls.len()];
        for wall in walls {
            let place = &mut places[usize::from(self.of(wall))];
            sorted[*place] = wall;
            *place += 1;
        }
        (sorted, places)
    }
}

/// For each room, a room of its piece that is nearer to the piece's leader.
struct Pieces(Vec<u32>);

impl Pieces {
    #[inline(always)]
    fn up(&self, cell: u32) -> u32 {
        self.0[cell as usize]
    }

    #[inline(always)]
    fn leader(&mut self, mut cell: u32) -> u32 {
        loop {
            let above = self.up(self.up(cell));
            self.0[cell as usize] = above;
            if self.up(above) == above {
                return above;
            }
            cell = above;
        }
    }

    /// Makes one piece of two. False if the rooms were in one already.
    #[inline(always)]
    fn unite(&mut self, near: u32, far: u32) -> bool {
        let (near, far) = (self.leader(near), self.leader(far));
        self.0[near.max(far) as usize] = near.min(far);
        near != far
    }
}
