//! Stands in for `opencl.rs`.

use crate::engine::Engines;
use crate::read::{Lattice, Problem, Result};

#[derive(Clone, Copy)]
pub enum Gpu {}

impl Gpu {
    pub fn all() -> Vec<Self> {
        Vec::new()
    }

    pub fn best() -> Result<Self> {
        Self::numbered(0)
    }

    pub fn numbered(_number: usize) -> Result<Self> {
        Err(Problem::new("this `kyber` was built without GPU support")
            .remedy("build it with `--features gpu`, or leave out --backend"))
    }

    pub fn name(self) -> String {
        match self {}
    }

    pub fn description(self) -> String {
        match self {}
    }

    pub fn to_json(self) -> String {
        match self {}
    }

    pub fn settled<P: Lattice>(self) -> Result<Self> {
        match self {}
    }

    pub fn engines<P: Lattice>(self) -> Result<Engines<P>> {
        match self {}
    }
}
