//! `betterstay fit`.

use anyhow::Result;
use betterstay_core::{
    model::{Signal, Weights},
    record::Origin,
};
use betterstay_import::export::SettingsPatch;
use betterstay_lab::fit::WeightFit;
use tokio::task::block_in_place;

use super::database::DatabaseArgs;
use crate::{ingest::put_settings, maintenance};

#[derive(clap::Args)]
pub struct FitArgs {
    /// Report the result, and change nothing
    #[arg(long, env = "BETTERSTAY_DRY_RUN")]
    dry_run: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub async fn run(args: FitArgs) -> Result<()> {
    let database = args.database.open().await?;
    let store = &database.store;
    let current = store.snapshot().await?.settings().await?.weights.unwrap_or_default();
    let history = store.history().await?;
    let fit = block_in_place(|| WeightFit::run(&history, &current))?;
    print_comparison(&fit, &current);
    if !fit.is_better() {
        println!("Kept the current weights: the fitted ones did not validate better.");
    } else if args.dry_run {
        println!("The fitted weights validate better. Run again without --dry-run to adopt them.");
    } else {
        let patch = SettingsPatch { weights: Some(fit.weights), ..SettingsPatch::default() };
        put_settings(store, &patch, Origin::Post).await?;
        maintenance::fold_and_refit(store).await?;
        println!("Adopted the fitted weights. Running servers change over by themselves.");
    }
    Ok(())
}

fn print_comparison(fit: &WeightFit, current: &Weights) {
    let WeightFit { fitted_on, judged_on, cut, before, after, weights } = fit;
    println!("Fitted on {fitted_on} choices before {cut}, and validated on {judged_on} since.\n");
    println!("{:24}{:>9}{:>9}", "", "current", "fitted");
    let row = |name: &str, current: f64, fitted: f64| println!("{name:24}{current:9.3}{fitted:9.3}");
    Signal::fitted().into_iter().for_each(|signal| row(signal.name(), current.of(signal), weights.of(signal)));
    println!();
    row("NDCG@10", before.ndcg_at_10, after.ndcg_at_10);
    row("loss (lower is better)", before.loss, after.loss);
    println!();
}
