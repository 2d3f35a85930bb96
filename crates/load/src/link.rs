//! One HTTP connection, used as a browser uses it.

use anyhow::{Result, ensure};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use http_body_util::{BodyExt, Full};
use hyper::{
    Request, Response,
    body::{Bytes, Incoming},
    client::conn::http1::{self, SendRequest},
    http::request::Builder,
};
use hyper_util::rt::TokioIo;
use jobsheet_protocol::CSRF_HEADER;
use serde::{Serialize, de::DeserializeOwned};
use std::{io::Write, net::SocketAddr, time::Duration};
use tokio::{net::TcpStream, time::timeout};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Link {
    address: SocketAddr,
    cookie: String,
    sender: SendRequest<Full<Bytes>>,
}

impl Link {
    pub async fn open(address: SocketAddr, token: &str) -> Result<Self> {
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Self {
            address,
            cookie: format!("jobsheet_session={token}"),
            sender,
        })
    }

    pub async fn get(&mut self, path: &str) -> Result<Incoming> {
        let response = self.send(Request::get(path), Vec::new()).await?;
        Ok(response.into_body())
    }

    /// Both ways are compressed.
    pub async fn post<T: DeserializeOwned>(
        &mut self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
        zipped.write_all(&serde_json::to_vec(body)?)?;
        let request = Request::post(path)
            .header(CSRF_HEADER, "1")
            .header("content-encoding", "gzip")
            .header("accept-encoding", "gzip");
        let response = self.send(request, zipped.finish()?).await?;
        let zipped = response.into_body().collect().await?.to_bytes();
        let json = std::io::read_to_string(GzDecoder::new(&*zipped))?;
        Ok(serde_json::from_str(&json)?)
    }

    async fn send(&mut self, request: Builder, body: Vec<u8>) -> Result<Response<Incoming>> {
        let request = request.header("host", self.address.to_string());
        let request = request.header("cookie", &self.cookie).body(body.into())?;
        self.sender.ready().await?;
        let response = timeout(ANSWER_TIMEOUT, self.sender.send_request(request)).await??;
        let status = response.status();
        ensure!(status.is_success(), "the server answered {status}");
        Ok(response)
    }
}
