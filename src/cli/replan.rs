//! A plan that is made only to see what an apply or a fix has done.

use anyhow::{Result, bail};

use crate::host::engine::{PlanResult, Runner};
use crate::host::input;
use crate::plan::{self, Plan, Provenance};

pub struct Replanned {
    json: Vec<u8>,
    provenance: Provenance,
}

impl Replanned {
    pub fn by(runner: &Runner, engine_args: &[String]) -> Result<Self> {
        let PlanResult::Complete(file, provenance) = runner.plan(engine_args)? else {
            bail!("the plan failed")
        };
        Ok(Self { json: runner.show(file.path(), engine_args)?, provenance })
    }

    pub fn read(&self) -> Result<Plan> {
        let mut draft = input::parse_shown(&self.json)?;
        draft.set_provenance(&self.provenance);
        Ok(plan::conceal(vec![draft]).remove(0))
    }
}
