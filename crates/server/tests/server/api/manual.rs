use crate::support::{PASSWORD, Process, jobsheet};
use std::{env, path::Path, process::Command};

pub const MANUAL: &str = include_str!("../../../../../docs/api.md");

fn blocks(language: &str) -> String {
    let fenced = MANUAL.split("```").skip(1).step_by(2);
    let blocks = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    blocks.collect()
}

#[tokio::test]
async fn examples_print_what_the_manual_shows() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data");
    let add = "user add --email office@example.com --name Dana --role dispatcher";
    jobsheet(&data, add, PASSWORD).await.unwrap();
    let mut server = Process::start(&data, "serve");

    let script = blocks("sh").replace("http://localhost:8080", &server.url);
    let binaries = Path::new(env!("CARGO_BIN_EXE_jobsheet")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let output = Command::new("bash")
        .args(["-euo", "pipefail", "-c", &script])
        .current_dir(&folder)
        .envs([("PATH", path.as_str()), ("no_proxy", "*")])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(String::from_utf8_lossy(&output.stdout), blocks("json"));

    let log = server.stop("TERM");
    assert!(log.contains("/api/v1/jobs/{id}/audit"), "{log}");
    assert!(
        !log.contains("jobsheet_") && !log.contains("po-1042"),
        "{log}"
    );
}
