//! The interface, on the first OpenCL device. Every test here is ignored unless asked for, and then fails if
//! there is no device. `checks/gpu/run` runs them, and also gives the device to the workspace's conformance tests.

#[cfg(feature = "bench")]
mod bench;
mod interface;
