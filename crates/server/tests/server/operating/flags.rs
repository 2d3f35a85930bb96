use super::wire::{ask, connect, header};
use crate::support::*;
use jobsheet_protocol::ORIGIN_HEADER;
use tempfile::TempDir;

#[test]
fn public_origin_is_spelt_as_a_browser_would_and_any_other_is_still_served() {
    let folder = TempDir::new().unwrap();
    let flags = "serve --public-origin HTTPS://Jobs.Example.com:443/";
    let server = Process::start(folder.path(), flags);
    let link = "Create the first admin at https://jobs.example.com/setup#";
    assert!(server.preamble[0].starts_with(link));
    for (path, status) in [("welcome", 200), ("session", 401)] {
        let request = format!("GET /api/{path} HTTP/1.1\nhost: old.example.com");
        let (head, _) = ask(&mut connect(&server.url), &request, "");
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")));
        let named = header(&head, ORIGIN_HEADER);
        assert_eq!(named, Some("https://jobs.example.com"));
    }
}

#[tokio::test]
async fn a_setting_that_could_not_work_is_refused_with_the_reason() {
    let folder = TempDir::new().unwrap();
    for (flags, expected) in [
        ("--public-origin example.com", "give an address such as"),
        ("--public-origin http://example.com", "only over HTTPS"),
        ("--public-origin https://example.com/jobs", "path or query"),
        ("--public-origin https://example.com --demo", "as localhost"),
        ("--tls-cert cert.pem", "--tls-key"),
        ("--rate-limit 59", "give 60 or more, or 0"),
        ("--retain-days 29", "give 30 or more, or 0"),
    ] {
        let arguments = format!("serve --listen 127.0.0.1:0 {flags}");
        let error = jobsheet(folder.path(), &arguments, "").await.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
