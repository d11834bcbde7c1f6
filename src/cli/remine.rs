//! `betterstay remine`.

use anyhow::Result;

use super::database::{DatabaseArgs, DomainArgs, remine};
use crate::upkeep;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub async fn run(args: Args) -> Result<()> {
    let database = args.database.open().await?;
    args.domain.store(&database.store).await?;
    let reviews = remine(&database.store).await?;
    upkeep::settle(&database.store).await?;
    println!("{reviews} reviews mined again; every review now has this release's miner and the stored domain.");
    Ok(())
}
