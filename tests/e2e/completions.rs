//! `--completions`.

use std::process::Command;

use crate::support::{Ended, Folder, assert_has};

#[test]
fn every_command_has_a_script_for_every_shell() {
    let folder = Folder::new();
    folder.write("config.yaml", "a broken file does not matter");
    for (program, flag) in [
        ("labyrinth", "record"),
        ("daedalus", "record"),
        ("icarus", "url"),
        ("maze", "braid"),
        ("arena", "again"),
    ] {
        assert_has(&folder.run(&format!("{program} --help")).ok(), "--completions");
        for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
            let script = folder.run(&format!("{program} --completions {shell}")).ok();
            assert!(script.contains(program) && script.contains(flag), "{program} in {shell}");
        }
        folder.run(&format!("{program} --completions dos")).fails_with("bash");
    }
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_subcommands_flags_and_names() {
    let folder = Folder::new();
    for (line, expected) in [
        ("arena sco", "score"),
        ("arena score --ia mos", "mostlyright"),
        ("maze --algorithm wil", "wilson"),
        ("maze solve --he", "--heat --help"),
        ("daedalus --maze ada", "adaptive"),
        ("daedalus --rec", "--record"),
        ("icarus --rec", ""),
        ("labyrinth ica", "icarus"),
    ] {
        let words: Vec<_> = line.split(' ').collect();
        let (program, last) = (words[0], words.len() - 1);
        let script = folder.run(&format!("{program} --completions bash")).ok();
        let complete = format!(
            "{script}\nCOMP_WORDS=({line}); COMP_CWORD={last}\n_{program} {program} {} {}\necho \"${{COMPREPLY[*]}}\"",
            words[last],
            words[last - 1]
        );
        folder.write("complete.sh", complete);
        let offered =
            Ended::from(Command::new("bash").arg(folder.path("complete.sh")).output().unwrap()).ok();
        assert_eq!(offered.trim(), expected, "{line}");
    }
}
