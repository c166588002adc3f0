//! Finds out which languages run in this machine's sandbox, by asking each for its version there.

use std::time::Duration;

use futures_util::future::join_all;
use labyrinth_sandbox::{Channel, Command, Launcher, Sandbox};
use labyrinth_starters::Language;

use crate::store::languages::Versions;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(super) async fn find(sandbox: &Sandbox) -> Versions {
    let versions = join_all(Language::ALL.map(|language| version(language, sandbox.clone()))).await;
    let found = Language::ALL.into_iter().zip(versions);
    found.filter_map(|(language, version)| Some((language.word().to_owned(), version?))).collect()
}

/// The programs that its starter needs, and a script that prints its version first.
const fn toolchain(language: Language) -> (&'static [&'static str], &'static str) {
    match language {
        Language::Python => (&["python3"], "python3 --version"),
        Language::Javascript => (&["node"], "node --version"),
        Language::Java => (&["java", "javac"], "java --version 2>/dev/null && command -v javac"),
        Language::Cpp => (&["c++", "g++"], "c++ --version"),
        Language::Go => (&["go"], "go version"),
        Language::Rust => (&["cargo", "rustc"], "rustc --version && command -v cargo && command -v cc"),
    }
}

async fn version(language: Language, mut sandbox: Sandbox) -> Option<String> {
    let (programs, script) = toolchain(language);
    sandbox.toolchains = programs.iter().map(|&name| name.to_owned()).collect();
    let mut command = Command::new("/bin/sh", "/usr");
    command.args = vec!["-c".to_owned(), script.to_owned()];
    let mut process = Launcher::new(Some(&sandbox), Channel::None).ok()?.start(&command).await.ok()?;
    let exit = tokio::time::timeout(TIMEOUT, process.wait()).await;
    let output = process.stop().await.text;
    if !exit.ok()?.status.success() {
        return None;
    }
    // Such as `Python 3.11.2`, `v18.19.0` or `go version go1.19.8 linux/amd64`.
    let mut numbers = output.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let number = numbers.find(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))?;
    Some(match language {
        Language::Javascript => format!("Node.js {number}"),
        Language::Cpp if output.contains("clang") => format!("Clang {number}"),
        Language::Cpp => format!("GCC {number}"),
        _ => number.to_owned(),
    })
}
