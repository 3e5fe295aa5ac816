//! `--backend gpu`.

use crate::sandbox::Sandbox;

#[test]
fn a_device_is_named_by_a_number() {
    Sandbox::new().misused("keygen a --backend gpu:first", &["no backend", "gpu:0"]);
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_feature_says_so() {
    for arguments in ["keygen a --backend gpu", "speed --backend gpu:0"] {
        Sandbox::new().fails(arguments, &["without GPU support", "--features gpu"]);
    }
}

#[cfg(feature = "gpu")]
mod with_the_feature {
    use crate::sandbox::{Sandbox, assert_message, stderr};

    /// The loader looks for drivers in an empty folder.
    #[test]
    #[cfg(target_os = "linux")]
    fn no_driver_is_an_error_and_not_the_cpu() {
        let s = Sandbox::new();
        let run = |arguments| {
            let mut command = s.command(arguments);
            command.env("OCL_ICD_VENDORS", s.path("")).env_remove("OCL_ICD_FILENAMES");
            command.output().unwrap()
        };
        assert_message(&run("keygen a --backend gpu"), 1, &["no OpenCL driver", "--backend"]);
        assert!(s.files().is_empty());
        let listed = run("backends");
        assert_message(&listed, 0, &["no OpenCL driver"]);
        assert!(String::from_utf8(listed.stdout).unwrap().ends_with("portable\n"));
    }

    #[test]
    #[ignore = "needs an OpenCL device"]
    fn the_device_is_listed_and_measured_but_never_the_default() {
        let s = Sandbox::new();
        let listed = &s.json("backends")[0]["backends"][kyber_simd::backends().count()];
        assert_eq!((&listed["name"], &listed["default"]), (&"gpu:0".into(), &false.into()));
        assert!(
            s.text("backends").contains(&format!("gpu:0 {}", listed["device"].as_str().unwrap()))
        );
        s.fails("keygen a --backend gpu:999", &["no device gpu:999", "kyber backends"]);

        let warning = stderr(&s.run("keygen a --backend gpu"));
        assert_eq!(warning.contains("no GPU was found"), listed["is_gpu"] == false, "{warning}");
        assert_eq!(stderr(&s.run("keygen b --backend gpu:0")), "");

        let report = &s.json("speed --backend gpu")[0];
        let results = report["results"].as_array().unwrap();
        assert_eq!(results.len(), 5);
        for result in results {
            assert_eq!((&result["backend"], &result["mode"]), (&"gpu:0".into(), &"batched".into()));
            assert!(result["per_second"].as_u64().unwrap() > 0);
        }
    }

    /// On a small device, these are several chunks.
    #[test]
    #[ignore = "needs an OpenCL device"]
    fn files_agree_with_the_cpu() {
        let s = Sandbox::new();
        s.ok("keygen many -n 2100 --backend gpu --threads 2");
        assert_eq!(s.ok("pubkey many.key"), s.read("many.pub"));
        assert_eq!(s.ok("pubkey many.key --backend gpu"), s.read("many.pub"));
        let sent = s.text("encaps many.pub -o many.ct --backend gpu --threads 2");
        assert_eq!(sent.lines().count(), 2100);
        assert_eq!(s.text("decaps many.key many.ct"), sent);
        assert_eq!(s.text("decaps many.key many.ct --backend gpu"), sent);

        s.ok("keygen one");
        s.ok("keygen again --seed one.key --backend gpu");
        assert_eq!(s.read("again.pub"), s.read("one.pub"));
        let sent = s.text("encaps one.pub -n 1100 -o one.ct --backend gpu");
        assert_eq!(s.text("decaps one.key one.ct"), sent);
        assert_eq!(s.text("decaps one.key one.ct --backend gpu"), sent);
        assert_eq!(
            s.text("decaps one.key many.ct --backend gpu"),
            s.text("decaps one.key many.ct")
        );
    }
}

/// The stand-in driver in `checks/gpu/stand-in` poses as the devices.
#[cfg(all(feature = "gpu", target_os = "linux"))]
mod with_the_stand_in {
    use std::process::Output;

    use crate::sandbox::{Sandbox, assert_message};

    fn run(s: &Sandbox, poses: &str, arguments: &str) -> Output {
        let stand_in = std::env::var("KYBER_STAND_IN").expect("checks/gpu/run sets it");
        let variables = [
            ("OPENCL_DYLIB_PATH", &*stand_in),
            ("STAND_IN_DEVICES", poses),
            ("STAND_IN_LOG", "log"),
        ];
        s.write("log", "");
        s.command(arguments).envs(variables).output().unwrap()
    }

    /// The number of records in each launch, rounded up to whole work-groups.
    fn launches(s: &Sandbox) -> Vec<usize> {
        s.read_text("log")
            .lines()
            .map(|line| line.split(' ').nth(1).unwrap().parse().unwrap())
            .collect()
    }

    #[test]
    #[ignore = "needs the stand-in driver"]
    fn gpu_goes_on_to_a_card_that_works_but_a_number_does_not() {
        let (s, poses) = (Sandbox::new(), "Good: integrated; Broken: no-build");
        let output = run(&s, poses, "keygen a --backend gpu");
        assert_message(&output, 0, &["warning", "gpu:0 failed to start", "using Good"]);
        assert_eq!(s.ok("pubkey a.key"), s.read("a.pub"));
        assert_message(&run(&s, poses, "keygen b --backend gpu:0"), 1, &["compiler is broken"]);
    }

    #[test]
    #[ignore = "needs the stand-in driver"]
    fn if_no_card_works_each_cause_is_given_and_no_cpu_is_taken() {
        let s = Sandbox::new();
        let output =
            run(&s, "Cpu: cpu; Clover: opencl=1.1; Broken: no-build", "keygen a --backend gpu");
        assert_message(&output, 1, &["Clover", "OpenCL 1.1", "Broken", "compiler is broken"]);
        let output = run(&s, "Cpu: cpu; Clover: opencl=1.1", "keygen a --backend gpu");
        assert_message(&output, 1, &["Clover", "OpenCL 1.1", "leave out --backend"]);
        assert!(s.files().keys().eq(["log"]));
    }

    /// The card fails unless it has all four launches at once.
    #[test]
    #[ignore = "needs the stand-in driver"]
    fn a_large_card_gets_full_chunks_from_several_threads_at_once() {
        let (s, full) = (Sandbox::new(), 40 * 512);
        s.ok("keygen a");
        let encaps = |count| {
            format!("encaps a.pub -n {count} -o /dev/null --secret k --force --backend gpu")
        };
        assert_message(&run(&s, "Card: units=40 idle together=4", &encaps(5 * full)), 0, &[]);
        assert_eq!((launches(&s), s.read("k").len()), (vec![full; 5], 32 * 5 * full));

        // However many threads are asked for, they hold no more records between them.
        let arguments = encaps(2048) + " --threads 1000";
        assert_message(&run(&s, "Card: units=4 idle", &arguments), 0, &[]);
        assert_eq!(launches(&s), [4 * 2048 / 16; 4]);
    }

    #[test]
    #[ignore = "needs the stand-in driver"]
    fn long_records_make_short_chunks() {
        let s = Sandbox::new();
        s.ok("keygen a");
        let padded =
            s.read_text("a.pub").replace("\n-----END", &(" ".repeat(15_000) + "\n-----END"));
        s.write("padded.pub", padded.repeat(1024));
        let output = run(&s, "Card: units=2 idle", "encaps padded.pub -o c --backend gpu");
        assert_message(&output, 0, &[]);
        assert_eq!((launches(&s), s.read("c").len()), (vec![512; 2], 1024 * 1088));
    }
}
