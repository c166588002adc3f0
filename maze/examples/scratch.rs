use labyrinth_maze::formats::*;
fn main() {
    let file = std::env::args().nth(2).unwrap();
    match Reader::new().open_file(file.as_ref()) {
        Err(e) => {
            eprintln!("error: {e}");
            std::process::exit(1)
        }
        Ok(Contents::Mazes(all)) => {
            for m in all {
                eprintln!(
                    "{} {} | {} {} | {:?} {} | {:?}",
                    m.format,
                    m.maze.size(),
                    m.maze.start(),
                    m.start_reason,
                    m.maze.goals()[0],
                    m.goal_reason,
                    m.notes
                );
                match m.maze.solve() {
                    Ok(r) => println!("Shortest way: {} steps", r.steps()),
                    Err(e) => {
                        eprintln!("error: {e}");
                        std::process::exit(1)
                    }
                }
            }
        }
        Ok(Contents::FreeSpace(s)) => {
            eprintln!("{:?}", s.notes());
            match s.solve(None, &[]) {
                Ok(r) => println!("free {:?}", r.ends),
                Err(e) => {
                    eprintln!("error: {e}");
                    std::process::exit(1)
                }
            }
        }
    }
}
