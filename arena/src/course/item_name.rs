//! What the name of a file or folder in a download of all submissions says.
//!
//! | Platform | Name |
//! | --- | --- |
//! | Canvas | `doesam_102_5501_bot.py`, `doesam_LATE_102_5501_bot.py`, `doesam_102_link.html` |
//! | Moodle | `Sam Doe_12_assignsubmission_file`, and without folders `Sam Doe_12_assignsubmission_file_bot.py` |

use super::{Platform, Student, Submission};

/// A shorter number in a plain name is more likely that of a homework or a version.
const MIN_ID_DIGITS: usize = 3;

/// One file or folder that a platform has named.
#[derive(Clone, Debug)]
pub(crate) struct PlatformItem {
    /// Whose it is. It has no `repo` yet.
    pub(crate) submission: Submission,
    /// The name that the student gave it. It is empty for a folder that the platform made.
    pub(crate) own_name: String,
    /// Whether it is a text that the student typed in, and no upload.
    pub(crate) is_typed: bool,
}

impl PlatformItem {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        Self::of_moodle(name).or_else(|| Self::of_canvas(name))
    }

    fn of_moodle(name: &str) -> Option<Self> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let (plugin, own_name) = rest.split_once('_').unwrap_or((rest, ""));
        // The default group has no number.
        let (name, id) = match owner.rsplit_once('_') {
            Some((name, id)) if is_number(id) => (name, Some(id.to_owned())),
            _ => (owner, None),
        };
        let student = Student { name: name.to_owned(), moodle_id: id, ..Student::default() };
        Some(Self {
            submission: Submission { student, platform: Some(Platform::Moodle), ..Submission::default() },
            own_name: own_name.to_owned(),
            is_typed: plugin == "onlinetext",
        })
    }

    fn of_canvas(name: &str) -> Option<Self> {
        let parts: Vec<_> = name.split('_').collect();
        // Anonymous grading has `anon` and a code in place of the name and the number.
        let anonymous = parts.iter().take(2).position(|&part| part == "anon").filter(|_| parts.len() > 2);
        let id = match anonymous {
            Some(place) => place + 1,
            None => (1..parts.len()).find(|&place| is_number(parts[place]))?,
        };
        let (own_name, is_typed) = match &parts[id + 1..] {
            [page @ ("link.html" | "text.html")] => ((*page).to_owned(), true),
            [file_id, rest @ ..] if is_number(file_id) && !rest.is_empty() => (rest.join("_"), false),
            _ => return None,
        };
        let is_mark = |part: &&str| *part == "LATE" || (*part == "late" && parts[0] != "late");
        let words = parts[..id + usize::from(anonymous.is_some())].iter().copied();
        let student = Student {
            name: words.clone().filter(|word| !is_mark(word)).collect::<Vec<_>>().join(" "),
            canvas_id: anonymous.is_none().then(|| parts[id].to_owned()),
            canvas_upload: (!is_typed).then(|| parts[..id + 2].join("_")),
            ..Student::default()
        };
        let is_late = words.into_iter().any(|word| is_mark(&word));
        Some(Self {
            submission: Submission {
                student,
                platform: Some(Platform::Canvas),
                is_late,
                repo: String::new(),
            },
            own_name,
            is_typed,
        })
    }
}

/// The submission that a teacher has called `stem`, such as `Ada Lovelace` or `ada_1815_LATE`. It has no `repo` yet.
pub(crate) fn plain_submission(stem: &str) -> Submission {
    let mark = ["_LATE", "-LATE", " LATE", "_late", "-late"].into_iter().find(|mark| {
        stem.split_once(mark)
            .is_some_and(|(name, rest)| !name.is_empty() && !rest.starts_with(char::is_alphabetic))
    });
    let name = mark.map_or_else(|| stem.to_owned(), |mark| stem.replacen(mark, "", 1));
    let numbers = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| is_number(word));
    let id = numbers.filter(|number| number.len() >= MIN_ID_DIGITS).max_by_key(|number| number.len());
    let student = Student { id: id.map(str::to_owned), name: name.clone(), ..Student::default() };
    Submission { student, is_late: mark.is_some(), ..Submission::default() }
}

/// `bot.py` for `bot-1.py`. Canvas numbers a file whose name the student has used before.
pub(crate) fn without_repeat_number(name: &str) -> String {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match stem.rsplit_once('-') {
        Some((original, number)) if is_number(number) && !original.is_empty() => {
            format!("{original}{ending}")
        }
        _ => name.to_owned(),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
