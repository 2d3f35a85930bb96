//! A real S3 server, with one bucket.

use crate::support::{Daemon, free_port, program};
use std::{net::TcpStream, process::Command, sync::LazyLock};

pub const SECRET_KEY: &str = "open-sesame-for-tests";
const KEYS: [(&str, &str); 2] = [
    ("AWS_ACCESS_KEY_ID", "jobsheet"),
    ("AWS_SECRET_ACCESS_KEY", SECRET_KEY),
];

/// For the tests that leave it running. Each has a prefix of its own.
pub static SHARED: LazyLock<Seaweed> = LazyLock::new(Seaweed::new);

pub struct Seaweed {
    daemon: Daemon,
    filer_port: u16,
    s3_port: u16,
}

impl Seaweed {
    pub fn new() -> Self {
        let ports = ["master", "volume", "filer", "s3"].map(|part| (part, free_port()));
        let socket = |(part, port)| format!("/tmp/seaweedfs-{part}-grpc-{}.sock", port + 10_000);
        let daemon = Daemon::new("KILL", &ports.map(socket).join(" "), |folder, keeper| {
            let options = "server -s3 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 \
                -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=16 \
                -volume.max=32 -volume.minFreeSpace=0 -s3.port.iceberg=0 \
                -filer.localSocket=filer.sock -s3.localSocket=s3.sock";
            keeper.arg(program("weed")).args(options.split(' '));
            keeper.args(ports.map(|(part, port)| format!("-{part}.port={port}")));
            keeper.envs(KEYS).env("TMPDIR", folder);
        });
        let [.., (_, filer_port), (_, s3_port)] = ports;
        let mut server = Self {
            daemon,
            filer_port,
            s3_port,
        };
        server.start();
        server
    }

    /// Ready once a file can be put in the bucket `photos`, which that creates.
    pub fn start(&mut self) {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let file = format!("http://127.0.0.1:{}/buckets/photos/ready", self.filer_port);
        self.daemon.start(|| {
            TcpStream::connect(("127.0.0.1", self.s3_port)).is_ok()
                && agent.put(&file).send("ready").is_ok()
        });
    }

    pub fn crash(&mut self) {
        self.daemon.stop();
    }

    /// Has `command` keep its photos here, under `prefix`.
    pub fn serve(&self, mut command: Command, prefix: &str) -> Command {
        let endpoint = format!("http://127.0.0.1:{}", self.s3_port);
        command.envs(KEYS).env("AWS_ENDPOINT_URL", endpoint);
        command.env("JOBSHEET_PHOTOS_URL", format!("s3://photos/{prefix}"));
        command
    }
}
