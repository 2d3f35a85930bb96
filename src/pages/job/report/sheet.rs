//! What every section of the report is drawn from, and the shapes that they share.

use crate::{components::defect_line, words};
use jobsheet_client::State;
use jobsheet_domain::{Coverage, EvidenceId, Job, Line, Signer, UserId};
use leptos::prelude::*;

pub struct Sheet<'a> {
    pub job: &'a Job,
    pub state: &'a State,
    pub signed: &'a Signed,
}

/// The signatures that stand, newest first: the last that each engineer took of each signer.
#[derive(Clone, PartialEq)]
pub struct Signed(pub Vec<(EvidenceId, Signer, Coverage)>);

impl<'a> Sheet<'a> {
    pub fn new(job: &'a Job, state: &'a State, signed: &'a Signed) -> Self {
        Self { job, state, signed }
    }

    pub fn person(&self, user: UserId) -> String {
        words::person(Some(user), self.state)
    }

    /// A cell of the user's text, marked if any of `lines` came after signing.
    pub fn marked(&self, text: String, lines: &[Line]) -> AnyView {
        view! {
            {cell(text)}
            {self.signed.mark(lines)}
        }
        .into_any()
    }
}

impl Signed {
    pub fn of(job: &Job, state: &State, now_ms: i64) -> Self {
        let lines = job.lines(&state.setting_of(job));
        let mut seen = Vec::new();
        let standing = job.signatures().rev().filter(|(it, signature)| {
            let key = (it.stamp.by, signature.signer);
            let is_latest = !seen.contains(&key);
            seen.push(key);
            is_latest
        });
        let standing = standing.map(|(it, signature)| {
            let mut coverage = signature.coverage(&lines);
            for line in job.overruns(it.stamp.done_ms, now_ms) {
                if !coverage.later.contains(&line) {
                    coverage.later.push(line);
                }
            }
            (it.id, signature.signer, coverage)
        });
        Self(standing.collect())
    }

    /// Names the first signer, the customer before the engineer, who signed without seeing one of
    /// `lines`. Two engineers may each have taken the signature for their own work.
    pub fn mark(&self, lines: &[Line]) -> Option<AnyView> {
        let has_missed = |signer: &Signer| {
            let theirs = || self.0.iter().filter(|(_, it, _)| it == signer);
            let is_unseen = |line| theirs().all(|(.., coverage)| coverage.later.contains(line));
            theirs().next().is_some() && lines.iter().any(is_unseen)
        };
        let signer = [Signer::Customer, Signer::Engineer]
            .into_iter()
            .find(has_missed)?;
        let text = format!("After the {} signed", words::signer(signer).to_lowercase());
        Some(view! { <span class="later">{defect_line(text)}</span> }.into_any())
    }
}

/// Keeps its own direction, whatever script it is in.
pub fn cell(text: String) -> AnyView {
    view! {
        <span class="prose" dir="auto">
            {text}
        </span>
    }
    .into_any()
}

pub fn section(title: String, body: AnyView) -> AnyView {
    view! {
        <section>
            <h2>{title}</h2>
            {body}
        </section>
    }
    .into_any()
}

/// Nothing, if it has no rows.
pub fn table(title: &str, columns: &[&'static str], rows: Vec<Vec<AnyView>>) -> Option<AnyView> {
    rows.first()?;
    let heads = columns
        .iter()
        .map(|name| view! { <th scope="col">{*name}</th> });
    let row = |cells: Vec<AnyView>| {
        let cells = cells.into_iter().map(|cell| view! { <td>{cell}</td> });
        view! { <tr>{cells.collect_view()}</tr> }
    };
    let table = view! {
        <table>
            <thead>
                <tr>{heads.collect_view()}</tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    };
    Some(section(title.into(), table.into_any()))
}
