//! A progress bar, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    /// When the bar is to appear, if at all.
    show_at: Option<Instant>,
    bar: Option<ProgressBar>,
    estimate: Option<u64>,
    done: u64,
}

impl Progress {
    /// Records that scroll by on the terminal show progress themselves, and would tear the bar.
    pub fn new(estimate: Option<u64>, prints_to_terminal: bool) -> Self {
        let is_wanted = io::stderr().is_terminal() && !prints_to_terminal;
        Self { show_at: is_wanted.then(|| Instant::now() + PATIENCE), bar: None, estimate, done: 0 }
    }

    pub fn advance(&mut self, records: usize) {
        self.done += records as u64;
        if self.show_at.take_if(|time| *time <= Instant::now()).is_some() {
            let (bar, template) = match self.estimate {
                Some(total) => (
                    ProgressBar::new(total),
                    "{wide_bar} {percent}%  {human_pos} records, {eta} left",
                ),
                None => (ProgressBar::no_length(), "{spinner} {human_pos} records"),
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = bar.with_style(style).with_position(self.done);
            bar.reset_eta();
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }
}
