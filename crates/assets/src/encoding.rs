//! Choosing among the compressed copies that the build leaves beside each file.

use axum::http::{HeaderMap, HeaderName, header::ACCEPT_ENCODING};

#[derive(Clone, Copy)]
pub struct Encoding {
    /// As HTTP spells it.
    pub name: &'static str,
    pub suffix: &'static str,
}

/// Smallest first.
const ENCODINGS: [Encoding; 2] = [
    Encoding {
        name: "br",
        suffix: ".br",
    },
    Encoding {
        name: "gzip",
        suffix: ".gz",
    },
];

/// The encodings that a request names and does not refuse with `q=0`, smallest first.
pub fn accepted(request: &HeaderMap) -> impl Iterator<Item = Encoding> {
    ENCODINGS.into_iter().filter(|encoding| {
        list(request, ACCEPT_ENCODING).any(|item| {
            let (name, weight) = item.split_once(';').unwrap_or((item, ""));
            let weight = weight.trim().strip_prefix("q=").map(str::parse::<f32>);
            name.trim().eq_ignore_ascii_case(encoding.name) && weight != Some(Ok(0.0))
        })
    })
}

/// The items of a comma-separated header, across all its lines.
pub fn list(request: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = request.get_all(name).into_iter();
    lines
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(','))
        .map(str::trim)
}
