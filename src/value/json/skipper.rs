//! Checks a value of any depth without building it. That is all that happens to most of a plan.

use super::scanner::{Container, Scanner};
use super::{Error, Raw};

#[derive(Default)]
pub struct Skipper {
    /// The containers around the innermost one.
    outer: Vec<Container>,
}

impl Skipper {
    pub fn skip<'a>(&mut self, scanner: &mut Scanner<'a>) -> Result<Raw<'a>, Error> {
        scanner.peek()?;
        let start = scanner.position();
        self.outer.clear();
        // A local copy stays in registers.
        let mut local = *scanner;
        let outcome = self.skip_value(&mut local);
        *scanner = local;
        outcome.map(|()| Raw(scanner.read_since(start)))
    }

    #[inline(always)]
    fn skip_value(&mut self, scanner: &mut Scanner) -> Result<(), Error> {
        let mut innermost = None;
        loop {
            match scanner.peek()? {
                b'"' => _ = scanner.skip_string()?,
                b'{' => {
                    if scanner.enter(Container::Object)? {
                        self.outer.extend(innermost.replace(Container::Object));
                        scanner.skip_key()?;
                        continue;
                    }
                }
                b'[' => {
                    if scanner.enter(Container::List)? {
                        self.outer.extend(innermost.replace(Container::List));
                        continue;
                    }
                }
                first => scanner.skip_literal(first)?,
            }
            // A value has ended. So may the containers around it.
            loop {
                let Some(container) = innermost else { return Ok(()) };
                if scanner.advance(container)? {
                    if container == Container::Object {
                        scanner.skip_key()?;
                    }
                    break;
                }
                innermost = self.outer.pop();
            }
        }
    }
}
