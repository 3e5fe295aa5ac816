//! Draws what each unit of the simulated core does in one ML-KEM-768 encapsulation, as SVG.
//!
//! ```sh
//! cargo run -p kyber-fpga --example timeline -- "$(fpga/sim/build compact)" > docs/fpga-timeline.svg
//! ```

use std::error::Error;
use std::process::Command;
use std::{env, fs};

use getrandom::SysRng;
use kyber_fpga::{Accelerator, MlKem768, Seed, Simulator};

/// Each row is a name, a column of `fpga/sim/kyber_probe.sv`, the digits there that it shows, and a colour.
const ROWS: [(&str, usize, &str, &str); 12] = [
    ("Request", 1, "1", "#777"),
    ("Sponge: H and G", 2, "35c", "#b5651d"),
    ("Sponge: noise", 2, "67", "#b5651d"),
    ("Sponge: matrix", 2, "8", "#b5651d"),
    ("Second sponge", 3, "1", "#b5651d"),
    ("Rejection sampler", 4, "1", "#b5651d"),
    ("Decoder", 5, "1", "#2a6fb0"),
    ("NTT input", 6, "1", "#2a6fb0"),
    ("Multiplier", 7, "1", "#2a6fb0"),
    ("Inverse NTT input", 6, "2", "#2a6fb0"),
    ("Encoder", 8, "1", "#2a6fb0"),
    ("Reply", 9, "1", "#777"),
];

/// One unit of the drawing is one cycle.
const MARGIN: usize = 290;
const ROW_HEIGHT: usize = 48;

fn main() -> Result<(), Box<dyn Error>> {
    let program = env::args_os().nth(1).ok_or("usage: timeline SIMULATION")?;
    let log = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(program);
    command.arg(format!("+activity={}", log.path().display()));

    // The key is fixed, since its matrix decides the timing.
    let key = kyber_simd::kem::<MlKem768>().key_from_seed(&Seed::from_bytes(&[0; 64])?);
    let mut core = Accelerator::new(Simulator::spawn(&mut command)?);
    core.load_encapsulation_key(key.encapsulation_key())?;
    core.encapsulate_with_rng::<MlKem768, _>(&mut SysRng)?;
    drop(core);

    let log = fs::read_to_string(log)?;
    let cycles = log.lines().map(str::as_bytes).skip_while(|cycle| cycle[0] != b'2');
    draw(&cycles.collect::<Vec<_>>());
    Ok(())
}

fn draw(cycles: &[&[u8]]) {
    let is_busy =
        |cycle: &[u8], column: usize, digits: &str| digits.contains(char::from(cycle[column]));
    let is_used = |row: &&(_, _, _, _)| cycles.iter().any(|cycle| is_busy(cycle, row.1, row.2));
    let rows: Vec<_> = ROWS.iter().filter(is_used).collect();
    let bottom = ROW_HEIGHT * (rows.len() + 1);
    let (width, height) = (MARGIN + cycles.len() + 50, bottom + ROW_HEIGHT);
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#);
    println!(
        r#"font-family="sans-serif" font-size="26"><rect width="100%" height="100%" fill="white"/>"#
    );

    for tick in (0..cycles.len()).step_by(200) {
        let (x, y) = (MARGIN + tick, bottom + 30);
        println!(r##"<path d="M{x} {ROW_HEIGHT}V{bottom}" stroke="#ddd" stroke-width="2"/>"##);
        println!(r#"<text x="{x}" y="{y}" text-anchor="middle">{tick}</text>"#);
    }
    let encaps = MARGIN + cycles.iter().take_while(|cycle| cycle[0] == b'2').count();
    println!(
        r#"<text x="{MARGIN}" y="32">LOAD_EK</text><text x="{}" y="32">ENCAPS</text>"#,
        encaps + 8
    );
    println!(r#"<path d="M{encaps} 10V{bottom}" stroke="black" stroke-width="2"/>"#);
    println!(r#"<text x="10" y="{}">Cycle</text>"#, bottom + 30);

    for (i, &&(name, column, digits, colour)) in rows.iter().enumerate() {
        let (mut x, y, mut bars) = (MARGIN, ROW_HEIGHT * (i + 1) + ROW_HEIGHT / 2, String::new());
        let busy: Vec<_> = cycles.iter().map(|cycle| is_busy(cycle, column, digits)).collect();
        for run in busy.chunk_by(bool::eq) {
            if run[0] {
                bars += &format!("M{x} {y}h{}", run.len());
            }
            x += run.len();
        }
        println!(r#"<text x="10" y="{}">{name}</text>"#, y + 9);
        println!(r#"<path d="{bars}" stroke="{colour}" stroke-width="30"/>"#);
    }
    println!("</svg>");
}
