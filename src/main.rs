//! The `betterstay` command.

fn main() -> anyhow::Result<()> {
    betterstay::cli::run()
}
