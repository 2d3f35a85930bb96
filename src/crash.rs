//! The page shown after a panic. It runs no code, as the app's own can no longer be trusted.

const PAGE: &str = r#"<main class="gate"><div class="gate-card" role="alert">
<h1>Something went wrong</h1>
<p>Everything that Jobsheet had accepted is still saved on this device.</p>
<form><button class="button primary">Reload</button></form>
</div></main>"#;

pub fn show() {
    if let Some(body) = leptos::prelude::document().body() {
        body.set_inner_html(PAGE);
    }
}
