//! The `arena` command.

fn main() -> std::process::ExitCode {
    labyrinth::arena::main()
}
