//! The response to one request for a page or a file.

use crate::encoding;
use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{AppendHeaders, IntoResponse as _, Response},
};
use jobsheet_manifest::{PAGE_PATH, Route};
use rust_embed::Embed;
use std::ops::RangeInclusive;

const IMMUTABLE: &str = "public, max-age=31536000, immutable";
const REVALIDATE: &str = "no-cache";

/// Trunk's hashes are 64 bits in hexadecimal, some without their leading zeros.
const HASH_DIGITS: RangeInclusive<usize> = 12..=16;

pub fn respond<Files: Embed>(path: &str, request: &HeaderMap) -> Response {
    let path = match Route::of(path) {
        Route::Server => return StatusCode::NOT_FOUND.into_response(),
        Route::Page => PAGE_PATH,
        Route::File => path,
    };
    let name = path.trim_start_matches('/');
    let Some((file, encoding)) = encoding::accepted(request)
        .find_map(|e| Some((Files::get(&format!("{name}{}", e.suffix))?, Some(e.name))))
        .or_else(|| Some((Files::get(name)?, None)))
    else {
        return StatusCode::NOT_FOUND.into_response();
    };

    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let lifetime = if is_hashed(name) {
        IMMUTABLE
    } else {
        REVALIDATE
    };
    let caching = [
        (header::CACHE_CONTROL, lifetime),
        (header::ETAG, &tag),
        (header::VARY, "accept-encoding"),
    ];
    // A proxy that recompresses a reply weakens its tag.
    if encoding::list(request, header::IF_NONE_MATCH).any(|t| t.trim_start_matches("W/") == tag) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (
        caching,
        [(header::CONTENT_TYPE, content_type(name))],
        AppendHeaders(encoding.map(|name| (header::CONTENT_ENCODING, name))),
        file.data,
    )
        .into_response()
}

/// Whether the name is like `main-HASH.css` or `app-HASH_bg.wasm`.
fn is_hashed(name: &str) -> bool {
    let hash = name
        .rsplit_once('-')
        .and_then(|(_, tail)| tail.split(['.', '_']).next());
    hash.is_some_and(|hash| {
        HASH_DIGITS.contains(&hash.len()) && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

fn content_type(name: &str) -> String {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    if kind.type_() == mime_guess::mime::TEXT {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::{body::to_bytes, http::HeaderName};
    use futures::FutureExt as _;

    /// Each file's content is its own name.
    #[derive(Embed)]
    #[folder = "fixture"]
    struct Fixture;

    const WASM: &str = "/app-0123456789abcdef_bg.wasm";

    fn get(path: &str, headers: &[(HeaderName, &str)]) -> Response {
        let headers = headers.iter().map(|(n, v)| (n.clone(), v.parse().unwrap()));
        respond::<Fixture>(path, &headers.collect())
    }

    fn body(response: Response) -> String {
        let bytes = to_bytes(response.into_body(), usize::MAX).now_or_never();
        String::from_utf8(bytes.unwrap().unwrap().into()).unwrap()
    }

    #[test]
    fn app_route_gets_the_page_and_must_revalidate() {
        let response = get("/jobs/7c9e6679", &[]);
        let headers = response.headers();
        assert_eq!(headers[header::CONTENT_TYPE], "text/html; charset=utf-8");
        assert_eq!(headers[header::CACHE_CONTROL], REVALIDATE);
        assert_eq!(body(response), "index.html");
    }

    #[test]
    fn missing_file_unknown_api_path_and_parent_folder_are_not_found() {
        for path in ["/gone-0123456789abcdef.js", "/api/gone", "/../Cargo.toml"] {
            assert_eq!(get(path, &[]).status(), StatusCode::NOT_FOUND, "{path}");
        }
    }

    #[test]
    fn only_hashed_names_are_immutable() {
        assert_eq!(get(WASM, &[]).headers()[header::CACHE_CONTROL], IMMUTABLE);
        assert!(is_hashed("main-123456789abcdef.css"));
        assert!(!is_hashed("icon-192.png"));
        assert!(!is_hashed("sw.js"));
    }

    #[test]
    fn smallest_accepted_encoding_is_sent_with_the_original_type() {
        for (accepted, encoding, suffix) in [
            ("gzip, deflate, br", Some("br"), ".br"),
            ("br;q=0, GZIP;q=0.5", Some("gzip"), ".gz"),
            ("zstd", None, ""),
        ] {
            let response = get(WASM, &[(header::ACCEPT_ENCODING, accepted)]);
            let sent = response.headers().get(header::CONTENT_ENCODING);
            assert_eq!(sent.map(|name| name.to_str().unwrap()), encoding);
            assert_eq!(response.headers()[header::CONTENT_TYPE], "application/wasm");
            assert_eq!(body(response), format!("{}{suffix}", &WASM[1..]));
        }
    }

    #[test]
    fn file_with_no_compressed_copy_is_sent_as_it_is() {
        let response = get("/", &[(header::ACCEPT_ENCODING, "br")]);
        assert!(!response.headers().contains_key(header::CONTENT_ENCODING));
        assert_eq!(body(response), "index.html");
    }

    #[test]
    fn unchanged_file_is_not_sent_again() {
        let first = get("/", &[]);
        let tags = format!(
            "\"old\", W/{}",
            first.headers()[header::ETAG].to_str().unwrap()
        );
        let status = |tags| get("/", &[(header::IF_NONE_MATCH, tags)]).status();
        assert_eq!(status(&tags), StatusCode::NOT_MODIFIED);
        assert_eq!(status("\"old\""), StatusCode::OK);
    }
}
