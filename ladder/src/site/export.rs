//! A finished season as a grade book, and as a tournament folder.

use std::fs::File;
use std::io::Seek;

use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use labyrinth_arena::course::Platform;
use labyrinth_arena::source::{Cache, PackagePolicy};
use labyrinth_rules::Role;
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use toml::{Table, Value};

use super::access::season_for_staff;
use super::error::{SiteError, SiteResult};
use super::visitor::Visitor;
use super::{App, AppState};
use crate::error::{Context, Result, blocking};
use crate::grades::Grades;
use crate::ids::SeasonId;
use crate::life::{Entry, MAZE_FILE};
use crate::settings::{SandboxSettings, Settings};
use crate::standings::Standings;
use crate::store::boards::Board;

pub(super) const CSV: &str = "text/csv; charset=utf-8";
const MAZE_FILE_NAME: &str = "teacher.mazes";
const EXPORT_FAILED: &str = "can't write the download";

type Tar = tar::Builder<GzEncoder<File>>;

pub(super) fn download(file_name: &str, kind: &str, content: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)], content.into())
        .into_response()
}

#[derive(Deserialize)]
pub(super) struct GradeBookKind {
    #[serde(rename = "for")]
    platform: Option<String>,
}

pub(super) async fn grades(
    app: AppState,
    visitor: Visitor,
    Path(id): Path<SeasonId>,
    Query(kind): Query<GradeBookKind>,
) -> SiteResult<Response> {
    let season = season_for_staff(&app, &visitor, id).await?;
    let (platform, suffix) = match kind.platform.as_deref() {
        None => (None, ""),
        Some("canvas") => (Some(Platform::Canvas), "-canvas"),
        Some("moodle") => (Some(Platform::Moodle), "-moodle"),
        Some(_) => return Err(SiteError::invalid("Grades can be written for `canvas` or for `moodle`.")),
    };
    let content = match (&season.assignment, platform) {
        (None, None) => ranks(&app, id).await?,
        (None, Some(_)) => {
            return Err(SiteError::invalid("Only an assignment of a course has points for a grade book."));
        }
        (Some(assignment), _) => {
            let grades =
                Grades::read(&app.store, &season, assignment, app.store.students(assignment.course).await?)
                    .await?;
            let text =
                platform.map_or_else(|| Ok(grades.to_csv()), |platform| grades.to_platform_csv(platform));
            text.map_err(|error| SiteError::Invalid(format!("The file can't be written yet: {error}.")))?
                .into()
        }
    };
    Ok(download(&format!("season-{id}-grades{suffix}.csv"), CSV, content))
}

/// One row for each submitted entry. A name begins with a letter or a digit, so it is never a formula.
async fn ranks(app: &App, season: SeasonId) -> SiteResult<Vec<u8>> {
    let standings = Standings::of_final(&app.store, season).await?.ok_or(SiteError::NotFound)?;
    let mut csv = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: [&str; 9]| csv.write_record(cells).context(EXPORT_FAILED);
    write(["name", "role", "rank", "mean", "ci95", "games", "unsolved", "faults", "rank_range"])?;
    for role in Role::BOTH {
        for row in standings.rows[role].iter().filter(|row| !row.builtin) {
            let [mean, ci95] = [row.mean, row.ci95]
                .map(|steps| steps.map(|steps| format!("{steps:.2}")).unwrap_or_default());
            let [rank, games, unsolved] = [row.rank, Some(row.games), Some(row.unsolved)]
                .map(|count| count.map(|count| count.to_string()).unwrap_or_default());
            write([
                &row.name,
                role.word(),
                &rank,
                &mean,
                &ci95,
                &games,
                &unsolved,
                &row.warnings().join("; "),
                // A spreadsheet would take "2-4" for a date.
                &row.rank_range.map(|[best, worst]| format!("{best} to {worst}")).unwrap_or_default(),
            ])?;
        }
    }
    Ok(csv.into_inner().context(EXPORT_FAILED)?)
}

/// Everyone's code and the seed, so it is for the organiser, and only after the final.
pub(super) async fn tournament(app: AppState, Path(id): Path<SeasonId>) -> SiteResult<Response> {
    let season = app
        .store
        .season(id)
        .await?
        .filter(|season| season.revealed().is_some())
        .ok_or(SiteError::NotFound)?;
    let finalists = app.store.players(&season).await?;
    let text = tournament_file(app.store.board(season.board).await?, &app.settings.sandbox, &finalists)?;

    let top = format!("season-{id}");
    let file = tempfile::tempfile().context(EXPORT_FAILED)?;
    let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
    tar.mode(tar::HeaderMode::Deterministic);
    add_text(&mut tar, format!("{top}/tournament.toml"), &text)?;
    if let Some(games) = app.store.maze_file(id).await? {
        add_text(&mut tar, format!("{top}/{MAZE_FILE_NAME}"), &games)?;
    }
    for entry in &finalists {
        let Some(hash) = &entry.source else { continue };
        let source = app.store.source(hash).await?.ok_or(SiteError::NotFound)?;
        tar = add_code(tar, format!("{top}/{}", folder_of(entry)), source, &app.settings).await?;
    }
    let mut file = tar.into_inner().and_then(GzEncoder::finish).context(EXPORT_FAILED)?;
    file.rewind().context(EXPORT_FAILED)?;
    let content = Body::from_stream(ReaderStream::new(tokio::fs::File::from_std(file)));
    Ok(download(&format!("{top}.tar.gz"), "application/gzip", content))
}

fn add_text(tar: &mut Tar, path: String, text: &str) -> Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_mode(0o644);
    header.set_size(text.len() as u64);
    tar.append_data(&mut header, path, text.as_bytes()).context(EXPORT_FAILED)
}

async fn add_code(mut tar: Tar, path: String, source: Vec<u8>, settings: &Settings) -> Result<Tar> {
    let folder = tempfile::tempdir().context(EXPORT_FAILED)?;
    let cache = Cache::open(folder.path()).context(EXPORT_FAILED)?;
    let code = cache.unpack(source, &crate::worker::fetch_options(settings)).await.context(EXPORT_FAILED)?;
    tar.follow_symlinks(false);
    blocking(move || tar.append_dir_all(path, code.dir).map(|()| tar).context(EXPORT_FAILED)).await?
}

fn folder_of(entry: &Entry) -> String {
    format!("{}/{}", entry.role.word(), entry.name)
}

fn tournament_file(board: Board, sandbox: &SandboxSettings, finalists: &[Entry]) -> Result<String> {
    // The ladder's rules have the names of a tournament's settings.
    let mut file = Table::try_from(board.rules).context(EXPORT_FAILED)?;
    file.insert("seed".to_owned(), Value::Integer(board.seed as i64));
    let [memory, disk, processes, build_timeout] =
        [sandbox.memory_mb, sandbox.disk_mb, sandbox.processes, sandbox.build_seconds]
            .map(|limit| limit.get());
    let (build_network, expose) =
        (sandbox.build_network, Value::try_from(&sandbox.expose).context(EXPORT_FAILED)?);
    file.extend(toml::toml! {
        memory = memory
        disk = disk
        processes = processes
        build_timeout = build_timeout
        build_network = build_network
        expose = expose
    });
    if sandbox.packages == PackagePolicy::Fetch(false) {
        file.insert("packages".to_owned(), Value::Boolean(false));
    }
    for role in Role::BOTH {
        let entries = finalists.iter().filter(|entry| entry.role == role).map(|entry| {
            let name = entry.name.clone();
            let keys = match entry.is_builtin() {
                true if name == MAZE_FILE => vec![("name", name), ("maze_file", MAZE_FILE_NAME.to_owned())],
                true => vec![("name", name.clone()), ("builtin", name)],
                false => vec![("name", name.clone()), ("team", name), ("repo", folder_of(entry))],
            };
            let mut table: Table =
                keys.into_iter().map(|(key, text)| (key.to_owned(), Value::String(text))).collect();
            if entry.is_mark {
                table.insert("counts".to_owned(), Value::Boolean(false));
            }
            Value::Table(table)
        });
        file.insert(role.word().to_owned(), Value::Array(entries.collect()));
    }
    Ok(format!("# The final of a ladder's season. `arena run` plays it again.\n\n{file}"))
}
