//! A way back into an account without the site's own pages, for an organiser who has lost the password.

use crate::error::LadderError;
use crate::settings::{self, Settings};
use crate::store::accounts::Link;
use crate::store::{Location, Store};

/// Makes a one-time link that sets a new password for the account `name`. The ladder may be running.
/// If the ladder has no `public_url`, the link is only a path, to put after the site's address.
pub async fn password_reset_link(location: &Location, name: &str) -> Result<String, LadderError> {
    let store = Store::connect(&location.existing_database()?).await?;
    let Some(account) = store.account_named(name).await? else {
        let accounts = store.accounts().await?;
        let advice = match accounts.iter().find(|account| account.is_organiser) {
            Some(organiser) => format!("the organiser's is {:?}", organiser.name),
            None => "`arena serve` prints a link that makes the organiser's".to_owned(),
        };
        return Err(LadderError::new(format!("no account is called {name:?}: {advice}")));
    };
    let file = match settings::read_file(location.folder())? {
        Some(file) => file,
        None => store.settings_file().await?.unwrap_or_default(),
    };
    let site = Settings::from_file(&file, location.folder())?
        .public_url
        .map(|url| url.origin().ascii_serialization());
    let token = store.create_link(Link::ResetPassword { account: account.id }).await?;
    Ok(format!("{}/links/{token}", site.unwrap_or_default()))
}
