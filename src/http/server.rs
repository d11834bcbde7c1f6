//! Accepting connections, and closing those that go silent.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{Router, extract::Request, response::Response, serve::Listener};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::{GracefulShutdown, Watcher},
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Semaphore, SetOnce, oneshot},
    task::JoinHandle,
    time::{sleep, timeout},
};
use tower_service::Service;

use super::health;

/// For a new connection to send its first request's headers.
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// For the next request, or for a reply to be read. Load balancers commonly wait 60 seconds, and should close first.
const IDLE_TIMEOUT: Duration = Duration::from_secs(65);
/// File descriptors that clients cannot take, so that the database can still be reached.
const RESERVED_FILES: u64 = 128;
const MAX_CONNECTIONS: u64 = 1 << 20;

/// It answers health checks from the start. Other requests wait until `open` gives it the routes.
pub struct Server {
    routes: Arc<Routes>,
    stop: oneshot::Sender<()>,
    accepting: JoinHandle<()>,
}

struct Routes {
    router: SetOnce<Router>,
    /// How long a request waits for `router`.
    request_timeout: Duration,
}

impl Server {
    pub fn start(listener: TcpListener, request_timeout: Duration) -> Self {
        let (routes, (stop, stopped)) =
            (Arc::new(Routes { router: SetOnce::new(), request_timeout }), oneshot::channel());
        Self { accepting: tokio::spawn(accept(listener, routes.clone(), stopped)), routes, stop }
    }

    pub fn open(&self, router: Router) {
        _ = self.routes.router.set(router);
    }

    /// Stops listening, and waits for the requests in flight.
    pub async fn finish(self) {
        drop(self.stop);
        // A client that never finishes sending must not hold the process up.
        _ = timeout(self.routes.request_timeout, self.accepting).await;
    }
}

async fn accept(mut listener: TcpListener, routes: Arc<Routes>, mut stopped: oneshot::Receiver<()>) {
    let (permits, connections) = (Arc::new(Semaphore::new(max_connections())), GracefulShutdown::new());
    loop {
        let next = async { (permits.clone().acquire_owned().await, Listener::accept(&mut listener).await.0) };
        let (permit, socket) = tokio::select! {
            next = next => next,
            _ = &mut stopped => break,
        };
        let connection = serve(socket, routes.clone(), connections.watcher());
        tokio::spawn(async move { (connection.await, drop(permit)) });
    }
    drop(listener);
    connections.shutdown().await;
}

/// Also raises the limit on open files, which is often 1,024, as far as it may go.
fn max_connections() -> usize {
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    let files = getrlimit(Resource::Nofile).current.map_or(MAX_CONNECTIONS, |files| files.min(MAX_CONNECTIONS));
    (files - RESERVED_FILES.min(files / 2)) as usize
}

async fn serve(socket: TcpStream, routes: Arc<Routes>, shutdown: Watcher) {
    _ = socket.set_nodelay(true);
    #[cfg(target_os = "linux")]
    let _ = rustix::net::sockopt::set_tcp_user_timeout(&socket, IDLE_TIMEOUT.as_millis() as u32);
    let has_asked = AtomicBool::new(false);
    let service = service_fn(|request| {
        has_asked.store(true, Ordering::Relaxed);
        routes.answer(request)
    });
    let mut http = http1::Builder::new();
    let connection =
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).serve_connection(TokioIo::new(socket), service);
    let mut connection = std::pin::pin!(shutdown.watch(connection));
    tokio::select! {
        _ = &mut connection => {}
        () = sleep(FIRST_REQUEST_TIMEOUT) => if has_asked.load(Ordering::Relaxed) {
            _ = connection.await;
        }
    }
}

impl Routes {
    async fn answer(&self, request: Request<Incoming>) -> Result<Response, Infallible> {
        let router = match self.router.get() {
            Some(router) => router,
            None => match health::while_loading(request.uri().path()) {
                Some(reply) => return Ok(reply),
                None => match timeout(self.request_timeout, self.router.wait()).await {
                    Ok(router) => router,
                    Err(_) => return Ok(health::still_loading()),
                },
            },
        };
        router.clone().call(request).await
    }
}
