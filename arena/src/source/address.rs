//! Where a source is, and what the address of a web page says about it.

use std::path::{Component, Path};

use url::Url;

use super::SourceError;

/// Addresses at these hosts are often pasted without `https://`.
const KNOWN_HOSTS: [&str; 5] =
    ["github.com/", "www.github.com/", "gitlab.com/", "codeberg.org/", "bitbucket.org/"];
/// The most parts of a branch's name, as in `feature/ada/search`, that are tried.
const MAX_REF_PARTS: usize = 4;

/// Where a source is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository {
    /// A URL that git knows, or the path of a repository, a folder, an archive or a source file.
    pub location: String,
    /// A branch, a tag or a commit. Without one, that of the pasted address, or else the default branch.
    pub reference: Option<String>,
    /// The only folder to take, as a path from the top. Without one, that of the pasted address.
    pub subdir: Option<String>,
    /// In seconds since 1970. If the reference is a later commit, its last ancestor up to this time is taken.
    pub until: Option<i64>,
    /// What a pasted address has after the repository: the parts of a ref, and then those of a folder.
    page: Vec<String>,
}

impl Repository {
    /// The source at `address`. That of a web page, such as `https://github.com/ada/bot/tree/main/week-2`,
    /// also gives the ref and the folder.
    pub fn new(address: impl Into<String>) -> Self {
        let address: String = address.into();
        let (location, page) = split_page(address.trim()).unwrap_or((address, Vec::new()));
        Self { location, reference: None, subdir: None, until: None, page }
    }

    /// Counts a relative path from `folder`. A URL stays as it is.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        if self.is_path() && !self.location.is_empty() {
            self.location = folder.join(&self.location).to_string_lossy().into_owned();
        }
        self
    }

    /// Whether it is on this machine. As in git, a colon before the first slash makes a URL, such as `host:repo`.
    pub fn is_path(&self) -> bool {
        let start = self.location.split('/').next().unwrap_or_default();
        Path::new(&self.location).is_absolute() || !start.contains(':')
    }

    /// Each ref and folder that this may mean, the likeliest first. A page's address does not show
    /// where the name of a branch ends.
    pub(super) fn readings(&self) -> Vec<Self> {
        let mut readings = Vec::new();
        for ref_parts in 1..=self.page.len().min(MAX_REF_PARTS) {
            let (reference, subdir) = self.page.split_at(ref_parts);
            readings.push(Self {
                location: self.location.clone(),
                reference: self.reference.clone().or_else(|| Some(reference.join("/"))),
                subdir: self.subdir.clone().or_else(|| Some(subdir.join("/"))),
                until: self.until,
                page: Vec::new(),
            });
        }
        if readings.is_empty() { vec![self.clone()] } else { readings }
    }

    /// Refuses what git would read as an option or a pattern.
    pub(super) fn check(&self) -> Result<(), SourceError> {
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
    pub(super) fn clean_subdir(&self) -> Result<String, SourceError> {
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

/// The repository of a web address, and the parts of the ref and the folder that the page shows.
fn split_page(address: &str) -> Option<(String, Vec<String>)> {
    let lacks_scheme = KNOWN_HOSTS.iter().any(|host| address.starts_with(host));
    let mut url = Url::parse(&format!("{}{address}", if lacks_scheme { "https://" } else { "" })).ok()?;
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    let path = url.path().trim_end_matches('/').to_owned();
    let parts: Vec<_> = path.split('/').skip(1).collect();
    let is_bitbucket = url.host_str() == Some("bitbucket.org");
    // An owner and a name come first. A repository's own address may have any words, and ends in `.git`.
    let split = (2..parts.len()).find_map(|end| Some((end, shown_by_page(&parts[end..], is_bitbucket)?)));
    let page = match split.filter(|_| !path.ends_with(".git")) {
        Some((end, page)) => {
            url.set_path(&parts[..end].join("/"));
            page.iter().map(|part| percent_decoded(part)).collect()
        }
        None if lacks_scheme || url.query().is_some() || url.fragment().is_some() => Vec::new(),
        None => return None,
    };
    url.set_query(None);
    url.set_fragment(None);
    Some((url.into(), page))
}

/// The ref and the folder, if `parts` are a page of GitHub, GitLab, Gitea or Bitbucket.
fn shown_by_page<'a>(parts: &'a [&'a str], is_bitbucket: bool) -> Option<&'a [&'a str]> {
    match parts {
        ["-", rest @ ..] => shown_by_page(rest, false),
        ["tree" | "commit" | "commits", page @ ..] if !page.is_empty() => Some(page),
        ["blob", page @ .., _file] if !page.is_empty() => Some(page),
        ["releases", "tag", page @ ..] | ["src", "branch" | "tag" | "commit", page @ ..] => Some(page),
        ["src", page @ ..] if is_bitbucket => Some(page),
        _ => None,
    }
}

fn percent_decoded(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
}
