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
use labyrinth_maze::formats::{LoadedMaze, Reader};
use serde::{Deserialize, Serialize};

use super::download::{self, DownloadQuery};
use super::{Studio, StudioMaze};
use crate::pages::blocking;
use crate::pages::error::{PageError, PageQuery};

const MAX_FILE_BYTES: usize = 16 << 20;
const FILES_KEPT: usize = 4;
/// The largest maze of the Studio has this many tiles a side.
const MAX_SIDE: u32 = 2 * Studio::MAX_SIDE + 1;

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
}

#[derive(Deserialize)]
struct FileQuery {
    file: u64,
    /// Counted from 1.
    pick: Option<usize>,
    wall: Option<String>,
}

/// A maze from a file, and how it was read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::pages) struct OpenedMaze {
    name: String,
    /// How many mazes the file holds.
    count: usize,
    maze: StudioMaze,
    /// Lines about the format, the start, the goal and any doubts.
    report: Vec<String>,
}

pub(super) fn routes() -> Router {
    Router::new()
        .route("/api/upload", post(upload))
        .route("/api/file", get(open))
        .route("/api/file/download", get(export))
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

    /// The chosen maze, the file's name, and how many mazes it holds.
    fn read(&self, query: &FileQuery) -> Result<(LoadedMaze, String, usize), PageError> {
        let upload =
            self.lock().iter().find(|upload| upload.id == query.file).cloned().ok_or_else(unknown_file)?;
        let reader = query.wall.iter().fold(Reader::new(), Reader::wall);
        let mazes = reader.read_stream(&upload.bytes[..], &upload.name).map_err(PageError::bad_request)?;
        let (count, number) = (mazes.len(), query.pick.unwrap_or(1));
        let picked = number.checked_sub(1).and_then(|index| mazes.into_iter().nth(index));
        let loaded =
            picked.ok_or_else(|| PageError::bad_request(format!("Choose a maze from 1 to {count}")))?;
        let size = loaded.maze.size();
        if size.width().max(size.height()) > MAX_SIDE {
            return Err(PageError::bad_request(format!(
                "The Studio opens mazes of up to {MAX_SIDE}x{MAX_SIDE}, and this is {size}: use `maze solve`"
            )));
        }
        Ok((loaded, upload.name, count))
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
            uploads.pop_front();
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
    PageQuery(query): PageQuery<FileQuery>,
) -> Result<Json<OpenedMaze>, PageError> {
    blocking::run(move || {
        let (loaded, name, count) = uploads.read(&query)?;
        let mut report = vec![
            format!("Format: {}", loaded.format),
            format!("Start: {}, {}", loaded.maze.start(), loaded.start_reason),
            format!("Goal: {}", loaded.goal_reason),
        ];
        report.extend(loaded.notes.iter().map(|note| format!("Note: {note}")));
        Ok(Json(OpenedMaze { name, count, maze: StudioMaze::new(&loaded.maze), report }))
    })
    .await
}

async fn export(
    State(uploads): State<Uploads>,
    PageQuery(file): PageQuery<FileQuery>,
    PageQuery(query): PageQuery<DownloadQuery>,
) -> Result<Response, PageError> {
    blocking::run(move || {
        let maze = uploads.read(&file)?.0.maze;
        download::export(&maze, &query, &format!("maze-{}", maze.size()))
    })
    .await
}
