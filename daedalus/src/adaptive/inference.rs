//! Infers the opponent's habits by counting how often each possible rule predicts his moves wrongly.

use labyrinth_maze::Direction;
use labyrinth_rules::Game;

use super::explorer::{Cell, Explorer};
use super::habits::{DoorRule, Habits, TieRule, bit};

/// The share of its weight that a game keeps after each later game, so that a change of habits shows.
const FADE: f32 = 0.95;
/// The share of its predictions that a rule may get wrong.
const TOLERANCE: f32 = 0.04;
/// The choices of a door that must be seen before any rule is believed.
const MIN_CHOICES: f32 = 30.0;

/// Rival rules for one kind of choice, each with its wrong predictions.
#[derive(Clone, Debug)]
struct Mistakes<Rule> {
    by_rule: Vec<(Rule, f32)>,
    choices: f32,
}

impl<Rule: Copy> Mistakes<Rule> {
    fn new(rules: impl Iterator<Item = Rule>) -> Self {
        Self { by_rule: rules.map(|rule| (rule, 0.0)).collect(), choices: 0.0 }
    }

    fn add(&mut self, mut is_right: impl FnMut(Rule) -> bool) {
        self.choices += 1.0;
        self.by_rule.iter_mut().for_each(|(rule, mistakes)| *mistakes += f32::from(!is_right(*rule)));
    }

    fn fade(&mut self) {
        self.choices *= FADE;
        self.by_rule.iter_mut().for_each(|(_, mistakes)| *mistakes *= FADE);
    }

    /// The rule with the fewest mistakes, if they are few enough. Among equals, a favoured one wins.
    fn best(&self, is_favoured: impl Fn(Rule) -> bool) -> Option<Rule> {
        let best = self.by_rule.iter().min_by(|(a, a_mistakes), (b, b_mistakes)| {
            a_mistakes.total_cmp(b_mistakes).then(is_favoured(*b).cmp(&is_favoured(*a)))
        });
        best.filter(|(_, mistakes)| *mistakes <= TOLERANCE * self.choices).map(|&(rule, _)| rule)
    }
}

#[derive(Clone, Debug)]
pub(super) struct HabitEvidence {
    doors: Mistakes<DoorRule>,
    ties: Mistakes<TieRule>,
    /// A fading count of the new rooms that he entered when another was nearer.
    detours: f32,
}

impl HabitEvidence {
    pub fn new() -> Self {
        Self {
            doors: Mistakes::new(DoorRule::all()),
            ties: Mistakes::new(TieRule::predictable()),
            detours: 0.0,
        }
    }

    /// Replays `game`. Returns whether Icarus always took a shortest route to a nearest new room.
    pub fn add(&mut self, game: &Game) -> bool {
        // A maze without loops shows neither ties nor short cuts, so it must not make him forget those.
        let maze = game.puzzle().maze();
        let doors: usize = maze.size().rooms().map(|room| maze.walls(room).doors().len()).sum();
        if doors / 2 >= maze.size().area() {
            self.ties.fade();
            self.detours *= FADE;
        }
        self.doors.fade();

        let mut explorer = Explorer::new(maze);
        let mut here = explorer.awake(game.puzzle().start());
        let (mut last_new, mut steps, mut heading, mut detours) = (here, 0, None, 0.0);
        for &door in game.state().moves() {
            let next = explorer.behind(here, door);
            if explorer.unexplored(here) & bit(door) == 0 {
                steps += 1;
            } else {
                self.add_door(explorer.unexplored(here), heading, door);
                detours += f32::from(steps > 0 && !self.add_walk(&mut explorer, last_new, here, steps));
                explorer.enter(next);
                (last_new, steps) = (next, 0);
            }
            (here, heading) = (next, Some(door));
        }
        self.detours += detours;
        // A game that was lost may end in a long walk that led nowhere.
        let last_walk = explorer.nearest(last_new, TieRule::Newest, 0);
        detours == 0.0 && last_walk.is_none_or(|nearest| steps <= nearest.steps)
    }

    /// The habits that explain his moves, if any do. Where the evidence leaves a choice, `current` stays.
    pub fn habits(&self, current: Option<Habits>) -> Option<Habits> {
        if self.doors.choices < MIN_CHOICES || self.detours > 0.5 {
            return None;
        }
        let door_rule = self.doors.best(|rule| current.is_some_and(|habits| habits.door_rule == rule))?;
        // Most bots search in the order in which they try doors.
        let tie_rule = self.ties.best(|rule| rule == TieRule::Search(door_rule.order()));
        Some(Habits { door_rule, tie_rule: tie_rule.unwrap_or(TieRule::Random) })
    }

    fn add_door(&mut self, doors: u8, heading: Option<Direction>, taken: Direction) {
        if let Some(heading) = heading.filter(|_| doors.count_ones() > 1) {
            self.doors.add(|rule| rule.choose(doors, heading) == Some(taken));
        }
    }

    /// Notes a walk through visited rooms. Returns whether it was as short as it could be.
    fn add_walk(&mut self, explorer: &mut Explorer, from: Cell, to: Cell, steps: u32) -> bool {
        let mut nearest = |rule| explorer.nearest(from, rule, 0).map(|arrival| (arrival.cell, arrival.steps));
        let newest = nearest(TieRule::Newest);
        let is_shortest = newest.is_some_and(|(_, least)| least == steps);
        if is_shortest && newest != nearest(TieRule::Oldest) {
            self.ties.add(|rule| nearest(rule) == Some((to, steps)));
        }
        is_shortest
    }
}
