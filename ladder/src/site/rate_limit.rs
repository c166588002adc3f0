//! Rate limits. A form and its route in the API share one.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::http::Request;
use axum::response::IntoResponse;
use governor::middleware::NoOpMiddleware;
use tower_governor::governor::GovernorConfigBuilder;
use tower_governor::key_extractor::KeyExtractor;
use tower_governor::{GovernorError, GovernorLayer};

use super::error::SiteError;
use super::visitor::Visitor;
use crate::ids::AccountId;
use crate::settings::Settings;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(60 * 60);

type Limit<K> = GovernorLayer<K, NoOpMiddleware, Body>;

pub(super) struct RateLimits {
    pub sign_ups: Limit<ByAddress>,
    pub sign_ins: Limit<ByAddress>,
    pub submissions: Limit<ByAccount>,
    pub runs: Limit<ByAccount>,
}

impl RateLimits {
    pub fn new(settings: &Settings) -> Self {
        let by_address = ByAddress { is_behind_proxy: settings.public_url.is_some() };
        let limits = settings.limits;
        Self {
            sign_ups: limit(by_address, limits.sign_ups_per_hour, HOUR, "sign-ups from your address"),
            sign_ins: limit(by_address, limits.sign_ins_per_minute, MINUTE, "sign-ins from your address"),
            submissions: limit(ByAccount, limits.submissions_per_hour, HOUR, "submissions from your account"),
            runs: limit(ByAccount, limits.runs_per_hour, HOUR, "runs from your account"),
        }
    }
}

/// Allows `count` requests at once, and then as many in each `period`.
fn limit<K>(key: K, count: NonZeroU32, period: Duration, what: &'static str) -> Limit<K>
where
    K: KeyExtractor<Key: Send + Sync + 'static>,
{
    let mut builder = GovernorConfigBuilder::default().key_extractor(key);
    let config = builder.period(period / count.get()).burst_size(count.get()).finish();
    let config = config.expect("neither the period nor the count is 0");
    // Forgets those who have not come for a while.
    let limiter = Arc::downgrade(config.limiter());
    tokio::spawn(async move {
        while limiter.upgrade().inspect(|limiter| limiter.retain_recent()).is_some() {
            tokio::time::sleep(MINUTE).await;
        }
    });
    GovernorLayer::new(config).error_handler(move |error| match error {
        GovernorError::TooManyRequests { wait_time, .. } => {
            SiteError::TooMany { what, seconds: wait_time + 1 }.into_response()
        }
        _ => SiteError::SignInNeeded.into_response(),
    })
}

#[derive(Clone, Copy)]
pub(super) struct ByAddress {
    is_behind_proxy: bool,
}

impl KeyExtractor for ByAddress {
    type Key = IpAddr;

    fn extract<T>(&self, request: &Request<T>) -> Result<IpAddr, GovernorError> {
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        let forwarded = if self.is_behind_proxy { forwarded_address(request) } else { None };
        Ok(match forwarded.or(peer).ok_or(GovernorError::UnableToExtractKey)?.to_canonical() {
            // One visitor usually has a whole /64 network.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// The last address is the one that our proxy added. The visitor can make up those before it.
fn forwarded_address<T>(request: &Request<T>) -> Option<IpAddr> {
    let list = request.headers().get_all("x-forwarded-for").iter().next_back()?;
    let list = String::from_utf8_lossy(list.as_bytes());
    let last = list.rsplit(',').next()?.trim();
    // Some proxies add the port, as in `192.0.2.1:4711` and `[2001:db8::1]:4711`.
    match last.parse::<SocketAddr>() {
        Ok(with_port) => Some(with_port.ip()),
        Err(_) => last.trim_matches(['[', ']']).parse().ok(),
    }
}

#[derive(Clone, Copy)]
pub(super) struct ByAccount;

impl KeyExtractor for ByAccount {
    type Key = AccountId;

    fn extract<T>(&self, request: &Request<T>) -> Result<AccountId, GovernorError> {
        let account = request.extensions().get::<Visitor>().and_then(|visitor| visitor.account.as_ref());
        account.map(|account| account.id).ok_or(GovernorError::UnableToExtractKey)
    }
}
