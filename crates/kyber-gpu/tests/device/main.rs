//! The interface, on the first OpenCL device. A test that needs it is ignored unless asked for, and then
//! fails if there is none. `checks/gpu/run` runs them, and also gives the device to the workspace's conformance tests.

#[cfg(feature = "bench")]
mod bench;
#[cfg(target_os = "linux")]
mod drivers;
mod flat;
mod interface;
