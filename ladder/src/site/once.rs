//! Forms whose answer is a new secret. A reload or a double click shows the same secret again.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;

use super::error::{SiteError, SiteResult};
use super::visitor::Visitor;
use crate::secret;

/// How many answers are remembered. They stay in memory, since the database holds no secret.
const REMEMBERED: usize = 1000;

/// The field of such a form. Without it, each request makes a new secret.
#[derive(Deserialize)]
pub(super) struct Stamped {
    stamp: Option<String>,
}

#[derive(PartialEq)]
struct Request {
    session: String,
    path: String,
    stamp: String,
}

pub(crate) struct OnceForms {
    /// It changes with each secret that is made, so a page that is shown later has a new form.
    stamp: Mutex<String>,
    answers: tokio::sync::Mutex<VecDeque<(Request, String)>>,
}

impl OnceForms {
    pub fn new() -> Self {
        Self { stamp: Mutex::new(secret::token()), answers: tokio::sync::Mutex::default() }
    }

    pub(super) fn stamp(&self) -> MutexGuard<'_, String> {
        self.stamp.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The secret that this form has had before, or else the one that `make` gives.
    pub(super) async fn answer<E: Into<SiteError>>(
        &self,
        visitor: &Visitor,
        path: &str,
        form: Stamped,
        make: impl Future<Output = Result<String, E>>,
    ) -> SiteResult<String> {
        let (Some(session), Some(stamp)) = (visitor.form_token.clone(), form.stamp) else {
            return make.await.map_err(Into::into);
        };
        let request = Request { session, path: path.to_owned(), stamp };
        // The lock is held while the secret is made, so that a second click waits for the first.
        let mut answers = self.answers.lock().await;
        if let Some((_, secret)) = answers.iter().find(|(earlier, _)| *earlier == request) {
            return Ok(secret.clone());
        }
        let secret = make.await.map_err(Into::into)?;
        answers.truncate(REMEMBERED - 1);
        answers.push_front((request, secret.clone()));
        *self.stamp() = secret::token();
        Ok(secret)
    }
}
