//! Cuts QEMU's execution trace into jobs.
//!
//! With `QEMU_LOG=nochain,exec`, QEMU prints a line for each block of instructions that it runs:
//!
//! ```text
//! Trace 0: 0x7f2c58000100 [0000000000000000/0000005500012340/00000001/00000000] function
//! ```
//!
//! The brackets hold the block's address in the guest. The program calls `MARK` before and after each job.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufRead;

use crate::Result;

const MARK: &str = "kyber_costs_mark";

/// The blocks that one job ran.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// How many there were. When QEMU single-steps, each is one instruction.
    pub blocks: u64,
    /// A hash of their addresses, in order.
    pub digest: u64,
}

/// Returns the path of each job. A trace has millions of lines, so they are not kept.
pub fn paths(trace: impl BufRead) -> Result<Vec<Path>> {
    let jobs = fold_jobs(trace, |(blocks, hasher): &mut (u64, DefaultHasher), address| {
        *blocks += 1;
        address.hash(hasher);
        Ok(())
    })?;
    Ok(jobs.into_iter().map(|(blocks, hasher)| Path { blocks, digest: hasher.finish() }).collect())
}

/// Returns the addresses of each job's blocks.
pub fn addresses(trace: impl BufRead) -> Result<Vec<Vec<u64>>> {
    fold_jobs(trace, |addresses: &mut Vec<u64>, fields| {
        let address = fields.split('/').nth(1).ok_or("a block has no address")?;
        addresses.push(u64::from_str_radix(address, 16)?);
        Ok(())
    })
}

/// Makes a `T` of each job, by giving `add` what is between the brackets of each of its blocks.
fn fold_jobs<T: Default>(
    mut trace: impl BufRead,
    add: impl Fn(&mut T, &str) -> Result<()>,
) -> Result<Vec<T>> {
    let (mut jobs, mut job) = (Vec::new(), None);
    let mut was_in_mark = false;
    let mut line = String::new();
    while trace.read_line(&mut line)? > 0 {
        let (address, function) =
            block(&line).ok_or_else(|| format!("not a line of a trace: {line}"))?;
        let is_in_mark = function == MARK;
        // One call of the mark may take several blocks, and only its first one starts or ends a job.
        if is_in_mark && !was_in_mark {
            match job.take() {
                Some(ended) => jobs.push(ended),
                None => job = Some(T::default()),
            }
        } else if !is_in_mark && let Some(job) = &mut job {
            add(job, address)?;
        }
        was_in_mark = is_in_mark;
        line.clear();
    }
    if job.is_some() {
        return Err("the trace ends inside a job".into());
    }
    Ok(jobs)
}

fn block(line: &str) -> Option<(&str, &str)> {
    let (address, function) = line.strip_prefix("Trace ")?.split_once('[')?.1.split_once(']')?;
    Some((address, function.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    /// The paths in a trace with one block for each letter, where `|` is a block of the mark.
    fn paths_of(blocks: &str) -> Result<Vec<Path>> {
        let line = |(i, block): (usize, char)| {
            let function = if block == '|' { MARK } else { "" };
            format!("Trace 0: {i:#x} [00/{:08x}/01/00] {function}\n", block as u32)
        };
        paths(blocks.chars().enumerate().map(line).collect::<String>().as_bytes())
    }

    #[test]
    fn only_the_blocks_between_marks_count() {
        let paths = paths_of("x||abc||yz|abc|x").unwrap();
        assert_eq!(paths.iter().map(|path| path.blocks).collect::<Vec<_>>(), [3, 3]);
        assert_eq!(paths[0], paths[1]);
    }

    #[test]
    fn another_block_or_order_is_another_path() {
        let paths = paths_of("|abc|x|abd|x|acb|").unwrap();
        assert_ne!(paths[0], paths[1]);
        assert_ne!(paths[0], paths[2]);
    }

    #[test]
    fn a_broken_trace_fails() {
        assert_fails(paths_of("|abc|x|ab"), "ends inside a job");
        assert_fails(paths(&b"qemu: uncaught target signal 4\n"[..]), "not a line of a trace");
    }
}
