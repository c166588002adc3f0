//! The PDF file around the pages.

use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::text::Font;
use super::{Jpeg, Puzzle, Sheet};
use crate::formats::Format;
use crate::formats::pdf::ATTACHMENT_HEADING;

const ATTACHMENT_NAME: &[u8] = b"puzzles.mazes";
pub(super) const PICTURE_NAME: Name = Name(b"Picture");

pub(super) struct Page<'a> {
    pub(super) content: Vec<u8>,
    /// The content calls it [`PICTURE_NAME`].
    pub(super) picture: Option<&'a Jpeg>,
}

pub(super) fn write<'a>(sheet: &Sheet, pages: impl Iterator<Item = Page<'a>>, puzzles: &[Puzzle]) -> Vec<u8> {
    let mut pdf = Pdf::new();
    let mut next_id = Ref::new(1);
    let [catalog, page_tree, info, attachment, attachment_spec] = [(); 5].map(|()| next_id.bump());
    let fonts = Font::ALL.map(|font| (font.name(), next_id.bump()));
    for (name, id) in fonts {
        pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }

    let ((width, height), mut page_ids) = (sheet.paper.size(), Vec::new());
    for Page { content, picture } in pages {
        let (page_id, content_id) = (next_id.bump(), next_id.bump());
        pdf.stream(content_id, &content);
        let picture_id = picture.map(|jpeg| write_picture(&mut pdf, next_id.bump(), jpeg));
        let mut page = pdf.page(page_id);
        page.parent(page_tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(content_id);
        let mut resources = page.resources();
        resources.fonts().pairs(fonts);
        if let Some(id) = picture_id {
            resources.x_objects().pair(PICTURE_NAME, id);
        }
        resources.finish();
        page_ids.push(page_id);
    }
    pdf.pages(page_tree).count(page_ids.len() as i32).kids(page_ids);

    pdf.embedded_file(attachment, &as_mazes_file(puzzles));
    pdf.file_spec(attachment_spec).path(Str(ATTACHMENT_NAME)).embedded_file(attachment);
    pdf.catalog(catalog)
        .pages(page_tree)
        .names()
        .embedded_files()
        .names()
        .insert(Str(ATTACHMENT_NAME), attachment_spec);
    pdf.document_info(info).title(TextStr(&sheet.title)).creator(TextStr("Labyrinth"));
    pdf.finish()
}

fn write_picture(pdf: &mut Pdf, id: Ref, jpeg: &Jpeg) -> Ref {
    let mut picture = pdf.image_xobject(id, &jpeg.bytes);
    picture.filter(Filter::DctDecode);
    picture.width(jpeg.size[0] as i32).height(jpeg.size[1] as i32).bits_per_component(8);
    picture.color_space().device_rgb();
    id
}

/// With this attachment, the commands can read the PDF like any other maze file.
fn as_mazes_file(puzzles: &[Puzzle]) -> Vec<u8> {
    let mut file = ATTACHMENT_HEADING.to_vec();
    for puzzle in puzzles.iter().filter(|puzzle| puzzle.solution.is_some()) {
        Format::Mazes
            .write(&puzzle.maze, None, &mut file)
            .expect("the puzzle has a solution, and memory takes any write");
    }
    file
}
