//! Generates `web/api.d.ts`: the types of the JSON that the scripts get from Rust.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::{play, replay, standings, static_data, studio, tournament, watch};

const UPDATE_COMMAND: &str = "UPDATE_TYPES=1 cargo test --lib typescript";

/// Collects the declaration of a type, and of every type that it uses.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types, such as `Vec`, have no path and need no declaration.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

fn generate() -> String {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    types.visit::<play::GameComparison>();
    types.visit::<play::MazeKindInfo>();
    types.visit::<replay::Catalogue>();
    types.visit::<replay::GameDetail>();
    types.visit::<standings::Standings>();
    types.visit::<static_data::GameIndex>();
    types.visit::<studio::OpenedFile>();
    types.visit::<studio::StudioMaze>();
    types.visit::<studio::StudioSettings>();
    types.visit::<tournament::PairingLogs>();
    types.visit::<watch::GameUpdate>();
    types.visit::<watch::SessionList>();
    let declarations = types.by_name.into_values().collect::<Vec<_>>().join("\n");
    let lines = declarations.lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>();
    format!("// Generated from viewer/src/pages by `{UPDATE_COMMAND}`. Do not edit.\n\n{lines}")
}

#[test]
fn the_generated_types_are_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/api.d.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, generate()).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(committed == generate(), "{} is out of date: run `{UPDATE_COMMAND}`", path.display());
}
