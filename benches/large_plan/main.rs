//! `cargo bench` prints two tables: a whole review beside jq, and how its time grows with each shape
//! of plan. `cargo bench -- PLAN...` prints the first for your own plans.

mod beside_jq;
mod cost;
mod generate;
mod growth;
mod shapes;

use std::env;

fn main() -> anyhow::Result<()> {
    let plans: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if !plans.is_empty() {
        return beside_jq::print_for(&plans);
    }
    beside_jq::print_for_generated()?;
    println!();
    growth::print()
}
