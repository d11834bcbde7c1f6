//! How the service grows with its data, and whether its memory stays flat.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::Command,
};

use anyhow::Result;
use serde_json::Value;

use crate::{
    data::{Draws, posts},
    load::{UNIQUE, paced_wrk, while_posting, wrk},
    peers::{OTHER_READS, RECOMMEND, route},
    report,
    service::{BINARY, Database, output},
};

/// A database of `reviews` synthetic reviews, and some of them to post again as new ones.
fn populated(reviews: usize) -> Result<(Database, Vec<Value>)> {
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile()?;
    let sizes = [("--reviews", reviews), ("--hotels", reviews / 100), ("--guests", reviews * 2 / 5)];
    output(
        Command::new(BINARY)
            .arg("synth")
            .args(sizes.map(|(flag, size)| format!("{flag}={size}")))
            .arg("-o")
            .arg(file.path()),
    )?;
    let database = Database::start()?;
    let taken = database.import(&[file.path().as_ref()])?;
    let size = database.sql("SELECT pg_size_pretty(pg_database_size(current_database()))")?;
    report(
        &format!("\n{reviews} reviews: import"),
        format_args!("{taken:.0} s, {:.0} reviews/s", reviews as f64 / taken),
        size.trim(),
    );
    let lines = BufReader::new(File::open(file.path())?).lines().skip(reviews / 100).take(20_000);
    Ok((database, lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<Result<_>>()?))
}

pub fn run(reviews: usize, seconds: u64) -> Result<()> {
    let (database, sample) = populated(reviews)?;
    let mut draws = Draws::from(&database)?;
    let server = database.serve()?;
    let (url, memory) = (&server.url, || server.resident_megabytes().map(|megabytes| format!("{megabytes} MB")));
    report("ready", format_args!("{:.1} s", server.seconds_to_ready), memory()?);
    report("caches warm", format_args!("{:.0} s later", server.wait_for_caches()?), memory()?);
    report("GET /recommend, one city, 4 connections", wrk(url, &draws.gets(RECOMMEND), 4, seconds)?, memory()?);
    let everywhere = draws.gets("/recommend?user={user}");
    report("GET /recommend, all hotels, 1 connection", wrk(url, &everywhere, 1, seconds)?, memory()?);
    for pattern in OTHER_READS {
        report(&route(pattern), wrk(url, &draws.gets(pattern), 4, seconds)?, memory()?);
    }

    // Posting makes a hotel larger, so the small one is a different hotel each time.
    let large = posts(&sample, 1000, Some("large"));
    for (path, body) in &large {
        let body = body.as_deref().unwrap_or_default().replace(UNIQUE, &rand::random::<u64>().to_string());
        ureq::post(format!("{url}{path}")).content_type("application/json").send(body)?;
    }
    let small = database.sql("SELECT hotel FROM reviews GROUP BY hotel ORDER BY abs(count(*) - 20) LIMIT 500")?;
    let small: Vec<_> =
        sample.chunks(1).zip(small.lines()).flat_map(|(one, hotel)| posts(one, 1, Some(hotel))).collect();
    report("POST /reviews, hotels of about 20 reviews", wrk(url, &small, 1, seconds)?, "");
    report(
        "POST /reviews, a hotel of 20,000 reviews",
        wrk(url, &posts(&sample, 1, Some("large")), 1, seconds)?,
        memory()?,
    );
    Ok(())
}

/// Edits a fixed set of reviews, so that the data does not grow and any growth in memory is a leak.
pub fn soak(minutes: u64) -> Result<()> {
    let (database, sample) = populated(150_000)?;
    let reads = Draws::from(&database)?.gets(RECOMMEND);
    let edit = |review: &Value| {
        let mut review = review.clone();
        review["title"] = format!("Stay {}", UNIQUE).into();
        ("/reviews".to_owned(), Some(review.to_string()))
    };
    let edits: Vec<_> = sample.iter().map(edit).collect();
    let server = database.serve()?;
    server.wait_for_caches()?;
    for minute in 1..=minutes {
        let (load, posted) = while_posting(&server.url, &edits, 50, || paced_wrk(&server.url, &reads, 2, 60, 5))?;
        report(
            &format!("minute {minute}, with {posted:.0} edits/s"),
            load,
            format_args!("{} MB", server.resident_megabytes()?),
        );
    }
    Ok(())
}
