//! Splitting a command into words.

/// Stands for a backslash while the command is split. No command can hold it.
const KEPT_BACKSLASH: char = '\0';

/// As a POSIX shell would, without expanding anything. On Windows, a path such as `C:\bots\bot.py` stays whole.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_paths(command) } else { shlex::split(command) }
}

/// A backslash escapes only a character that needs it, so a command that is quoted for Linux means the same.
fn split_keeping_paths(command: &str) -> Option<Vec<String>> {
    let (mut letters, mut marked) = (command.chars().peekable(), String::new());
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            marked.push(letter);
        } else if let Some(escaped) =
            letters.next_if(|&next| next.is_whitespace() || r#"\"'`$"#.contains(next))
        {
            marked.extend([letter, escaped]);
        } else {
            marked.push(KEPT_BACKSLASH);
        }
    }
    Some(shlex::split(&marked)?.iter().map(|word| word.replace(KEPT_BACKSLASH, r"\")).collect())
}

#[cfg(test)]
mod tests {
    use super::split_keeping_paths;

    #[test]
    fn a_path_of_windows_keeps_its_backslashes() {
        let words = split_keeping_paths(r#"py ..\bots\_ada\bot.py "C:\My Bots\x" '\\host\share' out\"#);
        assert_eq!(words.unwrap(), ["py", r"..\bots\_ada\bot.py", r"C:\My Bots\x", r"\\host\share", r"out\"]);
    }

    proptest::proptest! {
        #[test]
        fn words_that_are_quoted_for_linux_stay_the_same(words in proptest::collection::vec(r#"[a. \\"'`$]{0,6}"#, 0..4)) {
            let command = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            assert_eq!(split_keeping_paths(&command), Some(words));
        }
    }
}
