//! The starters: small programs that play as they are, for an author to begin from.
//!
//! ```
//! use labyrinth_starters::{Language, Starter};
//!
//! let files = Starter::Icarus(Language::Python).files();
//! assert_eq!(files[0].0, "bot.py");
//! ```

/// A language in which there is a starter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Python 3.
    Python,
    /// JavaScript, run by Node.js.
    Javascript,
    /// Java, built by `javac`.
    Java,
    /// C++17.
    Cpp,
    /// Go, as a module.
    Go,
    /// Rust, as a Cargo package.
    Rust,
}

impl Language {
    /// Every language, the easiest to begin with first.
    pub const ALL: [Self; 6] = [Self::Python, Self::Javascript, Self::Java, Self::Cpp, Self::Go, Self::Rust];

    /// Its name in commands and addresses, such as `cpp`.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Javascript => "javascript",
            Self::Java => "java",
            Self::Cpp => "cpp",
            Self::Go => "go",
            Self::Rust => "rust",
        }
    }

    /// Its name in a sentence, such as `C++`.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::Javascript => "JavaScript",
            Self::Java => "Java",
            Self::Cpp => "C++",
            Self::Go => "Go",
            Self::Rust => "Rust",
        }
    }
}

/// One starter: a folder with a program, its `labyrinth.toml` and a README.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    /// An Icarus who searches depth first, over standard input and output.
    Icarus(Language),
    /// A Daedalus in Python who prints mazes.
    Generator,
    /// A Daedalus in Python who plays the whole game over HTTP.
    Server,
}

impl Starter {
    /// The path of each file in the starter's folder, and its text. The first is the source to change.
    pub fn files(self) -> Vec<(&'static str, String)> {
        let mut files: Vec<_> = self.code().iter().map(|&(path, text)| (path, text.to_owned())).collect();
        files.push(("README.md", self.readme().replace("{source}", files[0].0)));
        files
    }

    const fn code(self) -> &'static [(&'static str, &'static str)] {
        const MAZES: (&str, &str) = ("mazes.py", include_str!("../files/mazes.py"));
        match self {
            Self::Icarus(Language::Python) => &[
                ("bot.py", include_str!("../files/python/bot.py")),
                ("labyrinth.toml", include_str!("../files/python/labyrinth.toml")),
                (".gitignore", "__pycache__/\n"),
            ],
            Self::Icarus(Language::Javascript) => &[
                ("bot.js", include_str!("../files/javascript/bot.js")),
                ("labyrinth.toml", include_str!("../files/javascript/labyrinth.toml")),
                ("package.json", include_str!("../files/javascript/package.json")),
                (".gitignore", "node_modules/\n"),
            ],
            Self::Icarus(Language::Go) => &[
                ("main.go", include_str!("../files/go/main.go")),
                ("labyrinth.toml", include_str!("../files/go/labyrinth.toml")),
                ("go.mod", include_str!("../files/go/go.mod")),
                (".gitignore", "/bot\n"),
            ],
            Self::Icarus(Language::Rust) => &[
                ("src/main.rs", include_str!("../files/rust/main.rs")),
                ("labyrinth.toml", include_str!("../files/rust/labyrinth.toml")),
                ("Cargo.toml", include_str!("../files/rust/Cargo.toml.in")),
                (".gitignore", "/target\n"),
            ],
            Self::Icarus(Language::Java) => &[
                ("Bot.java", include_str!("../files/java/Bot.java")),
                ("labyrinth.toml", include_str!("../files/java/labyrinth.toml")),
                (".gitignore", "/classes\n"),
            ],
            Self::Icarus(Language::Cpp) => &[
                ("bot.cpp", include_str!("../files/cpp/bot.cpp")),
                ("labyrinth.toml", include_str!("../files/cpp/labyrinth.toml")),
                (".gitignore", "/bot\n"),
            ],
            Self::Generator => &[
                MAZES,
                ("generator.py", include_str!("../files/generator/generator.py")),
                ("labyrinth.toml", include_str!("../files/generator/labyrinth.toml")),
                (".gitignore", "__pycache__/\n"),
            ],
            Self::Server => &[
                MAZES,
                ("server.py", include_str!("../files/server/server.py")),
                ("labyrinth.toml", include_str!("../files/server/labyrinth.toml")),
                (".gitignore", "__pycache__/\n"),
            ],
        }
    }

    const fn readme(self) -> &'static str {
        match self {
            Self::Icarus(_) => include_str!("../files/README.md"),
            Self::Generator => include_str!("../files/generator/README.md"),
            Self::Server => include_str!("../files/server/README.md"),
        }
    }
}
