//! What lies behind each door, worked out without samples.
//!
//! In a random maze without loops, a room lies behind a door as often as a random walk from that room
//! reaches that door first. So the odds are let flow through the unvisited rooms until they leave by a door.
//! Samples are too noisy for this when a few rooms have nearly all the odds.

use super::forecast::Forecast;
use super::grid::{Grid, offsets};
use super::region::Region;

/// The rounds over all rooms at each choice. The first choice of a game takes three times as many.
const ROUNDS: usize = 10;
/// Each round overshoots by this factor, which gets there sooner (successive over-relaxation).
const OVERSHOOT: f32 = 1.7;

/// How much has gathered in each room. It is kept between choices, since one step changes it little.
#[derive(Clone, Debug, Default)]
pub(super) struct Flow(Option<Grid<Region>>);

/// One unvisited room behind the frontier.
struct Node {
    cell: usize,
    /// How easily the flow passes each side.
    openness: [f32; 4],
    /// One over their sum.
    resistance: f32,
}

impl Flow {
    /// What lies behind each room of the frontier, that room included.
    pub fn behind_doors(&mut self, forecast: &Forecast) -> Vec<Region> {
        let sources = forecast.by_position();
        let strides = sources.strides();
        let frontier: Vec<_> =
            forecast.snapshot.frontier.iter().map(|room| sources.cell(room.offset())).collect();
        let mut door_at = vec![None; sources.cells.len()];
        frontier.iter().enumerate().for_each(|(door, &cell)| door_at[cell] = Some(door));

        let rounds = if self.0.is_some() { ROUNDS } else { 3 * ROUNDS };
        let mut levels = Grid::new(sources.rectangle, Region::default());
        if let Some(earlier) = &self.0 {
            levels.cells =
                offsets(sources.rectangle).map(|offset| earlier.get(offset).unwrap_or_default()).collect();
        }
        frontier.iter().for_each(|&cell| levels.cells[cell] = Region::default());

        let mut behind: Vec<_> = frontier.iter().map(|&cell| sources.cells[cell]).collect();
        let mut is_taken: Vec<_> = sources
            .cells
            .iter()
            .zip(&door_at)
            .map(|(source, door)| source.rooms == 0.0 || door.is_some())
            .collect();
        for first in frontier.iter().flat_map(|cell| strides.map(|stride| cell.wrapping_add_signed(stride))) {
            if is_taken[first] {
                continue;
            }
            let nodes = connected_nodes(first, &sources, &mut is_taken);
            (0..rounds).for_each(|_| relax(&nodes, &sources, &mut levels));
            let mut outflows = Vec::new();
            for node in &nodes {
                for (stride, openness) in strides.into_iter().zip(node.openness) {
                    let door = door_at[node.cell.wrapping_add_signed(stride)];
                    outflows
                        .extend(door.map(|door| (door, levels.cells[node.cell].at_least(1e-20) * openness)));
                }
            }
            // All that flows in must flow out, though the rounds may be too few to show it.
            let inflow: Region = nodes.iter().map(|node| sources.cells[node.cell]).sum();
            let outflow: Region = outflows.iter().map(|&(_, flow)| flow).sum();
            for (door, flow) in outflows {
                behind[door].rooms += flow.rooms / outflow.rooms * inflow.rooms;
                behind[door].odds += flow.odds / outflow.odds * inflow.odds;
            }
        }
        self.0 = Some(levels);
        behind
    }
}

/// The rooms that hang together with `first`, which become taken.
fn connected_nodes(first: usize, sources: &Grid<Region>, is_taken: &mut [bool]) -> Vec<Node> {
    let (mut cells, mut nodes) = (vec![first], Vec::new());
    is_taken[first] = true;
    while let Some(&cell) = cells.get(nodes.len()) {
        let neighbours = sources.strides().map(|stride| cell.wrapping_add_signed(stride));
        cells.extend(neighbours.into_iter().filter(|&next| !std::mem::replace(&mut is_taken[next], true)));
        let openness = neighbours.map(|next| sources.cells[next].rooms.min(sources.cells[cell].rooms));
        nodes.push(Node { cell, openness, resistance: openness.iter().sum::<f32>().recip() });
    }
    nodes
}

/// Moves each room's level toward the one at which as much flows out as in.
fn relax(nodes: &[Node], sources: &Grid<Region>, levels: &mut Grid<Region>) {
    let strides = sources.strides();
    for node in nodes.iter().rev() {
        let mut inflow = sources.cells[node.cell];
        for (stride, openness) in strides.into_iter().zip(node.openness) {
            inflow = inflow + levels.cells[node.cell.wrapping_add_signed(stride)] * openness;
        }
        let level = &mut levels.cells[node.cell];
        *level = inflow * (OVERSHOOT * node.resistance) + *level * (1.0 - OVERSHOOT);
    }
}
