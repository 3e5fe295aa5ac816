//! The devices that the stand-in pretends to have.

use std::env;
use std::sync::LazyLock;

/// A device, on a platform of its own.
///
/// `STAND_IN_DEVICES` lists them as `NAME: TRAIT TRAIT; NAME: TRAIT`. Without traits, a device is a discrete GPU
/// with OpenCL 3.0, one compute unit and 48 KiB of local memory.
///
/// | trait | effect |
/// |---|---|
/// | `cpu`, `integrated` | It is another kind of device. |
/// | `units=N`, `local=N` | It has so many compute units, or bytes of local memory. |
/// | `opencl=V` | It has that version. |
/// | `embedded`, `int64` | It has the embedded profile, and that profile's extension for 64-bit integers. |
/// | `mute` | Its driver fails to list it. |
/// | `no-build` | Its compiler fails. |
/// | `wrong` | It runs no kernel, so every answer is wrong. |
/// | `no-clock` | Profiling queries fail. |
/// | `tick=N` | Each chunk's kernels take so many ticks of its clock. |
/// | `lost` | A long launch, which is one beyond the size of the self-test, fails. |
/// | `idle` | A long launch is left out, so that a large card can be posed in little time. |
/// | `together=N` | A long launch of a job fails unless N are queued at once. |
pub struct Pose {
    pub name: String,
    traits: Vec<String>,
}

pub static POSES: LazyLock<Vec<Pose>> = LazyLock::new(|| {
    let pose = |text: &str| {
        let (name, traits) = text.split_once(':').unwrap_or((text, ""));
        Pose {
            name: name.trim().into(),
            traits: traits.split_whitespace().map(Into::into).collect(),
        }
    };
    env::var("STAND_IN_DEVICES").expect("STAND_IN_DEVICES").split(';').map(pose).collect()
});

impl Pose {
    pub fn is(&self, name: &str) -> bool {
        self.traits.iter().any(|other| other == name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.traits.iter().find_map(|other| other.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.text(name).map(|text| text.parse().expect("a number"))
    }

    /// Its answer to `clGetDeviceInfo`, or `None` for the real device's.
    pub fn device_info(&self, question: u32) -> Option<Vec<u8>> {
        let version = self.text("opencl").unwrap_or("3.0");
        let word = |value: u32| value.to_ne_bytes().to_vec();
        let long = |value: u64| value.to_ne_bytes().to_vec();
        Some(match question {
            DEVICE_TYPE => long(if self.is("cpu") { 2 } else { 4 }),
            MAX_COMPUTE_UNITS => word(self.number("units").unwrap_or(1)),
            MAX_MEM_ALLOC_SIZE => long(20 << 30),
            GLOBAL_MEM_SIZE => long(80 << 30),
            LOCAL_MEM_SIZE => long(self.number("local").unwrap_or(48 << 10).into()),
            NAME => c_text(&self.name),
            DRIVER_VERSION => c_text("1.0"),
            PROFILE if self.is("embedded") => c_text("EMBEDDED_PROFILE"),
            VERSION => c_text(&format!("OpenCL {version} Stand-in")),
            EXTENSIONS => c_text(if self.is("int64") { "cl_khr_icd cles_khr_int64" } else { "" }),
            HOST_UNIFIED_MEMORY => word(self.is("integrated").into()),
            OPENCL_C_VERSION => c_text(&format!("OpenCL C {version}")),
            _ => return None,
        })
    }
}

pub fn c_text(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

// The questions of `clGetDeviceInfo`, without their prefix `CL_DEVICE_`.
const DEVICE_TYPE: u32 = 0x1000;
const MAX_COMPUTE_UNITS: u32 = 0x1002;
const MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
const GLOBAL_MEM_SIZE: u32 = 0x101f;
const LOCAL_MEM_SIZE: u32 = 0x1023;
const NAME: u32 = 0x102b;
const DRIVER_VERSION: u32 = 0x102d;
const PROFILE: u32 = 0x102e;
const VERSION: u32 = 0x102f;
const EXTENSIONS: u32 = 0x1030;
const HOST_UNIFIED_MEMORY: u32 = 0x1035;
const OPENCL_C_VERSION: u32 = 0x103d;
