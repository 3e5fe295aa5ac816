//! An OpenCL library that poses as the devices of `pose.rs`, and has the first real device do their work. For Linux.
//!
//! A test names it in `OPENCL_DYLIB_PATH`. It defines only the calls that take a device or that a pose changes.
//! It links to the system's library, where the dynamic loader finds all the others.
//!
//! With `STAND_IN_LOG`, it appends the name and the work-items of each long launch to that file.
//!
//! # Safety
//!
//! Every function has the contract that OpenCL gives to the function of its name.
#![expect(clippy::missing_safety_doc, missing_docs, reason = "OpenCL defines them")]

mod pose;

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, LazyLock, Mutex};
use std::time::Duration;
use std::{env, fs, ptr, slice};

use crate::pose::{POSES, Pose, c_text};

/// Any OpenCL object. A posed platform or device is its place in [`POSES`], plus one.
type Handle = usize;

const SUCCESS: i32 = 0;
const OUT_OF_RESOURCES: i32 = -5;
const PROFILING_INFO_NOT_AVAILABLE: i32 = -7;
const INVALID_VALUE: i32 = -30;
const ALL_DEVICES: u64 = 0xffff_ffff;
const KERNEL_FUNCTION_NAME: u32 = 0x1190;
const PROFILING_COMMAND_END: u32 = 0x1283;

/// More work-items than any launch of the self-test has.
const LONG_LAUNCH: usize = 400;

#[link(name = "libOpenCL.so.1", kind = "dylib", modifiers = "+verbatim")]
unsafe extern "C" {
    fn clGetKernelInfo(kernel: Handle, what: u32, room: usize, to: *mut u8, len: *mut usize)
    -> i32;
    fn clEnqueueMarker(queue: Handle, event: *mut Handle) -> i32;
}

unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// The system's function that `ours` stands in for.
///
/// # Safety
///
/// `F` is a pointer to a function with the signature of `name`.
unsafe fn real<F>(name: &CStr, _ours: F) -> F {
    const RTLD_NOW: i32 = 2;
    // SAFETY: both names end in a zero, and the caller vouches for the type.
    unsafe {
        let function = dlsym(dlopen(c"libOpenCL.so.1".as_ptr(), RTLD_NOW), name.as_ptr());
        assert!(!function.is_null(), "the system has no {name:?}");
        std::mem::transmute_copy(&function)
    }
}

/// Calls the system's function of the same name as one of ours. A function cannot take a list of any arguments.
macro_rules! forward {
    ($function:ident($($argument:expr),*)) => {{
        let name = CStr::from_bytes_with_nul(concat!(stringify!($function), "\0").as_bytes()).unwrap();
        let ours: unsafe extern "C" fn($(forward!(@any $argument)),*) -> _ = $function;
        real(name, ours)($($argument),*)
    }};
    (@any $argument:expr) => { _ };
}

static REAL_DEVICE: LazyLock<Handle> = LazyLock::new(|| {
    let (mut platform, mut device) = (0, 0);
    // SAFETY: there is room for the one handle that each call is asked for.
    unsafe {
        forward!(clGetPlatformIDs(1, &raw mut platform, ptr::null_mut()));
        forward!(clGetDeviceIDs(platform, ALL_DEVICES, 1, &raw mut device, ptr::null_mut()));
    }
    assert_ne!(device, 0, "the stand-in needs a real OpenCL device");
    device
});

/// The device of the latest context. The tests use one device at a time.
static OPENED: AtomicUsize = AtomicUsize::new(0);

fn pose_of(handle: Handle) -> &'static Pose {
    &POSES[handle - 1]
}

fn opened() -> &'static Pose {
    pose_of(OPENED.load(Ordering::Relaxed))
}

/// Answers a query in OpenCL's way, where either pointer may be null.
///
/// # Safety
///
/// `to` has room for `items`, and `len` can be written.
unsafe fn answer<T: Copy, N: TryFrom<usize>>(items: &[T], to: *mut T, len: *mut N) -> i32 {
    // SAFETY: the caller vouches for each pointer that is not null.
    unsafe {
        if !to.is_null() {
            to.copy_from(items.as_ptr(), items.len());
        }
        if let (Some(len), Ok(count)) = (len.as_mut(), N::try_from(items.len())) {
            *len = count;
        }
    }
    SUCCESS
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetPlatformIDs(_room: u32, to: *mut Handle, len: *mut u32) -> i32 {
    // SAFETY: the caller has asked for the number first.
    unsafe { answer(&Vec::from_iter(1..=POSES.len()), to, len) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetPlatformInfo(
    platform: Handle,
    _what: u32,
    _room: usize,
    to: *mut u8,
    len: *mut usize,
) -> i32 {
    // SAFETY: the caller has asked for the length first, and asks only for the name.
    unsafe { answer(&c_text(&format!("Driver of {}", pose_of(platform).name)), to, len) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetDeviceIDs(
    platform: Handle,
    _kind: u64,
    _room: u32,
    to: *mut Handle,
    len: *mut u32,
) -> i32 {
    if pose_of(platform).is("mute") {
        return INVALID_VALUE;
    }
    // SAFETY: the caller has asked for the number first.
    unsafe { answer(&[platform], to, len) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetDeviceInfo(
    device: Handle,
    what: u32,
    room: usize,
    to: *mut u8,
    len: *mut usize,
) -> i32 {
    // SAFETY: each answer has the size that OpenCL gives it.
    unsafe {
        match pose_of(device).device_info(what) {
            Some(bytes) => answer(&bytes, to, len),
            None => forward!(clGetDeviceInfo(*REAL_DEVICE, what, room, to, len)),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clCreateContext(
    _properties: usize,
    _count: u32,
    devices: *const Handle,
    _notify: usize,
    _data: usize,
    status: *mut i32,
) -> Handle {
    // SAFETY: the caller gives one device, and the real one takes its place.
    unsafe {
        OPENED.store(*devices, Ordering::Relaxed);
        forward!(clCreateContext(0, 1, &raw const *REAL_DEVICE, 0, 0, status))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clCreateCommandQueue(
    context: Handle,
    _device: Handle,
    properties: u64,
    status: *mut i32,
) -> Handle {
    // SAFETY: the context is the real device's.
    unsafe { forward!(clCreateCommandQueue(context, *REAL_DEVICE, properties, status)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clCreateProgramWithSource(
    context: Handle,
    _count: u32,
    texts: *const *const u8,
    lens: *const usize,
    status: *mut i32,
) -> Handle {
    // SAFETY: kyber-gpu gives one text, with its length.
    let source = String::from_utf8_lossy(unsafe { slice::from_raw_parts(*texts, *lens) });
    let source = if opened().is("no-build") {
        "#error this compiler is broken".to_owned()
    } else if opened().is("cpu") {
        source.into_owned()
    } else {
        // This is the source that a real CPU gets, which its driver has cached, and is quicker to compile.
        source.replacen("#line", "#define FOR_CPU\n#line", 1)
    };
    // SAFETY: so do we, and the driver copies it.
    unsafe {
        forward!(clCreateProgramWithSource(context, 1, &source.as_ptr(), &source.len(), status))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clBuildProgram(
    program: Handle,
    _count: u32,
    _devices: usize,
    options: *const c_char,
    _notify: usize,
    _data: usize,
) -> i32 {
    // SAFETY: without a list of devices, the program is built for that of its context.
    unsafe { forward!(clBuildProgram(program, 0, 0, options, 0, 0)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetProgramBuildInfo(
    program: Handle,
    _device: Handle,
    what: u32,
    room: usize,
    to: *mut u8,
    len: *mut usize,
) -> i32 {
    // SAFETY: the program is the real device's.
    unsafe { forward!(clGetProgramBuildInfo(program, *REAL_DEVICE, what, room, to, len)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetKernelWorkGroupInfo(
    kernel: Handle,
    _device: Handle,
    what: u32,
    room: usize,
    to: *mut u8,
    len: *mut usize,
) -> i32 {
    // SAFETY: the kernel is the real device's.
    unsafe { forward!(clGetKernelWorkGroupInfo(kernel, *REAL_DEVICE, what, room, to, len)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetEventProfilingInfo(
    event: Handle,
    what: u32,
    room: usize,
    to: *mut u8,
    len: *mut usize,
) -> i32 {
    if opened().is("no-clock") {
        return PROFILING_INFO_NOT_AVAILABLE;
    }
    let ticks =
        opened().number("tick").map(|end| if what == PROFILING_COMMAND_END { end } else { 0 });
    // SAFETY: a time has 64 bits.
    unsafe {
        match ticks {
            Some(ticks) => answer(&u64::from(ticks).to_ne_bytes(), to, len),
            None => forward!(clGetEventProfilingInfo(event, what, room, to, len)),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clEnqueueNDRangeKernel(
    queue: Handle,
    kernel: Handle,
    _dimensions: u32,
    _offset: usize,
    all: *const usize,
    group: *const usize,
    _awaited_count: u32,
    _awaited: usize,
    event: *mut Handle,
) -> i32 {
    let (pose, mut name) = (opened(), [0; 64]);
    // SAFETY: kyber-gpu launches in one dimension, and no name of a kernel is longer than `name`.
    let [work_items, group_size] = unsafe {
        clGetKernelInfo(
            kernel,
            KERNEL_FUNCTION_NAME,
            name.len(),
            name.as_mut_ptr(),
            ptr::null_mut(),
        );
        [*all, *group]
    };
    let name = CStr::from_bytes_until_nul(&name).expect("a name").to_string_lossy();
    let is_long = work_items > LONG_LAUNCH;
    if is_long && !name.contains("interleave") {
        log(&format!("{name} {work_items} {group_size}\n"));
        if pose.is("lost") || !pose.number("together").is_none_or(meets_others) {
            return OUT_OF_RESOURCES;
        }
    }
    // SAFETY: the arguments are the caller's, which has no offset and awaits no event.
    unsafe {
        match pose.is("wrong") || (is_long && pose.is("idle")) {
            true => clEnqueueMarker(queue, event),
            false => forward!(clEnqueueNDRangeKernel(queue, kernel, 1, 0, all, group, 0, 0, event)),
        }
    }
}

/// Holds a launch until `count` have come. Returns false if they do not, because their threads wait for this one.
fn meets_others(count: u32) -> bool {
    static ARRIVED: (Mutex<u32>, Condvar) = (Mutex::new(0), Condvar::new());
    let mut arrived = ARRIVED.0.lock().unwrap();
    *arrived += 1;
    ARRIVED.1.notify_all();
    let waited = ARRIVED.1.wait_timeout_while(arrived, Duration::from_secs(60), |n| *n < count);
    !waited.unwrap().1.timed_out()
}

fn log(line: &str) {
    if let Some(path) = env::var_os("STAND_IN_LOG") {
        let file = fs::OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(line.as_bytes())).expect("the log can be written");
    }
}
