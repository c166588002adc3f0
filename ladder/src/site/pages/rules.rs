//! The rules and the API: for people as pages, and for programs as `/llms.txt`. All figures come from the settings.

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use labyrinth_arena::job::Job;
use labyrinth_arena::source::PackagePolicy;
use labyrinth_daedalus::{GameSettings, MazeKind};
use labyrinth_maze::Size;
use labyrinth_rules::Role;
use utoipa::openapi::path::Operation;

use super::{Frame, render};
use crate::error::{Context, Result};
use crate::settings::Rules;
use crate::site::error::SiteResult;
use crate::site::starters::{self, Offer};
use crate::site::{App, AppState, api};

/// A game of two steps, as a bot sees it.
const EXCHANGE: &str = include_str!("../../../templates/exchange.txt");
const PACKAGE_FILES: &str = "requirements.txt, package.json or Cargo.toml";

/// What the games against one Daedalus are like.
struct Opponent {
    name: &'static str,
    summary: &'static str,
    size: Size,
    max_steps: u32,
    games: u64,
    has_habit: bool,
}

struct Facts {
    house: Vec<Opponent>,
    /// Any account's Daedalus.
    entrant: Opponent,
    offers: Vec<Offer>,
    /// A sentence on which packages a bot can have.
    packages: String,
}

impl Opponent {
    fn new(kind: MazeKind, rules: Rules) -> Result<Self> {
        let game = GameSettings::new(kind, rules.width, rules.height)
            .and_then(|game| game.with_max_steps(rules.max_steps));
        let game = game.context("the rules have a wrong size")?;
        let (size, family) = (game.largest_size(), game.family());
        Ok(Self {
            name: kind.name(),
            summary: kind.summary(),
            size,
            max_steps: game.max_steps(size),
            games: rules.games.map_or(Job::default_games(family), u64::from),
            has_habit: family.is_some_and(|family| family.has_habit()),
        })
    }
}

impl Facts {
    async fn of(app: &App) -> SiteResult<Self> {
        let (mut house, rules) = (Vec::new(), app.settings.rules);
        for name in &app.settings.mazes {
            house.push(Opponent::new(name.parse().context("the settings name a wrong maze")?, rules)?);
        }
        let packages = match &app.settings.sandbox.packages {
            PackagePolicy::Fetch(true) => {
                format!("Packages that you name in {PACKAGE_FILES} are fetched for it.")
            }
            PackagePolicy::Only(names) if !names.is_empty() => {
                format!("In {PACKAGE_FILES} you can ask for these packages: {}.", names.join(", "))
            }
            _ => "Include the code of the packages that you need.".to_owned(),
        };
        Ok(Self {
            packages,
            house,
            entrant: Opponent::new(MazeKind::default(), rules)?,
            offers: starters::offers(app).await?,
        })
    }

    fn has_habits(&self) -> bool {
        self.house.iter().any(|opponent| opponent.has_habit)
    }

    fn offers_for(&self, role: Role) -> Vec<&Offer> {
        self.offers.iter().filter(|offer| offer.role == role).collect()
    }
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage {
    frame: Frame,
    facts: Facts,
}

pub(super) async fn show(app: AppState, frame: Frame) -> SiteResult<Response> {
    render(RulesPage { frame, facts: Facts::of(&app).await? })
}

/// Each with its method and path.
type Operations = Vec<(&'static str, String, Operation)>;

#[derive(Template)]
#[template(path = "api.html")]
struct ApiPage {
    frame: Frame,
    operations: Operations,
}

pub(super) async fn api(frame: Frame) -> SiteResult<Response> {
    render(ApiPage { frame, operations: operations() })
}

#[derive(Template)]
#[template(path = "llms.txt")]
struct PlainPage {
    frame: Frame,
    facts: Facts,
    operations: Operations,
}

pub(super) async fn plain(app: AppState, frame: Frame) -> SiteResult<Response> {
    let page = PlainPage { frame, facts: Facts::of(&app).await?, operations: operations() };
    let text = page.render().context("can't write a page")?;
    Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text).into_response())
}

fn operations() -> Operations {
    let mut operations = Vec::new();
    for (path, item) in api::description().paths.paths {
        operations.extend(item.post.map(|operation| ("POST", path.clone(), operation)));
        operations.extend(item.get.map(|operation| ("GET", path, operation)));
    }
    operations.sort_by_key(|&(method, ..)| method == "GET");
    operations
}
