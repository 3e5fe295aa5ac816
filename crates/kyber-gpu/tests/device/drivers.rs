//! Odd and faulty drivers, which the stand-in in `checks/gpu/stand-in` poses as.

use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use kyber_gpu::{GpuBatch, GpuError, MlKem512, Options, devices, kem};

type Batch = GpuBatch<MlKem512>;

/// A process loads its OpenCL library once, so this runs the current test again in one that has the stand-in.
/// Returns the stand-in's log of long launches, or `None` in that process.
fn with_devices(poses: &str, test: impl FnOnce()) -> Option<String> {
    if let Ok(posed) = env::var("STAND_IN_DEVICES") {
        if posed == poses {
            test();
            println!("the test has run");
        }
        return None;
    }
    let name = thread::current().name().unwrap().to_owned();
    let log = format!("{}/{name}.{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    fs::write(&log, "").unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([&name, "--exact", "--ignored", "--nocapture"])
        .env("OPENCL_DYLIB_PATH", env::var("KYBER_STAND_IN").expect("checks/gpu/run sets it"))
        .envs([("STAND_IN_DEVICES", poses), ("STAND_IN_LOG", &log)])
        .output()
        .unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success() && stdout.contains("the test has run"), "{stdout}{stderr}");
    let launches = fs::read_to_string(&log).unwrap();
    fs::remove_file(log).unwrap();
    Some(launches)
}

fn assert_works(batch: &mut Batch, count: usize) {
    for dk in batch.generate(count).unwrap() {
        let expected = kem::<MlKem512>().key_from_seed(dk.seed().unwrap());
        assert_eq!(dk.encapsulation_key(), expected.encapsulation_key());
    }
}

#[test]
#[ignore = "needs the stand-in driver"]
fn usable_devices_are_listed_best_first() {
    let poses = "Cpu: cpu units=64; Clover: opencl=1.1 units=60; Mute: mute; Integrated: integrated units=96; \
                 Small: units=8; Twin: units=8 opencl=1.2; Phone: embedded; Rusticl: embedded int64 units=40; \
                 Cramped: local=8192";
    with_devices(poses, || {
        let devices = devices().unwrap();
        let names: Vec<_> = devices.iter().map(|device| device.name()).collect();
        assert_eq!(names, ["Rusticl", "Small", "Twin", "Integrated", "Cpu"]);
        assert!(devices[1] == kyber_gpu::devices().unwrap()[1] && devices[1] != devices[2]);
    });
}

#[test]
#[ignore = "needs the stand-in driver"]
fn new_goes_on_to_the_first_gpu_that_works() {
    let poses = "Clover: opencl=1.1 units=9; Spare: integrated; Good: units=2; Liar: wrong units=3; \
                 Broken: no-build units=4";
    with_devices(poses, || {
        let mut batch = Batch::new().unwrap();
        assert_eq!(batch.device().name(), "Good");
        assert_works(&mut batch, 3);
    });
}

#[test]
#[ignore = "needs the stand-in driver"]
fn the_error_gives_the_cause_for_each_gpu_and_no_cpu_is_taken() {
    let poses =
        "Cpu: cpu; Clover: opencl=1.1; Phone: embedded; Mute: mute; Broken: no-build; Liar: wrong";
    with_devices(poses, || {
        let error = Batch::new().unwrap_err();
        let GpuError::NoWorkingGpu { causes, .. } = &error else { panic!("{error}") };
        let expected = [
            ("Broken", "this compiler is broken"),
            ("Liar", "failed its self-test"),
            ("Clover", "it has OpenCL 1.1 Stand-in, and the kernels need 1.2"),
            ("Phone", "no 64-bit integers"),
            ("Driver of Mute", "failed to list its devices"),
        ];
        let message = error.to_string();
        let entries: Vec<_> = message.split("\n- ").skip(1).collect();
        assert_eq!([causes.len(), entries.len()], [expected.len(); 2], "{message}");
        for (entry, (device, cause)) in entries.iter().zip(expected) {
            assert!(entry.starts_with(device) && entry.contains(cause), "{message}");
        }
    });
}

#[test]
#[ignore = "needs the stand-in driver"]
fn a_single_cause_keeps_its_own_error() {
    with_devices("Broken: no-build; Cpu: cpu", || {
        assert!(matches!(Batch::new(), Err(GpuError::Build { .. })));
    });
    with_devices("Cpu: cpu; Mute: mute", || assert_eq!(Batch::new().err(), Some(GpuError::NoGpu)));
    with_devices("Mute: mute", || assert!(matches!(devices(), Err(GpuError::Driver { .. }))));
    with_devices("Clover: opencl=1.1", || {
        assert_eq!(devices().err(), Some(GpuError::NoDevice));
        assert!(Batch::new().unwrap_err().to_string().contains("OpenCL 1.1"));
    });
}

#[test]
#[ignore = "needs the stand-in driver"]
fn a_failed_profiling_query_loses_no_result_and_a_failed_launch_no_batch() {
    with_devices("Card: no-clock lost", || {
        let mut batch = Batch::new().unwrap();
        let error = batch.generate(500).unwrap_err();
        assert!(matches!(error, GpuError::Driver { action: "launch a kernel", .. }), "{error}");
        assert_works(&mut batch, 3);
        assert_eq!(batch.kernel_time(), Duration::ZERO);
    });
}

/// Each launch takes three ticks. The last device's are so many that they can only be nanoseconds.
#[test]
#[ignore = "needs the stand-in driver"]
fn the_ticks_of_apple_silicon_become_nanoseconds() {
    with_devices("Apple M2: tick=3; Card: tick=3; Apple M9: tick=4000000000", || {
        for (device, nanoseconds) in devices().unwrap().iter().zip([125, 3, 4_000_000_000]) {
            let mut batch = Batch::with_device(device).unwrap();
            batch.generate(1).unwrap();
            assert_eq!(batch.kernel_time(), Duration::from_nanos(nanoseconds), "{device}");
        }
    });
}

/// 32 KiB, the least of OpenCL's full profile, hold two tiles.
#[test]
#[ignore = "needs the stand-in driver"]
fn a_work_group_is_lowered_to_fit_in_local_memory() {
    let launches = with_devices("Card: local=32768", || {
        let mut options = Options::default();
        options.group_size = 256;
        assert_works(&mut Batch::with_options(&devices().unwrap()[0], options).unwrap(), 448);
    });
    assert!(
        launches.as_ref().is_none_or(|launches| launches == "generate 448 64\n"),
        "{launches:?}"
    );
}
