//! Every route on real reviews, as ratios to the references.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use serde_json::Value;

use crate::{
    data::{Draws, posts},
    load::{while_posting, wrk},
    references, report,
    service::Database,
};

pub const RECOMMEND: &str = "/recommend?user={user}&hotel={hotel}&city={city}";
const OTHER_READS: [&str; 4] = [
    "/recommend/better-than-this?user={user}&hotel={hotel}&city={city}",
    "/recommend/rus?user={user}&city={city}",
    "/hotels/{hotel}?user={user}",
    "/hotels/{hotel}/compare/{other}?user={user}",
];

fn rows(path: &Path) -> Result<Vec<Value>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    BufReader::new(MultiGzDecoder::new(file)).lines().map(|line| Ok(serde_json::from_str(&line?)?)).collect()
}

pub fn run(folder: &Path, seconds: u64) -> Result<()> {
    let [hotels, history, later] = ["hotels.jsonl", "history.jsonl.gz", "later.jsonl.gz"].map(|name| folder.join(name));
    let (reviews, later, database) = (rows(&history)?, rows(&later)?, Database::start()?);
    let rate = |taken: f64| format!("{taken:.1} s, {:.0} reviews/s", reviews.len() as f64 / taken);
    let copy = references::copy(&database, &reviews)?;
    report("limit: COPY", rate(copy), "");
    let import = database.import(&["--hotels".as_ref(), hotels.as_ref(), history.as_ref()])?;
    report("import", rate(import), format_args!("{:.1}x COPY's time", import / copy));

    let mut draws = Draws::from(&database)?;
    let sql = references::sql(&database, seconds)?;
    report("peer: Equation 9 in SQL", format_args!("{sql:.0}/s"), "");
    let cornac = references::cornac(&reviews, &draws.gets("/recommend?uid={user}&k=10"), seconds)?;
    report("peer: Cornac's server", &cornac, "");

    let server = database.serve()?;
    server.wait_for_caches()?;
    let (url, reads) = (&server.url, draws.gets(RECOMMEND));
    let limit = references::axum(server.get(&reads[0].0)?, &reads, seconds)?;
    report("limit: axum with a constant answer", &limit, "");
    let ours = wrk(url, &reads, 16, seconds)?;
    let [to_cornac, to_sql, to_limit] = [cornac.per_second, sql, limit.per_second].map(|other| ours.per_second / other);
    report("GET /recommend", ours, format_args!("{to_cornac:.1}x Cornac, {to_sql:.0}x SQL, {to_limit:.2}x the limit"));
    for pattern in OTHER_READS {
        let ours = wrk(url, &draws.gets(pattern), 16, seconds)?;
        let route = pattern.split('?').next().unwrap_or_default();
        report(&format!("GET {route}"), &ours, format_args!("{:.1}x Cornac", ours.per_second / cornac.per_second));
    }
    report("POST /recommend, 1,000 candidates", wrk(url, &draws.rerankings(1000), 4, seconds)?, "");

    let singles = posts(&later, 1, None);
    let (ours, posted) = while_posting(url, &singles, 500, || wrk(url, &reads, 16, seconds))?;
    report(&format!("GET /recommend, with {posted:.0} reviews/s arriving"), ours, "");
    report("POST /reviews, singly", wrk(url, &singles, 16, seconds)?, "");
    report(
        "POST /reviews, singly, all to one hotel",
        wrk(url, &posts(&later, 1, later[0]["hotel"].as_str()), 16, seconds)?,
        "",
    );
    let batches = wrk(url, &posts(&later, 100, None), 4, seconds)?;
    report("POST /reviews, in batches of 100", format_args!("{:.0} reviews/s", 100.0 * batches.per_second), "");
    Ok(())
}
