use labyrinth_arena::Transport;
use labyrinth_arena::source::{Manifest, RoleSettings};

use super::*;

const BOTH: &str = r#"[icarus]
command = "./bot {port}"
build = "make"
learns = true

[daedalus]
command = "./mazes {times}"
transport = "generator"
"#;

#[test]
fn a_manifest_saved_on_windows_reads_the_same() {
    let manifest = Manifest::parse(BOTH).unwrap();
    assert_eq!(manifest.icarus.as_ref().unwrap().build.as_deref(), Some("make"));
    assert_eq!(manifest.daedalus.as_ref().unwrap().transport, Some(Transport::Generator));
    assert_eq!(Manifest::parse(&BOTH.replace('\n', "\r\n")).unwrap(), manifest);
}

#[test]
fn missing_keys_come_from_the_fallback() {
    let Manifest { icarus, daedalus, .. } = Manifest::parse(BOTH).unwrap();
    let RoleSettings { command, transport, learns, .. } = icarus.unwrap().or(daedalus.unwrap());
    assert_eq!(
        (command.as_deref(), transport, learns),
        (Some("./bot {port}"), Some(Transport::Generator), Some(true))
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, message) in [
        ("[icarus]\n\ncomand = 'x'", "line 3: unknown field `comand`"),
        ("\n[Icarus]", "line 2: unknown field `Icarus`, expected `icarus`"),
        ("[icarus]\ntransport = 'pipe'", "line 2: unknown variant `pipe`"),
        ("[icarus]\ntransport = 'generator'", "line 2: the transport generator is for the other side"),
        (
            "icarus.build = 'x'\ndaedalus.transport = 'stdio'",
            "line 2: the transport stdio is for the other side",
        ),
        ("[icarus]\ncommand = ' '", "line 2: the command is empty"),
        ("[icarus]\ncommand = \"C:\\Users\\bot\"", "'single quotes'"),
        ("[icarus]\nnetwork = true", "line 2: unknown field `network`"),
        ("icarus = ['', 'b', 'stdio', true]", "line 1"),
    ] {
        assert_entry_fault(Manifest::parse(text), message);
    }
}

#[test]
fn a_file_that_is_missing_is_empty_and_one_that_is_too_large_is_refused() {
    let workspace = Workspace::new("");
    assert_eq!(Manifest::read(&workspace.entry).unwrap(), Manifest::default());
    fs::write(workspace.entry.join(Manifest::FILE_NAME), vec![b'#'; 70_000]).unwrap();
    assert_entry_fault(Manifest::read(&workspace.entry), "64 KiB");
}
