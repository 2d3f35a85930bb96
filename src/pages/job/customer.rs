//! Who the job is for, and how to get to them.

use super::Shown;
use crate::components::{Card, Icon, Notice};
use icondata_lu as lu;
use jobsheet_domain::Details;
use leptos::prelude::*;
use leptos_router::location::Url;

/// Opens the maps app on phones that have one, and the website elsewhere.
const DIRECTIONS: &str = "https://www.google.com/maps/dir/?api=1&destination=";
const SHORTEST_NUMBER: usize = 7;

#[component]
pub fn Customer(job: Shown) -> impl IntoView {
    let details = job.select(|row, _| row.job.details.clone());
    let body = move || {
        let Details {
            customer,
            phone,
            address,
            access_notes,
            description,
            ..
        } = details.get();
        let is_blank = [&customer, &phone, &address]
            .iter()
            .all(|text| text.is_empty());
        let directions = format!("{DIRECTIONS}{}", Url::escape(&address));
        let call = format!("tel:{}", dialled(&phone));
        view! {
            {is_blank.then(|| view! { <p class="muted">"No customer details."</p> })}
            {given(customer)
                .map(|name| {
                    view! {
                        <p>
                            <strong>{name}</strong>
                        </p>
                    }
                })}
            {given(address).map(|text| contact(lu::LuMapPin, text, directions, "Directions"))}
            {given(phone).map(|text| contact(lu::LuPhone, text, call, "Call"))}
            {given(access_notes)
                .map(|text| {
                    view! {
                        <Notice icon=lu::LuKeyRound>
                            <strong>"Access"</strong>
                            <p class="prose">{text}</p>
                        </Notice>
                    }
                })}
            {given(description)
                .map(|text| {
                    view! {
                        <h3>"The job"</h3>
                        <p class="prose">{text}</p>
                    }
                })}
        }
    };
    view! { <Card title="Customer">{body}</Card> }
}

fn given(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

fn contact(icon: icondata_core::Icon, text: String, href: String, verb: &'static str) -> AnyView {
    let target = href.starts_with("https:").then_some("_blank");
    view! {
        <a class="contact" href=href target=target rel="external noreferrer">
            <Icon icon />
            <span class="prose">{text}</span>
            <strong>{verb}</strong>
        </a>
    }
    .into_any()
}

/// The first number in the text, without a national "(0)" or a trailing "ext. 12".
fn dialled(phone: &str) -> String {
    let mut number = String::new();
    for c in phone.replace("(0)", "").chars() {
        // Before a number is whole, a slash sets off its area code.
        let is_end = c.is_alphabetic() || matches!(c, ',' | ';');
        let is_second = matches!(c, '/' | '+') && number.len() >= SHORTEST_NUMBER;
        if is_second || (is_end && !number.is_empty()) {
            break;
        }
        number.extend(Some(c).filter(|c| c.is_ascii_digit() || *c == '+'));
    }
    number
}
