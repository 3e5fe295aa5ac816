//! Counts the FPGA core's resources from Yosys's `stat` of the flattened netlist, and reads its delay from `sta`.

use crate::Result;

/// The paper counts a DSP slice as this many LUTs.
const LUTS_PER_DSP: u64 = 288;

const MAX_PICOSECONDS: u64 = 3500;

#[derive(Default)]
struct Size {
    logic: u64,
    memory: u64,
    flip_flops: u64,
    dsps: u64,
}

/// Every cell must be known, so block RAM is refused, and nothing goes uncounted.
fn count(report: &str) -> Result<Size> {
    let mut size = Size::default();
    let cells = report.lines().skip_while(|line| !line.ends_with(" cells")).skip(1);
    for line in cells.take_while(|line| !line.trim().is_empty()) {
        let (number, cell) = line.trim().split_once(' ').ok_or("a cell without a count")?;
        let number: u64 = number.parse()?;
        match cell.trim() {
            "INV" | "LUT1" | "LUT2" | "LUT3" | "LUT4" | "LUT5" | "LUT6" => size.logic += number,
            "SRL16E" | "SRLC32E" => size.memory += number,
            "RAM32M" | "RAM64M" => size.memory += 4 * number,
            "FDRE" | "FDSE" => size.flip_flops += number,
            "DSP48E1" => size.dsps += number,
            "BUFG" | "CARRY4" | "$scopeinfo" => {}
            other => return Err(format!("the netlist has {number} of {other}").into()),
        }
    }
    if size.logic == 0 || size.flip_flops == 0 {
        return Err("the report lists no logic".into());
    }
    Ok(size)
}

pub fn judge(build: &str, cells: &str, timing: &str) -> Result<String> {
    let Size { logic, memory, flip_flops, dsps } = count(cells)?;
    let (luts, area) = (logic + memory, logic + memory + LUTS_PER_DSP * dsps);
    let latest = timing.lines().find_map(|line| line.strip_prefix("Latest arrival time"));
    let latest = latest.and_then(|line| line.strip_suffix(':')?.rsplit(' ').next());
    let picoseconds: u64 = latest.ok_or("the timing report has no arrival time")?.parse()?;

    let report = format!(
        "{build}: {luts} LUTs, of which {memory} are memory or shift registers; {flip_flops} flip-flops; \
         {dsps} DSP slices; {picoseconds} ps"
    );
    let fits = match build {
        "compact" => luts <= 16_926 && flip_flops <= 13_526 && dsps <= 2,
        "fast" => area <= 27_500,
        "sealed" => dsps > 0,
        _ => return Err(format!("there is no build {build}").into()),
    };
    if !fits || picoseconds > MAX_PICOSECONDS {
        return Err(format!("beyond its limits: {report}").into());
    }
    Ok(report)
}

#[cfg(test)]
mod tests {
    use super::judge;

    const TIMING: &str = "Latest arrival time in 'kyber_accel' is 3500:\n";

    fn cells(extra: &str) -> String {
        format!("  9 wires\n  9 cells\n  16900   LUT6\n  6   RAM64M\n  13526   FDRE\n{extra}\n")
    }

    #[test]
    fn each_limit_is_exact() {
        assert!(judge("compact", &cells("  2   INV\n  2   DSP48E1"), TIMING).is_ok());
        for extra in ["  3   INV", "  3   SRL16E", "  1   FDSE", "  3   DSP48E1", "  1   RAMB18E1"]
        {
            assert!(judge("compact", &cells(extra), TIMING).is_err(), "{extra}");
        }
        assert!(judge("fast", &cells("  36   DSP48E1"), TIMING).is_ok());
        assert!(judge("fast", &cells("  37   DSP48E1"), TIMING).is_err());
        assert!(judge("fast", &cells(""), &TIMING.replace("3500", "3501")).is_err());
        assert!(judge("sealed", &cells(""), TIMING).is_err());
    }

    #[test]
    fn empty_reports_fail() {
        assert!(judge("fast", "", TIMING).is_err());
        assert!(judge("fast", &cells(""), "").is_err());
    }
}
