//! Finds the line of an author's code that a compiler or a crash points to.

/// The path and the line, from 1. `files` are the paths of the author's own files.
pub(super) fn find<'a>(log: &str, files: &'a [String]) -> Option<(&'a str, u32)> {
    // Python names the innermost call last. Compilers and the other languages name it first.
    if let Some(place) = log.lines().rev().find_map(|line| place_in(line, files, "\", line ")) {
        return Some(place);
    }
    let mut is_in_warning = false;
    for line in log.lines() {
        // Rust gives the place on a later line than the word.
        if line.starts_with("warning") || line.starts_with("error") {
            is_in_warning = line.starts_with("warning");
        }
        let is_remark = line.contains(": warning") || line.contains(": note");
        if let Some(place) = place_in(line, files, ":")
            && !is_remark
            && !(is_in_warning && line.trim_start().starts_with("-->"))
        {
            return Some(place);
        }
    }
    None
}

/// The first of `files` that `line` names with `separator` and a number after it.
fn place_in<'a>(line: &str, files: &'a [String], separator: &str) -> Option<(&'a str, u32)> {
    for path in files {
        // Java names a file without its folder.
        let name = path.rsplit('/').next().unwrap_or(path);
        let Some((before, after)) = line.split_once(&format!("{name}{separator}")) else { continue };
        let is_whole_name =
            !before.ends_with(|letter: char| letter.is_alphanumeric() || "_-".contains(letter));
        let digits = after.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
        if is_whole_name && let Ok(number) = digits.parse() {
            return Some((path, number));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_line_is_the_innermost_of_the_authors_own_and_never_that_of_a_warning() {
        for (file, log, line) in [
            (
                "bot.py",
                "Traceback:\n  File \"bot.py\", line 50, in <module>\n  File \"bot.py\", line 7, in main\n  \
                 File \"/usr/lib/python3/json/decoder.py\", line 337, in decode\nValueError",
                Some(7),
            ),
            ("bot.js", "file://bot.js:12\n  x.y;\nTypeError\n    at file://bot.js:40:3", Some(12)),
            (
                "src/Bot.java",
                "Exception\n\tat java.base/List.get(List.java:3)\n\tat Bot.go(Bot.java:21)",
                Some(21),
            ),
            ("bot.cpp", "bot.cpp: In function 'f':\nbot.cpp:3:1: warning: x\nbot.cpp:9:5: error: y", Some(9)),
            ("main.go", "# bot\n./main.go:14:2: undefined: x", Some(14)),
            (
                "src/main.rs",
                "warning: unused\n --> src/main.rs:2:5\nerror[E0425]: x\n --> src/main.rs:8:9",
                Some(8),
            ),
            ("bot.py", "  File \"robot.py\", line 3\nbot.py: killed", None),
        ] {
            assert_eq!(super::find(log, &[file.to_owned()]), line.map(|line| (file, line)), "{log}");
        }
    }
}
