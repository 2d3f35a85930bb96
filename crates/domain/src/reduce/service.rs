//! Editing a recurring service.

use super::Checked;
use crate::{Edit, Rejection, Service, Swap};

/// Merges by field. A clash's retry keeps the colleague's changes to the other fields.
pub(super) fn edit(service: &mut Service, Swap { from, to }: &Swap<Service>) -> Checked {
    let (mut merged, mut clashes) = (*service, false);
    macro_rules! merge {
        ($($field:ident)*) => {$(
            if from.$field != to.$field {
                clashes |= merged.$field != from.$field && merged.$field != to.$field;
                merged.$field = to.$field;
            }
        )*};
    }
    merge!(place template engineer first every lead_days);
    if clashes {
        let (from, to) = (*service, merged);
        let swap = Box::new(Swap { from, to });
        let retry = Box::new(Edit::Service { swap });
        return Err(Rejection::Clash { retry });
    }
    *service = merged;
    Ok(())
}
