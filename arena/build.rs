//! Gathers the files that the arena shares with the Python package.
//!
//! They are symbolic links, so that `cargo package` takes them along. Git on Windows writes a link as a file that
//! holds its target, and `include_str!` would take that for the code.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new("src/source/packages/gym");
    let output = env::var_os("OUT_DIR").expect("cargo sets it");
    for name in ["_arguments.py", "_play.py", "_spaces.py"] {
        let text = fs::read_to_string(folder.join(name))?;
        let file = folder.join(if text.starts_with("../") { &text } else { name });
        println!("cargo::rerun-if-changed={}", file.display());
        fs::write(Path::new(&output).join(name), fs::read(file)?)?;
    }
    Ok(())
}
