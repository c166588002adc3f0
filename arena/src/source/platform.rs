//! Where the files of Unix and Windows differ: modes, symbolic links and names.

#[cfg(unix)]
pub(super) use unix::{file_number, is_executable, is_possible_name, link_or_copy, make_link, set_mode};
#[cfg(not(unix))]
pub(super) use windows::{file_number, is_executable, is_possible_name, link_or_copy, make_link, set_mode};

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;
    use std::{fs, io};

    pub(in crate::source) use std::os::unix::fs::symlink as make_link;

    /// Makes the file or folder `target` appear at `place` too.
    pub(in crate::source) fn link_or_copy(target: &Path, place: &Path) -> io::Result<()> {
        make_link(target, place)
    }

    pub(in crate::source) fn is_possible_name(_: &OsStr) -> bool {
        true
    }

    pub(in crate::source) fn file_number(file: &fs::Metadata) -> Option<u64> {
        Some(file.ino())
    }

    pub(in crate::source) fn is_executable(file: &fs::Metadata) -> bool {
        file.permissions().mode() & 0o100 != 0
    }

    /// Readable by all, whatever the umask: a sandbox may run as another user.
    pub(in crate::source) fn set_mode(path: &Path, executable: bool) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
    }
}

#[cfg(not(unix))]
mod windows {
    use std::ffi::OsStr;
    use std::path::Path;
    use std::{fs, io};

    /// As git does there, a link becomes a file that holds its target.
    pub(in crate::source) fn make_link(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
        fs::write(link, target.as_ref().as_os_str().as_encoded_bytes())
    }

    /// Most users of Windows may not make symbolic links.
    pub(in crate::source) fn link_or_copy(target: &Path, place: &Path) -> io::Result<()> {
        if !target.is_dir() {
            return fs::copy(target, place).map(drop);
        }
        fs::create_dir(place)?;
        for entry in fs::read_dir(target)? {
            let entry = entry?;
            link_or_copy(&entry.path(), &place.join(entry.file_name()))?;
        }
        Ok(())
    }

    /// Windows reads `C:name` as a path on that drive, and drops the dots and spaces at the end of a name.
    pub(in crate::source) fn is_possible_name(name: &OsStr) -> bool {
        let name = name.to_string_lossy();
        !name.contains(':') && !name.ends_with(['.', ' '])
    }

    pub(in crate::source) fn file_number(_: &fs::Metadata) -> Option<u64> {
        None
    }

    pub(in crate::source) fn is_executable(_: &fs::Metadata) -> bool {
        false
    }

    pub(in crate::source) fn set_mode(_: &Path, _: bool) -> io::Result<()> {
        Ok(())
    }
}
