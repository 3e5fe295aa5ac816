//! The tests of wiping for the parts that bring other crates. `checks/profiles/run` runs them.

mod hybrid;
mod parsers;
mod secrets;
mod stack;
