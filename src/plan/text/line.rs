//! A line's sign, its column and the rest of it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanSign {
    Add,
    Remove,
    Update,
    DestroyThenCreate,
    CreateThenDestroy,
    ForgetAndCreate,
    Forget,
    Read,
}

/// Atlantis and its like write `!` for `~`, which Markdown's `diff` does not colour.
const SIGNS: [(&str, PlanSign); 11] = [
    ("+", PlanSign::Add),
    ("-", PlanSign::Remove),
    ("~", PlanSign::Update),
    ("!", PlanSign::Update),
    ("!~", PlanSign::Update),
    ("-/+", PlanSign::DestroyThenCreate),
    ("+/-", PlanSign::CreateThenDestroy),
    ("./+", PlanSign::ForgetAndCreate),
    ("+/.", PlanSign::ForgetAndCreate),
    (".", PlanSign::Forget),
    ("<=", PlanSign::Read),
];

#[derive(Clone, Copy, Debug)]
pub struct PlanLine<'a> {
    pub text: &'a str,
    pub sign: Option<PlanSign>,
    /// Where `body` starts. Shifting the sign to the margin, as Atlantis does, leaves it there.
    pub column: usize,
    pub body: &'a str,
}

impl<'a> PlanLine<'a> {
    pub fn of(text: &'a str) -> Self {
        let unindented = text.trim_ascii_start();
        let signed = unindented.split_once(' ').and_then(|(word, rest)| {
            let (_, sign) = SIGNS.iter().find(|(symbol, _)| *symbol == word)?;
            Some((*sign, rest.trim_ascii_start()))
        });
        let body = signed.map_or(unindented, |(_, rest)| rest);
        let sign = signed.map(|(sign, _)| sign);
        Self { text, sign, column: text.len() - body.len(), body: body.trim_end() }
    }

    /// With a sign that has lost its space, as in `~rule {`. A `git diff` prints such lines too,
    /// so this is only for where a plan is expected. A minus before a digit stays a minus.
    pub fn unglued(self) -> Self {
        if self.sign.is_some() {
            return self;
        }
        let glued = SIGNS.iter().rev().find_map(|(symbol, sign)| {
            let body = self.body.strip_prefix(symbol)?;
            let is_word = body.starts_with(|c: char| c.is_alphabetic() || "\"_{[(".contains(c));
            let is_number =
                body.starts_with(|c: char| c.is_ascii_digit()) && *sign != PlanSign::Remove;
            (*sign != PlanSign::Forget && (is_word || is_number)).then_some((*sign, body))
        });
        match glued {
            Some((sign, body)) => self.with_sign(sign, body),
            None => self,
        }
    }

    /// Rendered Markdown makes a bullet of both `+` and `-`.
    pub fn without_bullet(self) -> Option<Self> {
        let body = self.body.strip_prefix(['*', '•'])?.strip_prefix(' ')?.trim_start();
        Some(Self { body, ..self })
    }

    /// As the line that opens a resource below its header, which says what the sign was.
    pub fn as_opening(self) -> Self {
        self.without_bullet().unwrap_or(self.unglued())
    }

    /// `body` is the end of its own.
    pub fn with_sign(self, sign: PlanSign, body: &'a str) -> Self {
        Self { sign: Some(sign), column: self.column + self.body.len() - body.len(), body, ..self }
    }

    /// Whether the text is still laid out as the engine did it.
    pub fn is_indented(&self) -> bool {
        self.column >= 4
    }

    pub fn is_blank(&self) -> bool {
        self.sign.is_none() && self.body.is_empty()
    }

    /// Whether its sign is one that an attribute can have.
    pub fn is_edit(&self) -> bool {
        matches!(self.sign, Some(PlanSign::Add | PlanSign::Remove | PlanSign::Update))
    }

    /// What follows the `#` of a comment.
    pub fn comment(&self) -> Option<&'a str> {
        self.body.strip_prefix('#').map(str::trim_start)
    }
}

/// The lines yet to be read. A copy looks ahead.
#[derive(Clone)]
pub struct PlanLines<'a>(&'a str);

impl<'a> PlanLines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self(text)
    }

    /// The lines that `later`, a copy of these, has taken since.
    pub fn until(&self, later: &Self) -> Self {
        Self(&self.0[..self.0.len() - later.0.len()])
    }

    /// Passes blank lines, and gives the next line without taking it.
    pub fn peek_filled(&mut self) -> Option<PlanLine<'a>> {
        while self.next_if(PlanLine::is_blank).is_some() {}
        self.clone().next()
    }

    pub fn next_if(&mut self, test: impl FnOnce(&PlanLine<'a>) -> bool) -> Option<PlanLine<'a>> {
        let mut ahead = self.clone();
        let line = ahead.next().filter(test)?;
        *self = ahead;
        Some(line)
    }
}

impl<'a> Iterator for PlanLines<'a> {
    type Item = PlanLine<'a>;

    fn next(&mut self) -> Option<PlanLine<'a>> {
        let text = self.0.split_inclusive('\n').next()?;
        self.0 = &self.0[text.len()..];
        Some(PlanLine::of(text.trim_end_matches('\n')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_sign_keeps_the_column() {
        for text in ["      ~ a = 1", "!       a = 1", "!~      a = 1"] {
            let line = PlanLine::of(text);
            assert_eq!((line.sign, line.column, line.body), (Some(PlanSign::Update), 8, "a = 1"));
        }
    }

    #[test]
    fn a_minus_is_no_sign() {
        assert_eq!(PlanLine::of("  -1,").sign, None);
        assert_eq!(PlanLine::of("  - -1,").body, "-1,");
    }
}
