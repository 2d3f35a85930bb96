//! Both ends of the worker that reads a staged file, so that its size never holds up the page.

use super::words;
use jobsheet_browser::{
    files,
    shell::OFFICE_SCRIPT,
    time,
    worker::{self, Port},
};
use jobsheet_domain::{People, UserId};
use jobsheet_import::{Error, Firm, Options, Preview, Row, Rows, Survey, Zone};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, mem};
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

const NAME: &str = "import";
/// Few enough that neither storing a batch nor settling it is a long task.
pub const BATCH_ROWS: usize = 200;
const BATCH_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub file: String,
    pub options: Options,
    pub people: People,
    pub emails: HashMap<UserId, String>,
    pub zone: String,
    /// Asks for the good rows below this line. `None` asks for a preview.
    pub after_line: Option<u64>,
}

/// Why the file cannot be imported as it is being read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub sentence: String,
    pub question: Option<Question>,
}

/// What the user could say that would get past an obstacle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Title { columns: Vec<String> },
    DateOrder,
    Encoding,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Ready,
    /// Its blob is the file of bad rows.
    Preview(Preview),
    /// The last is empty.
    Batch(Vec<Row>),
    Obstacle(Obstacle),
}

/// The page's end. Dropping it stops the worker.
pub struct Parser(Port);

impl Parser {
    /// `original` stands in for a copy that could not be stored.
    pub async fn start(request: &Request, original: Option<&Blob>) -> Result<Self, Obstacle> {
        let port = Port::to_new_worker(OFFICE_SCRIPT, NAME);
        let mut parser = Self(port.map_err(|_| Obstacle::stopped())?);
        parser.reply().await?;
        parser.0.send(request, original);
        Ok(parser)
    }

    pub async fn preview(mut self) -> Result<(Preview, Blob), Obstacle> {
        match self.reply().await? {
            (Reply::Preview(preview), Some(bad_rows)) => Ok((preview, bad_rows)),
            _ => Err(Obstacle::stopped()),
        }
    }

    /// Empty after the last. The worker reads one batch ahead, and no more.
    pub async fn batch(&mut self) -> Result<Vec<Row>, Obstacle> {
        let (Reply::Batch(rows), _) = self.reply().await? else {
            return Err(Obstacle::stopped());
        };
        self.0.send(&(), None);
        Ok(rows)
    }

    async fn reply(&mut self) -> Result<(Reply, Option<Blob>), Obstacle> {
        match self.0.receive().await.ok_or_else(Obstacle::stopped)? {
            (Reply::Obstacle(obstacle), _) => Err(obstacle),
            reply => Ok(reply),
        }
    }
}

/// Runs the worker's end if this is that worker, and says whether it is.
pub fn serve_parser() -> bool {
    let is_parser = worker::is_named(NAME);
    if is_parser {
        spawn_local(async {
            let mut port = Port::to_page();
            port.send(&Reply::Ready, None);
            if let Err(obstacle) = answer(&mut port).await {
                port.send(&Reply::Obstacle(obstacle), None);
            }
        });
    }
    is_parser
}

async fn answer(port: &mut Port) -> Result<(), Obstacle> {
    let (request, original): (Request, _) = port.receive().await.ok_or_else(Obstacle::stopped)?;
    let file = match original {
        Some(original) => files::bytes(&original).await.ok(),
        None => files::read(&request.file).await.ok().flatten(),
    };
    let file = file.ok_or_else(|| Obstacle::plain(words::FILE_LOST))?;
    time::use_zone(&request.zone);
    let zone = Zone::with_offsets(time::ZONE.offset_ms);
    let firm = Firm::new(request.people, request.emails, zone);
    let Some(after_line) = request.after_line else {
        let mut bad_rows = Vec::new();
        let preview = Preview::of(&file, request.options, &firm, &mut bad_rows)?;
        port.send(
            &Reply::Preview(preview),
            files::blob(&bad_rows).ok().as_ref(),
        );
        return Ok(());
    };
    let survey = Survey::of(file.as_slice(), file.len() as u64, request.options)?;
    let (mut batch, mut size_bytes) = (Vec::new(), 0);
    // From the top even on resuming, as a row's id depends on its copies above.
    for row in Rows::new(file.as_slice(), &survey, &firm)? {
        if let Some(row) = row?.ok().filter(|row| row.line > after_line) {
            size_bytes += row.size_bytes;
            batch.push(row);
        }
        if batch.len() >= BATCH_ROWS || size_bytes >= BATCH_BYTES {
            size_bytes = 0;
            port.send(&Reply::Batch(mem::take(&mut batch)), None);
            port.receive::<()>().await;
        }
    }
    if !batch.is_empty() {
        port.send(&Reply::Batch(batch), None);
    }
    port.send(&Reply::Batch(Vec::new()), None);
    Ok(())
}

impl Obstacle {
    pub fn plain(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            question: None,
        }
    }

    fn stopped() -> Self {
        Self::plain(words::PARSER_STOPPED)
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        let sentence = words::obstacle(&error);
        let question = match error {
            Error::NoTitle { columns } => Some(Question::Title { columns }),
            Error::AmbiguousDates { .. } => Some(Question::DateOrder),
            Error::NotText { .. } => Some(Question::Encoding),
            _ => None,
        };
        Self { sentence, question }
    }
}
