//! HTTP spelt out, for requests that a client library would not make.

use crate::support::Process;
use jobsheet_protocol::{Credentials, Profile, paths};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

pub const DEMO_SIGN_IN: &str = r#"{"email":"engineer@example.com","password":"demo"}"#;

pub fn connect(url: &str) -> TcpStream {
    TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap()
}

/// `head` is the request's line and headers, a line each. Gives the reply's head and its body.
pub fn ask(stream: &mut (impl Read + Write), head: &str, body: &str) -> (String, String) {
    let head = format!("{head}\ncontent-length: {}", body.len());
    send(stream, &head, body)
}

/// The same, whatever length `head` declares.
pub fn send(stream: &mut (impl Read + Write), head: &str, body: &str) -> (String, String) {
    let request = format!("{}\r\n\r\n{body}", head.replace('\n', "\r\n"));
    stream.write_all(request.as_bytes()).unwrap();
    let (mut reply, mut head) = (BufReader::new(stream), String::new());
    while reply.read_line(&mut head).unwrap() > "\r\n".len() {}
    let mut body = vec![0; header(&head, "content-length").map_or(0, |it| it.parse().unwrap())];
    reply.read_exact(&mut body).unwrap();
    (head, String::from_utf8(body).unwrap())
}

pub fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    let mut lines = head.lines();
    lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

pub fn sign_in(server: &mut Process) -> Profile {
    let credentials: Credentials = serde_json::from_str(DEMO_SIGN_IN).unwrap();
    server.post(paths::SESSION, &credentials)
}

pub fn scrape(server: &Process) -> String {
    let mut lines = server.preamble.iter();
    let url = lines.find_map(|line| line.strip_prefix("Metrics at "));
    let request = "GET /metrics HTTP/1.1\nhost: localhost";
    ask(&mut connect(url.unwrap()), request, "").1
}

/// The value of the series with this name and labels.
pub fn metric(text: &str, series: &str) -> Option<i64> {
    let series = format!("jobsheet_{series} ");
    let value = text.lines().find_map(|line| line.strip_prefix(&series));
    value.map(|value| value.parse().unwrap())
}
