//! Hearing of other servers' commits.

use super::Address;
use crate::store::sql::{Error, Result};
use futures::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio_postgres::{AsyncMessage, Client};

/// A connection of its own, on which every writing transaction's `NOTIFY` arrives as it commits.
pub struct Listener {
    /// The connection closes with it.
    _client: Client,
    hints: mpsc::Receiver<()>,
}

impl Listener {
    pub async fn open(address: &Address) -> Result<Self> {
        let (client, mut driver) = address.connect().await?;
        // One that is waiting stands for any number.
        let (sender, hints) = mpsc::channel(1);
        tokio::spawn(async move {
            let mut messages = stream::poll_fn(|context| driver.poll_message(context));
            while let Some(Ok(message)) = messages.next().await {
                if let AsyncMessage::Notification(_) = message {
                    let _ = sender.try_send(());
                }
            }
        });
        let listen = "SET idle_session_timeout = 0; LISTEN jobsheet";
        client.batch_execute(listen).await?;
        Ok(Self {
            _client: client,
            hints,
        })
    }

    /// Resolves once anything has committed since it last did.
    pub async fn next(&mut self) -> Result<()> {
        self.hints.recv().await.ok_or(Error::Closed)
    }
}
