//! Columns of text, in as many blocks as it takes to fit a narrow screen.

use super::{Line, Role};

const WIDTH: usize = 72;
const GAP: &str = "   ";

pub struct Column {
    pub heading: String,
    pub cells: Vec<Line>,
}

impl Column {
    fn width(&self) -> usize {
        // One long cell would otherwise pad every line.
        let widths = self.cells.iter().map(Line::width).chain([Line::plain(&self.heading).width()]);
        widths.max().unwrap_or(0).min(WIDTH)
    }
}

/// Each block repeats `names`, which has one for each cell of a column.
pub fn lines(names: &[String], columns: Vec<Column>) -> Vec<Line> {
    let names = Column { heading: String::new(), cells: names.iter().map(Line::plain).collect() };
    let (mut blocks, mut used) = (Vec::<Vec<&Column>>::new(), 0);
    for column in &columns {
        used += GAP.len() + column.width();
        match blocks.last_mut() {
            Some(block) if used <= WIDTH => block.push(column),
            _ => {
                blocks.push(vec![&names, column]);
                used = names.width() + GAP.len() + column.width();
            }
        }
    }
    blocks.iter().flat_map(|block| of_block(block)).collect()
}

fn of_block(columns: &[&Column]) -> Vec<Line> {
    let mut lines = vec![Line::default(); 1 + columns[0].cells.len()];
    let mut start = 0;
    for column in columns {
        let heading = Line::of(Role::Heading, &column.heading);
        for (line, cell) in lines.iter_mut().zip([&heading].into_iter().chain(&column.cells)) {
            let before = if start > 0 { std::mem::take(line).and(GAP) } else { Line::default() };
            *line = before.padded(start).hanging().then(cell.clone());
        }
        start += column.width() + GAP.len();
    }
    lines
}
