//! How a page gets its scripts, style sheet and icon, and the content security policy that allows them.
//!
//! The scripts import each other as `viewer/NAME.js`. An import map tells the browser where those
//! names lead, so the same unchanged scripts work with a server and without one.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::assets;

pub(super) struct Resources {
    pub(super) policy: String,
    /// The URL of the icon.
    pub(super) icon: String,
    /// HTML for the head of the page.
    pub(super) head: String,
    /// HTML for the end of the page, which starts its script.
    pub(super) script: String,
}

impl Resources {
    /// Links to the files that a server has under `assets_url`. `entry` is the script to start.
    pub(super) fn linked(assets_url: &str, entry: &str) -> Self {
        let import_map = json!({ "imports": { "viewer/": assets_url } }).to_string();
        let icon = format!("{assets_url}icon.svg");
        Self {
            policy: format!(
                "default-src 'none'; script-src 'self' {}; style-src 'self'; img-src 'self'; \
                 connect-src 'self'; base-uri 'none'; form-action 'self'",
                hash_source(&import_map)
            ),
            head: head(&icon, &format!("{assets_url}style.css"), &import_map),
            icon,
            script: format!(r#"<script type="module" src="{assets_url}{entry}"></script>"#),
        }
    }

    /// Puts the files into the page as `data:` URLs, since browsers load no module from a folder on disk.
    pub(super) fn inline(entry: &str) -> Self {
        let scripts = assets::names().filter(|name| name.ends_with(".js"));
        let imports: BTreeMap<_, _> =
            scripts.map(|name| (format!("viewer/{name}"), assets::data_url(&name))).collect();
        let import_map = json!({ "imports": imports }).to_string();
        // To allow `data:` scripts in the policy would allow any injected script too. So the policy allows
        // only this loader, and 'strict-dynamic' extends that to what the loader adds.
        let loader = format!(
            "const script = document.createElement('script'); script.type = 'module'; \
             script.src = 'data:text/javascript,import \"viewer/{entry}\"'; document.head.append(script);"
        );
        let icon = assets::data_url("icon.svg");
        Self {
            policy: format!(
                "default-src 'none'; script-src {} {} 'strict-dynamic'; style-src data:; img-src data:; \
                 base-uri 'none'; form-action 'none'",
                hash_source(&import_map),
                hash_source(&loader)
            ),
            head: head(&icon, &assets::data_url("style.css"), &import_map),
            icon,
            script: format!("<script>{loader}</script>"),
        }
    }

    /// The policy as a header, which can also forbid other sites to show the page in a frame.
    pub(super) fn policy_header(&self) -> String {
        format!("{}; frame-ancestors 'none'", self.policy)
    }
}

fn head(icon_url: &str, style_url: &str, import_map: &str) -> String {
    format!(
        r#"<link rel="icon" href="{icon_url}">
<link rel="stylesheet" href="{style_url}">
<script type="importmap">{import_map}</script>"#
    )
}

/// The words with which a policy allows exactly this inline script.
fn hash_source(script: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)))
}
