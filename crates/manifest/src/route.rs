//! What a path asks for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Only the server can answer it, and the answer is never cached.
    Server,
    /// One of the app's files, or nothing. Its last segment has a dot.
    File,
    /// A screen of the app.
    Page,
}

impl Route {
    /// These paths and everything below them are [`Route::Server`].
    pub const SERVER_ROOTS: [&str; 2] = ["/api", "/healthz"];

    /// `path` has a leading slash and no query.
    pub fn of(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut rests = (Self::SERVER_ROOTS.iter()).filter_map(|root| path.strip_prefix(root));
        if rests.any(|rest| rest.is_empty() || rest.starts_with('/')) {
            Self::Server
        } else if name.contains('.') {
            Self::File
        } else {
            Self::Page
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_apart_by_whole_segments() {
        for (path, route) in [
            ("/api", Route::Server),
            ("/api/sync", Route::Server),
            ("/api/photos/1.jpg", Route::Server),
            ("/healthz", Route::Server),
            ("/icon.svg", Route::File),
            ("/", Route::Page),
            ("/health", Route::Page),
            ("/apiary", Route::Page),
            ("/jobs/7c9e6679", Route::Page),
        ] {
            assert_eq!(Route::of(path), route, "{path}");
        }
    }
}
