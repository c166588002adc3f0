//! The fonts of this machine.

use resvg::usvg;

pub(crate) fn installed_fonts() -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_system_fonts();
    // usvg takes the serif family when the wanted one is missing, so that must be one that exists.
    let any_family =
        fonts.faces().filter_map(|face| face.families.first()).map(|(name, _)| name.clone()).min();
    fonts.set_serif_family(any_family.unwrap_or_default());
    fonts
}
