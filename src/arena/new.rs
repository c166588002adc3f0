//! `arena new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::{Args, ValueEnum};
use labyrinth_rules::Role;

use super::output::one_line;
use crate::terminal::say;

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The folder to write it to. It is made if it is missing
    dir: PathBuf,
    /// The language of the bot
    #[arg(long, short, value_enum, ignore_case = true, default_value = "python")]
    language: Language,
    /// The side that it plays: icarus or daedalus
    #[arg(long, default_value = "icarus")]
    role: Role,
    /// The kind of Daedalus [default: generator]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<DaedalusKind>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DaedalusKind {
    /// It prints mazes, and the arena hides the treasure
    Generator,
    /// It plays the whole game over HTTP
    Server,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Language {
    Python,
    #[value(alias = "js")]
    Javascript,
    Go,
    Rust,
    Java,
    #[value(alias = "c++")]
    Cpp,
}

/// A file's path in the new folder, and its text.
type Template = (&'static str, &'static str);

impl Language {
    /// The first is the bot's source.
    const fn templates(self) -> &'static [Template] {
        match self {
            Self::Python => &[
                ("bot.py", include_str!("starters/python/bot.py")),
                ("labyrinth.toml", include_str!("starters/python/labyrinth.toml")),
                (".gitignore", "__pycache__/\n"),
            ],
            Self::Javascript => &[
                ("bot.js", include_str!("starters/javascript/bot.js")),
                ("labyrinth.toml", include_str!("starters/javascript/labyrinth.toml")),
                ("package.json", include_str!("starters/javascript/package.json")),
                (".gitignore", "node_modules/\n"),
            ],
            Self::Go => &[
                ("main.go", include_str!("starters/go/main.go")),
                ("labyrinth.toml", include_str!("starters/go/labyrinth.toml")),
                ("go.mod", include_str!("starters/go/go.mod")),
                (".gitignore", "/bot\n"),
            ],
            Self::Rust => &[
                ("src/main.rs", include_str!("starters/rust/main.rs")),
                ("labyrinth.toml", include_str!("starters/rust/labyrinth.toml")),
                ("Cargo.toml", include_str!("starters/rust/Cargo.toml.in")),
                (".gitignore", "/target\n"),
            ],
            Self::Java => &[
                ("Bot.java", include_str!("starters/java/Bot.java")),
                ("labyrinth.toml", include_str!("starters/java/labyrinth.toml")),
                (".gitignore", "/classes\n"),
            ],
            Self::Cpp => &[
                ("bot.cpp", include_str!("starters/cpp/bot.cpp")),
                ("labyrinth.toml", include_str!("starters/cpp/labyrinth.toml")),
                (".gitignore", "/bot\n"),
            ],
        }
    }
}

impl DaedalusKind {
    /// The first is the source to change.
    const fn templates(self) -> &'static [Template] {
        const MAZES: Template = ("mazes.py", include_str!("starters/mazes.py"));
        const IGNORED: Template = (".gitignore", "__pycache__/\n");
        match self {
            Self::Generator => &[
                MAZES,
                ("generator.py", include_str!("starters/generator/generator.py")),
                ("labyrinth.toml", include_str!("starters/generator/labyrinth.toml")),
                IGNORED,
            ],
            Self::Server => &[
                MAZES,
                ("server.py", include_str!("starters/server/server.py")),
                ("labyrinth.toml", include_str!("starters/server/labyrinth.toml")),
                IGNORED,
            ],
        }
    }

    const fn readme(self) -> &'static str {
        match self {
            Self::Generator => include_str!("starters/generator/README.md"),
            Self::Server => include_str!("starters/server/README.md"),
        }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let (noun, templates, readme, score_flags) = match (flags.role, flags.kind, flags.language) {
        (Role::Icarus, None, language) => {
            ("bot", language.templates(), include_str!("starters/README.md"), " --suite quick")
        }
        (Role::Icarus, Some(_), _) => bail!("--kind is for a Daedalus: add --role daedalus"),
        (Role::Daedalus, kind, Language::Python) => {
            let kind = kind.unwrap_or(DaedalusKind::Generator);
            ("Daedalus", kind.templates(), kind.readme(), "")
        }
        (Role::Daedalus, ..) => bail!("the starters for a Daedalus are in Python only: leave out --language"),
    };
    let (source, _) = templates[0];
    let readme = readme.replace("{source}", source);
    let mut files: Vec<_> = templates.iter().map(|&(name, text)| (flags.dir.join(name), text)).collect();
    files.push((flags.dir.join("README.md"), &readme));

    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} already exists, so nothing was written: name another folder", shown(path));
    }
    let mut created = Vec::new();
    for (path, text) in &files {
        let written = create(path).and_then(|mut file| {
            created.push(path);
            file.write_all(text.as_bytes())
        });
        if written.is_err() {
            // Half a starter would block the next try.
            for path in &created {
                let _ = fs::remove_file(path);
            }
        }
        written.with_context(|| format!("can't write {}", shown(path)))?;
    }
    let dir = shown(&flags.dir);
    Ok(say!(
        "Wrote a {noun} to {}. Try it: arena check {dir}, then arena score {dir}{score_flags}",
        shown(&flags.dir.join(source))
    )?)
}

fn create(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)
}

fn shown(path: &Path) -> String {
    one_line(&path.display().to_string())
}
