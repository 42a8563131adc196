//! Edits an argument or blocks that the configuration already sets, as little as it can.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::AttributeFix;
use crate::plan::Expression;
use crate::review::fix::fix_group::FixGroup;
use crate::source::declaration::{self, InstanceValues, SyntaxHints};
use crate::source::edit::{AllowedEdits, Operation, Reversal, SourceEdit};
use crate::value::Value;

impl AttributeFix {
    pub(super) fn reverse(&mut self, group: &FixGroup, name: &str, reversals: &Rc<[Reversal]>) {
        let destination = match group.destination() {
            Ok(destination) => destination,
            Err(obstacle) => {
                self.edit = Err(obstacle);
                return self.write_from_plan(group, name, reversals);
            }
        };
        let others = group.other_instances();
        let may_freeze = group.first.entry.action.is_replace() && others == 0;
        let attempts = [
            (AllowedEdits::WrapInFunction, others > 0),
            (AllowedEdits::ChangeLiterals, true),
            (AllowedEdits::ReplaceExpressions, may_freeze),
        ];
        for (allowed, is_worth_trying) in attempts {
            if !is_worth_trying {
                continue;
            }
            let operation = Operation::Reverse(reversals.clone(), allowed);
            (self.edit, self.hcl) = SourceEdit::tried(Ok(destination.clone()), operation);
            if self.edit.is_err() {
                continue;
            }
            return match allowed {
                AllowedEdits::WrapInFunction => {}
                AllowedEdits::ChangeLiterals => self.note_other_instances(others),
                AllowedEdits::ReplaceExpressions => {
                    self.widen("It takes the place of an expression.".into())
                }
            };
        }
    }

    /// Without the source, the whole argument is written anew. That would freeze any expression in
    /// it, which only a replacement is worth.
    fn write_from_plan(&mut self, group: &FixGroup, name: &str, reversals: &[Reversal]) {
        let (entry, block) = (&group.first.entry, group.block());
        let configured = block.and_then(|block| block.argument(name));
        let reference =
            configured.and_then(|expression| expression.references(&[]).into_iter().next());
        let may_freeze =
            entry.action.is_replace() && matches!(configured, Some(Expression::Computed(_)));
        let is_dynamic = block.is_some() && configured.is_none();
        let first = reversals[0].wanted(name);
        let is_shared = reversals[1..].iter().all(|other| other.wanted(name) == first);
        let others = group.other_instances();
        let would_freeze = match block {
            Some(_) => reference.is_some() && (!may_freeze || others > 0),
            // Instances nearly always get their values from an expression.
            None => entry.address.key.is_some() && (!entry.action.is_replace() || others > 0),
        };
        if would_freeze || is_dynamic || !is_shared || first.is_null() {
            return;
        }
        let planned = entry.after.get(name).unwrap_or(&Value::Null);
        let configured = Vec::from_iter(
            configured.map(|expression| BTreeMap::from([(name.into(), expression.clone())])),
        );
        let schema = group.unit.sources.schema(&entry.address.resource_type);
        let instance = InstanceValues { key: None, wanted: &first, planned };
        self.hcl =
            declaration::write(name, &[instance], SyntaxHints { schema, configured: &configured });
        if self.hcl.is_none() {
            return;
        }
        if let Some(reference) = reference {
            self.widen(format!("It takes the place of an expression that uses {reference}."));
        }
        if first.as_map().is_some() && first.any(&|part| part.as_list().is_some()) {
            self.caveats
                .push("The plan shows no types, so keep any tolist or toset that you had.".into());
        }
        self.note_other_instances(others);
    }
}
