//! What has yet to reach each engineer.

use crate::{
    clock::DAY_MS,
    store::{
        self, Connection, delivery,
        devices::{self, Device},
    },
};
use jobsheet_domain::UserId;
use jobsheet_protocol::Undelivered;
use std::collections::BTreeMap;

/// A device that falls silent for this much longer than its user's others has been put away.
const IN_USE_MS: i64 = DAY_MS;

/// A change is delivered once every device in use has it: a tablet at home must not answer for
/// the phone in the basement.
pub async fn undelivered(db: &mut Connection, now_ms: i64) -> store::Result<Vec<Undelivered>> {
    let in_use = in_use(devices::signed_in(db, now_ms).await?);
    let least_held = |(&user, devices): (&UserId, &Vec<Device>)| {
        Some((user, devices.iter().filter_map(|it| it.held_version).min()?))
    };
    let held = Vec::from_iter(in_use.iter().filter_map(least_held));
    let mut jobs = BTreeMap::<_, Vec<_>>::new();
    for change in delivery::changes_after(db, &held).await? {
        jobs.entry(change.user).or_default().push(change.job);
    }
    for user in delivery::holders(db).await? {
        jobs.entry(user).or_default();
    }
    let describe = |(engineer, jobs)| {
        let devices = in_use.get(&engineer).into_iter().flatten();
        let laggard = devices.min_by_key(|device| (device.held_version, device.contact_ms));
        Undelivered {
            engineer,
            contact_ms: laggard.map(|device| device.contact_ms),
            lacks_all: laggard.is_none_or(|device| device.held_version.is_none()),
            jobs,
        }
    };
    let everyone = jobs.into_iter().map(describe);
    Ok(Vec::from_iter(
        everyone.filter(|it| it.lacks_all || !it.jobs.is_empty()),
    ))
}

fn in_use(devices: Vec<Device>) -> BTreeMap<UserId, Vec<Device>> {
    let mut by_user = BTreeMap::<_, Vec<Device>>::new();
    for device in devices {
        by_user.entry(device.owner).or_default().push(device);
    }
    for devices in by_user.values_mut() {
        let latest_ms = devices.iter().map(|it| it.contact_ms).max().unwrap_or(0);
        devices.retain(|device| latest_ms - device.contact_ms <= IN_USE_MS);
    }
    by_user
}
