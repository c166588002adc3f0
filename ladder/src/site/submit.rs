//! Taking in a submission, from the form and the API alike.

use axum::body::{Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::header;
use labyrinth_arena::source::{ArchiveFormat, archive_of_file};
use serde::Deserialize;

use super::App;
use super::access::is_staff_for;
use super::error::{SiteError, SiteResult};
use super::files::{self, Files};
use super::hand_in::parse_season;
use super::visitor::Visitor;
use crate::ids::{SeasonId, SubmissionId};
use crate::life::{Refusal, Submission};
use crate::settings::{self, Settings};
use crate::source::RepositoryPolicy;
use crate::store::accounts::Account;
use crate::store::careers::{Origin, Sender};

const MAX_REF_LENGTH: usize = 200;
/// For the other fields of a form with an archive.
const FORM_OVERHEAD: usize = 16 * 1024;

/// A bot: its repository, or its files.
#[derive(Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewSubmission {
    /// A public https address. That of a page in the repository also gives the ref and the folder.
    #[serde(default)]
    pub repo: String,
    /// A branch, tag or commit. Without one, the default branch.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    /// In place of a repository: the text of each file by its path, such as `{"bot.py": "…"}`.
    #[serde(default)]
    #[schema(value_type = Object)]
    files: Files,
    /// The assignment to hand it in for. Without one, it enters the open ladder.
    pub season: Option<SeasonId>,
    #[serde(skip)]
    archive: Vec<u8>,
    #[serde(skip)]
    file_name: String,
    #[serde(default)]
    #[schema(ignore)]
    form_token: String,
}

pub(super) fn body_limit(settings: &Settings) -> DefaultBodyLimit {
    DefaultBodyLimit::max(max_body_bytes(settings))
}

pub(super) fn max_body_bytes(settings: &Settings) -> usize {
    settings::bytes(settings.limits.archive_mb) as usize + FORM_OVERHEAD
}

impl NewSubmission {
    /// Reads a form, JSON, or a body that is the archive itself. The query can name the season too.
    pub async fn read(app: &App, request: Request) -> SiteResult<Self> {
        let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        let season =
            query.into_iter().find(|(name, _)| name == "season").map(|(_, text)| parse_season(&text));
        let season = season.transpose()?.flatten();
        let kind = request.headers().get(header::CONTENT_TYPE);
        let length = request.body().size_hint().lower();
        let read = if length > max_body_bytes(&app.settings) as u64 {
            Err(SiteError::TooLarge)
        } else if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            Self::read_form(request).await
        } else {
            Self::read_body(request).await
        };
        let limit = app.settings.limits.archive_mb;
        match read {
            Ok(new) if new.archive.len() as u64 <= settings::bytes(limit) => {
                Ok(Self { season: new.season.or(season), ..new })
            }
            Ok(_) | Err(SiteError::TooLarge) => Err(SiteError::ArchiveTooLarge(limit.get())),
            Err(error) => Err(error),
        }
    }

    async fn read_form(request: Request) -> SiteResult<Self> {
        let (mut form, mut new) = (Multipart::from_request(request, &()).await?, Self::default());
        while let Some(field) = form.next_field().await? {
            match field.name().unwrap_or_default() {
                _ if field.file_name().is_some() && !new.file_name.is_empty() => {
                    return Err(SiteError::invalid(
                        "Send one file. Pack several into a zip or tar.gz archive.",
                    ));
                }
                _ if field.file_name().is_some() => {
                    new.file_name = field.file_name().unwrap_or_default().to_owned();
                    new.archive = field.bytes().await?.into();
                }
                "repo" => new.repo = field.text().await?,
                "ref" => new.git_ref = Some(field.text().await?),
                "season" => new.season = parse_season(&field.text().await?)?,
                "form_token" => new.form_token = field.text().await?,
                _ => {}
            }
        }
        Ok(new)
    }

    async fn read_body(request: Request) -> SiteResult<Self> {
        let body = Bytes::from_request(request, &()).await?;
        if ArchiveFormat::of(&body).is_some() {
            return Ok(Self { archive: body.into(), ..Self::default() });
        }
        let mut new: Self = serde_json::from_slice(&body).map_err(|error| {
            SiteError::Invalid(format!(
                r#"Send a zip or tar.gz archive, or JSON like {{"repo": "https://…", "ref": "main"}} or {{"files": {{"bot.py": "…"}}}} ({error})."#
            ))
        })?;
        if !new.files.is_empty() {
            new.archive = files::pack(&std::mem::take(&mut new.files))?;
        }
        Ok(new)
    }

    /// For a practice run, which fetches no repository.
    pub fn into_archive(mut self, visitor: &Visitor) -> SiteResult<Vec<u8>> {
        visitor.check_form_token(&self.form_token)?;
        if !self.repo.trim().is_empty() {
            return Err(SiteError::invalid("A run takes files or an archive, and no repository."));
        }
        if self.archive.is_empty() {
            return Err(SiteError::invalid("No code was sent. With curl, write -F file=@bot.py."));
        }
        self.take_archive()
    }

    fn take_archive(&mut self) -> SiteResult<Vec<u8>> {
        let archive = archive_of_file(&self.file_name, std::mem::take(&mut self.archive));
        archive.map_err(|error| SiteError::Invalid(format!("The file {error}.")))
    }

    /// Once this returns an id, the submission is stored and will be played.
    pub async fn store(&mut self, app: &App, visitor: &Visitor) -> SiteResult<SubmissionId> {
        visitor.check_form_token(&self.form_token)?;
        let account = visitor.account.as_ref().ok_or(SiteError::SignInNeeded)?;
        let origin = match (self.repo.trim(), self.archive.is_empty()) {
            ("", false) => Origin::Archive(self.take_archive()?),
            (repo, true) if !repo.is_empty() => {
                RepositoryPolicy::new(&app.settings.allow_repos).check(repo).map_err(SiteError::Invalid)?;
                Origin::Repository { repo: repo.to_owned(), git_ref: self.checked_ref()? }
            }
            _ => return Err(SiteError::invalid("Give either a repository or an archive.")),
        };
        let bytes = match &origin {
            Origin::Archive(archive) => archive.len() as u64,
            // Its size is not known until it is fetched.
            _ => settings::bytes(app.settings.limits.archive_mb),
        };
        make_room(app, account, bytes).await?;
        let sender = if visitor.has_sent_token() { Sender::Program } else { Sender::Browser };
        let id = match app.store.create_submission(account.id, self.season, origin, sender).await? {
            Ok(id) => id,
            Err(refusal @ Refusal::OtherRole) => return Err(SiteError::invalid(refusal)),
            Err(refusal) => return Err(SiteError::Refused(refusal)),
        };
        app.live.catch_up().await;
        Ok(id)
    }

    fn checked_ref(&self) -> SiteResult<Option<String>> {
        let name = self.git_ref.as_deref().unwrap_or_default().trim();
        let is_plain =
            name.chars().all(|character| character.is_alphanumeric() || "/._-+@".contains(character));
        if !is_plain || name.starts_with(['-', '+']) || name.len() > MAX_REF_LENGTH {
            return Err(SiteError::invalid(
                "The ref must be the name of a branch or a tag, or a commit's hash.",
            ));
        }
        Ok(Some(name.to_owned()).filter(|name| !name.is_empty()))
    }
}

pub(super) async fn make_room(app: &App, account: &Account, bytes: u64) -> SiteResult<()> {
    let limits = &app.settings.limits;
    if !app.store.make_room(account.id, bytes, limits).await? {
        return Err(SiteError::AccountFull(limits.account_bytes() >> 20));
    }
    Ok(())
}

/// A submission, with its code and logs, is for its owner, the organiser, and the assistants of its course.
pub(super) async fn visible_submission(
    app: &App,
    account: &Account,
    id: SubmissionId,
) -> SiteResult<Submission> {
    let submission = app.store.submission(id).await?.ok_or(SiteError::NotFound)?;
    let is_visible =
        submission.account == account.id || is_staff_for(app, account, submission.season).await?;
    is_visible.then_some(submission).ok_or(SiteError::NotFound)
}
