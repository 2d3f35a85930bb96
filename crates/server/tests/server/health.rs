//! The office can see how each device stands, and an ordinary exchange does not pay for it.

use crate::support::*;
use jobsheet_domain::Action;
use jobsheet_protocol::{DeviceHealth, Envelope, SyncReply};

const MINUTE_MS: i64 = 60_000;

/// `queue_depth`, `oldest_ms`, `repairs`, `app_version` and `reported_ms`.
type Stored = (i64, Option<i64>, i64, String, i64);

/// So many entries, of which the oldest has waited a minute.
fn waiting(queue_depth: u32) -> DeviceHealth {
    DeviceHealth {
        queue_depth,
        oldest_age_ms: Some(MINUTE_MS),
        repairs: 0,
        app_version: "1.0".into(),
    }
}

async fn report(device: &mut Device, batch: &[Envelope], health: &DeviceHealth) -> SyncReply {
    let exchange = device.exchange(batch, |r| r.health = Some(health.clone()));
    exchange.await.unwrap()
}

async fn stored(firm: &Firm, device: &Device) -> Stored {
    let columns = "queue_depth, oldest_ms, repairs, app_version, reported_ms";
    let sql = format!("SELECT {columns} FROM devices WHERE id = '{}'", device.id);
    firm.sql().await.row(&sql).await
}

#[tokio::test]
async fn depth_is_what_the_exchanges_receipts_leave() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let actions = [one_valve(), one_valve(), note(""), one_valve()];
    let mut queue = actions.map(|action| engineer.intent(job, action));
    queue[3].version = Action::VERSION + 1;
    engineer.push(&queue[..1]).await;

    // One receipt was awaited, one applies and one rejects. The last entry stalls.
    let exchange = engineer.exchange(&queue[1..], |r| {
        r.awaiting = vec![queue[0].id];
        r.health = Some(DeviceHealth {
            repairs: 2,
            ..waiting(4)
        });
    });
    exchange.await.unwrap();
    let oldest_ms = Some(START_MS - MINUTE_MS);
    assert_eq!(
        stored(&firm, &engineer).await,
        (1, oldest_ms, 2, "1.0".into(), START_MS)
    );

    queue[3].version = Action::VERSION;
    report(&mut engineer, &queue[3..], &waiting(1)).await;
    assert_eq!(
        stored(&firm, &engineer).await,
        (0, None, 0, "1.0".into(), START_MS)
    );
}

#[tokio::test]
async fn report_with_nothing_new_is_not_written_until_the_last_is_over_five_minutes_old() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    report(&mut engineer, &[], &waiting(0)).await;
    for (later_ms, reported_ms) in [(5 * MINUTE_MS, START_MS), (1, START_MS + 5 * MINUTE_MS + 1)] {
        firm.advance(later_ms);
        let batch = [engineer.intent(job, one_valve())];
        report(&mut engineer, &batch, &waiting(1)).await;
        let (.., stored_ms) = stored(&firm, &engineer).await;
        assert_eq!(stored_ms, reported_ms);
    }
}

#[tokio::test]
async fn change_of_depth_repairs_or_version_is_written_at_once() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    let mut health = waiting(1);
    report(&mut engineer, &[], &health).await;
    let changes: [fn(&mut DeviceHealth); 3] = [
        |health| health.queue_depth += 1,
        |health| health.repairs += 1,
        |health| health.app_version.push('1'),
    ];
    for (now_ms, change) in (START_MS + 1..).zip(changes) {
        firm.advance(1);
        change(&mut health);
        report(&mut engineer, &[], &health).await;
        let (.., reported_ms) = stored(&firm, &engineer).await;
        assert_eq!(reported_ms, now_ms);
    }
}

#[tokio::test]
async fn absurd_report_is_brought_within_bounds() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    for (queue_depth, age_ms, left, oldest_ms) in [
        (0, 1, 0, None),
        (2, i64::MIN, 1, Some(START_MS)),
        (u32::MAX, i64::MAX, i64::from(u32::MAX) - 1, Some(0)),
    ] {
        let health = DeviceHealth {
            queue_depth,
            oldest_age_ms: Some(age_ms),
            repairs: u32::MAX,
            app_version: "é".repeat(9_999),
        };
        let mut phone = engineer.another();
        let batch = [phone.intent(job, one_valve())];
        assert_eq!(
            outcomes(&report(&mut phone, &batch, &health).await),
            [APPLIED]
        );
        assert_eq!(
            stored(&firm, &phone).await,
            (left, oldest_ms, u32::MAX.into(), "é".repeat(64), START_MS)
        );
    }
}

#[tokio::test]
async fn report_that_cannot_be_stored_does_not_fail_the_exchange() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let fault =
        "CREATE TRIGGER fault BEFORE UPDATE ON devices BEGIN SELECT RAISE(FAIL, 'fault'); END";
    firm.execute(fault).await;
    let batch = [engineer.intent(job, one_valve())];
    let reply = report(&mut engineer, &batch, &waiting(2)).await;
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert_eq!(firm.count("devices WHERE reported_ms IS NOT NULL").await, 0);
}

#[tokio::test]
async fn list_has_a_row_for_each_device_whether_or_not_it_has_reported() {
    let (firm, office, mut engineer, _) = Firm::with_job().await;
    report(&mut engineer, &[], &waiting(12)).await;
    let table = jobsheet(&firm.data(), "device list", "").await.unwrap();
    let (phone, desk) = (engineer.id, office.id);
    let expected = format!(
        "\
USER                  DEVICE                                WAITING  OLDEST                REPAIRS  REPORTED              VERSION
engineer@example.com  {phone}  12       2027-01-15T07:59:00Z  0        2027-01-15T08:00:00Z  1.0
office@example.com    {desk}  -        -                     -        -                     -
"
    );
    assert_eq!(table, expected);
}

#[tokio::test]
async fn list_escapes_control_characters_from_a_device() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    let health = DeviceHealth {
        app_version: "\u{1b}[2J\r\n\u{9b}\u{202e}\0".into(),
        ..waiting(0)
    };
    report(&mut engineer, &[], &health).await;
    let table = jobsheet(&firm.data(), "device list", "").await.unwrap();
    let row = table.lines().nth(1).unwrap();
    assert!(row.ends_with(r"  \u{1b}[2J\r\n\u{9b}\u{202e}"), "{row:?}");
}
