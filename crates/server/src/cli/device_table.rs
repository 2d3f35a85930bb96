//! What `device list` prints.

use crate::store::devices::Device;
use jiff::Timestamp;

const HEADINGS: [&str; 7] = [
    "USER", "DEVICE", "WAITING", "OLDEST", "REPAIRS", "REPORTED", "VERSION",
];
const BLANK: &str = "-";

type Cells = [String; HEADINGS.len()];

/// `devices` come after their owners' emails.
pub fn render(devices: Vec<(String, Device)>) -> String {
    let mut rows = vec![HEADINGS.map(String::from)];
    rows.extend(devices.into_iter().map(cells));
    let mut widths = [0; HEADINGS.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let lines = rows.iter().map(|row| {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        padded.collect::<String>().trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn cells((email, device): (String, Device)) -> Cells {
    let health = device.health.as_ref();
    let cells = [
        Some(email),
        Some(device.id.to_string()),
        health.map(|health| health.queue_depth.to_string()),
        health.and_then(|health| time(health.oldest_ms?)),
        health.map(|health| health.repairs.to_string()),
        health.and_then(|health| time(health.reported_ms)),
        // Escaped, so that a device cannot send commands to the terminal or forge a row.
        health.map(|health| health.app_version.escape_debug().to_string()),
    ];
    cells.map(|cell| cell.unwrap_or_else(|| BLANK.into()))
}

/// In UTC, to the second.
fn time(ms: i64) -> Option<String> {
    Some(format!("{:.0}", Timestamp::from_millisecond(ms).ok()?))
}
