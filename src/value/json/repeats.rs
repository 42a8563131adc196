//! Knows the objects that a plan is likely to repeat, since comparing text is quicker than checking it.

use foldhash::HashMap;

/// A shorter object is quicker to check than to fetch from far away in the text.
const MIN_UNDER_HEADING: usize = 256;

#[derive(Default)]
pub struct Repeats<'a> {
    /// An unchanged `after` repeats `before`, and a mask the one before it.
    recent: Recent<'a>,
    /// The drift, the change and the state of a resource repeat each other.
    under_headings: Vec<Recent<'a>>,
    /// Indexes into those: by heading, and of the current one.
    headings: HashMap<&'a str, usize>,
    current: Option<usize>,
}

/// The newer first.
#[derive(Clone, Copy, Default)]
struct Recent<'a>([Option<&'a str>; 2]);

impl<'a> Repeats<'a> {
    pub fn start_heading(&mut self, heading: &'a str) {
        let index = *self.headings.entry(heading).or_insert(self.under_headings.len());
        if index == self.under_headings.len() {
            self.under_headings.push(Recent::default());
        }
        self.current = Some(index);
    }

    pub fn candidates(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let under_heading =
            self.current.map(|index| self.under_headings[index]).unwrap_or_default();
        [self.recent.0, under_heading.0].into_iter().flatten().flatten()
    }

    /// `object` must be valid.
    pub fn add(&mut self, object: &'a str) {
        if object != "{}" {
            self.recent.add(object);
        }
        if let Some(index) = self.current.filter(|_| object.len() >= MIN_UNDER_HEADING) {
            self.under_headings[index].add(object);
        }
    }
}

impl<'a> Recent<'a> {
    fn add(&mut self, object: &'a str) {
        self.0 = [Some(object), self.0[0]];
    }
}
