//! Learns secrets from the parts of plan JSON that are never shown. A copy of one may well be.

use anyhow::Result;
use foldhash::HashSet;

use super::entry::{action, named_action};
use super::masks;
use super::schema::{Document, StateModule, Str};
use crate::plan::{Configuration, Form, Plan};
use crate::secrets::{KnownSecrets, Place, Screen};
use crate::value::json::{Heading, Raw, Series};
use crate::value::{Secret, Value};

pub fn secrets(document: &Document, plan: &Plan) -> Result<KnownSecrets> {
    let mut search = Search { form: plan.info.form, ..Search::default() };
    let changes = document.resource_changes.as_deref().unwrap_or_default();
    for unchanged in changes.iter().filter(|change| action(change).is_none()) {
        let (change, place) = (&unchanged.change, place(&unchanged.resource_type, &unchanged.name));
        let masks = [change.before_sensitive, change.after_sensitive];
        search.object(change.after.or(change.before), &masks, place)?;
    }

    // Data sources, and whatever a targeted or refresh-only plan leaves out.
    let listed: HashSet<&str> =
        changes.iter().filter_map(|change| change.address).map(Heading::text).collect();
    let state = document.prior_state.as_ref().and_then(|state| state.values.as_ref());
    let mut modules: Vec<&StateModule<_>> =
        state.into_iter().flat_map(|state| &state.root_module).collect();
    while let Some(module) = modules.pop() {
        modules.extend(module.child_modules.iter().flatten());
        for resource in module.resources.iter().flatten() {
            if resource.address.is_none_or(|address| !listed.contains(address.text())) {
                let place = place(&resource.resource_type, &resource.name);
                search.object(resource.values, &[resource.sensitive_values], place)?;
            }
        }
    }

    for (name, output) in document.output_changes.iter().flatten() {
        if let Some(value) =
            output.after.or(output.before).filter(|_| named_action(output).is_none())
        {
            let mask = output.after_sensitive.or(output.before_sensitive);
            search.named(name, masks::marked(value.parse()?, mask, plan.info.form)?);
        }
    }
    let configuration = plan.info.configuration.as_ref();
    for (name, variable) in document.variables.iter().flatten() {
        let variable = variable.parse()?;
        let value = variable.get("value").unwrap_or(&variable);
        let is_marked = configuration.is_some_and(|configuration| configuration.is_sensitive(name));
        search.named(name, if is_marked { Secret::marked(value) } else { value.clone() });
    }
    for (name, constant) in configuration.into_iter().flat_map(Configuration::constants) {
        search.named(&name, constant);
    }
    Ok(search.known)
}

fn place(resource_type: &Option<Str>, name: &Option<Str>) -> Place {
    Place::of_object(
        resource_type.as_deref().unwrap_or_default(),
        name.as_deref().unwrap_or_default(),
    )
}

#[derive(Default)]
struct Search<'a> {
    form: Form,
    series: Series<'a>,
    screen: Screen,
    known: KnownSecrets,
}

impl<'a> Search<'a> {
    fn object(&mut self, raw: Option<Raw<'a>>, masks: &[Option<Raw>], place: Place) -> Result<()> {
        let is_marked = masks.iter().any(|mask| masks::marks_anything(*mask));
        let raw = raw.filter(|raw| is_marked || place.may_hold_secret(raw.text()));
        // What is too deep to parse is not shown either, so it need not stop the review.
        let Some(Ok(mut object)) = raw.map(|raw| self.series.parse(raw)) else { return Ok(()) };
        for mask in masks {
            object = masks::marked(object, *mask, self.form)?;
        }
        if !self.screen.is_clean(&object, place) {
            self.known.learn_unshown(&object, place);
        }
        Ok(())
    }

    fn named(&mut self, name: &str, value: Value) {
        self.known.learn_unshown(&Value::map([(name.into(), value)]), Place::default());
    }
}
