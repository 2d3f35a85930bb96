//! The whole app and the office's screens, for a page that opens at one of those.

fn main() {
    // No test opens the office in the test build, and linking it takes most of a minute.
    if cfg!(feature = "test-build") {
        return;
    }
    if !jobsheet_app::office::serve_parser() {
        jobsheet_app::run(jobsheet_app::office::screens());
    }
}
