//! Undoing what Windows and macOS do to files and commands, and naming what can't be undone.

use std::path::Path;
use std::{env, fs, io};

use labyrinth_plumbing::decode_text;

use super::languages::is_source;
use super::platform::set_mode;
use super::{SourceError, files, programs};
use crate::program::split_command;

const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
const LINUX_PROGRAM: &[u8] = b"\x7fELF";
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
/// No bot reads these, so it does no harm if they are missing.
const DOCUMENTS: [&str; 8] = ["docx", "gif", "jpg", "mov", "mp4", "pdf", "png", "pptx"];

/// Gives the scripts and programs in `dir` their run bit, and source files their plain encoding.
pub(super) fn repair_files(dir: &Path) -> io::Result<()> {
    for path in files::list(dir).into_iter().map(|path| dir.join(path)).filter(|path| !path.is_symlink()) {
        let is_script = files::is_script(&path);
        if is_script || is_source(&path) {
            let mut contents = fs::read(&path)?;
            if BYTE_ORDER_MARKS.iter().any(|mark| contents.starts_with(mark)) {
                contents = decode_text(&contents).into_owned().into_bytes();
            }
            // A script may carry packed data after its text.
            if is_script && !contents.contains(&0) {
                contents = without_carriage_returns(&contents);
            }
            fs::write(&path, contents)?;
        }
        if is_script || files::read_start(&path, 4) == LINUX_PROGRAM {
            set_mode(&path, true)?;
        }
    }
    Ok(())
}

fn without_carriage_returns(text: &[u8]) -> Vec<u8> {
    let mut repaired = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(start) => repaired.extend(start.iter().chain(b"\n")),
            None => repaired.extend(line),
        }
    }
    repaired
}

/// `command` as it must be written here to run the built files in `dir`.
pub(super) fn repair_command(command: &str, dir: &Path) -> Result<String, SourceError> {
    let Some(given) = split_command(command).filter(|words| !words.is_empty()) else {
        return Ok(command.to_owned());
    };
    let with_slashes = shlex::split(&command.replace('\\', "/")).filter(|words| words.len() == given.len());
    let mut words = Vec::new();
    for (word, with_slashes) in given.iter().zip(with_slashes.as_ref().unwrap_or(&given)) {
        let file = existing_file(dir, word).or_else(|| existing_file(dir, with_slashes));
        words.push(file.unwrap_or_else(|| word.clone()));
    }

    let program = Path::new(&words[0]).to_owned();
    let is_own_file = is_inside(&program) && words[0].contains(['.', '/']) && dir.join(&program).is_file();
    if is_own_file {
        refuse_foreign_binary(dir, &program)?;
        let has_interpreter = cfg!(unix) && files::read_start(&dir.join(&program), 2) == b"#!";
        match program.extension().and_then(|extension| extension.to_str()) {
            Some("py") if !has_interpreter => words.insert(0, programs::python().to_owned()),
            Some("js" | "mjs") if !has_interpreter => words.insert(0, "node".to_owned()),
            Some("sh") if !has_interpreter => {
                words.insert(0, programs::posix_shell().unwrap_or("sh").to_owned())
            }
            _ if !words[0].contains('/') => words[0].insert_str(0, "./"),
            _ => {}
        }
    } else if is_name_of_python(&words[0]) {
        words[0] = programs::python().to_owned();
        // The launcher `py` takes a version, as in `py -3`.
        if words.get(1).is_some_and(|word| word.starts_with("-3")) {
            words.remove(1);
        }
    } else if let Some(name) = words[0].strip_suffix(".exe").filter(|_| cfg!(unix)) {
        words[0] = name.to_owned();
    }
    if words == given {
        return Ok(command.to_owned());
    }
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|error| SourceError::Manifest(error.to_string()))
}

/// Also the Python of the author's own virtual environment, which was left out.
fn is_name_of_python(program: &str) -> bool {
    let name = program.to_lowercase();
    let name = name.trim_end_matches(".exe");
    let is_in_venv = name.trim_start_matches(['.', '/']).starts_with("venv");
    matches!(name, "python" | "python3" | "py")
        || (is_in_venv && name.trim_end_matches('3').ends_with("python"))
}

fn is_inside(path: &Path) -> bool {
    path.is_relative() && !path.iter().any(|part| part == "..")
}

/// `word` with the letter case of the file that it names, which Windows and macOS ignore.
fn existing_file(dir: &Path, word: &str) -> Option<String> {
    let path = Path::new(word);
    if !is_inside(path) || path.extension().is_none() {
        return None;
    }
    let found = files::named(&dir.join(path.parent()?), path.file_name()?.to_str()?)?;
    Some(path.with_file_name(found.file_name()?).to_str()?.to_owned())
}

/// Refuses the file at `path` in `dir` if it is a program for another system.
pub(super) fn refuse_foreign_binary(dir: &Path, path: &Path) -> Result<(), SourceError> {
    let system = match files::read_start(&dir.join(path), 20)[..] {
        [b'M', b'Z', ..] if !cfg!(windows) => "Windows",
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] if !cfg!(target_os = "macos") => "macOS",
        // Java's classes begin the same, but then have a version of 45 or more.
        [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..10, ..] if !cfg!(target_os = "macos") => "macOS",
        [0x7f, b'E', b'L', b'F', ..] if !cfg!(target_os = "linux") => "Linux",
        [0x7f, b'E', b'L', b'F', .., 0xb7, 0] if !cfg!(target_arch = "aarch64") => "Linux on ARM",
        [0x7f, b'E', b'L', b'F', .., 0x3e, 0] if !cfg!(target_arch = "x86_64") => "Linux on x86-64",
        _ => return Ok(()),
    };
    Err(SourceError::Manifest(format!(
        "{} is a program for {system}, and this machine runs {} on {}. Hand in its source code, which is then \
         built here: give the `build` command in labyrinth.toml",
        path.display(),
        env::consts::OS,
        env::consts::ARCH
    )))
}

/// Refuses a Git LFS pointer in place of a file that the code or `commands` name. Returns warnings for others.
pub(super) fn check_lfs_pointers(dir: &Path, commands: &str) -> Result<Vec<String>, SourceError> {
    let paths = files::list(dir);
    let is_pointer =
        |path: &Path| files::read_start(&dir.join(path), LFS_POINTER.len() as u64) == LFS_POINTER;
    let pointers: Vec<_> = paths.iter().filter(|path| is_pointer(path)).take(20).collect();
    let mut code = commands.to_owned();
    for path in paths.iter().filter(|_| !pointers.is_empty()).map(|path| dir.join(path)) {
        if is_source(&path) || files::is_script(&path) {
            code += &files::read_code(&path);
        }
    }
    let mut warnings = Vec::new();
    for path in pointers {
        let problem = format!(
            "{} is a Git LFS pointer, and not the file itself. Commit it without LFS, or hand in a zip of \
             your own folder",
            path.display()
        );
        let is_document =
            path.extension().is_some_and(|ending| DOCUMENTS.iter().any(|known| ending == *known));
        if !is_document && code.contains(&*path.file_stem().unwrap_or_default().to_string_lossy()) {
            return Err(SourceError::Fetch(problem));
        }
        warnings.push(problem);
    }
    Ok(warnings)
}
