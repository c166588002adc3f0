//! Reads the terms of an assignment from what the organiser typed.

use std::collections::BTreeMap;

use labyrinth_arena::course::{LatePenalty, Scale};
use labyrinth_daedalus::{GameSettings, MazeKind, Suite};
use labyrinth_icarus::Flavour;
use labyrinth_rules::Role;
use serde::Deserialize;

use crate::life::{MAZE_FILE, Marking, Terms};
use crate::settings::{Rules, Settings};
use crate::site::error::{SiteError, SiteResult};

/// The fields of `marking_fields.html`. One that is not sent has its default.
#[derive(Deserialize)]
#[serde(default)]
pub(super) struct MarkingForm {
    pub out_of: String,
    pub icarus_scale: String,
    pub daedalus_scale: String,
    pub late_penalty: String,
}

impl Default for MarkingForm {
    fn default() -> Self {
        Self::of(&Marking::default())
    }
}

impl MarkingForm {
    pub fn of(Marking { scale, late_penalty }: &Marking) -> Self {
        let text = |role| {
            let baselines: Vec<_> =
                scale.baselines(role).iter().map(|(name, percent)| format!("{name} {percent}")).collect();
            baselines.join(", ")
        };
        Self {
            out_of: scale.out_of.to_string(),
            icarus_scale: text(Role::Icarus),
            daedalus_scale: text(Role::Daedalus),
            late_penalty: late_penalty.map(|late| late.percent().to_string()).unwrap_or_default(),
        }
    }

    /// `rules` are those of the assignment's final.
    pub fn marking(&self, rules: Rules) -> SiteResult<Marking> {
        let scale = Scale {
            out_of: number(&self.out_of, "Full marks")?,
            icarus: baselines(Role::Icarus, &self.icarus_scale, rules)?,
            daedalus: baselines(Role::Daedalus, &self.daedalus_scale, rules)?,
        };
        scale.check().map_err(|error| SiteError::Invalid(format!("The scale can't be used: {error}.")))?;
        let late_penalty = match self.late_penalty.trim() {
            "" => None,
            text => Some(
                LatePenalty::try_from(number(text, "The late penalty")?)
                    .map_err(|error| SiteError::Invalid(format!("The penalty can't be used: {error}.")))?,
            ),
        };
        Ok(Marking { scale, late_penalty })
    }
}

fn number(text: &str, what: &str) -> SiteResult<f64> {
    let number = text.trim().trim_end_matches('%').trim_end().parse();
    number
        .map_err(|_| SiteError::Invalid(format!("{what} must be a number like 10 or 2.5, and not {text:?}.")))
}

/// Reads a list like `starter 60, adaptive 100`.
fn baselines(role: Role, text: &str, rules: Rules) -> SiteResult<BTreeMap<String, f64>> {
    let mut baselines = BTreeMap::new();
    for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (name, percent) = item.split_once(' ').ok_or_else(|| {
            SiteError::Invalid(format!(
                "Write each baseline as a name and a percentage, like \"starter 60\", and not {item:?}."
            ))
        })?;
        // The standings know a built-in by one spelling only.
        let name = match role {
            _ if Scale::builtin(role, name) != name => name,
            Role::Icarus => name.parse::<Flavour>().map_err(SiteError::invalid)?.name(),
            Role::Daedalus => maze(name, rules)?,
        };
        if baselines.insert(name.to_owned(), number(percent, "A baseline's percentage")?).is_some() {
            return Err(SiteError::Invalid(format!("The baseline {name:?} is there twice. Leave one out.")));
        }
    }
    Ok(baselines)
}

/// The name of a built-in maze that can be played under `rules`.
fn maze(name: &str, rules: Rules) -> SiteResult<&'static str> {
    let kind: MazeKind = name.parse().map_err(SiteError::invalid)?;
    let games = GameSettings::new(kind, rules.width, rules.height);
    games.and_then(|games| games.with_max_steps(rules.max_steps)).map_err(SiteError::invalid)?;
    Ok(kind.name())
}

/// The fields of the form that opens an assignment, beside its name and its deadline.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TermsForm {
    /// `icarus`, `daedalus` or `both`.
    pub roles: String,
    pub mazes: String,
    #[serde(flatten)]
    pub marking: MarkingForm,
}

impl TermsForm {
    pub fn terms(&self, settings: &Settings, has_file: bool) -> SiteResult<Terms> {
        let roles = match self.roles.as_str() {
            "" => vec![Role::Icarus],
            "both" => Role::BOTH.into(),
            word => vec![word.parse().map_err(SiteError::invalid)?],
        };
        let mut mazes: Vec<String> = Vec::new();
        for name in self.mazes.split([',', ' ']).filter(|name| !name.is_empty()) {
            let names = match name.parse::<Suite>() {
                Ok(suite) => suite.families().map(|family| family.name()).collect(),
                Err(_) => vec![name],
            };
            for name in names {
                let name = maze(name, settings.rules)?.to_owned();
                if !mazes.contains(&name) {
                    mazes.push(name);
                }
            }
        }
        mazes.extend(has_file.then(|| MAZE_FILE.to_owned()));
        if !mazes.is_empty() && !roles.contains(&Role::Icarus) {
            return Err(SiteError::invalid(
                "Only an Icarus plays in your mazes. Leave them out, or ask for an Icarus too.",
            ));
        }
        if mazes.is_empty() {
            mazes.clone_from(&settings.mazes);
        }
        Ok(Terms {
            roles,
            mazes,
            flavours: settings.flavours.clone(),
            marking: self.marking.marking(settings.rules)?,
        })
    }
}

/// The games in a maze file of any format, as the lines of a `.mazes` file. Blocks.
pub(super) fn games_of_file(file: &[u8], rules: Rules) -> SiteResult<String> {
    let refuse = |cause: String| SiteError::Invalid(format!("The maze file can't be used: {cause}"));
    let mut puzzles = Vec::new();
    for (number, maze) in
        (1..).zip(labyrinth_maze::formats::parse(file).map_err(|error| refuse(error.to_string()))?)
    {
        puzzles.push(maze.into_puzzle().map_err(|error| refuse(format!("maze {number}: {error}")))?);
    }
    let lines: Vec<_> = puzzles.iter().map(ToString::to_string).collect();
    let games = GameSettings::listed(puzzles).and_then(|games| games.with_max_steps(rules.max_steps));
    games.map_err(|error| refuse(error.to_string()))?;
    Ok(lines.join("\n"))
}
