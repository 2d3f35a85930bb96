//! How the file is to be read: its encoding, its dates and its columns.

use super::{parser::Question, run::Import, words};
use crate::components::{Card, Choices, Picker, Reveal, When};
use jobsheet_import::{Choice, DateOrder, Encoding, Field, Options};
use leptos::prelude::*;

const ENCODINGS: [(&str, &str); 12] = [
    ("utf-8", "UTF-8"),
    ("windows-1252", "Western European (Windows)"),
    ("macintosh", "Western European (Mac)"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("gbk", "Chinese, simplified"),
    ("shift_jis", "Japanese"),
    ("utf-16le", "UTF-16"),
];

/// A question stays once it has been answered, so that the answer can be changed.
#[component]
pub fn Questions(import: Import) -> impl IntoView {
    let options = Memo::new(move |_| import.file().map(|it| it.options).unwrap_or_default());
    let asked = Memo::new(move |_| import.obstacle.read().as_ref()?.question.clone());
    let asks_encoding =
        move || asked.get() == Some(Question::Encoding) || options.read().encoding.is_some();
    let asks_order =
        move || asked.get() == Some(Question::DateOrder) || options.read().date_order.is_some();
    let names = Memo::new(move |_| match (asked.get(), &*import.preview.read()) {
        (_, Some(preview)) => preview.columns.names().to_vec(),
        (Some(Question::Title { columns }), _) => columns,
        _ => Vec::new(),
    });
    view! {
        <When holds=Signal::derive(asks_encoding)>{encoding(import, options)}</When>
        <When holds=Signal::derive(asks_order)>{date_order(import, options)}</When>
        <When holds=Signal::derive(move || {
            !names.read().is_empty()
        })>{columns(import, options, names)}</When>
    }
    .into_any()
}

fn encoding(import: Import, options: Memo<Options>) -> AnyView {
    let encoding = |label: &str| Encoding::for_label(label.as_bytes());
    let all = ENCODINGS.map(|(label, name)| (encoding(label), name.to_owned()));
    let value = Signal::derive(move || options.read().encoding.or(encoding(ENCODINGS[0].0)));
    // Only a plain name is sure to read the same in another encoding.
    let on_pick = Callback::new(move |encoding| {
        import.preview.set(None);
        import.correct(|options| {
            options.encoding = encoding;
            options.choices.retain(|it| it.column.is_ascii());
        });
    });
    view! { <Picker label="Encoding" options=Signal::stored(all.to_vec()) value on_pick /> }
        .into_any()
}

fn date_order(import: Import, options: Memo<Options>) -> AnyView {
    let chosen = Signal::derive(move || {
        let order = options.read().date_order?;
        DateOrder::BOTH.iter().position(|it| *it == order)
    });
    let on_pick = Callback::new(move |at: usize| {
        import.correct(|options| options.date_order = Some(DateOrder::BOTH[at]));
    });
    let labels = vec!["Day first".into(), "Month first".into()];
    view! { <Choices label="Dates" options=labels chosen on_pick /> }.into_any()
}

fn columns(import: Import, options: Memo<Options>, names: Memo<Vec<String>>) -> AnyView {
    let position =
        move |field: Field| match options.read().choices.iter().find(|it| it.field == field) {
            Some(choice) => names.read().iter().position(|it| *it == choice.column),
            None => import.preview.read().as_ref()?.columns.position(field),
        };
    let choices = Signal::derive(move || {
        let named = names.get().into_iter().enumerate();
        let mut choices = vec![(None, "None".to_owned())];
        choices.extend(named.map(|(at, name)| (Some(at), name)));
        choices
    });
    let picker = move |&field: &Field| {
        let on_pick = Callback::new(move |at: Option<usize>| {
            let column = at.and_then(|at| names.read_untracked().get(at).cloned());
            import.correct(|options| {
                let column = column.unwrap_or_default();
                options.choices.retain(|it| it.field != field);
                options.choices.push(Choice { field, column });
            });
        });
        let value = Signal::derive(move || position(field));
        view! { <Picker label=words::field(field) options=choices value on_pick /> }
    };
    let is_found = |field: &Field| *field == Field::Title || untrack(|| position(*field)).is_some();
    let (found, others): (Vec<Field>, Vec<Field>) = Field::ALL.iter().copied().partition(is_found);
    let grid = move |fields: &[Field]| {
        view! { <div class="import-columns">{fields.iter().map(picker).collect_view()}</div> }
            .into_any()
    };
    let kept = move || words::kept(&import.preview.read().as_ref()?.columns);
    view! {
        <Card title="Columns">
            {grid(&found)} <Reveal label="More fields">{grid(&others)}</Reveal>
            <p class="muted import-text">{kept}</p>
        </Card>
    }
    .into_any()
}
