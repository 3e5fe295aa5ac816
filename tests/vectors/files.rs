//! Reading the vector files.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

/// The `name = value` lines of one case.
pub type Record = HashMap<String, String>;

pub fn read(name: &str) -> String {
    let folder = env::var_os("KYBER_VECTORS").expect("KYBER_VECTORS must name the vectors' folder");
    let path = Path::new(&folder).join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn json(name: &str) -> Value {
    serde_json::from_str(&read(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The records of a file, each of which starts with the field `first`.
pub fn records(name: &str, first: &str) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    for (field, value) in read(name).lines().filter_map(|line| line.split_once(" = ")) {
        if field == first {
            records.push(Record::new());
        }
        records.last_mut().expect("a first field").insert(field.into(), value.into());
    }
    records
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

pub fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

/// Decodes into a vector or an array.
pub fn unhex<T: TryFrom<Vec<u8>>>(text: &str) -> T {
    hex::decode(text).expect("hexadecimal").try_into().ok().expect("the right length")
}
