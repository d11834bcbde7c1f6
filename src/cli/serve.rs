//! `betterstay serve`.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result, ensure};
use axum::{http::HeaderValue, serve::ListenerExt};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::oneshot,
};

use super::database::DatabaseArgs;
use crate::{
    http::{self, Keys, Settings},
    priority,
    record::RatingScale,
    replica::{Replica, spawn_vital},
    store::Store,
    upkeep,
};

const LATENCY_BUCKETS: [f64; 13] = [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Args)]
pub struct ServerArgs {
    /// The address to serve on. Any but loopback needs an admin key
    #[arg(long, env = "BETTERSTAY_LISTEN", default_value = "127.0.0.1:8080", value_name = "IP:PORT")]
    listen: SocketAddr,
    /// Opens every route. Prefer the environment variable, which other users cannot see
    #[arg(long, env = "BETTERSTAY_ADMIN_KEY", hide_env_values = true, value_name = "KEY")]
    admin_key: Option<String>,
    /// Opens recommendations, hotels and /analyze
    #[arg(long, env = "BETTERSTAY_READ_KEY", hide_env_values = true, value_name = "KEY")]
    read_key: Option<String>,
    /// The best rating, for reviews that do not state a `scale`
    #[arg(long, env = "BETTERSTAY_RATING_SCALE", default_value = "5", value_name = "N")]
    rating_scale: RatingScale,
    /// Origins whose pages may call the API, such as https://example.com. None by default
    #[arg(long, env = "BETTERSTAY_CORS_ORIGINS", value_delimiter = ',', value_name = "ORIGINS", value_parser = origin)]
    cors_origins: Vec<HeaderValue>,
    /// Memory for cached guests and quotes
    #[arg(long, env = "BETTERSTAY_CACHE_MB", default_value_t = 512, value_name = "MB")]
    cache_mb: u32,
    /// Reads in flight before more are refused. Writes get a quarter as many
    #[arg(long, env = "BETTERSTAY_MAX_IN_FLIGHT", default_value_t = 512, value_name = "N",
        value_parser = clap::value_parser!(u32).range(1..))]
    max_in_flight: u32,
    /// How long a request may take, and how long shutdown waits for those in flight
    #[arg(long, env = "BETTERSTAY_TIMEOUT", default_value_t = 30, value_name = "SECONDS",
        value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Serve this fit (an answer's `basis.model`) and never refit, as for the length of an experiment
    #[arg(long, env = "BETTERSTAY_FREEZE_MODEL", value_name = "MODEL")]
    freeze_model: Option<i64>,
}

fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let origin = text.trim().trim_end_matches('/');
    let named = origin.is_empty() || origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
    origin.parse().ok().filter(|_| named).ok_or("an origin is a scheme and a host, such as https://example.com")
}

pub async fn run(args: Args) -> Result<()> {
    args.server.keys()?;
    // They mine batches and fit models, and leave the cores to requests first.
    priority::background_threads().build_global()?;
    let database = args.database.open().await?;
    args.server.serve(database.store.clone(), |_| ()).await
}

impl ServerArgs {
    pub fn keys(&self) -> Result<Keys> {
        let keys = Keys::new(self.read_key.as_deref(), self.admin_key.as_deref());
        ensure!(
            keys.has_admin() || self.listen.ip().is_loopback(),
            "anyone who can reach {} could erase reviews: set BETTERSTAY_ADMIN_KEY, or listen on 127.0.0.1",
            self.listen
        );
        ensure!(!keys.are_the_same(), "BETTERSTAY_READ_KEY must differ from BETTERSTAY_ADMIN_KEY, or it could write");
        Ok(keys)
    }

    /// Loads the profiles, tells `ready` the address, and serves until SIGINT or SIGTERM.
    pub async fn serve(self, store: Store, ready: impl FnOnce(SocketAddr)) -> Result<()> {
        let timeout = Duration::from_secs(self.timeout.into());
        let settings = Settings {
            keys: self.keys()?,
            rating_scale: self.rating_scale,
            cors_origins: self.cors_origins.into_iter().filter(|origin| !origin.is_empty()).collect(),
            max_in_flight: self.max_in_flight as usize,
            timeout,
        };
        let replica = Replica::start(store, u64::from(self.cache_mb) << 20, self.freeze_model).await?;
        spawn_vital(upkeep::run(replica.clone()));
        let router = http::router(replica, settings, record_metrics()?);

        let listener = TcpListener::bind(self.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}; try another --listen", self.listen))?;
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let address = listener.local_addr()?;
        tracing::info!(url = %format_args!("http://{address}"), "ready");
        ready(address);

        let (stop, stopped) = oneshot::channel();
        let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
        let server = axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await });
        let server = tokio::spawn(server.into_future());
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        tracing::info!("finishing the requests in flight");
        _ = stop.send(());
        // A client that never finishes sending must not hold the process up.
        tokio::time::timeout(timeout, server).await.map_or(Ok(()), |served| Ok(served??))
    }
}

fn record_metrics() -> Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new().set_buckets(&LATENCY_BUCKETS)?.install_recorder()?;
    let recorder = handle.clone();
    // Timings pile up until they are put into buckets, whether or not anyone scrapes them.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            recorder.run_upkeep();
        }
    });
    Ok(handle)
}
