//! The front page, which teaches the game, and the games that it shows.

use askama::Template;
use axum::Json;
use axum::response::Response;
use labyrinth_arena::Method;
use labyrinth_arena::job::{GameLog, StoredMaze};
use labyrinth_daedalus::{Family, GameSource};
use labyrinth_icarus::Icarus;
use labyrinth_maze::{Seed, Size};
use labyrinth_rules::{Game, Outcome, Record, Role};
use labyrinth_viewer::pages::embed::GameView;
use serde::Serialize;

use super::{Frame, render, replay};
use crate::error::{Context, Result, blocking};
use crate::site::error::SiteResult;
use crate::site::visitor::Visitor;
use crate::site::{App, AppState};
use crate::standings::Row;

const LEADERS: usize = 3;
/// A shorter game would show nothing of the search.
const MIN_STEPS: usize = 12;
/// One to watch, and one to walk.
const MIN_GAMES: usize = 2;
/// For the games of a built-in that stands in for the champion.
const STAND_IN_FAMILY: &str = "standard/small";
const STAND_IN_GAMES: usize = 10;

#[derive(Template)]
#[template(path = "front.html")]
struct FrontPage<'a> {
    frame: Frame,
    /// Empty for a visitor who may not see the standings.
    leaders: Vec<(Role, Vec<&'a Row>)>,
}

pub(super) async fn show(app: AppState, frame: Frame) -> SiteResult<Response> {
    let (published, mut leaders) = (app.live.published(), Vec::new());
    for role in Role::BOTH.into_iter().filter(|_| frame.visitor.may_see_results(&app.settings)) {
        let ranked = published.standings.table(role).into_iter().filter(|row| row.rank.is_some());
        leaders.push((role, ranked.take(LEADERS).collect()));
    }
    render(FrontPage { frame, leaders })
}

#[derive(Serialize)]
pub(super) struct Showcase {
    player: String,
    /// False for a built-in that stands in for a champion who is unknown, or not to be shown.
    is_champion: bool,
    games: Vec<GameView>,
}

/// Practice games in small mazes, which a visitor can walk too.
pub(super) async fn games(app: AppState, visitor: Visitor) -> SiteResult<Json<Showcase>> {
    let champion = if visitor.may_see_results(&app.settings) { champions_games(&app).await? } else { None };
    let is_champion = champion.is_some();
    let (player, games) = match champion {
        Some(found) => found,
        None => {
            let flavour = app.settings.flavours[0].clone();
            blocking(move || stand_ins_games(&flavour).map(|games| (flavour, games))).await??
        }
    };
    let games = games.iter().map(|game| GameView::new(&Record::new("", 1, game))).collect::<Result<_, _>>();
    Ok(Json(Showcase { player, is_champion, games: games.context("can't show a game")? }))
}

async fn champions_games(app: &App) -> SiteResult<Option<(String, Vec<Game>)>> {
    let published = app.live.published();
    let Some(champion) = published.standings.table(Role::Icarus).into_iter().find(|row| row.rank == Some(1))
    else {
        return Ok(None);
    };
    let mut choices = Vec::new();
    for pairing in replay::practice_of(app, Role::Icarus, &champion.name).await? {
        let games: Vec<_> =
            pairing.games.iter().filter_map(up_to_treasure).filter(is_worth_showing).collect();
        if games.len() >= MIN_GAMES {
            choices.push(games);
        }
    }
    let smallest = choices.into_iter().min_by_key(|games| games[0].puzzle().maze().size().area());
    Ok(smallest.map(|games| (champion.name.clone(), games)))
}

/// A flavour's stored walk goes on through every room.
fn up_to_treasure(log: &GameLog) -> Option<Game> {
    let stored = log.parse(Method::Games)?;
    let StoredMaze::Maze(puzzle) = stored.maze else { return None };
    let mut game = Game::new(puzzle, stored.max_steps?);
    for direction in stored.moves {
        game.step(direction);
        if game.state().outcome().is_some() {
            break;
        }
    }
    Some(game)
}

fn is_worth_showing(game: &Game) -> bool {
    game.state().outcome() == Some(Outcome::Victory)
        && game.state().moves().len() >= MIN_STEPS
        && game.puzzle().maze().size().area() <= Size::CONTEST.area()
}

fn stand_ins_games(flavour: &str) -> Result<Vec<Game>> {
    let family: Family = STAND_IN_FAMILY.parse().context("can't show a game")?;
    let mut icarus = Icarus::new(flavour.parse().context("can't show a game")?, Seed::new(1));
    let (mut source, mut games) = (GameSource::new(family.into(), Seed::new(1)), Vec::new());
    for _ in 0..STAND_IN_GAMES {
        let mut game = source.next_game();
        icarus.play(&mut game);
        games.push(game);
    }
    games.retain(is_worth_showing);
    Ok(games)
}
