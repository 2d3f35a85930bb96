//! The Jobsheet app. It draws what `jobsheet-client` holds, and has no business rules.

mod boot;
mod components;
mod crash;
mod pages;
mod state;
mod words;

fn main() {
    jobsheet_browser::panic::catch(crash::show);
    leptos::mount::mount_to_body(boot::App);
}
