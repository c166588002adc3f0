//! Cargo notices a changed file in `web` by itself, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
