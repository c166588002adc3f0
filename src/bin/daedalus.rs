//! The `daedalus` command.

fn main() -> std::process::ExitCode {
    labyrinth::game::main(labyrinth::game::Mode::Daedalus)
}
