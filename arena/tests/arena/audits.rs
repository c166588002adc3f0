//! That audits find bias, and seldom find what is not there.

use labyrinth_arena::audit::{Audit, Auditor, Subject};
use labyrinth_daedalus::{GameSettings, GameSource, MazeKind};
use labyrinth_maze::{Puzzle, Room, Seed};

use crate::settings;

async fn audit(mazes: GameSettings, games: u64, seed: u64) -> Audit {
    Auditor::new(Seed::new(seed)).with_games(games).audit(&Subject::Builtin(mazes), || {}).await.unwrap()
}

/// The first `games` fair games that `keep` likes.
fn filtered(games: usize, keep: impl Fn(&Puzzle) -> bool) -> GameSettings {
    let mut source = GameSource::new(GameSettings::default(), Seed::new(1));
    GameSettings::listed(
        std::iter::repeat_with(|| source.next_game().puzzle().clone()).filter(keep).take(games).collect(),
    )
    .unwrap()
}

#[tokio::test]
async fn exactly_the_unfair_built_in_mazes_are_flagged() {
    for kind in MazeKind::all() {
        let audit = audit(settings(kind.name(), 15, 10), 500, 1).await;
        assert_eq!(audit.findings.is_empty(), kind.is_fair(), "{kind}: {audit:?}");
        assert!(!audit.detectable.is_empty());
    }
}

#[tokio::test]
async fn no_honest_daedalus_in_a_large_class_gets_a_finding() {
    let mut alarms = 0;
    for seed in 0..400 {
        let maze = ["prim", "void", "dfs", "circle"][seed as usize % 4];
        alarms += usize::from(!audit(settings(maze, 5, 4), 10 + seed, seed).await.findings.is_empty());
    }
    assert_eq!(alarms, 0);
}

#[tokio::test]
async fn a_bias_of_position_is_put_in_plain_words() {
    let inner =
        audit(filtered(600, |puzzle| puzzle.treasure().x < 14 && puzzle.treasure().y < 9), 600, 1).await;
    assert!(
        inner.findings[0].contains("in the last row or column: of 3889 such rooms, none held it"),
        "{inner:?}"
    );
    let cornered = audit(filtered(100, |puzzle| puzzle.start() == Room::new(0, 0)), 100, 1).await;
    assert!(cornered.findings.iter().any(|finding| finding.contains("woke in column 0")), "{cornered:?}");
}

#[tokio::test]
async fn a_repeated_game_is_no_new_evidence() {
    for games in [1, 7, 50] {
        let audit = audit(filtered(games, |_| true), 2000, 1).await;
        assert_eq!((audit.distinct_games, audit.findings.len()), (games as u64, 0));
    }
}
