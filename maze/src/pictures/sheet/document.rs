//! The PDF file around the pages.

use pdf_writer::{Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::page::PageLayout;
use super::text::Font;
use super::{Puzzle, Sheet};
use crate::formats::Format;
use crate::formats::pdf::ATTACHMENT_HEADING;

const ATTACHMENT_NAME: &[u8] = b"puzzles.mazes";

pub(super) fn write(sheet: &Sheet, layout: &PageLayout, puzzles: &[Puzzle]) -> Vec<u8> {
    let mut pdf = Pdf::new();
    let mut next_id = Ref::new(1);
    let [catalog, page_tree, info, attachment, attachment_spec] = [(); 5].map(|()| next_id.bump());
    let fonts = Font::ALL.map(|font| (font.name(), next_id.bump()));
    for (name, id) in fonts {
        pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }

    let label = sheet.difficulty.map_or(String::new(), |difficulty| format!(" · {}", difficulty.name()));
    let solutions_title = match sheet.title.trim() {
        "" => "Solutions".to_owned(),
        title => format!("{title}: solutions"),
    };
    let mut pages = Vec::new();
    for (title, is_solved) in [(&sheet.title, false), (&solutions_title, true)] {
        for on_page in puzzles.chunks(sheet.per_page as usize) {
            let (page_id, content_id) = (next_id.bump(), next_id.bump());
            pdf.stream(content_id, &layout.draw(title, on_page, &label, is_solved));
            let mut page = pdf.page(page_id);
            page.parent(page_tree)
                .media_box(Rect::new(0.0, 0.0, layout.width, layout.height))
                .contents(content_id);
            page.resources().fonts().pairs(fonts);
            page.finish();
            pages.push(page_id);
        }
    }
    pdf.pages(page_tree).count(pages.len() as i32).kids(pages);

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

/// With this attachment, the commands can read the PDF like any other maze file.
fn as_mazes_file(puzzles: &[Puzzle]) -> Vec<u8> {
    let mut file = ATTACHMENT_HEADING.to_vec();
    for puzzle in puzzles {
        Format::Mazes
            .write(&puzzle.maze, None, &mut file)
            .expect("the puzzle has a solution, and memory takes any write");
    }
    file
}
