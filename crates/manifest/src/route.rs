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

    /// A page that opens at one of these, or below it, runs the office's module.
    pub const OFFICE_ROOTS: [&str; 3] = ["/board", "/inbox", "/office"];

    pub fn is_for_office(path: &str) -> bool {
        is_under(path, &Self::OFFICE_ROOTS)
    }

    /// `path` has a leading slash and no query.
    pub fn of(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        if is_under(path, &Self::SERVER_ROOTS) {
            Self::Server
        } else if name.contains('.') {
            Self::File
        } else {
            Self::Page
        }
    }
}

fn is_under(path: &str, roots: &[&str]) -> bool {
    let mut rests = roots.iter().filter_map(|root| path.strip_prefix(root));
    rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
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
