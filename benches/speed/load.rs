//! Load from `wrk`, and a steady trickle of reviews beside it.

use std::{
    fmt,
    io::Write,
    process::Command,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::service::output;

/// Replaced in a body by something new each time it is sent.
pub const UNIQUE: &str = "@@";
const TRICKLE_CONNECTIONS: u32 = 32;

/// A path, and for a `POST` its JSON.
pub type Request = (String, Option<String>);

#[derive(Clone)]
pub struct Load {
    pub per_second: f64,
    pub p99_ms: f64,
}

impl Load {
    /// The median rate, and the worst p99.
    pub fn over(rounds: &[Self]) -> Self {
        let spread = |of: fn(&Self) -> f64| Spread::of(rounds.iter().map(of));
        Self { per_second: spread(|load| load.per_second).median, p99_ms: spread(|load| load.p99_ms).most }
    }
}

/// A figure over several rounds. It is shown as a ratio.
pub struct Spread {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        let sorted = figures.into_iter().sorted_by(f64::total_cmp).collect_vec();
        Self { median: sorted[sorted.len() / 2], least: sorted[0], most: sorted[sorted.len() - 1] }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { median, least, most }, digits) = (self, f.precision().unwrap_or(1));
        write!(f, "{median:.digits$}x ({least:.digits$} to {most:.digits$})")
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}/s, p99 {:.1} ms", self.per_second, self.p99_ms)
    }
}

/// Sends `requests` round and round. Any reply but a success fails the run.
pub fn wrk(url: &str, requests: &[Request], connections: usize, seconds: u64) -> Result<Load> {
    paced_wrk(url, requests, connections, seconds, 0)
}

/// Each connection waits `pause_ms` between requests.
pub fn paced_wrk(url: &str, requests: &[Request], connections: usize, seconds: u64, pause_ms: u32) -> Result<Load> {
    let mut file = tempfile::NamedTempFile::new()?;
    let lines = requests.iter().map(|(path, body)| format!("{path}\t{}\n", body.as_deref().unwrap_or_default()));
    file.write_all(lines.collect::<String>().as_bytes())?;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/requests.lua");
    let mut wrk = Command::new("wrk");
    wrk.args([
        "-t1",
        &format!("-c{connections}"),
        &format!("-d{seconds}s"),
        "--timeout",
        "30s",
        "-s",
        script,
        url,
        "--",
    ]);
    let printed = output(wrk.arg(file.path()).args([rand::random(), pause_ms].map(|number| number.to_string())))?;
    let figures = printed.lines().last().unwrap_or_default().split(' ').filter_map(|figure| figure.parse().ok());
    let (per_second, p99_ms, errors): (f64, f64, f64) = figures.collect_tuple().context("wrk printed no figures")?;
    ensure!(errors == 0.0, "{errors} requests such as {} failed", requests[0].0);
    Ok(Load { per_second, p99_ms })
}

/// Runs `work` while single reviews are posted at `per_second`. Also gives the rate that was reached.
pub fn while_posting<T>(
    url: &str,
    posts: &[Request],
    per_second: u32,
    work: impl FnOnce() -> Result<T>,
) -> Result<(T, f64)> {
    let (done, sent, started, run) = (AtomicBool::new(false), AtomicU64::new(0), Instant::now(), rand::random::<u32>());
    let post = || -> Result<()> {
        let agent = ureq::agent();
        while !done.load(Relaxed) {
            let number = sent.fetch_add(1, Relaxed);
            let due = started + Duration::from_secs_f64(number as f64 / f64::from(per_second));
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let (path, body) = &posts[number as usize % posts.len()];
            let body = body.as_deref().unwrap_or_default().replace(UNIQUE, &format!("{run}-{number}"));
            agent.post(format!("{url}{path}")).content_type("application/json").send(body)?.body_mut().read_to_vec()?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let posters = (0..TRICKLE_CONNECTIONS).map(|_| scope.spawn(post)).collect_vec();
        let result = work();
        done.store(true, Relaxed);
        posters.into_iter().try_for_each(|poster| poster.join().expect("a poster does not panic"))?;
        Ok((result?, sent.load(Relaxed) as f64 / started.elapsed().as_secs_f64()))
    })
}
