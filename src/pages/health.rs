//! `/health`: what the device is in the middle of, and what needs repair. It opens with no one
//! signed in, too.

use crate::{
    components::{BackLink, Card, PageTitle},
    state::{Session, Upkeep, lasting},
    words::{
        self,
        health::{Facts, Line},
    },
};
use jobsheet_browser::{
    Error, files,
    health::{self, Health},
    page,
    recovery::{self, Repair},
};
use leptos::{prelude::*, task::spawn_local};
use std::time::Duration;

/// Other tabs and the workers change the log without a word.
const REFRESH: Duration = Duration::from_secs(1);

/// Everything on the page, in words.
#[derive(Clone, Default, PartialEq)]
struct Sheet {
    lines: Vec<Line>,
    sections: Vec<(&'static str, Facts)>,
    trace: Vec<String>,
}

#[derive(Clone, Copy)]
struct Controls {
    session: Option<Session>,
    health: RwSignal<Option<Health>>,
    /// How the last button's work went.
    result: RwSignal<String>,
}

#[component]
pub fn HealthPage() -> impl IntoView {
    let (session, upkeep) = (use_context::<Session>(), Upkeep::current());
    let controls = Controls {
        session,
        health: RwSignal::new(None),
        result: RwSignal::default(),
    };
    controls.refresh();
    let timer = set_interval_with_handle(move || controls.refresh(), REFRESH);
    on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    let sheet = Memo::new(move |_| {
        let health = controls.health.read();
        let describe = |health| Sheet::new(health, session, upkeep);
        health.as_ref().map(describe).unwrap_or_default()
    });
    let download = move |_| {
        if !page::download("jobsheet-diagnostics.txt", &sheet.read_untracked().text()) {
            controls.result.set(words::DOWNLOAD_REFUSED.into());
        }
    };
    let line =
        move |index| controls.line(Memo::new(move |_| sheet.read().lines.get(index).cloned()));
    let line_count = Memo::new(move |_| sheet.read().lines.len());
    let lines = move || match line_count.get() {
        0 => view! { <p>"Nothing is half done, and nothing needs repair."</p> }.into_any(),
        count => view! {
            <ul class="lines records" aria-label="Operations">
                {Vec::from_iter((0..count).map(line))}
            </ul>
        }
        .into_any(),
    };
    let item = |text: String| view! { <li>{text}</li> }.into_any();
    view! {
        <div class="page narrow health">
            <BackLink href=if session.is_some() { "/sync" } else { "/" } label="Back" />
            <PageTitle title="Device health" />
            <Card title="Unfinished work">{lines}</Card>
            <Card title="Tools">
                <div class="buttons">
                    <button class="button" on:click=download>
                        "Download diagnostics"
                    </button>
                    {session.map(|session| controls.tools(session))}
                </div>
                <p role="status">{controls.result}</p>
            </Card>
            {move || Vec::from_iter(sheet.get().sections.into_iter().map(section))}
            <Card title="Trace">
                <ol class="trace" aria-label="Trace">
                    {move || Vec::from_iter(sheet.get().trace.into_iter().map(item))}
                </ol>
            </Card>
        </div>
    }
}

fn section((title, facts): (&'static str, Facts)) -> AnyView {
    let fact = |(label, value)| {
        view! {
            <dt>{label}</dt>
            <dd>{value}</dd>
        }
        .into_any()
    };
    view! {
        <Card title>
            <dl class="facts">{Vec::from_iter(facts.into_iter().map(fact))}</dl>
        </Card>
    }
    .into_any()
}

impl Sheet {
    fn new(health: &Health, session: Option<Session>, upkeep: Upkeep) -> Self {
        let lines = match session {
            Some(session) => session.read(|state| words::health::lines(health, Some(state))),
            None => words::health::lines(health, None),
        };
        let last = lasting(upkeep.recovery).get();
        let sync = session.map(|session| ("Sync", session.read(words::health::sync)));
        let mut sections = vec![("Recovery", words::health::recovery(health, &lines, last))];
        sections.extend(sync);
        sections.push(("App and storage", words::health::device(health)));
        Self {
            lines,
            sections,
            trace: words::health::trace(health),
        }
    }

    fn text(&self) -> String {
        let mut text = format!("Jobsheet diagnostics\n{}\n", health::user_agent());
        text += "\nUnfinished work\n";
        for line in &self.lines {
            text += &format!("  {}. {}\n", line.detail, line.advice);
        }
        for (title, facts) in &self.sections {
            text += &format!("\n{title}\n");
            for (label, value) in facts {
                text += &format!("  {label}: {value}\n");
            }
        }
        text += "\nTrace\n";
        for record in &self.trace {
            text += &format!("  {record}\n");
        }
        text
    }
}

impl Controls {
    fn refresh(self) {
        spawn_local(async move {
            match health::examine().await {
                Ok(latest) => drop(self.health.try_set(Some(latest))),
                Err(error) => drop(self.result.try_set(words::storage(&error.into()))),
            }
        });
    }

    /// The buttons stay the same elements while the age ticks, so they keep the focus.
    fn line(self, line: Memo<Option<Line>>) -> AnyView {
        let text = move |part: fn(Line) -> String| move || line.get().map(part);
        let repair = Memo::new(move |_| line.get()?.repair);
        let buttons = move |(id, remedies): (u32, &[(&'static str, Repair)])| {
            let button = |&(label, repair)| {
                self.button(label, "", async move || {
                    let tab = self.session.map(Session::tab);
                    recovery::repair(id, repair, tab.as_deref()).await
                })
            };
            view! { <div class="buttons">{Vec::from_iter(remedies.iter().map(button))}</div> }
        };
        view! {
            <li>
                <strong>{text(|line| line.title.into())}</strong>
                <p>{text(|line| line.advice.into())}</p>
                <p class="muted">{text(|line| line.detail)}</p>
                {move || repair.get().map(buttons)}
            </li>
        }
        .into_any()
    }

    fn tools(self, session: Session) -> [AnyView; 2] {
        [
            self.button(
                "Download jobs again",
                "Your jobs will download again. Unsent work is not touched.",
                async move || session.tab().rebuild().await,
            ),
            self.button(
                "Test file storage",
                "A test file was saved, checked and removed.",
                async move || files::probe(&session.tab().sign_in.database()).await,
            ),
        ]
    }

    fn button(
        self,
        label: &'static str,
        done: &'static str,
        work: impl AsyncFn() -> Result<(), Error> + Copy + 'static,
    ) -> AnyView {
        let press = move |_| {
            self.result.set("Working…".into());
            spawn_local(async move {
                let explain = |error: Error| words::storage(&error.into());
                let result = work().await.map_or_else(explain, |()| done.into());
                self.result.try_set(result);
                self.refresh();
            });
        };
        view! {
            <button class="button" on:click=press>
                {label}
            </button>
        }
        .into_any()
    }
}
