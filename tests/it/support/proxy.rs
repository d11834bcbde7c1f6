//! A relay in front of Postgres that a test can cut or freeze.

use std::{path::PathBuf, time::Duration};

use sqlx::postgres::PgConnectOptions;
use tokio::{
    net::{TcpListener, UnixStream},
    runtime::Runtime,
    sync::watch,
};

use super::Database;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Open,
    /// Connections close, as when Postgres stops.
    Cut,
    /// Connections go silent for ever, as when a network drops them.
    Lost,
}

pub struct Proxy {
    /// The same database, by way of the proxy.
    pub database: Database,
    link: watch::Sender<Link>,
    target: watch::Sender<PathBuf>,
    _runtime: Runtime,
}

impl Proxy {
    pub fn to(database: &Database) -> Self {
        let options: PgConnectOptions = database.url.parse().unwrap();
        let (target, socket) = watch::channel(socket_of(database));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (user, name) = (options.get_username(), options.get_database().unwrap());
        let url = format!("postgres://{user}@{}/{name}?sslmode=disable", listener.local_addr().unwrap());
        let (link, state) = watch::channel(Link::Open);
        runtime.spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                let socket = socket.borrow().clone();
                let (mut state, mut server) = (state.clone(), UnixStream::connect(&socket).await.unwrap());
                client.set_nodelay(true).unwrap();
                tokio::spawn(async move {
                    let ended = tokio::select! {
                        biased;
                        link = async { state.wait_for(|&link| link != Link::Open).await.map(|link| *link) } => link.ok(),
                        _ = tokio::io::copy_bidirectional(&mut client, &mut server) => None,
                    };
                    drop(server);
                    if ended == Some(Link::Lost) {
                        tokio::time::sleep(Duration::from_secs(3600)).await;
                    }
                });
            }
        });
        Self { database: Database { url }, link, target, _runtime: runtime }
    }

    pub fn set(&self, link: Link) {
        self.link.send_replace(link);
    }

    /// Sends new connections to another cluster, as a failover's change of address does. Open ones stay.
    pub fn point_at(&self, database: &Database) {
        self.target.send_replace(socket_of(database));
    }
}

fn socket_of(database: &Database) -> PathBuf {
    let options: PgConnectOptions = database.url.parse().unwrap();
    let folder = options.get_socket().cloned().unwrap_or_else(|| options.get_host().into());
    folder.join(format!(".s.PGSQL.{}", options.get_port()))
}
