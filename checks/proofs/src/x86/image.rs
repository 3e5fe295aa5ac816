//! A position-independent ELF file, loaded and relocated.

use std::error::Error;

use iced_x86::{Decoder, DecoderOptions, Instruction};
use object::elf::{
    PF_W, R_X86_64_DTPMOD64, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT, R_X86_64_RELATIVE,
};
use object::{Object, ObjectSegment, ObjectSymbol, ObjectSymbolTable};
use object::{RelocationFlags, RelocationTarget, SegmentFlags};

use crate::refusal::refuse;

/// The address of the file's first byte.
pub const BASE: u64 = 1 << 32;

/// Import i has this address plus i.
const IMPORTS: u64 = 0x1000;

pub struct Image {
    /// The bytes from [`BASE`] that are never written, and the others, which follow them.
    pub constants: Vec<u8>,
    pub variables: Vec<u8>,
    imports: Vec<String>,
    /// In the order of their addresses.
    symbols: Vec<(u64, String)>,
}

impl Image {
    pub fn load(file: &[u8]) -> Result<Self, Box<dyn Error>> {
        let elf = object::File::parse(file)?;
        let end = elf.segments().map(|segment| segment.address() + segment.size()).max();
        let mut bytes = vec![0; end.ok_or("the file has no segments")? as usize];
        let mut first_variable = bytes.len();
        for segment in elf.segments() {
            let (start, data) = (segment.address() as usize, segment.data()?);
            bytes[start..][..data.len()].copy_from_slice(data);
            if matches!(segment.flags(), SegmentFlags::Elf { p_flags, .. } if p_flags.contains(PF_W))
            {
                first_variable = first_variable.min(start);
            }
        }

        let mut imports = Vec::new();
        for (place, relocation) in elf.dynamic_relocations().into_iter().flatten() {
            let RelocationFlags::Elf { r_type } = relocation.flags() else { unreachable!() };
            let address = match (r_type, relocation.target(), elf.dynamic_symbol_table()) {
                (R_X86_64_RELATIVE, ..) => BASE.strict_add_signed(relocation.addend()),
                (
                    R_X86_64_GLOB_DAT | R_X86_64_JUMP_SLOT,
                    RelocationTarget::Symbol(i),
                    Some(table),
                ) => {
                    imports.push(table.symbol_by_index(i)?.name()?.to_owned());
                    IMPORTS + imports.len() as u64 - 1
                }
                // Only `__tls_get_addr` reads this, and there is no model of that.
                (R_X86_64_DTPMOD64, ..) => continue,
                _ => return Err(format!("the file has a relocation of type {r_type:?}").into()),
            };
            bytes[place as usize..][..8].copy_from_slice(&address.to_le_bytes());
        }

        let mut symbols = Vec::new();
        for symbol in elf.symbols().filter(ObjectSymbol::is_definition) {
            let name = format!("{:#}", rustc_demangle::demangle(symbol.name()?));
            symbols.push((BASE + symbol.address(), name));
        }
        symbols.sort();
        let variables = bytes.split_off(first_variable);
        Ok(Self { constants: bytes, variables, imports, symbols })
    }

    pub fn symbol(&self, name: &str) -> u64 {
        let found = self.symbols.iter().find(|(_, found)| found == name);
        found.unwrap_or_else(|| refuse(format!("the file has no symbol {name}"))).0
    }

    pub fn function_at(&self, address: u64) -> &str {
        let before = self.symbols.partition_point(|&(start, _)| start <= address);
        self.symbols[..before].last().map_or("", |(_, name)| name)
    }

    pub fn import_at(&self, address: u64) -> Option<&str> {
        self.imports.get(address.wrapping_sub(IMPORTS) as usize).map(String::as_str)
    }

    /// Code is among the constants, so it cannot change. Bytes that are no instruction get no model.
    pub fn decode(&self, address: u64) -> Instruction {
        let code = self.constants.get(address.wrapping_sub(BASE) as usize..);
        let code = code.unwrap_or_else(|| refuse("a jump leaves the code"));
        if self.function_at(address).starts_with("core::panicking::") {
            refuse("the code panics");
        }
        Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode()
    }
}
