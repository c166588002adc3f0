//! The `maze` command.

fn main() -> std::process::ExitCode {
    labyrinth::maze::main()
}
