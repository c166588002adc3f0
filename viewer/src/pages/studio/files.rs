//! Maze files that the user opens in the Studio.
//!
//! The server limits the size of a request, so the page sends a file in parts. The last few files are
//! kept, and the page refers to one by its number.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;

use axum::body::Bytes;
use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use labyrinth_maze::pictures::sheet::Sheet;
use serde::Deserialize;

use super::download::{self, DownloadQuery, SheetQuery};
use super::opened::{FileChoice, Opened, OpenedFile};
use crate::pages::blocking;
use crate::pages::error::{PageError, PageQuery};

const MAX_FILE_BYTES: usize = 16 << 20;
const FILES_KEPT: usize = 4;

#[derive(Clone)]
struct Upload {
    id: u64,
    name: String,
    bytes: Vec<u8>,
}

#[derive(Clone, Default)]
struct Uploads(Arc<Mutex<VecDeque<Upload>>>);

#[derive(Deserialize)]
struct UploadQuery {
    name: String,
    /// Left out for the first part.
    file: Option<u64>,
    /// The file that the page shows, which must not make room for this one.
    keep: Option<u64>,
}

pub(super) fn routes() -> Router {
    Router::new()
        .route("/api/upload", post(upload))
        .route("/api/file", get(open))
        .route("/api/file/download", get(export))
        .route("/api/file/sheet", get(sheet))
        .with_state(Uploads::default())
}

/// A time, so that the address of a file from an earlier run of the Studio does not open another file.
fn first_id() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

fn unknown_file() -> PageError {
    PageError::not_found("The Studio no longer has this file: open it again")
}

impl Uploads {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Upload>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the chosen file holds, and its name.
    fn read(&self, choice: &FileChoice) -> Result<(Opened, String), PageError> {
        let upload =
            self.lock().iter().find(|upload| upload.id == choice.file).cloned().ok_or_else(unknown_file)?;
        Ok((Opened::read(&upload.bytes, &upload.name, choice)?, upload.name))
    }
}

/// Adds a part to a file, and answers with the file's number.
async fn upload(
    State(uploads): State<Uploads>,
    PageQuery(query): PageQuery<UploadQuery>,
    part: Bytes,
) -> Result<Json<u64>, PageError> {
    let mut uploads = uploads.lock();
    let id = query.file.unwrap_or_else(|| {
        let id = uploads.back().map_or_else(first_id, |last| last.id + 1);
        uploads.push_back(Upload { id, name: query.name, bytes: Vec::new() });
        if uploads.len() > FILES_KEPT {
            let oldest = usize::from(Some(uploads[0].id) == query.keep);
            uploads.remove(oldest);
        }
        id
    });
    let upload = uploads.iter_mut().find(|upload| upload.id == id).ok_or_else(unknown_file)?;
    if upload.bytes.len() + part.len() > MAX_FILE_BYTES {
        upload.bytes = Vec::new();
        return Err(PageError::bad_request("The Studio opens files of up to 16 MiB: use `maze solve`"));
    }
    upload.bytes.extend(&part);
    Ok(Json(id))
}

async fn open(
    State(uploads): State<Uploads>,
    PageQuery(choice): PageQuery<FileChoice>,
) -> Result<Json<OpenedFile>, PageError> {
    blocking::run(move || uploads.read(&choice).map(|(opened, name)| Json(opened.for_page(name)))).await
}

/// The PNG of a picture is that picture, as from `maze solve`.
async fn export(
    State(uploads): State<Uploads>,
    PageQuery(choice): PageQuery<FileChoice>,
    PageQuery(query): PageQuery<DownloadQuery>,
) -> Result<Response, PageError> {
    blocking::run(move || {
        let opened = uploads.read(&choice)?.0;
        match (opened.picture().filter(|_| query.format == "png"), &opened.maze) {
            (Some(picture), _) => {
                let (stroke, mut file) = (query.solve.and(opened.stroke.as_ref()), Vec::new());
                picture.write_png(stroke, &mut file).map_err(PageError::internal)?;
                Ok(download::attachment("maze.png", "image/png", file))
            }
            (None, Some(maze)) => download::export(maze, &query, &format!("maze-{}", maze.size())),
            (None, None) => Err(PageError::bad_request("This picture can be saved only as PNG")),
        }
    })
    .await
}

/// A sheet of what the page shows.
async fn sheet(
    State(uploads): State<Uploads>,
    PageQuery(choice): PageQuery<FileChoice>,
    PageQuery(query): PageQuery<SheetQuery>,
) -> Result<Response, PageError> {
    blocking::run(move || {
        let opened = uploads.read(&choice)?.0;
        let sheet = match (&opened.maze, opened.picture()) {
            (Some(maze), _) => Sheet::of_maze(maze.clone()),
            (None, picture) => Sheet::of_picture(picture.ok_or_else(unknown_file)?, opened.stroke.as_ref()),
        };
        download::pdf(sheet, query)
    })
    .await
}
