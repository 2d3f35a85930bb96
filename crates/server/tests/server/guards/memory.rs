//! Bodies that are too much in some way, sent to the real binary while its memory is watched.

use super::{gzip, routes};
use crate::support::*;
use jobsheet_domain::Digest;
use jobsheet_protocol::{Credentials, Profile, UNSENT_FORMAT, limits, paths};
use serde_json::json;
use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
    time::Duration,
};
use tempfile::TempDir;
use uuid::Uuid;

const MIB: usize = 1 << 20;
/// What the server's peak may grow by. Each test sends, or would unpack to, many times this.
const CAP_BYTES: usize = 96 * MIB;
/// Shorter than any of the server's time-outs, so a refusal that waited for one fails.
const PATIENCE: Duration = Duration::from_secs(25);
const INTENTS: &str = "/api/v1/intents";

/// The demo, and its dispatcher as an admin with a token.
struct Target {
    process: Process,
    profile: Profile,
    headers: String,
    start_bytes: usize,
    _folder: TempDir,
}

impl Target {
    async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut process = Process::start(folder.path(), "serve --demo --log-level error");
        let (email, password) = ("dispatcher@example.com".to_owned(), "demo".into());
        let run = async |command| {
            let command = format!("{command} --email {email}");
            jobsheet(folder.path(), &command, "").await.unwrap()
        };
        run("user set-role --role admin").await;
        let token = run("token create --name erp").await;
        let profile: Profile = process.post(paths::SESSION, &Credentials { email, password });
        let headers = format!(
            "host: localhost\r\nconnection: close\r\nx-jobsheet: 1\r\nx-jobsheet-user: {}/{}\r\n\
             cookie: jobsheet_session={}\r\nauthorization: Bearer {}\r\nidempotency-key: 1\r\n",
            profile.firm,
            profile.user.id,
            process.session_token(),
            token.trim(),
        );
        Self {
            start_bytes: peak_bytes(&process),
            process,
            profile,
            headers,
            _folder: folder,
        }
    }

    /// Sends a request's head, which ends with `framing`, and what there is of its body.
    fn begin(&self, (method, path): (&str, &str), framing: &str, body: &[u8]) -> TcpStream {
        let image = paths::image(jobsheet_domain::JobId(Uuid::max()), &Digest::of(b""));
        let path = if path == paths::IMAGE { &image } else { path };
        let mut socket = TcpStream::connect(&self.process.url["http://".len()..]).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.set_write_timeout(Some(PATIENCE)).unwrap();
        let head = format!(
            "{method} {path} HTTP/1.1\r\n{}{framing}\r\n\r\n",
            self.headers
        );
        socket.write_all(head.as_bytes()).unwrap();
        socket.write_all(body).unwrap();
        socket
    }

    fn send(&self, route: (&str, &str), encoding: &str, body: &[u8]) -> String {
        let framing = format!(
            "content-encoding: {encoding}\r\ncontent-length: {}",
            body.len()
        );
        answer(self.begin(route, &framing, body))
    }

    /// A request whose other fields are `rest`.
    fn sync(&self, rest: &str) -> String {
        let (firm, user, device) = (self.profile.firm, self.profile.user.id, Uuid::max());
        format!(r#"{{"wire":1,"firm":"{firm}","user":"{user}","device":"{device}",{rest}}}"#)
    }

    fn assert_well(&self) {
        let grown = peak_bytes(&self.process).saturating_sub(self.start_bytes);
        println!("the peak grew by {} MiB", grown / MIB);
        assert!(grown < CAP_BYTES);
        let request = self.sync(r#""push_only":true"#);
        let reply = self.send(("POST", paths::SYNC), "identity", request.as_bytes());
        assert_says(&reply, 200, "receipts");
    }
}

fn peak_bytes(process: &Process) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let mut words = status.split_whitespace().skip_while(|it| *it != "VmHWM:");
    words.nth(1).unwrap().parse::<usize>().unwrap() << 10
}

fn answer(mut socket: TcpStream) -> String {
    let mut bytes = Vec::new();
    socket.read_to_end(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn assert_says(answer: &str, status: u16, words: &str) {
    let has_status = answer.starts_with(&format!("HTTP/1.1 {status}"));
    assert!(has_status && answer.contains(words), "{answer}");
}

fn limit_of(path: &str) -> usize {
    match path {
        paths::SYNC => limits::SYNC_BODY_BYTES,
        paths::IMAGE => limits::IMAGE_BYTES,
        paths::UNSENT => limits::UNSENT_FILE_BYTES,
        INTENTS => limits::INTENT_BYTES,
        _ => limits::FORM_BODY_BYTES,
    }
}

/// Unpacks to a thousand times its size.
fn bomb(max_bytes: usize) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(&[b' '; MIB]).unwrap();
    packer.flush().unwrap();
    let first = packer.get_ref().len();
    packer.write_all(&[b' '; MIB]).unwrap();
    packer.flush().unwrap();
    // The second block refers only to spaces, and so can follow itself.
    let (head, block) = packer.get_ref().split_at(first);
    [head, &block.repeat((max_bytes - first) / block.len())].concat()
}

#[tokio::test]
async fn every_route_refuses_a_body_that_is_too_large_too_deep_or_too_packed() {
    let target = Target::start().await;
    let bombs = [bomb(limits::FORM_BODY_BYTES), bomb(limits::INTENT_BYTES)];
    for route @ (_, path) in routes::with_bodies() {
        println!("{route:?}");
        let limit = limit_of(path);
        let declared = target.begin(route, &format!("content-length: {}", limit + 1), b"");
        assert_says(&answer(declared), 413, &limit.to_string());
        // With no length, a file's limit is found only by sending all 512 MiB.
        if path != paths::UNSENT {
            let endless = format!("{:x}\r\n{}", u32::MAX, " ".repeat(limit + 1));
            let endless = target.begin(route, "transfer-encoding: chunked", endless.as_bytes());
            assert_says(&answer(endless), 413, &limit.to_string());
        }

        let deep = format!(r#"{{"unknown":{}"#, "[".repeat(limit.min(MIB) - 20));
        let deep = target.send(route, "identity", deep.as_bytes());
        let packed = target.send(
            route,
            "gzip",
            &bombs[usize::from(limit > bombs[0].len() * 2)],
        );
        // Only what the app compresses is ever unpacked.
        let (too_deep, too_packed) = match path {
            paths::IMAGE => ((400, "JPEG"), (400, "JPEG")),
            paths::UNSENT => ((422, "nested"), (422, "damaged")),
            INTENTS => ((400, "nested"), (400, "bad_request")),
            _ => ((400, "nested"), (413, "body_too_large")),
        };
        assert_says(&deep, too_deep.0, too_deep.1);
        assert_says(&packed, too_packed.0, too_packed.1);
    }
    target.assert_well();
}

#[tokio::test]
async fn small_items_cannot_add_up_to_a_large_value() {
    let target = Target::start().await;
    let list = |item: &str, count| format!("[{}{item}]", format!("{item},").repeat(count));
    let panics = target.sync(&format!(r#""panics":{}"#, list(r#"["","",0,0]"#, 300_000)));
    let reply = target.send(("POST", paths::SYNC), "gzip", &gzip(panics.as_bytes()));
    assert_says(&reply, 400, "a list has over");

    let strokes = format!(
        r#"{{"action":{{"sign":{{"strokes":{}}}}}}}"#,
        list("[]", 250_000)
    );
    let reply = target.send(("POST", INTENTS), "identity", strokes.as_bytes());
    assert_says(&reply, 400, "a list has over");

    let (firm, user) = (target.profile.firm, target.profile.user.id);
    let file = json!({
        "format": UNSENT_FORMAT, "firm": firm, "user": user, "device": Uuid::max(),
        "waiting": [], "rejected": [], "unreadable": "@",
    });
    let texts = list(r#""""#, limits::UNSENT_FILE_ITEMS);
    let long = file.to_string().replace(r#""@""#, &texts);
    let reply = target.send(("POST", paths::UNSENT), "identity", long.as_bytes());
    assert_says(&reply, 422, "values");

    let intent = json!({
        "id": user, "counter": 1, "unit": user, "done_ms": 0, "version": 1, "action": "delete",
    });
    let refusal = json!({ "intent": intent, "rejection": "gone" });
    let mut file = file;
    file["unreadable"] = json!([]);
    file["rejected"] =
        json!([{ "title": "x".repeat(MIB), "first": refusal, "knock_ons": vec![&refusal; 500] }]);
    let reply = target.send(
        ("POST", paths::UNSENT),
        "identity",
        file.to_string().as_bytes(),
    );
    assert_says(&reply, 200, "501 rejected");
    target.assert_well();
}

#[tokio::test]
async fn many_large_bodies_at_once_are_bounded_in_total() {
    let target = Target::start().await;
    let image = vec![0; limits::IMAGE_BYTES];
    let framing = format!("content-length: {}", image.len());
    let begin = |_| target.begin(("PUT", paths::IMAGE), &framing, &image[1..]);
    let unfinished = Vec::from_iter((0..48).map(begin));
    target.assert_well();

    let bomb = bomb(256 << 10);
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                let reply = target.send(("POST", paths::SYNC), "gzip", &bomb);
                assert!(reply.contains("body_too_large") || reply.contains("rate_limited"));
            });
        }
    });

    let finish = |mut socket: TcpStream| {
        socket.write_all(&[0]).unwrap();
        answer(socket)
    };
    let answers = unfinished.into_iter().map(finish);
    let (read, refused): (Vec<_>, Vec<_>) = answers.partition(|it| it.contains("not a JPEG"));
    assert!(!read.is_empty() && !refused.is_empty());
    for answer in refused {
        assert_says(&answer, 429, "retry-after: 5");
    }
    let again = target.send(("PUT", paths::IMAGE), "identity", &image);
    assert_says(&again, 400, "not a JPEG");
    target.assert_well();
}
