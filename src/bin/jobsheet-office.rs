//! The whole app and the office's screens, for a page that opens at one of those.

fn main() {
    jobsheet_app::run(jobsheet_app::office::screens);
}
