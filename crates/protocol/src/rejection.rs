//! Reading a rejection that a newer build may have written.

use jobsheet_domain::Rejection;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// For `deserialize_with`. The verdict stands even if this build cannot read the reason.
pub fn rejection_or_unknown<'de, D: Deserializer<'de>>(json: D) -> Result<Rejection, D::Error> {
    let reason = Box::<RawValue>::deserialize(json)?;
    Ok(serde_json::from_str(reason.get()).unwrap_or(Rejection::Unknown))
}
