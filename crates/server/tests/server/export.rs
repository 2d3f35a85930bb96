//! `jobsheet export`.

use crate::{import::import, support::*};
use jobsheet_domain::{Action, Activity, Span};
use std::process::{Command, Stdio};
use tempfile::TempDir;

#[tokio::test]
async fn exported_jobs_add_nothing_here_and_export_the_same_from_a_new_folder() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    assert_eq!(engineer.act(job, complete(job)).await, APPLIED);
    let file = "Title,Address,Asset,Phone,Status,Cost\n=A,Works,Pump,+44 20,Quote,-1\nB,,Van";
    import(&firm.data(), file, "").await.unwrap();
    let exported = jobsheet(&firm.data(), "export jobs", "").await.unwrap();
    for cell in [
        "completed",
        "engineer@example.com",
        "Pump",
        "Van",
        "'=A",
        "Quote",
    ] {
        assert!(exported.contains(&format!("\"{cell}\"")), "{exported}");
    }
    let report = import(&firm.data(), &exported, "").await;
    assert_eq!(report.unwrap(), "Added 0 jobs; 3 already there");

    let folder = TempDir::new().unwrap();
    let elsewhere = folder.path().join("data");
    let report = import(&elsewhere, &exported, "").await.unwrap();
    assert!(report.contains("1 job left unassigned"), "{report}");
    let again = jobsheet(&elsewhere, "export jobs", "").await.unwrap();
    let [again, exported] = [&again, &exported].map(|file| {
        let mut lines = Vec::from_iter(file.lines());
        lines.sort_unstable();
        lines
    });
    assert_eq!(again, exported);
}

#[tokio::test]
async fn time_and_parts_name_their_engineer_and_keep_to_the_period() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let time = Action::AddTime {
        activity: Activity::Work,
        span: Span {
            start_ms: START_MS,
            end_ms: Some(START_MS + 90 * 60_000),
        },
    };
    assert_eq!(engineer.act(job, time).await, APPLIED);
    assert_eq!(engineer.act(job, one_valve()).await, APPLIED);
    let data = firm.data();
    for (sheet, ending) in [("time", ",90.00,\"yes\"\n"), ("parts", ",\"Valve\",1\n")] {
        let file = jobsheet(&data, &format!("export {sheet}"), "")
            .await
            .unwrap();
        assert!(
            file.contains("engineer@example.com") && file.ends_with(ending),
            "{file}"
        );
        let later = jobsheet(&data, &format!("export {sheet} --from 2028-01-01"), "").await;
        assert_eq!(later.unwrap().lines().count(), 1);
    }
}

#[tokio::test]
async fn time_long_before_its_job_was_listed_is_exported_for_its_own_day() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let start_ms = START_MS - 20 * 86_400_000;
    let span = Span {
        start_ms,
        end_ms: Some(start_ms + 60_000),
    };
    let activity = Activity::Work;
    let added = engineer.act(job, Action::AddTime { activity, span });
    assert_eq!(added.await, APPLIED);
    for (sheet, lines) in [("time", 2), ("jobs", 1)] {
        let export = format!("export {sheet} --from 2026-12-25 --to 2026-12-27");
        let file = jobsheet(&firm.data(), &export, "").await.unwrap();
        assert_eq!(file.lines().count(), lines, "{file}");
    }
}

#[tokio::test]
async fn a_closed_pipe_is_not_an_error() {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("data");
    import(&data, "Title\nA", "").await.unwrap();
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_jobsheet"));
    command.args(["export", "jobs", "--data"]).arg(&data);
    let output = command.stdout(Stdio::from(closed)).output().unwrap();
    assert_eq!((output.status.success(), output.stderr), (true, Vec::new()));
}

#[tokio::test]
async fn a_long_export_keeps_its_order_and_names_each_jobs_own_asset() {
    let firm = Firm::new().await;
    let asset = |n: usize| format!("Pump {}", n % 400);
    let rows = (0..900).map(|n| {
        let (hour, minute) = (n / 60, n % 60);
        let site = n % 400 % 7;
        format!(
            "Job {n},Works {site},{},2027-01-04 {hour:02}:{minute:02}\n",
            asset(n)
        )
    });
    let file = format!("Title,Address,Asset,Start\n{}", String::from_iter(rows));
    import(&firm.data(), &file, "").await.unwrap();
    let exported = jobsheet(&firm.data(), "export jobs", "").await.unwrap();
    assert_eq!(exported.lines().count(), 901);
    for (n, line) in exported.lines().skip(1).enumerate() {
        for cell in [format!("Job {n}"), asset(n)] {
            assert!(line.contains(&format!("\"{cell}\"")), "{cell}: {line}");
        }
    }
}
