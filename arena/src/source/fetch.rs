//! Getting a hand-in into the cache: a repository, a folder, an archive or a single file.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use bytesize::MIB;
use futures_util::future::BoxFuture;
use labyrinth_plumbing::replace_file;

use super::git::Git;
use super::{
    ArchiveFormat, Cache, Repository, SourceError, Tree, archive, archive_of_file, files, on_blocking_thread,
    tree,
};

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
    /// Gets the committed files of a repository, or the files of an archive or of a folder that is no
    /// repository, or a single source file.
    ///
    /// To pin a repository, give the tree's commit as the reference from then on. It is then served from
    /// the cache, even if the repository is gone.
    pub fn fetch<'a>(
        &'a self,
        repository: &'a Repository,
        options: &'a FetchOptions,
    ) -> BoxFuture<'a, Result<Tree, SourceError>> {
        Box::pin(async move {
            let mut first_error = None;
            for reading in repository.readings() {
                match self.fetch_one(&reading, options).await {
                    Err(SourceError::Fetch(cause)) if cause.starts_with("it has no ") => {
                        first_error = first_error.or(Some(cause));
                    }
                    fetched => return fetched,
                }
            }
            Err(SourceError::Fetch(first_error.unwrap_or_default()))
        })
    }

    /// Like [`fetch`](Self::fetch), but a working copy on this machine gives its uncommitted files too.
    pub fn fetch_as_it_is<'a>(
        &'a self,
        repository: &'a Repository,
        options: &'a FetchOptions,
    ) -> BoxFuture<'a, Result<Tree, SourceError>> {
        Box::pin(async move {
            let path = Path::new(&repository.location);
            if path.is_dir() && !is_bare_repository(path) {
                return self.import(path, options).await;
            }
            self.fetch(repository, options).await
        })
    }

    /// Gets the files of a zip or a tar. If they are all in one folder, that is the top.
    pub async fn unpack(&self, archive: Vec<u8>, options: &FetchOptions) -> Result<Tree, SourceError> {
        let (cache, options) = (self.clone(), options.clone());
        on_blocking_thread(move || cache.store_archive(Cursor::new(archive), "", &options)).await
    }

    async fn fetch_one(&self, repository: &Repository, options: &FetchOptions) -> Result<Tree, SourceError> {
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
        let pinned = reference.and_then(|commit| self.pinned_tree(&location, commit, &subdir));
        if let Some(tree) = pinned.filter(|_| repository.until.is_none()) {
            return Ok(tree);
        }
        let path = Path::new(&location);
        if !repository.is_path() || is_repository(path) {
            return self.fetch_commit(&location, (reference, repository.until), &subdir, options).await;
        }
        if reference.is_some() && path.exists() {
            return Err(SourceError::Fetch(format!(
                "{location} is not a git repository, so it has no `ref`"
            )));
        }
        if !path.is_file() {
            return self.import(&folder_in(&existing_folder(path)?, &subdir)?, options).await;
        }
        let (cache, path, options) = (self.clone(), path.to_owned(), options.clone());
        on_blocking_thread(move || cache.store_file(&path, &subdir, &options)).await
    }

    /// Gets the files of a folder as they are now, whether or not they are committed.
    pub async fn import(&self, folder: &Path, options: &FetchOptions) -> Result<Tree, SourceError> {
        let (cache, folder, options) = (self.clone(), existing_folder(folder)?, options.clone());
        on_blocking_thread(move || {
            let excluded = options.exclude.iter().chain([&cache.root, &cache.packages]);
            let excluded: Vec<_> = excluded.filter_map(|path| path.canonicalize().ok()).collect();
            tree::store(&cache, &folder, &options, |path| excluded.iter().any(|excluded| excluded == path))
        })
        .await
    }

    fn store_file(&self, path: &Path, subdir: &str, options: &FetchOptions) -> Result<Tree, SourceError> {
        let unreadable = |error| SourceError::Fetch(format!("can't read {}: {error}", path.display()));
        let file = File::open(path).map_err(unreadable)?;
        if ArchiveFormat::of(&files::read_start(path, 512)).is_some() {
            return self.store_archive(file, subdir, options);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let archive = archive_of_file(&name, files::read_start(path, options.max_bytes.saturating_add(1)))?;
        self.store_archive(Cursor::new(archive), subdir, options)
    }

    fn store_archive(
        &self,
        mut archive: impl Read + Seek,
        subdir: &str,
        options: &FetchOptions,
    ) -> Result<Tree, SourceError> {
        let folder = self.temporary_folder()?;
        archive::unpack(&mut archive, folder.path(), options)?;
        let whole = folder.path().canonicalize()?;
        let top = archive::only_folder(&whole)?.unwrap_or_else(|| whole.clone());
        let wanted = folder_in(&top, subdir).or_else(|_| folder_in(&whole, subdir))?;
        tree::store(self, &wanted, options, |_| false)
    }

    async fn fetch_commit(
        &self,
        location: &str,
        (reference, until): (Option<&str>, Option<i64>),
        subdir: &str,
        options: &FetchOptions,
    ) -> Result<Tree, SourceError> {
        let (git_folder, files) = (self.temporary_folder()?, self.temporary_folder()?);
        let git = Git::new(git_folder.path(), options);
        let download = async {
            let mut commit = git.fetch(location, reference).await?;
            if let Some(until) = until
                && git.time_of(&commit).await? > Some(until)
            {
                commit = git.last_until(location, reference, &commit, until).await?;
            }
            let warnings = git.export(&commit, subdir, files.path()).await?;
            Ok::<_, SourceError>((git.time_of(&commit).await?, commit, warnings))
        };
        let too_slow = |_| SourceError::Fetch(format!("fetching it took more than {:?}", options.timeout));
        let (committed, commit, warnings) =
            tokio::time::timeout(options.timeout, download).await.map_err(too_slow)??;

        let commit_file = self.commit_file(&(location, &commit, subdir))?;
        let (cache, options) = (self.clone(), options.clone());
        on_blocking_thread(move || {
            let mut tree = tree::store(&cache, files.path(), &options, |_| false)?;
            (tree.commit, tree.committed) = (Some(commit), committed);
            tree.warnings.extend(warnings);
            let record =
                serde_json::to_vec(&(&tree.hash, &tree.warnings, committed)).map_err(io::Error::from)?;
            replace_file(&commit_file, |file| io::Write::write_all(file, &record))?;
            Ok(tree)
        })
        .await
    }

    fn pinned_tree(&self, location: &str, commit: &str, subdir: &str) -> Option<Tree> {
        let record = fs::read(self.commit_file(&(location, commit, subdir)).ok()?).ok()?;
        let CommitRecord(hash, warnings, committed) = serde_json::from_slice(&record).ok()?;
        let dir = self.tree_folder(&hash);
        dir.is_dir().then(|| Tree { dir, commit: Some(commit.to_owned()), committed, hash, warnings })
    }
}

/// The hash of a commit's files, their warnings, and its time. Earlier releases did not store the time.
#[derive(serde::Deserialize)]
struct CommitRecord(String, Vec<String>, #[serde(default)] Option<i64>);

/// Whether `path` is a working copy, a bare repository or a bundle.
pub(crate) fn is_repository(path: &Path) -> bool {
    let is_bundle = || {
        path.is_file() && matches!(&files::read_start(path, 15)[..], b"# v2 git bundle" | b"# v3 git bundle")
    };
    path.join(".git").exists() || is_bare_repository(path) || is_bundle()
}

fn is_bare_repository(path: &Path) -> bool {
    path.join("HEAD").is_file() && path.join("objects").is_dir()
}

/// `top` must be free of links.
fn folder_in(top: &Path, subdir: &str) -> Result<PathBuf, SourceError> {
    let folder =
        top.join(subdir).canonicalize().ok().filter(|folder| folder.starts_with(top) && folder.is_dir());
    folder.ok_or_else(|| SourceError::Fetch(format!("it has no folder {subdir}")))
}

fn existing_folder(path: &Path) -> Result<PathBuf, SourceError> {
    let folder = path.canonicalize().ok().filter(|folder| folder.is_dir());
    folder.ok_or_else(|| SourceError::Fetch(format!("there is no folder {}", path.display())))
}
