//! Summarises runs of `peers --json`, which it reads from standard input. `benches/ratios` calls it.
//!
//! ```text
//! cargo bench --features plots --bench chart -- CHART.svg < RESULTS
//! ```
//!
//! It prints each row's median ratio and best time, and draws the first algorithm and backend.

use std::{env, error::Error, io};

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One row in one run.
struct Run {
    /// The algorithm and the backend.
    subject: String,
    row: String,
    microseconds: f64,
    peer: String,
    ratio: f64,
}

impl Run {
    fn parse(line: &str) -> Result<Self> {
        let object: Value = serde_json::from_str(line)?;
        let text = |field: &str| object[field].as_str().ok_or(format!("no {field} in {line}"));
        let number = |field: &str| object[field].as_f64().ok_or(format!("no {field} in {line}"));
        Ok(Self {
            subject: format!("{} on {}", text("algorithm")?, text("backend")?),
            row: text("row")?.into(),
            microseconds: number("microseconds")?,
            peer: text("fastest_peer")?.into(),
            ratio: number("ratio")?,
        })
    }

    fn repeats(&self, other: &Self) -> bool {
        self.subject == other.subject && self.row == other.row
    }
}

fn main() -> Result<()> {
    let path =
        env::args().find(|word| word.ends_with(".svg")).ok_or("name an SVG file to write")?;
    let mut rows: Vec<Vec<Run>> = Vec::new();
    for line in io::stdin().lines() {
        let run = Run::parse(&line?)?;
        match rows.iter_mut().find(|runs| runs[0].repeats(&run)) {
            Some(runs) => runs.push(run),
            None => rows.push(vec![run]),
        }
    }

    let mut medians = Vec::new();
    for runs in &mut rows {
        runs.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        let median = &runs[(runs.len() - 1) / 2];
        let Run { subject, row, peer, ratio, .. } = median;
        // Noise changes the times far more than the ratios, and only ever adds to them.
        let microseconds = runs.iter().map(|run| run.microseconds).fold(f64::MAX, f64::min);
        let (lowest, highest) = (runs[0].ratio, runs[runs.len() - 1].ratio);
        println!(
            "{subject:22} {row:22} {microseconds:6.2} µs {ratio:5.2}× {peer:22} ({lowest:.2} to {highest:.2})"
        );
        medians.push(median);
    }
    let subject = &medians.first().ok_or("no results on standard input")?.subject;
    medians.retain(|run| run.subject == *subject);
    draw(&path, subject, &medians)
}

/// A bar for each row, with a line where the peer is.
fn draw(path: &str, subject: &str, runs: &[&Run]) -> Result<()> {
    const WIDTH: i32 = 760;
    const ROW_HEIGHT: i32 = 26;
    /// The margins around the bars, for the title, the rows' names and the figures.
    const TOP: i32 = 50;
    const LEFT: i32 = 240;
    const RIGHT: i32 = 210;

    let bottom = TOP + ROW_HEIGHT * i32::try_from(runs.len())?;
    let area = SVGBackend::new(path, (WIDTH as u32, bottom as u32 + 32)).into_drawing_area();
    area.fill(&WHITE)?;
    let write = |text: &str, size: i32, side: HPos, place: (i32, i32)| {
        let style = TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center));
        area.draw_text(text, &style, place)
    };
    let highest = runs.iter().map(|run| run.ratio).fold(1.0, f64::max);
    let x = |ratio: f64| LEFT + (f64::from(WIDTH - LEFT - RIGHT) * ratio / highest) as i32;

    let title = format!("{subject}: speed as a multiple of the fastest other crate's");
    write(&title, 20, HPos::Center, (WIDTH / 2, TOP / 2))?;
    for (run, y) in runs.iter().zip((TOP + ROW_HEIGHT / 2..).step_by(ROW_HEIGHT as usize)) {
        let (job, mode, colour) = match run.row.strip_prefix("batch-") {
            Some(job) => (job, "batch: ", RGBColor(213, 94, 0)),
            None => (&run.row[..], "", RGBColor(0, 114, 178)),
        };
        let name = format!("{mode}{}", job.replace("-prepared", ", prepared key"));
        write(&name, 17, HPos::Right, (LEFT - 10, y))?;
        area.draw(&Rectangle::new([(LEFT, y - 9), (x(run.ratio), y + 9)], colour.filled()))?;
        let figures = format!("{:.1}× {}", run.ratio, run.peer);
        write(&figures, 17, HPos::Left, (x(run.ratio) + 8, y))?;
    }
    area.draw(&PathElement::new([(x(1.0), TOP), (x(1.0), bottom + 4)], BLACK))?;
    write("that crate", 15, HPos::Center, (x(1.0), bottom + 16))?;
    Ok(area.present()?)
}
