//! Earlier names of public items. Programs that use them keep working.

// A type alias would break `use Sight::*`.
#[deprecated = "renamed to `Visibility`"]
pub use crate::pages::Visibility as Sight;
