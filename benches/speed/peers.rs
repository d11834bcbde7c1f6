//! Every route on real reviews, as ratios to the references.

use std::{
    ffi::OsStr,
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use itertools::Itertools;
use serde_json::Value;

use crate::{
    data::{Draws, posts},
    load::{Load, Spread, while_posting, wrk},
    references, report,
    service::Database,
};

pub const RECOMMEND: &str = "/recommend?user={user}&hotel={hotel}&city={city}";
const CORNAC: &str = "/recommend?uid={user}&k=10";
/// A shared machine's speed drifts from minute to minute, so all that is compared takes turns, this many times.
const ROUNDS: usize = 7;
pub const OTHER_READS: [&str; 4] = [
    "/recommend/better-than-this?user={user}&hotel={hotel}&city={city}",
    "/recommend/rus?user={user}&city={city}",
    "/hotels/{hotel}?user={user}",
    "/hotels/{hotel}/compare/{other}?user={user}",
];

pub fn route(pattern: &str) -> String {
    format!("GET {}", pattern.split('?').next().unwrap_or_default())
}

fn rows(path: &Path) -> Result<Vec<Value>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    BufReader::new(MultiGzDecoder::new(file)).lines().map(|line| Ok(serde_json::from_str(&line?)?)).collect()
}

/// Each round has a new database. Gives the last.
fn import_beside_copy(reviews: &[Value], args: &[&OsStr]) -> Result<Database> {
    let mut rounds = Vec::new();
    let database = loop {
        let database = Database::start()?;
        rounds.push((references::copy(&database, reviews)?, database.import(args)?));
        if rounds.len() == ROUNDS {
            break database;
        }
    };
    let over = |figure: fn(&(f64, f64)) -> f64| Spread::of(rounds.iter().map(figure));
    let rate = |taken: Spread| format!("{:.1} s, {:.0} reviews/s", taken.median, reviews.len() as f64 / taken.median);
    report("limit: COPY", rate(over(|round| round.0)), "");
    report("import", rate(over(|round| round.1)), format_args!("{:.1} COPY's time", over(|round| round.1 / round.0)));
    Ok(database)
}

pub fn run(folder: &Path, seconds: u64) -> Result<()> {
    let [hotels, history, later] = ["hotels.jsonl", "history.jsonl.gz", "later.jsonl.gz"].map(|name| folder.join(name));
    let (reviews, later) = (rows(&history)?, rows(&later)?);
    let database = import_beside_copy(&reviews, &["--hotels".as_ref(), hotels.as_ref(), history.as_ref()])?;

    let mut draws = Draws::from(&database)?;
    let server = database.serve()?;
    server.wait_for_caches()?;
    let (url, reads) = (&server.url, draws.gets(RECOMMEND));
    let sql = references::Sql::prepare(&database)?;
    let cornac = references::cornac(&reviews, &draws.gets(CORNAC))?;
    let (limit, _serving) = references::axum(server.get(&reads[0].0)?)?;

    let references = [(&cornac.url, CORNAC), (&limit, RECOMMEND), (url, RECOMMEND)];
    let targets = references.into_iter().chain(OTHER_READS.map(|pattern| (url, pattern))).collect_vec();
    let (mut sql_rates, mut rounds) = (Vec::new(), vec![Vec::new(); targets.len()]);
    for _ in 0..ROUNDS {
        sql_rates.push(sql.per_second(seconds.div_ceil(2))?);
        for ((url, pattern), loads) in targets.iter().zip(&mut rounds) {
            loads.push(wrk(url, &draws.gets(pattern), 16, seconds.div_ceil(2))?);
        }
    }
    let to = |ours: &[Load], theirs: &[f64]| Spread::of(ours.iter().zip(theirs).map(|(a, b)| a.per_second / b));
    let [cornac_rates, limit_rates] = [0, 1].map(|at| rounds[at].iter().map(|load| load.per_second).collect_vec());
    report("peer: Equation 9 in SQL", format_args!("{:.0}/s", Spread::of(sql_rates.clone()).median), "");
    report("peer: Cornac's server", Load::over(&rounds[0]), "");
    report("limit: axum with a constant answer", Load::over(&rounds[1]), "");
    for ((_, pattern), ours) in targets.iter().zip(&rounds).skip(2) {
        let mut ratios = format!("{:.1} Cornac", to(ours, &cornac_rates));
        if *pattern == RECOMMEND {
            ratios += &format!(", {:.0} SQL, {:.2} the limit", to(ours, &sql_rates), to(ours, &limit_rates));
        }
        report(&route(pattern), Load::over(ours), ratios);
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
