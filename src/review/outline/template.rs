//! Whether a value is made from its instance's key, as `"/service/${each.key}"` is.

use crate::value::Text;

/// The ways in which an instance's keys may be written in a value. One way has the same position
/// for every instance of a block.
#[derive(Default)]
pub struct Spellings(Vec<Text>);

impl Spellings {
    pub fn add_name(&mut self, name: &str) {
        let others = [
            name.replace('_', "-"),
            name.replace('-', "_"),
            name.to_lowercase(),
            name.to_uppercase(),
        ];
        self.0.push(name.into());
        self.0.extend(others.map(Text::from));
    }

    pub fn add_index(&mut self, index: usize) {
        let next = index.saturating_add(1);
        let ways = [
            format!("{index:02}"),
            format!("{next:02}"),
            index.to_string(),
            next.to_string(),
            format!("{next:03}"),
        ];
        self.0.extend(ways.map(Text::from));
    }
}

pub struct Template<'a>(Vec<Piece<'a>>);

enum Piece<'a> {
    Literal(&'a str),
    Key(usize),
}

impl<'a> Template<'a> {
    /// The one that gives both texts, each from its own keys.
    pub fn of((one, keys): (&'a str, &Spellings), other: (&str, &Spellings)) -> Option<Self> {
        let (mut rest, mut their_rest) = (one, other.0);
        let mut ways: Vec<_> = keys.0.iter().zip(&other.1.0).enumerate().collect();
        ways.retain(|(_, (ours, theirs))| ours != theirs && !ours.is_empty() && !theirs.is_empty());
        let (mut pieces, mut literal) = (Vec::new(), one);
        while let Some(next) = rest.chars().next() {
            let key = ways.iter().find_map(|(way, (ours, theirs))| {
                Some((*way, rest.strip_prefix(&***ours)?, their_rest.strip_prefix(&***theirs)?))
            });
            if let Some((way, ours, theirs)) = key {
                pieces.push(Piece::Literal(&literal[..literal.len() - rest.len()]));
                pieces.push(Piece::Key(way));
                (rest, their_rest, literal) = (ours, theirs, ours);
            } else {
                (rest, their_rest) = (&rest[next.len_utf8()..], their_rest.strip_prefix(next)?);
            }
        }
        pieces.push(Piece::Literal(literal));
        their_rest.is_empty().then_some(Self(pieces))
    }

    pub fn gives(&self, text: &str, keys: &Spellings) -> bool {
        let rest = self.0.iter().try_fold(text, |rest, piece| match piece {
            Piece::Literal(literal) => rest.strip_prefix(literal),
            Piece::Key(way) => rest.strip_prefix(keys.0.get(*way)?.as_str()),
        });
        rest == Some("")
    }
}
