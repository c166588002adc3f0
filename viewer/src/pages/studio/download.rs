//! The files that the Studio offers: the maze in each format, and a sheet of puzzles.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use labyrinth_maze::formats::Format;
use labyrinth_maze::{MarkedMaze, find_by_name};
use serde::Deserialize;

use super::{MazeChoice, Studio};
use crate::pages::blocking;
use crate::pages::error::{PageError, PageQuery};
use labyrinth_maze::pictures::Style;
use labyrinth_maze::pictures::sheet::Sheet;

#[derive(Deserialize)]
pub(super) struct DownloadQuery {
    pub(super) format: String,
    pub(super) solve: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct SheetQuery {
    paper: String,
    title: String,
}

/// What only a sheet of new mazes has.
#[derive(Deserialize)]
pub(super) struct PuzzlesQuery {
    count: u64,
    per_page: u32,
    /// Empty for any.
    difficulty: String,
}

#[derive(Clone, Copy)]
enum Content {
    Svg,
    Png,
    Gif,
    Data(Format),
}

#[derive(Clone, Copy)]
struct FileType {
    content: Content,
    extension: &'static str,
    media_type: &'static str,
}

const TEXT: &str = "text/plain; charset=utf-8";

fn file_type(name: &str) -> Result<FileType, PageError> {
    let types = [
        ("svg", Content::Svg, "svg", "image/svg+xml"),
        ("png", Content::Png, "png", "image/png"),
        ("gif", Content::Gif, "gif", "image/gif"),
        ("txt", Content::Data(Format::Text), "txt", TEXT),
        ("json", Content::Data(Format::Json), "json", "application/json"),
        ("mazes", Content::Data(Format::Mazes), "mazes", TEXT),
        ("tiles", Content::Data(Format::Tiles), "txt", TEXT),
        ("csv", Content::Data(Format::Csv), "csv", "text/csv"),
        ("pixels", Content::Data(Format::Pixels), "png", "image/png"),
    ];
    let named = types
        .map(|(name, content, extension, media_type)| (name, FileType { content, extension, media_type }));
    find_by_name("format", name, named).map_err(PageError::bad_request)
}

pub(super) fn attachment(name: &str, media_type: &str, file: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename={name}");
    ([(header::CONTENT_TYPE, media_type.to_owned()), (header::CONTENT_DISPOSITION, disposition)], file)
        .into_response()
}

/// `marked` as a file whose name begins with `stem`. Formats that can't show a solution leave it out.
pub(super) fn export(marked: &MarkedMaze, query: &DownloadQuery, stem: &str) -> Result<Response, PageError> {
    let FileType { content, extension, media_type } = file_type(&query.format)?;
    let route = query.solve.as_ref().and_then(|_| marked.solve().ok());
    let (style, mut file) = (Style::default(), Vec::new());
    match content {
        Content::Svg => style.svg(marked, route.as_ref(), &mut file).map_err(PageError::bad_request),
        Content::Png => style.png(marked, route.as_ref(), &mut file).map_err(PageError::bad_request),
        Content::Gif => {
            Err(PageError::bad_request("A GIF shows a new maze being built, not a maze from a file"))
        }
        Content::Data(format) => {
            let route = route.filter(|_| format.check(marked.size(), 1, true).is_ok());
            format.write(marked, route.as_ref(), &mut file).map_err(PageError::bad_request)
        }
    }?;
    Ok(attachment(&format!("{stem}.{extension}"), media_type, file))
}

pub(super) async fn generated(
    PageQuery(choice): PageQuery<MazeChoice>,
    PageQuery(query): PageQuery<DownloadQuery>,
) -> Result<Response, PageError> {
    blocking::run(move || {
        let studio = choice.to_studio()?;
        let Studio { spec, seed, .. } = studio;
        let stem = format!("{}-{}-{seed}", spec.algorithm(), spec.size());
        match file_type(&query.format)? {
            FileType { content: Content::Gif, extension, media_type } => {
                let mut file = Vec::new();
                Style::default()
                    .gif(&spec, seed, query.solve.is_some(), &mut file)
                    .map_err(PageError::bad_request)?;
                Ok(attachment(&format!("{stem}.{extension}"), media_type, file))
            }
            _ => export(&studio.marked_maze(), &query, &stem),
        }
    })
    .await
}

pub(super) async fn sheet(
    PageQuery(choice): PageQuery<MazeChoice>,
    PageQuery(puzzles): PageQuery<PuzzlesQuery>,
    PageQuery(query): PageQuery<SheetQuery>,
) -> Result<Response, PageError> {
    blocking::run(move || {
        let Studio { spec, seed, .. } = choice.to_studio()?;
        let mut sheet = Sheet::new(spec, seed).count(puzzles.count).per_page(puzzles.per_page);
        if !puzzles.difficulty.is_empty() {
            sheet = sheet.difficulty(puzzles.difficulty.parse().map_err(PageError::bad_request)?);
        }
        pdf(sheet, query)
    })
    .await
}

pub(super) fn pdf(sheet: Sheet, query: SheetQuery) -> Result<Response, PageError> {
    let paper = query.paper.parse().map_err(PageError::bad_request)?;
    let file = sheet.paper(paper).title(query.title).to_pdf().map_err(PageError::bad_request)?;
    Ok(attachment("puzzles.pdf", "application/pdf", file))
}
