//! `labyrinth-icarus`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::time::Duration;

use labyrinth_icarus::{
    Client, ClientError, Contradiction, Flavour, Icarus, Map, PlanError, RoomId, Spot, Strategy,
};
use labyrinth_maze::{Direction, Directions, Seed, UnknownName, Walls};
use labyrinth_protocol::{Reply, SessionRequest, Tally};

use super::*;

implements!(Client: Send + Sync + Clone + Debug);
async fn client_play(this: &mut Client, icarus: &mut Icarus) -> Result<Tally, ClientError> {
    this.play(icarus).await
}
const _: Duration = Client::DEFAULT_TIMEOUT;
fn client_new(url: &str) -> Result<Client, ClientError> {
    Client::new(url)
}
fn client_with_timeout(this: Client, timeout: Duration) -> Client {
    this.with_timeout(timeout)
}
fn client_with_patience(this: Client, patience: Duration) -> Client {
    this.with_patience(patience)
}
fn client_with_max_steps(this: Client, max_steps: Option<u32>) -> Client {
    this.with_max_steps(max_steps)
}
fn client_with_pace(this: Client, pace: Option<Duration>) -> Client {
    this.with_pace(pace)
}
async fn client_open_session(this: &mut Client, settings: &SessionRequest) -> Result<Client, ClientError> {
    this.open_session(settings).await
}
async fn client_awake(this: &mut Client) -> Result<(Walls, Option<u32>), ClientError> {
    this.awake().await
}
async fn client_step(this: &mut Client, direction: Direction) -> Result<Reply, ClientError> {
    this.step(direction).await
}
async fn client_done(this: &mut Client) -> Result<(), ClientError> {
    this.done().await
}

implements!(ClientError: Send + Sync + Debug + std::error::Error + Display + From<PlanError>);
fn variants_of_client_error(this: ClientError) {
    match this {
        ClientError::BadUrl(a) => drop(ClientError::BadUrl(is::<String>(a))),
        ClientError::Absent(a, b) => drop(ClientError::Absent(is::<String>(a), is::<String>(b))),
        ClientError::Lost(a, b) => drop(ClientError::Lost(is::<String>(a), is::<String>(b))),
        ClientError::Timeout(a, b) => drop(ClientError::Timeout(is::<String>(a), is::<Duration>(b))),
        ClientError::Nonsense { path, status, body, .. } => {
            drop((is::<String>(path), is::<u16>(status), is::<String>(body)))
        }
        ClientError::Refused(a) => drop(ClientError::Refused(is::<String>(a))),
        ClientError::NoSessions => {}
        ClientError::FalseDoor(a) => drop(ClientError::FalseDoor(is::<Direction>(a))),
        ClientError::Contradiction(a) => drop(ClientError::Contradiction(is::<Contradiction>(a))),
        ClientError::Plan(a) => drop(ClientError::Plan(is::<PlanError>(a))),
        _ => {}
    }
}

implements!(Contradiction: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_contradiction(this: Contradiction) {
    match this {
        Contradiction::OneSided(a, b) => drop(Contradiction::OneSided(is::<Spot>(a), is::<Spot>(b))),
        Contradiction::Moved(a) => drop(Contradiction::Moved(is::<Spot>(a))),
        _ => {}
    }
}

implements!(Flavour: Send + Sync + Clone + Copy + Default + FromStr<Err = UnknownName> + PartialEq + Eq + Debug + Display);
fn flavour_all() -> impl Iterator<Item = Flavour> + Clone {
    Flavour::all()
}
const fn flavour_name(this: Flavour) -> &'static str {
    this.name()
}
const fn flavour_summary(this: Flavour) -> &'static str {
    this.summary()
}
const fn flavour_learns(this: Flavour) -> bool {
    this.learns()
}

implements!(Icarus: Send + Clone + Debug);
fn icarus_new(flavour: Flavour, seed: Seed) -> Icarus {
    Icarus::new(flavour, seed)
}
fn icarus_with_strategy(strategy: impl Strategy + Clone + 'static, seed: Seed) -> Icarus {
    Icarus::with_strategy(strategy, seed)
}
fn icarus_awake(this: &mut Icarus, walls: Walls) {
    this.awake(walls)
}
fn icarus_plan(this: &mut Icarus) -> Result<&[Direction], PlanError> {
    this.plan()
}
fn icarus_check(this: &Icarus, steps: usize, walls: Walls) -> Result<(), Contradiction> {
    this.check(steps, walls)
}
fn icarus_arrive(this: &mut Icarus, walls: Walls) -> Result<(), Contradiction> {
    this.arrive(walls)
}
fn icarus_won(this: &mut Icarus) {
    this.won()
}
fn icarus_lost(this: &mut Icarus) {
    this.lost()
}
const fn icarus_map(this: &Icarus) -> &Map {
    this.map()
}

implements!(Map: Send + Sync + Clone + Debug);
fn map_new(walls: Walls) -> Map {
    Map::new(walls)
}
fn map_reset(this: &mut Map, walls: Walls) {
    this.reset(walls)
}
fn map_step(this: &mut Map, direction: Direction, walls: Walls) -> Result<(), Contradiction> {
    this.step(direction, walls)
}
const fn map_here(this: &Map) -> RoomId {
    this.here()
}
const fn map_heading(this: &Map) -> Option<Direction> {
    this.heading()
}
fn map_rooms(this: &Map) -> impl ExactSizeIterator<Item = RoomId> + DoubleEndedIterator + Clone + use<> {
    this.rooms()
}
fn map_room_at(this: &Map, spot: Spot) -> Option<RoomId> {
    this.room_at(spot)
}
fn map_spot(this: &Map, room: RoomId) -> Spot {
    this.spot(room)
}
fn map_walls(this: &Map, room: RoomId) -> Walls {
    this.walls(room)
}
fn map_unexplored(this: &Map, room: RoomId) -> Directions {
    this.unexplored(room)
}
fn map_way_back(this: &Map, room: RoomId) -> Option<Direction> {
    this.way_back(room)
}
fn map_beyond(this: &Map, room: RoomId, door: Direction) -> Option<RoomId> {
    this.beyond(room, door)
}

implements!(PlanError: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_plan_error(this: PlanError) {
    match this {
        PlanError::NoRoomsLeft(a) => drop(PlanError::NoRoomsLeft(is::<usize>(a))),
        PlanError::BadWay => {}
        _ => {}
    }
}
implements!(ClientError: From<PlanError>);

implements!(RoomId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash);
const _: RoomId = RoomId::START;
const fn room_id_index(this: RoomId) -> usize {
    this.index()
}

implements!(Spot: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display);
fn fields_of_spot(this: &Spot) {
    let _: &i32 = &this.x;
    let _: &i32 = &this.y;
}
fn build_spot() -> Spot {
    Spot { x: any(), y: any() }
}
const fn spot_toward(this: Spot, direction: Direction) -> Spot {
    this.toward(direction)
}

#[derive(Clone)]
struct OnlyChooses;

impl Strategy for OnlyChooses {
    fn choose(&mut self, _: &Map, _: &mut labyrinth_maze::Rng, _: &mut Vec<labyrinth_maze::Direction>) {}
}

/// It is neither `Clone` nor `Sync`.
struct Learns(std::cell::Cell<u8>);

impl Strategy for Learns {
    fn awake(&mut self, _: &Map) {}
    fn choose(&mut self, _: &Map, _: &mut labyrinth_maze::Rng, _: &mut Vec<labyrinth_maze::Direction>) {}
    fn learn(&mut self, _: &Map, _: Option<Spot>) {}
}

implements!(Box<dyn Strategy>: Send);
