//! The reducer's rules for records.

use super::{Actor, Checked, has_room, merge, service, validate};
use crate::{
    Action, Asset, AssetId, Content, Edit, Intent, Kind, NewRecord, People, Properties, Record,
    RecordId, Rejection, Site, Subject, Template, UserId, limits,
};

/// Applies `intent` to the record that it names, which is `None` if there is no such record yet.
///
/// # Errors
/// A rejection leaves `slot` exactly as it was.
pub fn apply_to_record(slot: &mut Option<Record>, intent: &Intent, actor: Actor) -> Checked {
    validate::intent(intent, actor)?;
    let id = intent.unit.record();
    if let Action::CreateRecord { record, properties } = &intent.action {
        if slot.is_some() || is_reserved(id, actor.people) {
            return Err(Rejection::IdReused);
        }
        *slot = Some(create(id, record, properties, actor)?);
        return Ok(());
    }
    if let Some(record) = slot {
        return change(record, &intent.action, actor);
    }
    let content = reserved(id, actor.people).ok_or(Rejection::UnknownRecord)?;
    let mut record = blank(id, content);
    change(&mut record, &intent.action, actor)?;
    *slot = Some(record);
    Ok(())
}

/// Whether nothing else may be created under this id.
pub(super) fn is_reserved(id: RecordId, people: &People) -> bool {
    reserved(id, people).is_some()
}

fn reserved(id: RecordId, people: &People) -> Option<Content> {
    match id {
        RecordId::LETTERHEAD => Some(Content::Letterhead),
        _ => people.get(UserId(id.0)).map(|_| Content::Registration),
    }
}

fn blank(id: RecordId, content: Content) -> Record {
    Record {
        id,
        properties: Properties::default(),
        is_archived: false,
        content,
    }
}

fn create(
    id: RecordId,
    new: &NewRecord,
    properties: &Properties,
    actor: Actor,
) -> Result<Record, Rejection> {
    // An engineer may find an asset on a job that has no site yet.
    if *new != (NewRecord::Site { customer: None }) {
        actor.require_office()?;
    }
    let content = match new {
        NewRecord::Customer => Content::Customer,
        NewRecord::Part => Content::Part,
        &NewRecord::Service(service) => Content::Service(service),
        &NewRecord::Site { customer } => Content::Site(Site {
            customer,
            ..Site::default()
        }),
        NewRecord::Template { items } => Content::Template(Template {
            version: 1,
            items: items.clone(),
        }),
    };
    let mut record = blank(id, content);
    validate::properties(record.kind(), properties)?;
    record.properties = properties.iter().collect();
    Ok(record)
}

fn change(record: &mut Record, action: &Action, actor: Actor) -> Checked {
    permit(record, action, actor)?;
    let kind = record.kind();
    match (action, &mut record.content) {
        (Action::Edit(edit @ Edit::Property { asset, .. }), _) => match asset {
            Some(id) => set(Kind::Asset, &mut asset_mut(record, *id)?.properties, edit),
            None => set(kind, &mut record.properties, edit),
        },
        (&Action::Archive { asset, is_archived }, _) => {
            match asset {
                Some(id) => asset_mut(record, id)?.is_archived = is_archived,
                None => record.is_archived = is_archived,
            }
            Ok(())
        }
        (Action::Edit(Edit::Customer { swap }), Content::Site(site)) => {
            merge(&mut site.customer, swap, |swap| Edit::Customer { swap }).map(drop)
        }
        (Action::Edit(Edit::Items { swap }), Content::Template(template)) => {
            let has_changed = merge(&mut template.items, swap, |swap| Edit::Items { swap })?;
            template.version = template.version.saturating_add(has_changed.into());
            Ok(())
        }
        (Action::Edit(Edit::Service { swap }), Content::Service(it)) => service::edit(it, swap),
        (Action::AddAsset { asset, properties }, Content::Site(site)) => {
            add_asset(site, *asset, properties)
        }
        _ => Err(Rejection::Malformed),
    }
}

/// An engineer keeps their own registration, and the assets and notes of their jobs' sites. That
/// lasts after a job has moved, so that what they found on site is not refused.
fn permit(record: &Record, action: &Action, actor: Actor) -> Checked {
    let is_on_site = matches!(
        action,
        Action::AddAsset { .. }
            | Action::Edit(Edit::Property { .. })
            | Action::Archive { asset: Some(_), .. }
    );
    match record.kind() {
        _ if actor.role.is_office() => Ok(()),
        Kind::Site if !actor.has_held_unit => Err(Rejection::NotYours),
        Kind::Site if is_on_site => Ok(()),
        Kind::Registration if record.id == RecordId::registration(actor.user) => Ok(()),
        _ => Err(Rejection::NotAllowed),
    }
}

fn set(kind: Kind, properties: &mut Properties, edit: &Edit) -> Checked {
    let &Edit::Property {
        asset,
        property,
        ref swap,
    } = edit
    else {
        return Err(Rejection::Malformed);
    };
    validate::property(kind, property, &swap.to)?;
    let mut text = properties.get(property).to_owned();
    merge(&mut text, swap, |swap| Edit::Property {
        asset,
        property,
        swap,
    })?;
    properties.set(property, text);
    Ok(())
}

fn add_asset(site: &mut Site, id: AssetId, properties: &Properties) -> Checked {
    validate::properties(Kind::Asset, properties)?;
    if site.assets.iter().any(|asset| asset.id == id) {
        return Err(Rejection::IdReused);
    }
    has_room(Subject::Assets, site.assets.len(), limits::SITE_ASSETS)?;
    site.assets.push(Asset {
        id,
        properties: properties.iter().collect(),
        is_archived: false,
    });
    Ok(())
}

fn asset_mut(record: &mut Record, id: AssetId) -> Result<&mut Asset, Rejection> {
    let mut assets = record.site_mut().ok_or(Rejection::Gone)?.assets.iter_mut();
    assets.find(|asset| asset.id == id).ok_or(Rejection::Gone)
}
