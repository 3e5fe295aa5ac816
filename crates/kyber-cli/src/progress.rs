//! A progress bar, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Unit {
    Records,
    Bytes,
}

pub struct Progress {
    unit: Unit,
    /// When the bar is to appear, if at all.
    show_at: Option<Instant>,
    bar: Option<ProgressBar>,
    estimate: Option<u64>,
    done: u64,
}

impl Progress {
    /// Records that scroll by on the terminal show progress themselves, and would tear the bar.
    pub fn new(unit: Unit, estimate: Option<u64>, prints_to_terminal: bool) -> Self {
        let is_wanted = io::stderr().is_terminal() && !prints_to_terminal;
        Self {
            unit,
            show_at: is_wanted.then(|| Instant::now() + PATIENCE),
            bar: None,
            estimate,
            done: 0,
        }
    }

    pub fn advance(&mut self, count: usize) {
        self.done += count as u64;
        if self.show_at.take_if(|time| *time <= Instant::now()).is_some() {
            let done = match self.unit {
                Unit::Records => "{human_pos} records",
                Unit::Bytes => "{decimal_bytes}",
            };
            let (bar, template) = match self.estimate {
                Some(total) => (
                    ProgressBar::new(total),
                    ["{wide_bar} {percent}%  ", done, ", {eta} left"].concat(),
                ),
                None => (ProgressBar::no_length(), ["{spinner} ", done].concat()),
            };
            let style = ProgressStyle::with_template(&template).expect("the templates are valid");
            let bar = bar.with_style(style).with_position(self.done);
            bar.reset_eta();
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }
}
