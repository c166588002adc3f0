//! The SVG badge for a README.

use askama::Template;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use labyrinth_rules::Role;

use super::AppState;
use super::absence::Absence;
use super::error::SiteResult;
use crate::error::Context;

/// The text is stretched to this, so that it fits in any font.
const PIXELS_A_CHARACTER: usize = 6;
const PADDING: usize = 7;

#[derive(Template)]
#[template(path = "badge.svg")]
struct Badge {
    label: Part,
    value: Part,
    is_first: bool,
}

struct Part {
    text: String,
}

impl Part {
    fn text_width(&self) -> usize {
        self.text.len() * PIXELS_A_CHARACTER
    }

    fn width(&self) -> usize {
        self.text_width() + 2 * PADDING
    }
}

pub(super) async fn badge(
    app: AppState,
    Path((role, name)): Path<(Role, String)>,
) -> SiteResult<impl IntoResponse> {
    let published = app.live.published();
    let rows = published.standings.table(role);
    let row = published.standings.row(role, &name);
    let text = match row.map(|row| (row.rank, row.provisional)) {
        Some((Some(rank), true)) => format!("#{rank} of {}, provisional", rows.len()),
        Some((Some(rank), false)) => format!("#{rank} of {}", rows.len()),
        Some((None, _)) => "unranked".to_owned(),
        None => Absence::of(&app, role, &name).await?.word().to_owned(),
    };
    let label = Part { text: format!("Labyrinth {}", role.title()) };
    let badge = Badge { label, value: Part { text }, is_first: row.is_some_and(|row| row.rank == Some(1)) };
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], badge.render().context("can't draw a badge")?))
}
