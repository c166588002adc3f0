//! Looking things up by the name that a user typed.

/// A name that is not in a list. The message gives the list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} {given:?}: choose one of {}", known.join(", "))]
pub struct UnknownName {
    kind: &'static str,
    given: String,
    known: Vec<&'static str>,
}

/// Finds `given` among named `choices`, in any letter case. `kind` says in the error what was looked for.
pub fn find_by_name<T>(
    kind: &'static str,
    given: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, UnknownName> {
    let mut known = Vec::new();
    for (name, choice) in choices {
        if name.eq_ignore_ascii_case(given.trim()) {
            return Ok(choice);
        }
        known.push(name);
    }
    Err(UnknownName { kind, given: given.to_owned(), known })
}
