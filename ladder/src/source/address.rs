//! Which repositories may be fetched.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use url::{Host, Url};

const MAX_LENGTH: usize = 500;

/// From the IANA's registry of special-purpose addresses, and multicast.
const PRIVATE_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// Global IPv6 addresses lie in 2000::/3. These parts of it are for documentation, or carry an IPv4 address.
const PRIVATE_V6: [([u16; 2], u32); 4] =
    [([0x2001, 0], 23), ([0x2001, 0xdb8], 32), ([0x2002, 0], 16), ([0x3fff, 0], 20)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Repository {
    Remote(Url),
    Folder(PathBuf),
}

/// One item of `allow_repos`.
pub(crate) struct AllowedPrefix(Repository);

pub(crate) struct RepositoryPolicy {
    allowed: Vec<AllowedPrefix>,
}

impl FromStr for Repository {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.len() > MAX_LENGTH || text.contains(char::is_control) {
            return Err(format!("A repository's address is one line of at most {MAX_LENGTH} characters."));
        }
        let malformed = || format!("{text:?} is no address like https://github.com/you/bot.");
        if Path::new(text).is_absolute() {
            let leaves = Path::new(text).components().any(|part| part == Component::ParentDir);
            return if leaves { Err(malformed()) } else { Ok(Self::Folder(text.into())) };
        }
        // The address of a web page also names a ref and a folder, which are not judged here.
        let url =
            Url::parse(&labyrinth_arena::source::Repository::new(text).location).map_err(|_| malformed())?;
        // A server may decode a slash, and then follow `..` out of an allowed prefix.
        let hides_slash = ["%2f", "%5c"].iter().any(|code| url.path().to_ascii_lowercase().contains(code));
        if hides_slash || url.query().is_some() || url.fragment().is_some() {
            return Err(malformed());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(
                "Leave the user and password out of the address. Upload a private bot as an archive.".into(),
            );
        }
        match url.scheme() {
            "https" | "http" => Ok(Self::Remote(url)),
            "file" => url.to_file_path().map(Self::Folder).map_err(|()| malformed()),
            _ => Err(format!("Repositories are fetched over https only, and {text:?} is no https address.")),
        }
    }
}

impl FromStr for AllowedPrefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let advice =
            |_| format!("{text:?} in `allow_repos` must be an http or https address, or an absolute path");
        text.parse().map(Self).map_err(advice)
    }
}

impl AllowedPrefix {
    /// Whole parts of a path are compared, so `/srv/bots` does not cover `/srv/bots-private`.
    fn covers(&self, repository: &Repository) -> bool {
        match (&self.0, repository) {
            (Repository::Folder(prefix), Repository::Folder(folder)) => {
                let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
                folder.starts_with(prefix) && (!folder.exists() || real(folder).starts_with(real(prefix)))
            }
            (Repository::Remote(prefix), Repository::Remote(url)) => {
                prefix.origin() == url.origin() && Path::new(url.path()).starts_with(prefix.path())
            }
            _ => false,
        }
    }
}

impl RepositoryPolicy {
    /// The prefixes were checked when the settings were read.
    pub fn new(allow_repos: &[String]) -> Self {
        Self { allowed: allow_repos.iter().filter_map(|prefix| prefix.parse().ok()).collect() }
    }

    /// All that can be checked without looking up a name.
    pub fn check(&self, text: &str) -> Result<Repository, String> {
        let repository = text.parse()?;
        if self.lists(&repository) {
            return Ok(repository);
        }
        let host = match &repository {
            Repository::Remote(url) if url.scheme() == "https" => url.host(),
            _ => return Err(refusal("is no https address", text)),
        };
        let may_be_public = match host {
            Some(Host::Ipv4(address)) => is_public(address.into()),
            Some(Host::Ipv6(address)) => is_public(address.into()),
            Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() != Some("localhost"),
            None => false,
        };
        if may_be_public { Ok(repository) } else { Err(refusal("is not a public address", text)) }
    }

    /// Checks the addresses that the name in `url` stands for.
    pub fn check_resolved(&self, url: &Url, addresses: &[SocketAddr]) -> Result<(), String> {
        let all_public = addresses.iter().all(|address| is_public(address.ip()));
        if all_public || self.lists(&Repository::Remote(url.clone())) {
            Ok(())
        } else {
            Err(refusal("is not a public address", url.as_str()))
        }
    }

    fn lists(&self, repository: &Repository) -> bool {
        self.allowed.iter().any(|prefix| prefix.covers(repository))
    }
}

fn refusal(cause: &str, repository: &str) -> String {
    format!(
        "{} {cause}. Use a public https repository, upload an archive, or ask the organiser to list it in `allow_repos`.",
        repository.trim()
    )
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !PRIVATE_V4.iter().any(|&(network, bits)| {
            (address.to_bits() ^ Ipv4Addr::from(network).to_bits()).leading_zeros() >= bits
        }),
        IpAddr::V6(address) => {
            let is_in = |([first, second], bits): ([u16; 2], u32)| {
                let network = Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0);
                (address.to_bits() ^ network.to_bits()).leading_zeros() >= bits
            };
            is_in(([0x2000, 0], 3)) && !PRIVATE_V6.into_iter().any(is_in)
        }
    }
}

/// These tests compare text and numbers. They open no connection and look up no name.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let public =
            "1.0.0.0 9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.0 223.255.255.255 2600:: ::ffff:11.0.0.0";
        let private = "0.0.0.0 10.1.2.3 100.127.255.255 127.0.0.2 169.254.1.1 172.31.0.1 192.168.1.1 198.19.0.1
            224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1";
        for (addresses, expected) in [(public, true), (private, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn anything_but_a_public_https_address_is_refused() {
        let policy = RepositoryPolicy::new(&[]);
        assert!(policy.check(" https://Example.org/ada/bot.git\n").is_ok());
        assert_eq!(
            policy.check("https://example.org/a/b/tree/main/c?d#e"),
            policy.check("https://example.org/a/b")
        );
        let refused = "http://example.org/a ssh://example.org/a git@example.org:a ext::true --help /srv/a file:///srv/a
            ../a https://localhost/a https://a.LOCALHOST./a https://127.1/a https://2130706433/a https://0x7f.0.0.1/a
            https://[::1]/a https://[::ffff:7f00:1]/a https://ada:word@example.org/a";
        for text in refused.split_whitespace() {
            assert!(policy.check(text).is_err(), "{text}");
        }
    }

    #[test]
    fn one_private_address_of_a_name_is_enough_to_refuse_it() {
        let url = Url::parse("https://git.example.org/a").unwrap();
        let addresses = ["11.0.0.0:443".parse().unwrap(), "10.0.0.1:443".parse().unwrap()];
        assert!(RepositoryPolicy::new(&[]).check_resolved(&url, &addresses[..1]).is_ok());
        assert!(RepositoryPolicy::new(&[]).check_resolved(&url, &addresses).is_err());
        assert!(
            RepositoryPolicy::new(&["https://git.example.org".into()])
                .check_resolved(&url, &addresses)
                .is_ok()
        );
    }

    #[test]
    fn a_prefix_covers_only_what_lies_below_it() {
        let policy = RepositoryPolicy::new(&["http://git.example/class".into(), "/srv/bots/".into()]);
        for text in ["http://git.example/class/ada", "/srv/bots/ada", "file:///srv/bots/ada"] {
            assert!(policy.check(text).is_ok(), "{text}");
        }
        let refused = "http://git.example/classified http://git.example/class/../staff http://git.example/class/%2e%2e/a
            http://git.example/class/..%2Fstaff http://git.example:81/class/a http://git.example.test/class/a
            /srv/bots-private /srv/bots/../private";
        for text in refused.split_whitespace() {
            assert!(policy.check(text).is_err(), "{text}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_does_not_lead_out_of_an_allowed_folder() {
        let [allowed, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let link = allowed.path().join("link");
        std::os::unix::fs::symlink(other.path(), &link).unwrap();
        let policy = RepositoryPolicy::new(&[allowed.path().display().to_string()]);
        assert!(policy.check(link.to_str().unwrap()).is_err());
    }
}
