//! The binary embeds these two folders. The macros that do so cannot tell cargo about a new file in them.

fn main() {
    println!("cargo::rerun-if-changed=console");
    println!("cargo::rerun-if-changed=migrations");
}
