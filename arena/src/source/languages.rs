//! The languages whose bots need no `labyrinth.toml`, and the toolchains that a sandbox shows.

use std::path::{Path, PathBuf};

use super::files::{self, read_code};

/// What the usual builds make. A folder or a file of the author's is unlikely to have this name.
const BUILT: &str = "built-bot";

pub(super) struct Language {
    pub(super) name: &'static str,
    extensions: &'static [&'static str],
    /// The file that makes a folder one program.
    project_file: Option<&'static str>,
    /// The programs that build and run it.
    toolchain: &'static [&'static str],
    /// Gets the bot's folder, and the path of its main file or project file in there.
    pub(super) recipe: fn(&Path, &Path) -> Result<Recipe, String>,
}

/// The usual way to build and run a bot.
pub(super) struct Recipe {
    pub(super) build: Option<String>,
    pub(super) command: String,
}

#[rustfmt::skip]
const LANGUAGES: [Language; 7] = [
    Language { name: "Python", extensions: &["py"], project_file: None, toolchain: &["python3"], recipe: python },
    Language { name: "JavaScript", extensions: &["js", "mjs", "cjs"], project_file: None, toolchain: &["node", "npm"], recipe: javascript },
    Language { name: "Java", extensions: &["java"], project_file: None, toolchain: &["java", "javac"], recipe: java },
    Language { name: "C++", extensions: &["cpp", "cc", "cxx"], project_file: None, toolchain: &["c++", "g++"], recipe: cpp },
    Language { name: "C", extensions: &["c"], project_file: None, toolchain: &["cc", "gcc"], recipe: c },
    Language { name: "Go", extensions: &["go"], project_file: Some("go.mod"), toolchain: &["go"], recipe: go },
    Language { name: "Rust", extensions: &["rs"], project_file: Some("Cargo.toml"), toolchain: &["cargo", "rustc"], recipe: rust },
];

/// Further programs that a command or a script may name, and that are then shown to it.
const OTHER_TOOLS: [&str; 23] = [
    "bun", "clang", "clang++", "cmake", "deno", "dotnet", "ghc", "gradle", "julia", "kotlin", "kotlinc",
    "lua", "make", "mvn", "npx", "ocaml", "perl", "php", "pypy", "python", "ruby", "scala", "zig",
];

impl Language {
    pub(super) fn of_source(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?;
        LANGUAGES
            .iter()
            .find(|language| language.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    pub(super) fn of_project(path: &Path) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.project_file.is_some_and(|name| path.ends_with(name)))
    }
}

pub(crate) fn is_source(path: &Path) -> bool {
    Language::of_source(path).is_some()
}

/// Whether `name` is a program of a known toolchain, with or without a version, as in `python3.12`.
pub(crate) fn is_known_tool(name: &str) -> bool {
    let plain = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || matches!(letter, '.' | '-'));
    OTHER_TOOLS.contains(&plain) || LANGUAGES.iter().any(|language| language.toolchain.contains(&plain))
}

/// The toolchains that these files and commands need. They are all known ones, so a stranger's
/// words can't make a sandbox show anything else.
pub(crate) fn toolchains_for(paths: &[PathBuf], commands: &[&str]) -> Vec<String> {
    let mut texts: Vec<String> = commands.iter().map(|&command| command.to_owned()).collect();
    let mut names = Vec::new();
    for path in paths {
        match Language::of_source(path) {
            Some(language) => names.extend(language.toolchain),
            None if files::is_script(path) => texts.push(read_code(path)),
            None => {}
        }
    }
    let words =
        texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"+-._".contains(c)));
    for word in words.filter(|word| is_known_tool(word)) {
        let word = if word == "python" { "python3" } else { word };
        match LANGUAGES.iter().find(|language| language.toolchain.contains(&word)) {
            Some(language) => names.extend(language.toolchain),
            None => names.push(word),
        }
    }
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}

/// `path` as one word of a command, which no program takes for an option.
fn word(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

fn python(_: &Path, main: &Path) -> Result<Recipe, String> {
    Ok(Recipe { build: None, command: format!("python3 {}", word(main)) })
}

fn javascript(_: &Path, main: &Path) -> Result<Recipe, String> {
    Ok(Recipe { build: None, command: format!("node {}", word(main)) })
}

fn java(dir: &Path, main: &Path) -> Result<Recipe, String> {
    let code = read_code(&dir.join(main));
    let package = code.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    let class = main.file_stem().unwrap_or_default().to_string_lossy();
    let class = package.map_or_else(|| class.to_string(), |package| format!("{}.{class}", package.trim()));
    let compile = format!("javac -encoding UTF-8 -d {BUILT}");
    Ok(Recipe {
        build: Some(format!("find . -name '*.java' ! -name '*Test.java' -exec {compile} {{}} +")),
        command: format!("java -cp {BUILT} {}", word(Path::new(&class))),
    })
}

fn cpp(dir: &Path, main: &Path) -> Result<Recipe, String> {
    Ok(compiled(format!("c++ -O2 -std=c++20 -o {BUILT} {}", with_helpers(dir, main))))
}

fn c(dir: &Path, main: &Path) -> Result<Recipe, String> {
    Ok(compiled(format!("cc -O2 -o {BUILT} {} -lm", with_helpers(dir, main))))
}

fn go(dir: &Path, main: &Path) -> Result<Recipe, String> {
    if is_source(main) {
        return Ok(compiled(format!("go build -o {BUILT} {}", with_helpers(dir, main))));
    }
    let mut programs = Vec::new();
    for path in files::list(dir) {
        let is_own =
            path.extension().is_some_and(|extension| extension == "go") && !path.starts_with("vendor");
        if is_own && read_code(&dir.join(&path)).contains("func main()") {
            programs.push(word(&Path::new(".").join(path.parent().unwrap_or(dir))));
        }
    }
    programs.dedup();
    match &programs[..] {
        [only] => Ok(compiled(format!("go build -o {BUILT} {only}"))),
        _ if programs.iter().any(|folder| folder == "./") => Ok(compiled(format!("go build -o {BUILT} ."))),
        [] => Err("its Go module has no func main()".to_owned()),
        _ => Err(format!("its Go module has several programs, in {}", programs.join(" and "))),
    }
}

fn rust(dir: &Path, main: &Path) -> Result<Recipe, String> {
    if is_source(main) {
        return Ok(compiled(format!("rustc -O --edition 2021 --crate-name bot -o {BUILT} {}", word(main))));
    }
    let project: toml::Table = read_code(&dir.join(main))
        .parse()
        .map_err(|error: toml::de::Error| format!("Cargo.toml: {}", error.message()))?;
    let package = project.get("package").ok_or("its Cargo.toml is a workspace, and no package")?;
    let listed = project.get("bin").and_then(toml::Value::as_array).map_or(&[][..], Vec::as_slice);
    let name = match (package.get("default-run"), listed) {
        (Some(name), _) => Some(name),
        (None, [only]) => only.get("name"),
        (None, []) if dir.join("src/main.rs").is_file() => package.get("name"),
        (None, _) => None,
    };
    let name =
        name.and_then(toml::Value::as_str).ok_or("its Cargo.toml does not say which program is the bot")?;
    Ok(Recipe {
        build: Some("cargo build --release".to_owned()),
        command: word(&Path::new("target/release").join(name)),
    })
}

fn compiled(build: String) -> Recipe {
    Recipe { build: Some(build), command: format!("./{BUILT}") }
}

/// `main`, and the files of its language beside it that are no programs or tests of their own.
fn with_helpers(dir: &Path, main: &Path) -> String {
    let main_code = read_code(&dir.join(main));
    let mut words = vec![word(main)];
    for path in files::list(dir) {
        let is_beside =
            path != main && path.parent() == main.parent() && path.extension() == main.extension();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_included = main_code.contains(&format!("#include \"{name}\""));
        if is_beside
            && !is_included
            && !name.contains("test")
            && !files::has_main(&read_code(&dir.join(&path)))
        {
            words.push(word(&path));
        }
    }
    words.join(" ")
}
