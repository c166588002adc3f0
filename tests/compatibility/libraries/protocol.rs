//! `labyrinth-protocol`.

use std::fmt::Debug;

use labyrinth_maze::Walls;
use labyrinth_protocol::{
    DEFAULT_MAX_STEPS, DEFAULT_PORT, MAX_STEPS_HEADER, MAX_WALK, Reply, Score, SessionCreated,
    SessionRequest, Survey, Tally, ci95,
};

use super::*;

const _: u32 = DEFAULT_MAX_STEPS;

const _: u16 = DEFAULT_PORT;

const _: &str = MAX_STEPS_HEADER;

const _: usize = MAX_WALK;

implements!(Reply: Send + Sync + Clone + Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + utoipa::ToSchema);
fn fields_of_reply(this: &Reply) {
    let _: &Survey = &this.survey;
    let _: &bool = &this.victory;
    let _: &String = &this.message;
    let _: &bool = &this.error;
    let _: &Option<Vec<String>> = &this.neighbours;
    let _: &Option<usize> = &this.moved;
}
fn reply_room(walls: Walls) -> Reply {
    Reply::room(walls)
}
fn reply_victory(steps: u32) -> Reply {
    Reply::victory(steps)
}
fn reply_error(message: impl Into<String>) -> Reply {
    Reply::error(message)
}
fn reply_wall() -> Reply {
    Reply::wall()
}
fn reply_is_wall(this: &Reply) -> bool {
    this.is_wall()
}
fn reply_already_won() -> Reply {
    Reply::already_won()
}
fn reply_is_already_won(this: &Reply) -> bool {
    this.is_already_won()
}

implements!(Score: Send + Sync + Clone + Copy + Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + utoipa::ToSchema);
fn fields_of_score(this: &Score) {
    let _: &u64 = &this.games;
    let _: &u64 = &this.solved;
    let _: &Option<f64> = &this.mean;
    let _: &Option<f64> = &this.ci95;
}

implements!(SessionCreated: Send + Sync + Clone + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + utoipa::ToSchema);
fn fields_of_session_created(this: &SessionCreated) {
    let _: &String = &this.id;
    let _: &String = &this.url;
}
fn session_created_new(origin: &str, id: String) -> SessionCreated {
    SessionCreated::new(origin, id)
}

implements!(SessionRequest: Send + Sync + Clone + Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + utoipa::ToSchema);
fn fields_of_session_request(this: &SessionRequest) {
    let _: &Option<String> = &this.name;
    let _: &Option<String> = &this.maze;
    let _: &Option<u32> = &this.width;
    let _: &Option<u32> = &this.height;
    let _: &Option<u64> = &this.seed;
    let _: &Option<u32> = &this.max_steps;
}
fn session_request_is_practice(this: &SessionRequest) -> bool {
    this.is_practice()
}

implements!(Survey: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + utoipa::ToSchema + From<Walls>);
fn fields_of_survey(this: &Survey) {
    let _: &bool = &this.top;
    let _: &bool = &this.right;
    let _: &bool = &this.bottom;
    let _: &bool = &this.left;
}
fn build_survey() -> Survey {
    Survey { top: any(), right: any(), bottom: any(), left: any() }
}
implements!(Walls: From<Survey>);

implements!(Tally: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + std::ops::AddAssign);
fn tally_won(steps: u32) -> Tally {
    Tally::won(steps)
}
fn tally_lost(max_steps: u32) -> Tally {
    Tally::lost(max_steps)
}
const fn tally_games(this: &Tally) -> u64 {
    this.games()
}
fn tally_mean_when_solved(this: &Tally) -> u64 {
    this.mean_when_solved()
}
fn tally_score(this: &Tally) -> Score {
    this.score()
}

fn call_ci95(variance: f64, freedom: f64) -> Option<f64> {
    ci95(variance, freedom)
}
