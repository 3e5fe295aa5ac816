use crate::gpu::Gpu;
use crate::output;
use crate::read::Result;

pub fn run(json: bool) -> Result<()> {
    let backends = kyber_simd::backends().enumerate().map(|(index, backend)| (backend, index == 0));
    let gpus = Gpu::all().into_iter();
    let text = if json {
        let objects = backends.map(|(backend, is_default)| {
            format!(r#"{{"name":"{backend}","default":{is_default}}}"#)
        });
        let objects: Vec<_> = objects.chain(gpus.map(Gpu::to_json)).collect();
        format!("{{\"backends\":[{}]}}\n", objects.join(","))
    } else {
        let remark = |is_default| if is_default { " (default)" } else { "" };
        let lines =
            backends.map(|(backend, is_default)| format!("{backend}{}\n", remark(is_default)));
        lines.chain(gpus.map(|gpu| format!("{} {}\n", gpu.name(), gpu.description()))).collect()
    };
    output::print(text.as_bytes())
}
