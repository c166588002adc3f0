//! File modes and symbolic links, which only Unix has.

#[cfg(unix)]
pub(super) use unix::{is_executable, make_link, set_mode};
#[cfg(not(unix))]
pub(super) use without_modes::{is_executable, make_link, set_mode};

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::{fs, io};

    pub(in crate::source) use std::os::unix::fs::symlink as make_link;

    pub(in crate::source) fn is_executable(file: &fs::Metadata) -> bool {
        file.permissions().mode() & 0o100 != 0
    }

    /// Readable by all, whatever the umask: a sandbox may run as another user.
    pub(in crate::source) fn set_mode(path: &Path, executable: bool) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
    }
}

#[cfg(not(unix))]
mod without_modes {
    use std::path::Path;
    use std::{fs, io};

    /// As git does there, a link becomes a file that holds its target.
    pub(in crate::source) fn make_link(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
        fs::write(link, target.as_ref().as_os_str().as_encoded_bytes())
    }

    pub(in crate::source) fn is_executable(_: &fs::Metadata) -> bool {
        false
    }

    pub(in crate::source) fn set_mode(_: &Path, _: bool) -> io::Result<()> {
        Ok(())
    }
}
