//! The whole app and the office's screens, for a page that opens at one of those.

fn main() {
    if !jobsheet_app::office::serve_parser() {
        jobsheet_app::run(jobsheet_app::office::screens());
    }
}
