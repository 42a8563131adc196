//! The `values` of a rule: which values it is about.

use wildmatch::WildMatch;

use crate::value::Value;

#[derive(Debug)]
pub enum Shape {
    Scalar(WildMatch),
    List(Vec<Shape>),
    /// A block with at least these fields.
    Block(Vec<(String, Shape)>),
}

impl Shape {
    pub fn any_admits(shapes: &[Self], value: &Value) -> bool {
        shapes.iter().any(|shape| shape.admits(value))
    }

    fn admits(&self, value: &Value) -> bool {
        value.inspect(|value| match (self, value) {
            (Self::Scalar(pattern), Value::Null) => pattern.matches("") && !pattern.matches("?"),
            (Self::Scalar(pattern), _) => {
                value.as_scalar().is_some_and(|text| pattern.matches(text))
            }
            (Self::List(shapes), Value::List(items)) => {
                shapes.len() == items.len()
                    && shapes.iter().zip(&**items).all(|(shape, item)| shape.admits(item))
            }
            (Self::Block(fields), Value::Map(map)) => {
                fields.iter().all(|(key, shape)| shape.admits(map.get(key).unwrap_or(&Value::Null)))
            }
            // A block that is limited to one is still a list in a plan.
            (Self::Block(_), Value::List(items)) => matches!(&**items, [only] if self.admits(only)),
            _ => false,
        })
    }
}

impl From<toml::Value> for Shape {
    fn from(value: toml::Value) -> Self {
        match value {
            toml::Value::String(pattern) => Self::Scalar(WildMatch::new(&pattern)),
            toml::Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            toml::Value::Table(fields) => {
                Self::Block(fields.into_iter().map(|(key, field)| (key, field.into())).collect())
            }
            scalar => Self::Scalar(WildMatch::new(&scalar.to_string())),
        }
    }
}
