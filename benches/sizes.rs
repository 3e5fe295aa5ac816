//! The time per operation of a batch against its size, beside a loop over the single operations.
//!
//! ```text
//! cargo bench --features plots --bench sizes -- [ALGORITHM] [BACKEND] [PLOT.svg]
//! ```
//!
//! It prints the batch's time over the loop's for every count up to two groups, which is where
//! `BreakEven` comes from. With a file name it goes on to 65,536, and plots that.

use std::hint::black_box;
use std::{env, error::Error};

use kyber_batch::{Algorithm, Backend, Batch, Kem, ParameterSet};
use kyber_workspace::timing::{interleave, microseconds};
use kyber_workspace::{Stream, with_parameter_set};
use plotters::prelude::*;

const JOBS: [&str; 5] = ["keygen", "encaps", "decaps", "encaps, one key", "decaps, one key"];

/// Larger batches cycle through this many inputs.
const DISTINCT: usize = 256;

/// A shared machine is slow for seconds at a time, so each point is the best of this many sweeps.
const PASSES: usize = 7;

/// A count, and for each job the microseconds per operation of the batch and of the loop.
type Point = (usize, [[f64; 2]; 5]);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut algorithm, mut plot_path) = (Algorithm::MlKem768, None);
    let mut backend = kyber_batch::backends().next().ok_or("no backend")?;
    for word in env::args().skip(1).filter(|word| word != "--bench") {
        match kyber_batch::backends().find(|backend| backend.name() == word) {
            Some(named) => backend = named,
            None if word.ends_with(".svg") => plot_path = Some(word),
            None => {
                algorithm = word.parse().map_err(|_| {
                    let backends: Vec<_> =
                        kyber_batch::backends().map(|backend| backend.name()).collect();
                    format!(
                        "'{word}' is no algorithm, SVG file or backend; this CPU has {}",
                        backends.join(", ")
                    )
                })?;
            }
        }
    }
    let points = with_parameter_set!(algorithm, measure(backend, plot_path.is_some()));
    let title = format!("{algorithm} on {backend}");
    print(&title, &points);
    plot_path.map_or(Ok(()), |path| plot(&path, &title, &points))
}

fn measure<P: ParameterSet>(backend: Backend, goes_on: bool) -> Vec<Point> {
    let (kem, mut batch) = (Kem::<P>::with_backend(backend), Batch::<P>::with_backend(backend));
    let Ok(keys) = batch.generate_with_rng(DISTINCT, &mut Stream::new("sizes"));
    let sent = batch.encapsulate(keys.iter().map(|dk| dk.encapsulation_key())).unwrap();
    let private = kem.prepare_decapsulation_key(&keys[0]);
    let public = kem.prepare_encapsulation_key(private.encapsulation_key());

    let large = (7..=16).map(|power| 1 << power).filter(|_| goes_on);
    let counts = (1..=2 * batch.lanes()).chain(large);
    let mut point = |count: usize| {
        let rounds = (1000 / count).clamp(1, 100);
        let times = std::array::from_fn(|job| {
            let times = interleave(2, rounds, |contender, round| {
                let indices = || (0..count).map(|i| (round * count + i) % DISTINCT);
                let dks = || indices().map(|i| &keys[i]);
                let eks = || dks().map(|dk| dk.encapsulation_key());
                let cs = || indices().map(|i| &sent[i].0);
                let time = microseconds(1, || match (job, contender == 0) {
                    (0, true) => keep(batch.generate(count)),
                    (0, false) => keep_all(indices().map(|_| kem.generate())),
                    (1, true) => keep(batch.encapsulate(eks())),
                    (1, false) => keep_all(eks().map(|ek| kem.encapsulate(ek))),
                    (2, true) => keep(batch.decapsulate(dks().zip(cs()))),
                    (2, false) => keep_all(dks().zip(cs()).map(|(dk, c)| kem.decapsulate(dk, c))),
                    (3, true) => keep(batch.encapsulate_prepared(&public, count)),
                    (3, false) => keep_all(indices().map(|_| public.encapsulate())),
                    (_, true) => keep(batch.decapsulate_prepared(&private, cs())),
                    (_, false) => keep_all(cs().map(|c| private.decapsulate(c))),
                });
                time / count as f64
            });
            [times[0], times[1]]
        });
        (count, times)
    };
    let mut points: Vec<Point> = counts.clone().map(&mut point).collect();
    for _ in 1..PASSES {
        for ((_, best), (_, times)) in points.iter_mut().zip(counts.clone().map(&mut point)) {
            for (best, time) in best.as_flattened_mut().iter_mut().zip(times.as_flattened()) {
                *best = best.min(*time);
            }
        }
    }
    points
}

fn print(title: &str, points: &[Point]) {
    println!("{title}: µs per operation in a batch, and that over the loop's");
    println!("{:>6}{}", "count", JOBS.map(|job| format!("{job:>17}")).concat());
    for (count, times) in points {
        let cells = times.map(|[batch, looped]| format!("{batch:>11.2}{:>6.2}", batch / looped));
        println!("{count:>6}{}", cells.concat());
    }
}

fn keep<T>(results: T) {
    black_box(&results);
}

/// The loop collects its results too, as a caller who could use a batch would.
fn keep_all<T>(results: impl Iterator<Item = T>) {
    keep(results.collect::<Vec<T>>());
}

fn plot(path: &str, title: &str, points: &[Point]) -> Result<(), Box<dyn Error>> {
    const COLOURS: [RGBColor; 5] = [
        RGBColor(0, 114, 178),
        RGBColor(213, 94, 0),
        RGBColor(0, 158, 115),
        RGBColor(204, 121, 167),
        RGBColor(90, 90, 90),
    ];
    let slowest =
        points.iter().flat_map(|(_, times)| times.map(|[batch, _]| batch)).fold(0.0, f64::max);
    let area = SVGBackend::new(path, (760, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 18))
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(45)
        .build_cartesian_2d((1.0..65_536.0).log_scale().base(2.0), 0.0..1.1 * slowest)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_label_formatter(&|count| format!("{count:.0}"))
        .x_desc("operations in the call")
        .y_desc("µs per operation")
        .draw()?;
    for (job, (name, colour)) in JOBS.into_iter().zip(COLOURS).enumerate() {
        let line = points.iter().map(|(count, times)| (*count as f64, times[job][0]));
        let style = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(line, style))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperMiddle)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
