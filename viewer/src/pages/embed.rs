//! The viewer's look, scripts and Replay, for the pages of another site.
//!
//! Merge [`assets`] into the site's router, put [`head`] into each page, and send
//! [`content_security_policy`] with it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::Router;
use labyrinth_arena::Method;
use labyrinth_arena::job::StoredGame;
use labyrinth_rules::{Analysis, Record, RecordError};
use serde::Serialize;

use super::page::Page;
use super::pairing_game::PairingGame;
use super::recording::Recording;
use super::replay::{Catalogue, GameDetail, GameSet};
use super::resources::Resources;
use super::static_data::{self, EmbeddedData, GameIndex};

static RESOURCES: LazyLock<Resources> =
    LazyLock::new(|| Resources::linked("/assets/", &Page::REPLAY.script()));

/// The style sheet, the icon and the scripts, under `/assets/`. Their names and content may change with
/// any release.
pub fn assets() -> Router {
    super::assets::routes()
}

/// HTML for the `<head>` of a page: the icon, the style sheet, and the import map that the scripts need.
pub fn head() -> &'static str {
    &RESOURCES.head
}

/// A value for the `Content-Security-Policy` header that allows only the site's own files and [`head`].
pub fn content_security_policy() -> &'static str {
    static POLICY: LazyLock<String> = LazyLock::new(|| RESOURCES.policy_header());
    &POLICY
}

/// One game for a page's own script. Its JSON is the `GameDetail` that the viewer's modules draw.
#[derive(Serialize)]
pub struct GameView(GameDetail);

impl GameView {
    /// The game of `record`, with its notes. It is an error if its moves are against the rules.
    pub fn new(record: &Record) -> Result<Self, RecordError> {
        let game = record.replay()?;
        Ok(Self(GameDetail {
            recording: Recording::with_maze(&game),
            steps: Analysis::of_game(&game).into(),
            cost: Some(record.steps()?.total()),
            all_rooms: record.all_rooms,
            fault: None,
            same_maze: Vec::new(),
            notes: record.notes.clone(),
        }))
    }
}

/// Replay of a few games that are written into the page, so that it needs no routes. A page can hold one.
#[derive(Debug)]
pub struct Replay {
    title: String,
    pairings: Vec<Pairing>,
}

#[derive(Debug)]
struct Pairing {
    icarus: String,
    daedalus: String,
    games: Vec<PairingGame>,
}

impl Replay {
    /// A Replay without games. The page shows `title` above the list of games, after "Games in".
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), pairings: Vec::new() }
    }

    /// Adds games of one pairing, unless there are none. In the page's address, `run=N` selects the
    /// pairing that was added as the Nth. The notes of the games are left out.
    pub fn add(&mut self, icarus: &str, daedalus: &str, method: Method, mut games: Vec<StoredGame>) {
        for game in &mut games {
            game.notes.clear();
        }
        self.add_with_notes(icarus, daedalus, method, games);
    }

    /// Like [`add`](Self::add), with the notes of Icarus. Use it only on a page that is for his author.
    pub fn add_with_notes(&mut self, icarus: &str, daedalus: &str, method: Method, games: Vec<StoredGame>) {
        if games.is_empty() {
            return;
        }
        let id = self.pairings.len() as i64 + 1;
        let games = games.into_iter().map(|game| PairingGame::new(id, method, game)).collect();
        self.pairings.push(Pairing { icarus: icarus.to_owned(), daedalus: daedalus.to_owned(), games });
    }

    /// Whether it has no game to show.
    pub fn is_empty(&self) -> bool {
        self.pairings.is_empty()
    }

    /// HTML for the body of a page that has [`head`]. Names in it stay text.
    pub fn to_html(&self) -> String {
        self.body() + &RESOURCES.script
    }

    /// The markup and the games, without the script.
    pub(super) fn body(&self) -> String {
        let mut data = EmbeddedData::default();
        let mut game_sets = Vec::new();
        for (id, pairing) in (1..).zip(&self.pairings) {
            let same_daedalus = self.pairings.iter().filter(|other| other.daedalus == pairing.daedalus);
            let others = same_daedalus.flat_map(|other| &other.games);
            let details: BTreeMap<_, _> = pairing
                .games
                .iter()
                .map(|game| (game.number(), game.detail_with_notes(others.clone())))
                .collect();
            let rows = pairing.games.iter().map(PairingGame::row).collect();
            data.insert(&static_data::index_name(id), &GameIndex { rows, chunk_starts: vec![1] });
            data.insert(&static_data::chunk_name(id, 1), &details);
            game_sets.push(GameSet {
                id,
                player: pairing.icarus.clone(),
                daedalus: Some(pairing.daedalus.clone()),
                games: pairing.games.len() as u64,
                mean: None,
                ci95: None,
            });
        }
        data.insert(static_data::CATALOGUE, &Catalogue::new(&self.title, game_sets));
        Page::REPLAY.body(Some(&data))
    }
}
