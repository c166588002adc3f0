//! The `labyrinth` command.

fn main() -> std::process::ExitCode {
    labyrinth::game::main(labyrinth::game::Mode::Both)
}
