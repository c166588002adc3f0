//! The starters that this ladder offers: those that its workers can run.

use axum::extract::Path;
use axum::response::Response;
use labyrinth_rules::Role;
use labyrinth_starters::{Language, Starter};

use super::error::{SiteError, SiteResult};
use super::files::{self, Files};
use super::{App, AppState, export};

pub(super) struct Offer {
    pub starter: Starter,
    pub role: Role,
    pub language: Language,
    /// That of the language on the workers.
    pub version: String,
}

impl Offer {
    /// Its name under `/starters/`.
    pub fn file_name(&self) -> String {
        match self.starter {
            Starter::Icarus(language) => format!("{}.zip", language.word()),
            Starter::Generator => "daedalus-generator.zip".to_owned(),
            Starter::Server => "daedalus-server.zip".to_owned(),
        }
    }

    pub fn files(&self) -> Files {
        self.starter.files().into_iter().map(|(path, text)| (path.to_owned(), text)).collect()
    }
}

/// Those for an Icarus come first.
pub(super) async fn offers(app: &App) -> SiteResult<Vec<Offer>> {
    let mut offers = Vec::new();
    for (language, version) in app.store.languages(&app.queue.workers().await?).await? {
        let offer = |starter, role| Offer { starter, role, language, version: version.clone() };
        offers.push(offer(Starter::Icarus(language), Role::Icarus));
        if language == Language::Python {
            offers
                .extend([Starter::Generator, Starter::Server].map(|starter| offer(starter, Role::Daedalus)));
        }
    }
    offers.sort_by_key(|offer| offer.role);
    Ok(offers)
}

pub(super) async fn download(app: AppState, Path(name): Path<String>) -> SiteResult<Response> {
    let offers = offers(&app).await?;
    let offer = offers.iter().find(|offer| offer.file_name() == name).ok_or(SiteError::NoSuchStarter)?;
    Ok(export::download(&name, "application/zip", files::pack(&offer.files())?))
}
