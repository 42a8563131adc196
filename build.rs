//! `include_dir!` cannot tell Cargo that a new rule file needs a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
