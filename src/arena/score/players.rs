//! Who is scored, and whom they are compared with.

use std::path::Path;

use anyhow::{Context, bail};
use labyrinth_arena::score::{Baseline, NamedPlayer, SavedScore};
use labyrinth_arena::{Player, Program, Transport};
use labyrinth_icarus::Flavour;
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;

use super::{Flags, chosen, path_word};
use crate::arena::folder::EntryFolder;
use crate::system;

fn builtin(flavour: Flavour) -> NamedPlayer {
    let name = flavour.to_string();
    NamedPlayer { words: vec!["--ia".to_owned(), name.clone()], name, player: Player::builtin(flavour) }
}

pub(super) fn from_flags(
    flags: &Flags,
    folders: &[EntryFolder],
    plays_suite: bool,
) -> anyhow::Result<(Vec<NamedPlayer>, Option<Baseline>)> {
    let mut players = outside_players(flags, folders)?;
    players.extend(chosen(&flags.ia, Flavour::all())?.into_iter().map(builtin));
    // A bot is shown beside the default flavour, unless it has something else to be compared with.
    let needs_no_rival = plays_suite || flags.baseline.is_some() || flags.replay.replay.is_some();
    if players.is_empty() || (flags.ia.is_empty() && !needs_no_rival) {
        players.push(builtin(Flavour::default()));
    }
    let baseline = flags.baseline.as_deref().map(|name| find_baseline(name, &mut players)).transpose()?;
    Ok((players, baseline))
}

fn outside_players(flags: &Flags, folders: &[EntryFolder]) -> anyhow::Result<Vec<NamedPlayer>> {
    let mut players = Vec::new();
    for (path, folder) in flags.dir.iter().zip(folders) {
        let Some(role) = &folder.manifest().icarus else { continue };
        let program = system::block_on(folder.build(Role::Icarus, &flags.folder))?;
        let player = Player::outside(program, role.learns.unwrap_or(false))?;
        players.push(NamedPlayer { name: path.display().to_string(), player, words: vec![path_word(path)] });
    }
    let transport = if flags.stdio { Transport::Stdio } else { Transport::Http };
    for command in &flags.bot {
        let mut words = vec!["--bot".to_owned(), command.clone()];
        words.extend(flags.stdio.then(|| "--stdio".to_owned()));
        words.extend(flags.learns.then(|| "--learns".to_owned()));
        let player = Player::outside(Program::new(command)?.with_transport(transport), flags.learns)?;
        players.push(NamedPlayer { name: command.clone(), player, words });
    }
    Ok(players)
}

/// `name` is one of the players, a saved score, or a flavour, who then joins the players.
fn find_baseline(name: &str, players: &mut Vec<NamedPlayer>) -> anyhow::Result<Baseline> {
    let (path, flavour) = (Path::new(name), name.parse::<Flavour>().ok());
    // As paths, so that a slash at the end of a folder's name does not matter.
    let is_named = |each: &NamedPlayer| {
        Path::new(&each.name) == path
            || flavour.is_some_and(|flavour| each.player == Player::builtin(flavour))
    };
    if let Some(index) = players.iter().position(is_named) {
        return Ok(Baseline::Player(index));
    }
    if path.is_file() {
        let saved = SavedScore::read(path).with_context(|| one_line(name))?;
        let index = saved.players.iter().position(|saved| *saved == players[0].name).unwrap_or(0);
        return Ok(Baseline::Saved(saved, index));
    }
    let Some(flavour) = flavour else {
        let names: Vec<_> = players.iter().map(|each| format!("{:?}", each.name)).collect();
        bail!(
            "the baseline {name:?} is no file of --save, no flavour, and none of the players: {}",
            names.join(", ")
        );
    };
    players.push(builtin(flavour));
    Ok(Baseline::Player(players.len() - 1))
}
