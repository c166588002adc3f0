//! Keeps pages of other sites out. Moves are GETs, so an image tag would be enough to play.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};

use super::error::ApiError;

pub(super) fn check(headers: &HeaderMap, on_loopback: bool) -> Result<(), ApiError> {
    let host = headers.get(header::HOST).map(|host| host.to_str().unwrap_or_default());
    // DNS rebinding: a site can point its own name at 127.0.0.1. Only Host shows that.
    if on_loopback && !host.is_none_or(names_loopback) {
        return Err(ApiError::ForeignHost);
    }
    let foreign = headers.iter().any(|(name, value)| {
        // Browsers send no Sec-Fetch-Site to a plain address on a network, but do send Referer.
        if name == header::ORIGIN || name == header::REFERER {
            !host.zip(value.to_str().ok()).is_some_and(|(host, page)| is_page_of(host, page))
        } else {
            name.as_str() == "sec-fetch-site" && value != "same-origin" && value != "none"
        }
    });
    if foreign { Err(ApiError::ForeignPage) } else { Ok(()) }
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
            || name.eq_ignore_ascii_case("localhost")
    })
}

fn is_page_of(host: &str, page: &str) -> bool {
    page.split_once("://")
        .and_then(|(_, rest)| rest.split('/').next())
        .is_some_and(|site| site.eq_ignore_ascii_case(host))
}
