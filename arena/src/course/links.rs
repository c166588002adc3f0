//! Finding the address of a repository in what a student typed into a platform.

const SCHEMES: [&str; 5] = ["https://", "http://", "ssh://", "git://", "git@"];
/// Addresses at these hosts are often pasted without a scheme.
const KNOWN_HOSTS: [&str; 4] = ["github.com/", "gitlab.com/", "codeberg.org/", "bitbucket.org/"];

/// The first address in `html`, which may also be plain text. It is never a path on this machine.
pub(crate) fn first_address(html: &str) -> Option<String> {
    // The head of a page names other addresses, such as that of its document type.
    let body = html.find("<body").map_or(html, |start| &html[start..]);
    let mut pieces = body.split('<');
    let before_tags = address_in(pieces.next()?);
    before_tags.or_else(|| {
        pieces.find_map(|piece| {
            let (tag, text) = piece.split_once('>').unwrap_or(("", piece));
            let target = tag.strip_prefix("a ").and_then(|attributes| attributes.split_once("href="));
            let is_address = |tag: &&str| SCHEMES.iter().any(|scheme| tag.starts_with(scheme));
            let target = target.map(|(_, rest)| rest).or(Some(tag).filter(is_address));
            target.and_then(address_in).or_else(|| address_in(text))
        })
    })
}

fn address_in(text: &str) -> Option<String> {
    let text = text.replace("&nbsp;", " ").replace("&amp;", "&");
    let mut words = text.split(|letter: char| letter.is_whitespace() || "\"'(>".contains(letter));
    let address = words.find_map(|word| {
        let start = SCHEMES.iter().chain(&KNOWN_HOSTS).filter_map(|start| word.find(start)).min()?;
        Some(word[start..].trim_end_matches(['.', ',', ';', ')', '!']))
    })?;
    // Without a colon, git would take `git@x/../y` for a path.
    let is_path = address.starts_with("git@") && !address.split('/').next()?.contains(':');
    (!is_path).then(|| address.to_owned())
}
