//! Reads the machine code that `nvdisasm` prints for sm_90.

use std::collections::HashMap;

use crate::Result;

// All registers share one numbering. The last of each kind is a constant: zero, or for a predicate, true.
pub const RZ: usize = 255;
pub const PT: usize = RZ + 8;
pub const URZ: usize = PT + 64;
pub const UPT: usize = URZ + 8;

pub struct Listing {
    pub kernels: HashMap<String, Vec<Instruction>>,
    /// The program's own constants, which are bank 3.
    pub constants: Vec<u8>,
}

pub struct Instruction {
    pub guard: Operand,
    /// Such as `IMAD`. One for the uniform registers does the same as its twin, so its `U` is dropped.
    pub name: String,
    /// Such as `WIDE` and `U32`.
    pub modifiers: Vec<String>,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    /// With its sign: a space, `-`, `~` or `!`.
    Register(usize, char),
    Number(u32),
    /// The sum of the terms, in a bank of constants or else in the instruction's own kind of memory.
    Address {
        bank: Option<u32>,
        terms: Vec<Operand>,
    },
    /// The index of an instruction.
    Label(usize),
    /// Such as `SR_TID.X`.
    Special(String),
}

impl Listing {
    pub fn parse(text: &str) -> Result<Self> {
        let mut listing = Self { kernels: HashMap::new(), constants: Vec::new() };
        for section in text.split("\n//--------------------- ") {
            let name = section.split_whitespace().next().unwrap_or_default();
            if let Some(kernel) = name.strip_prefix(".text.") {
                listing.kernels.insert(kernel.to_owned(), parse_kernel(section)?);
            } else if name == ".nv.constant3" {
                let rows = section.lines().filter_map(|line| Some(line.split_once(".byte")?.1));
                for byte in rows.flat_map(|row| row.split(',')) {
                    listing.constants.push(number(byte.trim())? as u8);
                }
            }
        }
        Ok(listing)
    }
}

fn parse_kernel(section: &str) -> Result<Vec<Instruction>> {
    let (mut texts, mut labels) = (Vec::new(), HashMap::new());
    for line in section.lines().map(str::trim) {
        if let Some(label) = line.strip_suffix(':') {
            labels.insert(label, texts.len());
        } else if let Some((_address, text)) =
            line.strip_suffix(';').and_then(|line| line.split_once("*/"))
        {
            texts.push(text.trim());
        }
    }
    let parse =
        |text| instruction(text, &labels).map_err(|error| format!("{text}: {error}").into());
    texts.into_iter().map(parse).collect()
}

fn instruction(text: &str, labels: &HashMap<&str, usize>) -> Result<Instruction> {
    let guarded = text.strip_prefix('@').and_then(|text| text.split_once(' '));
    let (guard, text) = guarded.unwrap_or(("PT", text));
    let (opcode, operands) = text.split_once(' ').unwrap_or((text, ""));
    let mut parts = opcode.trim_start_matches('U').split('.').map(str::to_owned);
    let operands = operands.split_terminator(',').map(|text| operand(text.trim(), labels));
    Ok(Instruction {
        guard: operand(guard, labels)?,
        name: parts.next().unwrap_or_default(),
        modifiers: parts.collect(),
        operands: operands.collect::<Result<_>>()?,
    })
}

fn operand(text: &str, labels: &HashMap<&str, usize>) -> Result<Operand> {
    if let Some(label) = text.strip_prefix("`(") {
        return Ok(Operand::Label(
            *labels.get(label.trim_end_matches(')')).ok_or("no such label")?,
        ));
    }
    if let Some((prefix, sum)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
        let bank = prefix.strip_prefix("c[").map(|bank| number(bank.trim_end_matches(']')));
        let terms = sum.split('+').map(|term| operand(term, labels)).collect::<Result<_>>()?;
        return Ok(Operand::Address { bank: bank.transpose()?, terms });
    }
    if text.contains("0x") {
        return number(text).map(Operand::Number);
    }
    // The simulator's addresses fit in the low register of a pair, and `reuse` is only a hint.
    let bare =
        text.trim_start_matches(['-', '~', '!']).trim_end_matches(".reuse").trim_end_matches(".64");
    let sign = text.chars().next().filter(|sign| !sign.is_alphabetic()).unwrap_or(' ');
    for (prefix, first, last) in
        [("R", 0, RZ), ("P", RZ + 1, PT), ("UR", PT + 1, URZ), ("UP", URZ + 1, UPT)]
    {
        match bare.strip_prefix(prefix) {
            Some("Z" | "T") => return Ok(Operand::Register(last, sign)),
            Some(index) => return Ok(Operand::Register(first + index.parse::<usize>()?, sign)),
            None => {}
        }
    }
    Ok(Operand::Special(text.to_owned()))
}

fn number(text: &str) -> Result<u32> {
    Ok(i64::from_str_radix(&text.replace("0x", ""), 16)? as u32)
}
