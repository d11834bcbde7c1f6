//! `betterstay serve`.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use axum::http::HeaderValue;
use betterstay_core::{limits, record::RatingScale};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    time::sleep,
};

use super::database::{Database, DatabaseArgs};
use crate::{
    http::{self, HttpSettings, Keys, Server},
    maintenance,
    replica::Replica,
    tasks::{self, spawn_critical},
};

const LATENCY_BUCKETS: [f64; 13] = [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

#[derive(clap::Args)]
pub struct ServeArgs {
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
    /// Request bodies in flight before more are refused. Mining a batch takes 20 to 40 times its size in memory
    #[arg(long, env = "BETTERSTAY_MAX_BODY_MB", default_value_t = 40, value_name = "MB",
        value_parser = clap::value_parser!(u32).range((limits::BODY_BYTES >> 20) as i64..))]
    max_body_mb: u32,
    /// How long to go on serving after SIGTERM, while load balancers notice that /health/ready fails
    #[arg(long, env = "BETTERSTAY_DRAIN", default_value_t = 5, value_name = "SECONDS")]
    drain: u32,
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

pub async fn run(args: ServeArgs) -> Result<()> {
    // They mine batches and fit models, and leave the cores to requests first.
    tasks::background_threads().build_global()?;
    args.server.serve(args.database.open(), |_| ()).await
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

    /// Listens, loads the profiles from the database, tells `ready` the address, and serves until a signal.
    pub async fn serve(
        self,
        database: impl Future<Output = Result<Database>>,
        ready: impl FnOnce(SocketAddr),
    ) -> Result<()> {
        let (timeout, stopping) = (Duration::from_secs(self.timeout.into()), Arc::<AtomicBool>::default());
        let settings = HttpSettings {
            keys: self.keys()?,
            rating_scale: self.rating_scale,
            cors_origins: self.cors_origins.into_iter().filter(|origin| !origin.is_empty()).collect(),
            max_in_flight: self.max_in_flight as usize,
            max_body_bytes_in_flight: (self.max_body_mb as usize) << 20,
            timeout,
            stopping: stopping.clone(),
        };
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let listener = TcpListener::bind(self.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}; try another --listen", self.listen))?;
        let address = listener.local_addr()?;
        let server = Server::start(listener, timeout);
        tracing::info!(%address, "loading");

        let load = async {
            let (database, metrics) = (database.await?, record_metrics()?);
            let replica =
                Replica::start(database.store.clone(), u64::from(self.cache_mb) << 20, self.freeze_model).await?;
            spawn_critical(maintenance::run(replica.clone()));
            spawn_critical(maintenance::outdated::run(replica.clone()));
            server.open(http::router(replica, settings, metrics));
            anyhow::Ok(database)
        };
        let _database = tokio::select! {
            database = load => database?,
            _ = interrupt.recv() => return Ok(()),
            _ = terminate.recv() => return Ok(()),
        };
        tracing::info!(url = %format_args!("http://{address}"), "ready");
        ready(address);

        let drain = tokio::select! { _ = interrupt.recv() => 0, _ = terminate.recv() => self.drain };
        stopping.store(true, Ordering::Relaxed);
        tracing::info!(after_seconds = drain, "stopping");
        tokio::select! { () = sleep(Duration::from_secs(drain.into())) => {}, _ = interrupt.recv() => {} }
        tracing::info!("finishing the requests in flight");
        server.finish().await;
        Ok(())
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
