//! The `betterstay` command.

mod init;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<std::process::ExitCode> {
    if std::process::id() == 1 { init::run() } else { betterstay::cli::run() }
}
