//! Getting a source into the cache, from git or from a plain folder.

use std::path::{self, Component, Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use labyrinth_plumbing::replace_file;

use bytesize::MIB;

use super::git::Git;
use super::{Cache, SourceError, Tree, on_blocking_thread, tree};

/// Where a source is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository {
    /// A URL that git knows, or the path of a repository or of a plain folder.
    pub location: String,
    /// A branch, a tag or a commit. Without one, the default branch.
    pub reference: Option<String>,
    /// The only folder to take, as a path from the top.
    pub subdir: Option<String>,
}

impl Repository {
    /// All of the default branch.
    pub fn new(location: impl Into<String>) -> Self {
        Self { location: location.into(), reference: None, subdir: None }
    }

    /// Counts a relative path from `folder`. A URL stays as it is.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        if self.is_path() && !self.location.is_empty() {
            self.location = folder.join(&self.location).to_string_lossy().into_owned();
        }
        self
    }

    /// As git decides it: a colon before the first slash makes a URL, such as `host:repo`.
    fn is_path(&self) -> bool {
        let start = self.location.split('/').next().unwrap_or_default();
        Path::new(&self.location).is_absolute() || !start.contains(':')
    }

    /// Refuses what git would read as an option or a pattern.
    fn check(&self) -> Result<(), SourceError> {
        let location = &self.location;
        if location.is_empty() || location.starts_with('-') || location.contains(char::is_control) {
            return Err(SourceError::Fetch(format!("{location:?} is not a URL or a path")));
        }
        let is_special = |letter: char| letter.is_control() || " :*?[\\^~".contains(letter);
        match &self.reference {
            Some(name) if name.is_empty() || name.starts_with(['-', '+']) || name.contains(is_special) => {
                Err(SourceError::Fetch(format!("{name:?} is not the name of a branch, a tag or a commit")))
            }
            _ => Ok(()),
        }
    }

    /// The subdir as plain names with `/` between them. It is empty for the top.
    fn clean_subdir(&self) -> Result<String, SourceError> {
        let subdir = self.subdir.as_deref().unwrap_or_default();
        let names = Path::new(subdir).components().filter(|part| *part != Component::CurDir).map(|part| {
            let name = part.as_os_str().to_str().filter(|name| !name.contains(char::is_control));
            name.filter(|_| matches!(part, Component::Normal(_)))
        });
        match names.collect::<Option<Vec<_>>>() {
            Some(names) => Ok(names.join("/")),
            None => {
                Err(SourceError::Fetch(format!("the subdir {subdir:?} is not a path inside the repository")))
            }
        }
    }
}

/// What a fetch may do, and how large a source may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FetchOptions {
    /// For the download, and again for the files. 100 MiB by default.
    pub max_bytes: u64,
    /// Files and folders. 20,000 by default.
    pub max_files: u64,
    /// For all of git's work. Two minutes by default.
    pub timeout: Duration,
    /// As git names them. By default `https`, `http`, `ssh`, `git` and `file`, which also allows paths.
    pub protocols: Vec<String>,
    /// Whether a server may redirect the first request. True by default.
    pub follow_redirects: bool,
    /// Whether git uses this user's configuration, credentials and proxies. True by default.
    pub use_own_settings: bool,
    /// More settings for git, such as `http.curloptResolve` to pin a host's address.
    pub git_config: Vec<(String, String)>,
    /// Files and folders to leave out of a plain folder.
    pub exclude: Vec<PathBuf>,
}

impl Default for FetchOptions {
    fn default() -> Self {
        Self {
            max_bytes: 100 * MIB,
            max_files: 20_000,
            timeout: Duration::from_secs(120),
            protocols: ["https", "http", "ssh", "git", "file"].map(str::to_owned).into(),
            follow_redirects: true,
            use_own_settings: true,
            git_config: Vec::new(),
            exclude: Vec::new(),
        }
    }
}

impl Cache {
    /// Gets the committed files of a repository, or the files of a folder that is none.
    ///
    /// To pin a source, give the tree's commit as the reference from then on. It is then served from
    /// the cache, even if the repository is gone.
    pub async fn fetch(&self, repository: &Repository, options: &FetchOptions) -> Result<Tree, SourceError> {
        repository.check()?;
        let subdir = repository.clean_subdir()?;
        let mut location = repository.location.clone();
        if repository.is_path() {
            if !options.protocols.iter().any(|protocol| protocol == "file") {
                return Err(SourceError::Fetch(format!("{location} is a path, and only URLs are allowed")));
            }
            location = path::absolute(location)?.to_string_lossy().into_owned();
        }
        let reference = repository.reference.as_deref();
        if let Some(tree) = reference.and_then(|commit| self.pinned_tree(&location, commit, &subdir)) {
            return Ok(tree);
        }
        let path = Path::new(&location);
        if !repository.is_path() || is_repository(path) {
            return self.fetch_commit(&location, reference, &subdir, options).await;
        }
        let top = existing_folder(path)?;
        if reference.is_some() {
            return Err(SourceError::Fetch(format!(
                "{location} is not a git repository, so it has no `ref`"
            )));
        }
        match top.join(&subdir).canonicalize() {
            Ok(folder) if folder.starts_with(top) => self.import(&folder, options).await,
            _ => Err(SourceError::Fetch(format!("it has no folder {subdir}"))),
        }
    }

    /// Gets the files of a folder as they are now, whether or not they are committed. It leaves out
    /// `.git`, and folders that are marked as caches, such as cargo's `target`.
    pub async fn import(&self, folder: &Path, options: &FetchOptions) -> Result<Tree, SourceError> {
        let (cache, folder, options) = (self.clone(), existing_folder(folder)?, options.clone());
        on_blocking_thread(move || {
            let excluded = options.exclude.iter().chain([&cache.root]);
            let excluded: Vec<_> = excluded.filter_map(|path| path.canonicalize().ok()).collect();
            tree::store(&cache, &folder, &options, |path| {
                excluded.iter().any(|excluded| excluded == path) || path.join("CACHEDIR.TAG").exists()
            })
        })
        .await
    }

    async fn fetch_commit(
        &self,
        location: &str,
        reference: Option<&str>,
        subdir: &str,
        options: &FetchOptions,
    ) -> Result<Tree, SourceError> {
        let (git_folder, files) = (self.temporary_folder()?, self.temporary_folder()?);
        let git = Git::new(git_folder.path(), options);
        let download = async {
            let commit = git.fetch(location, reference).await?;
            let warnings = git.export(&commit, subdir, files.path()).await?;
            Ok::<_, SourceError>((commit, warnings))
        };
        let too_slow = |_| SourceError::Fetch(format!("fetching it took more than {:?}", options.timeout));
        let (commit, warnings) =
            tokio::time::timeout(options.timeout, download).await.map_err(too_slow)??;

        let commit_file = self.commit_file(&(location, &commit, subdir))?;
        let (cache, options) = (self.clone(), options.clone());
        on_blocking_thread(move || {
            let mut tree = tree::store(&cache, files.path(), &options, |_| false)?;
            tree.commit = Some(commit);
            tree.warnings.extend(warnings);
            let record = serde_json::to_vec(&(&tree.hash, &tree.warnings)).map_err(io::Error::from)?;
            replace_file(&commit_file, |file| io::Write::write_all(file, &record))?;
            Ok(tree)
        })
        .await
    }

    fn pinned_tree(&self, location: &str, commit: &str, subdir: &str) -> Option<Tree> {
        let record = fs::read(self.commit_file(&(location, commit, subdir)).ok()?).ok()?;
        let (hash, warnings): (String, _) = serde_json::from_slice(&record).ok()?;
        let dir = self.tree_folder(&hash);
        dir.is_dir().then(|| Tree { dir, commit: Some(commit.to_owned()), hash, warnings })
    }
}

/// A working copy, a bare repository or a bundle.
fn is_repository(path: &Path) -> bool {
    path.join(".git").exists()
        || (path.join("HEAD").is_file() && path.join("objects").is_dir())
        || path.is_file()
}

fn existing_folder(path: &Path) -> Result<PathBuf, SourceError> {
    let folder = path.canonicalize().ok().filter(|folder| folder.is_dir());
    folder.ok_or_else(|| SourceError::Fetch(format!("there is no folder {}", path.display())))
}
