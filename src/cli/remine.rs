//! `betterstay remine`.

use anyhow::Result;
use betterstay_mining::Miner;

use super::{
    database::DatabaseArgs,
    domain::{DomainArgs, remine},
};
use crate::maintenance;

#[derive(clap::Args)]
pub struct RemineArgs {
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub async fn run(args: RemineArgs) -> Result<()> {
    let database = args.database.open().await?;
    args.domain.store(&database.store).await?;
    // After a return to an earlier release, this is how its miner becomes the one that counts.
    database.store.set_miner_revision(Miner::REVISION).await?;
    let reviews = remine(&database.store).await?;
    maintenance::fold_and_refit(&database.store).await?;
    println!("{reviews} reviews mined again; every review now has this release's miner and the stored domain.");
    Ok(())
}
