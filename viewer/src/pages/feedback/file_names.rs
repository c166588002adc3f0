//! File names for the pages, which are safe on every system whatever the entries are called.

use std::collections::HashMap;

use labyrinth_arena::course::{Platform, Student};
use labyrinth_rules::Role;
use sha2::{Digest, Sha256};

/// At four bytes each, these still fit the usual limit of 255 bytes for a name.
const MAX_CHARACTERS: usize = 50;

/// Such as `ada-lovelace-icarus.html` for "Ada Lovelace". Names that would share a file each get a hash,
/// so that the order of the entries never decides who gets which file.
pub(super) fn for_entries(side: Role, names: &[&str]) -> Vec<String> {
    let stems: Vec<_> = names.iter().map(|name| stem(name)).collect();
    // Some file systems ignore case, and take "ß" for "ss". Upper case makes such names equal.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for stem in &stems {
        *uses.entry(stem.to_uppercase()).or_default() += 1;
    }
    let side = side.title().to_lowercase();
    let file_name = |(name, stem): (&&str, &String)| {
        if !stem.is_empty() && uses[&stem.to_uppercase()] == 1 {
            return format!("{stem}-{side}.html");
        }
        // No stem holds "_", so these can't meet the names above.
        let hash = hex::encode(&Sha256::digest(name)[..6]);
        format!("{stem}_{hash}-{side}.html")
    };
    names.iter().zip(&stems).map(file_name).collect()
}

/// The name by which `platform` gives an uploaded page to `student`, if it knows the student.
pub(super) fn for_platform(platform: Platform, side: Role, student: &Student) -> Option<String> {
    let start = match platform {
        Platform::Canvas => {
            student.canvas_upload.as_ref()?.split('_').map(safe_part).collect::<Vec<_>>().join("_")
        }
        Platform::Moodle => {
            format!(
                "{}_{}_assignsubmission_file",
                stem(&student.name),
                safe_part(student.moodle_id.as_ref()?)
            )
        }
    };
    Some(format!("{start}_feedback-{side}.html"))
}

/// Like [`stem`], but it keeps the case of letters, which Canvas compares in its codes and marks.
fn safe_part(part: &str) -> String {
    part.chars().filter(|character| character.is_alphanumeric()).take(MAX_CHARACTERS).collect()
}

/// The letters and digits of `name` in lower case, with "-" in place of whatever stood between them.
fn stem(name: &str) -> String {
    let start: String = name.to_lowercase().chars().take(MAX_CHARACTERS).collect();
    let words = start.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
