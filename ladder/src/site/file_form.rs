//! An organiser's form that can carry one file.

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::error::{SiteError, SiteResult};
use super::visitor::Visitor;

const MAX_MB: usize = 8;

pub(super) fn body_limit() -> DefaultBodyLimit {
    DefaultBodyLimit::max(MAX_MB << 20)
}

/// The fields of a form whose token is right, and its file if one was chosen.
pub(super) struct FileForm<T>(pub T, pub Option<Bytes>);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for FileForm<T> {
    type Rejection = SiteError;

    async fn from_request(request: Request, _: &S) -> SiteResult<Self> {
        let visitor: Visitor = request.extensions().get().cloned().unwrap_or_default();
        let (fields, file) = read(request).await.map_err(|error| match error {
            SiteError::TooLarge => SiteError::Invalid(format!("The file can be at most {MAX_MB} MB.")),
            error => error,
        })?;
        visitor.check_form_token(fields.get("form_token").and_then(Value::as_str).unwrap_or_default())?;
        Ok(Self(serde_json::from_value(fields.into()).map_err(SiteError::invalid)?, file))
    }
}

async fn read(request: Request) -> SiteResult<(Map<String, Value>, Option<Bytes>)> {
    let (mut form, mut fields, mut file) = (Multipart::from_request(request, &()).await?, Map::new(), None);
    while let Some(field) = form.next_field().await? {
        let name = field.name().unwrap_or_default().to_owned();
        match field.file_name() {
            None => _ = fields.insert(name, field.text().await?.into()),
            // A browser sends this when no file was chosen.
            Some("") => {}
            Some(_) => file = Some(field.bytes().await?),
        }
    }
    Ok((fields, file))
}
