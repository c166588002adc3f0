//! Follows a repository's redirects, and checks each address on the way. Git itself follows none.

use std::net::SocketAddr;
use std::time::Duration;

use ureq::config::Config;
use ureq::http::{Uri, header};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use url::Url;

use super::{Repository, RepositoryPolicy};
use crate::client::tls_config;

const MAX_REDIRECTS: usize = 5;
const MAX_ADDRESSES: usize = 8;
const TIMEOUT: Duration = Duration::from_secs(10);
/// What git asks a server for first.
const FIRST_REQUEST: &str = "/info/refs?service=git-upload-pack";

/// A repository that may be fetched.
pub(crate) struct Located {
    pub repository: Repository,
    /// Connect to these, since a second look-up of the name could give a private address.
    pub addresses: Vec<SocketAddr>,
}

/// Blocks. The error is for the submission's owner.
pub(crate) fn locate(repo: &str, policy: &RepositoryPolicy) -> Result<Located, String> {
    let mut repository = policy.check(repo)?;
    for _ in 0..=MAX_REDIRECTS {
        let Repository::Remote(url) = &repository else {
            return Ok(Located { repository, addresses: Vec::new() });
        };
        let mut addresses = url.socket_addrs(|| None).map_err(|_| {
            format!("There is no server named {}. Check the address.", url.host_str().unwrap_or_default())
        })?;
        policy.check_resolved(url, &addresses)?;
        addresses.truncate(MAX_ADDRESSES);
        let Some(target) = redirect_of(url, &addresses) else { return Ok(Located { repository, addresses }) };
        let refused = |cause| format!("The repository redirects to an address that is refused. {cause}");
        repository = match policy.check(&target).map_err(refused)? {
            Repository::Folder(_) => return Err(refused("It is a folder.".to_owned())),
            remote => remote,
        };
    }
    Err(format!("The repository redirects more than {MAX_REDIRECTS} times. Submit its final address."))
}

/// None also if the request fails, since git then reports the cause.
fn redirect_of(url: &Url, addresses: &[SocketAddr]) -> Option<String> {
    let config = Config::builder().proxy(None).max_redirects(0).timeout_global(Some(TIMEOUT));
    let config = config.tls_config(tls_config()).build();
    let agent = ureq::Agent::with_parts(config, DefaultConnector::new(), FixedAddresses(addresses.to_vec()));
    let request = Url::parse(&format!("{}{FIRST_REQUEST}", url.as_str().trim_end_matches('/'))).ok()?;
    let response =
        agent.get(request.as_str()).call().ok().filter(|answer| answer.status().is_redirection())?;
    let target = request.join(response.headers().get(header::LOCATION)?.to_str().ok()?).ok()?;
    let target = target.as_str();
    Some(target.strip_suffix(FIRST_REQUEST).unwrap_or(target).to_owned())
}

#[derive(Debug)]
struct FixedAddresses(Vec<SocketAddr>);

impl Resolver for FixedAddresses {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut resolved = self.empty();
        self.0.iter().for_each(|&address| resolved.push(address));
        Ok(resolved)
    }
}
