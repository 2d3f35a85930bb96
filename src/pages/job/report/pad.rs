//! Signing, by finger or mouse. A signature is its strokes, so it travels inside its intent and
//! can never arrive blank.

use crate::{
    components::{FormError, Reveal, TextField, on_submit},
    pages::job::{Shown, checklist},
    words,
};
use jobsheet_domain::{Action, Signature, Signer};
use leptos::{ev::PointerEvent, prelude::*};

pub const VIEW_BOX: &str = "0 0 600 240";
const _: () = assert!(Signature::WIDTH == 600 && Signature::HEIGHT == 240);
/// Points nearer than this add size and no shape.
const LEAST_STEP: u16 = 2;
const NAME: &str = "Name";
/// The signature as the pen left it, so that it covers what was on the screen then.
const DRAWN: &str = "drawn";

type Strokes = Vec<Vec<(u16, u16)>>;

/// An SVG path, made of nothing but numbers.
pub fn ink(strokes: &Strokes) -> String {
    let mut path = String::new();
    for stroke in strokes {
        for (at, (x, y)) in stroke.iter().enumerate() {
            path += &format!("{}{x} {y}", if at == 0 { 'M' } else { 'L' });
        }
        // Gives a single point, such as the dot of an i, something to draw.
        path.push_str("h0");
    }
    format!(r#"<path d="{path}"/>"#)
}

#[component]
pub fn Sign(job: Shown, signer: Signer) -> impl IntoView {
    let role = words::signer(signer);
    let draft = job.draft(&format!("signature/{role}"));
    let drawn = move || serde_json::from_str::<Signature>(&untrack(|| draft.text(DRAWN))).ok();
    let kept = drawn().map(|it| it.strokes).unwrap_or_default();
    let (is_open, strokes) = (RwSignal::new(!kept.is_empty()), RwSignal::new(kept));
    let own_name = move || match signer {
        Signer::Customer => String::new(),
        Signer::Engineer => job.session.peek(|state| state.me().name.clone()),
    };
    let name = Signal::derive(move || draft.typed(NAME).unwrap_or_else(own_name));
    let keep = Callback::new(move |()| {
        let json = serde_json::to_string(&over_report(job, signer, strokes.get_untracked()));
        draft.set(DRAWN, json.unwrap_or_default());
    });
    let clear = move |_| {
        strokes.set(Strokes::new());
        keep.run(());
    };
    let close = move || {
        strokes.set(Strokes::new());
        is_open.set(false);
    };
    let sign = move || {
        if let Some(refusal) = checklist::unsaved(job) {
            return draft.error.set(Some(refusal));
        }
        let signature = Signature {
            name: name.get_untracked().trim().into(),
            ..drawn().unwrap_or_else(|| over_report(job, signer, Strokes::new()))
        };
        let signing = job
            .session
            .act(job.id, vec![Action::Sign(Box::new(signature))]);
        draft.submit(signing, move |()| close());
    };
    let cancel = move |_| {
        draft.discard();
        close();
    };
    let label = match signer {
        Signer::Customer => "Customer signs",
        Signer::Engineer => "Engineer signs",
    };
    view! {
        <Reveal label is_open>
            <form class="card" aria-label=label on:submit=on_submit(sign)>
                <h2>{label}</h2>
                <p class="muted">"The signature covers the report above, as it is now."</p>
                <TextField label=NAME value=name on_input=move |text| draft.set(NAME, text) />
                <Pad strokes on_lift=keep />
                <FormError error=draft.error />
                <div class="buttons">
                    <button class="button primary">"Save signature"</button>
                    <button class="button" type="button" on:click=clear>
                        "Clear"
                    </button>
                    <button class="button" type="button" on:click=cancel>
                        "Cancel"
                    </button>
                </div>
            </form>
        </Reveal>
    }
    .into_any()
}

/// A nameless signature that covers the report as it is now.
fn over_report(job: Shown, signer: Signer, strokes: Strokes) -> Signature {
    let shown = job.session.peek(|state| {
        let job = &state.job(job.id)?.job;
        let setting = state.setting_of(job);
        Some((job.lines(&setting), setting))
    });
    let (lines, setting) = shown.unwrap_or_default();
    Signature {
        signer,
        name: String::new(),
        strokes,
        covers: lines.into_iter().map(|(_, it)| it).collect(),
        setting,
    }
}

#[component]
fn Pad(strokes: RwSignal<Strokes>, on_lift: Callback<()>) -> impl IntoView {
    // One pointer at a time, so that a resting palm draws nothing.
    let pen = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        if pen.get_value().is_none() && event.button() == 0 {
            pen.set_value(Some(event.pointer_id()));
            let _ = pad(&event).set_pointer_capture(event.pointer_id());
            strokes.write().push(vec![point(&event)]);
        }
    };
    let draw = move |event: PointerEvent| {
        if pen.get_value() != Some(event.pointer_id()) {
            return;
        }
        let (x, y) = point(&event);
        let is_apart = |last: &(u16, u16)| last.0.abs_diff(x).max(last.1.abs_diff(y)) >= LEAST_STEP;
        let mut strokes = strokes.write();
        if let Some(stroke) = strokes
            .last_mut()
            .filter(|it| it.last().is_some_and(is_apart))
        {
            stroke.push((x, y));
        }
    };
    let lift = move |event: PointerEvent| {
        if pen.get_value() == Some(event.pointer_id()) {
            pen.set_value(None);
            on_lift.run(());
        }
    };
    view! {
        <div
            class="pad"
            role="img"
            aria-label="Sign here"
            on:pointerdown=press
            on:pointermove=draw
            on:pointerup=lift
            on:pointercancel=lift
        >
            <svg class="ink" viewBox=VIEW_BOX inner_html=move || ink(&strokes.read())></svg>
        </div>
    }
    .into_any()
}

/// The ink takes no pointer events, so the target is always the pad.
fn pad(event: &PointerEvent) -> web_sys::Element {
    event_target(event)
}

fn point(event: &PointerEvent) -> (u16, u16) {
    let pad = pad(event).get_bounding_client_rect();
    let scale = |offset: f64, length: f64, most: u16| {
        ((offset / length * f64::from(most)) as u16).min(most)
    };
    (
        scale(
            f64::from(event.client_x()) - pad.left(),
            pad.width(),
            Signature::WIDTH,
        ),
        scale(
            f64::from(event.client_y()) - pad.top(),
            pad.height(),
            Signature::HEIGHT,
        ),
    )
}
