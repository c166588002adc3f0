//! The file system that a confined program sees, as arguments for bubblewrap.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use super::scratch::{self, CappedBy};
use super::toolchains::{Toolchain, behind_stand_in};
use super::{caller_is_root, environment};
use crate::{Sandbox, StartError, Unavailable};

/// Where the program's own folder appears.
pub(super) const OWN_FOLDER: &str = "/bot";
/// Holds `python`, for systems that know it only as `python3`.
pub(super) const ALIAS_FOLDER: &str = "/aliases";
const SYSTEM_FOLDERS: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];
/// The parts of `/etc` that programs need to run. The rest may hold passwords. `*` stands for any ending.
const SYSTEM_SETTINGS: [&str; 19] = [
    "alternatives",
    "ca-certificates",
    "crypto-policies",
    "java*",
    "ld.so.cache",
    "ld-musl-*",
    "localtime",
    "mono",
    "os-release",
    "perl",
    "php*",
    "pki/ca-trust",
    "pki/tls/certs",
    "protocols",
    "python3*",
    "R",
    "services",
    "ssl/certs",
    "ssl/openssl.cnf",
];
const NETWORK_SETTINGS: [&str; 2] = ["/etc/hosts", "/etc/resolv.conf"];
/// The sandbox has its own of each.
const PRIVATE_FOLDERS: [&str; 5] = ["/", "/tmp", "/proc", "/dev", OWN_FOLDER];

pub(super) struct Mounts {
    pub(super) arguments: Vec<OsString>,
    pub(super) scratch: CappedBy,
    /// The folders of the toolchains' programs. They come first in the `PATH`.
    pub(super) toolchain_folders: Vec<PathBuf>,
    /// The folders that have the same path inside and outside.
    shared: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
}

impl Mounts {
    /// `own_folder` must be free of symbolic links.
    pub(super) fn new(sandbox: &Sandbox, own_folder: &Path) -> Result<Self, StartError> {
        let hidden = sandbox.hide.iter().flat_map(|path| real_paths(path)).collect();
        let scratch = CappedBy::on_this_machine()?;
        let mut mounts = Self {
            arguments: Vec::new(),
            scratch,
            toolchain_folders: Vec::new(),
            shared: Vec::new(),
            hidden,
        };
        mounts.add_private_folders(sandbox.limits.disk);
        mounts.add_system(sandbox.network)?;
        let mut exposed: Vec<_> = sandbox.expose.iter().collect();
        // A folder comes before those in it.
        exposed.sort();
        for path in exposed {
            mounts.expose(path)?;
        }
        for program in &sandbox.toolchains {
            mounts.add_toolchain(program)?;
        }
        match (sandbox.writable, &sandbox.show_only) {
            (true, _) => mounts.add("--bind", &[own_folder, OWN_FOLDER.as_ref()]),
            (false, None) => mounts.add_read_only(own_folder, OWN_FOLDER.as_ref())?,
            (false, Some(parts)) => {
                mounts.add("--dir", &[OWN_FOLDER]);
                for part in parts {
                    let Ok(outside) = own_folder.join(part).canonicalize() else { continue };
                    let inside = Path::new(OWN_FOLDER).join(part);
                    mounts.add_parents(&inside);
                    mounts.add_read_only(&outside, &inside)?;
                }
            }
        }
        Ok(mounts)
    }

    /// Whether `path` means the same inside as outside.
    pub(super) fn shares(&self, path: &Path) -> bool {
        self.shared.iter().any(|folder| path.starts_with(folder))
    }

    fn add_private_folders(&mut self, disk_limit: u64) {
        self.add("--proc", &["/proc"]);
        self.add("--dev", &["/dev"]);
        self.arguments.extend(scratch::arguments(self.scratch, disk_limit).into_iter().map(Into::into));
        self.add("--remount-ro", &["/dev"]);
    }

    fn add_system(&mut self, network: bool) -> io::Result<()> {
        for folder in SYSTEM_FOLDERS.map(Path::new) {
            match fs::read_link(folder) {
                Ok(target) => self.add("--symlink", &[&target, folder]),
                Err(_) if folder.exists() => self.add_read_only(folder, folder)?,
                Err(_) => continue,
            }
            self.shared.push(folder.to_owned());
        }
        let mut settings = system_settings()?;
        if network {
            settings.extend(NETWORK_SETTINGS.map(PathBuf::from));
        }
        for path in settings.iter().filter(|path| path.exists()) {
            self.add_parents(path);
            self.add("--ro-bind", &[path, path]);
        }
        Ok(())
    }

    fn expose(&mut self, path: &Path) -> Result<(), StartError> {
        let refuse = |why: String| {
            Unavailable::new(format!("{} can't be exposed: {why}", path.display()), "Correct `expose`.")
        };
        let real = path.canonicalize().map_err(|error| refuse(error.to_string()))?;
        if PRIVATE_FOLDERS.iter().any(|private| real == Path::new(private)) {
            return Err(refuse("the sandbox has its own".to_owned()).into());
        }
        // A toolchain may know itself by either path.
        for inside in [real.clone(), path::absolute(path)?] {
            if !self.shares(&inside) && !inside.components().any(|part| part == path::Component::ParentDir) {
                self.add_parents(&inside);
                self.add_read_only(&real, &inside)?;
                self.shared.push(inside);
            }
        }
        Ok(())
    }

    /// `program` is a name in the caller's `PATH`, or an absolute path. One that is not installed is skipped.
    fn add_toolchain(&mut self, program: &str) -> Result<(), StartError> {
        let Some(found) = environment::find_outside(program) else { return Ok(()) };
        let is_name = found != Path::new(program);
        let installed = match is_name && !self.can_run(&found) {
            true => behind_stand_in(&found),
            false => Some(found.clone()),
        };
        let Some(installed) = installed else { return Ok(()) };
        if is_name && !self.can_run(&found) && !is_system_program(&installed) {
            self.toolchain_folders.extend(installed.parent().map(Path::to_owned));
        }
        let toolchain =
            if self.can_run(&installed) { Toolchain::default() } else { Toolchain::of(&installed) };
        for path in &toolchain.paths {
            if !self.shares(path) || path.canonicalize().is_ok_and(|real| !self.shares(&real)) {
                self.expose(path)?;
            }
        }
        for (link, target) in toolchain.links {
            self.add_link(&link, &target);
        }
        if program == "python3" {
            self.add_link(&Path::new(ALIAS_FOLDER).join("python"), &installed);
        }
        Ok(())
    }

    /// Whether `program` works with what is shown already.
    fn can_run(&self, program: &Path) -> bool {
        let Ok(real) = program.canonicalize() else { return false };
        let lacks_rust = real.ends_with("rustup")
            && !environment::rustup_home().is_some_and(|folder| self.shares(&folder));
        self.shares(program) && self.shares(&real) && !lacks_rust
    }

    fn add_link(&mut self, link: &Path, target: &Path) {
        if !self.shares(link) {
            self.add_parents(link);
            self.add("--symlink", &[target, link]);
            self.shared.push(link.to_owned());
        }
    }

    /// Shows `outside` as `inside`, without what is hidden in it.
    ///
    /// A folder with something hidden is rebuilt from its other entries. Covering the hidden file would
    /// not do: the cover is lost when the file is replaced, and a file made later would have none.
    fn add_read_only(&mut self, outside: &Path, inside: &Path) -> io::Result<()> {
        if !self.hides_part_of(outside) && !is_closed_to_program(outside) {
            self.add("--ro-bind-try", &[outside, inside]);
            return Ok(());
        }
        self.add("--dir", &[inside]);
        for entry in fs::read_dir(outside)? {
            let entry = entry?;
            let (outside, inside, kind) = (entry.path(), inside.join(entry.file_name()), entry.file_type()?);
            if self.hidden.contains(&outside) {
                continue;
            }
            if kind.is_symlink() {
                self.add("--symlink", &[fs::read_link(outside)?, inside]);
            } else if self.hides_part_of(&outside) {
                self.add_read_only(&outside, &inside)?;
            } else if kind.is_dir() || kind.is_file() {
                self.add("--ro-bind-try", &[outside, inside]);
            }
        }
        Ok(())
    }

    fn hides_part_of(&self, folder: &Path) -> bool {
        self.hidden.iter().any(|hidden| hidden != folder && hidden.starts_with(folder))
    }

    /// Left to itself, bubblewrap makes some parents that only their owner can enter.
    fn add_parents(&mut self, path: &Path) {
        if let Some(parent) = path.parent() {
            self.add("--dir", &[parent]);
        }
    }

    fn add(&mut self, option: &str, values: &[impl AsRef<OsStr>]) {
        self.arguments.push(option.into());
        self.arguments.extend(values.iter().map(Into::into));
    }
}

fn is_system_program(program: &Path) -> bool {
    program.parent().is_some_and(|folder| environment::SYSTEM_PATH.iter().any(|known| folder == *known))
}

/// Whether the program, as `nobody`, could not enter this folder. Temporary folders are often like that.
fn is_closed_to_program(path: &Path) -> bool {
    let closed = |found: fs::Metadata| found.is_dir() && found.permissions().mode() & 0o005 != 0o005;
    caller_is_root() && fs::metadata(path).is_ok_and(closed)
}

/// Where `path` is or will be, and where it leads if it is a symbolic link.
fn real_paths(path: &Path) -> impl Iterator<Item = PathBuf> {
    let place = || {
        let path = path::absolute(path).ok()?;
        path.ancestors()
            .skip(1)
            .find_map(|ancestor| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?)))
    };
    place().into_iter().chain(path.canonicalize().ok())
}

fn system_settings() -> io::Result<Vec<PathBuf>> {
    let etc = Path::new("/etc");
    let names: Vec<_> = fs::read_dir(etc)?.flatten().map(|entry| entry.file_name()).collect();
    let mut paths = Vec::new();
    for pattern in SYSTEM_SETTINGS {
        match pattern.strip_suffix('*') {
            Some(start) => {
                let matching = names.iter().filter(|name| name.to_string_lossy().starts_with(start));
                paths.extend(matching.map(|name| etc.join(name)));
            }
            None => paths.push(etc.join(pattern)),
        }
    }
    Ok(paths)
}
