use crate::output;
use crate::read::Result;

pub fn run(json: bool) -> Result<()> {
    let backends = kyber_simd::backends().enumerate().map(|(index, backend)| (backend, index == 0));
    let text = if json {
        let objects = backends.map(|(backend, is_default)| {
            format!(r#"{{"name":"{backend}","default":{is_default}}}"#)
        });
        format!("{{\"backends\":[{}]}}\n", objects.collect::<Vec<_>>().join(","))
    } else {
        let remark = |is_default| if is_default { " (default)" } else { "" };
        backends.map(|(backend, is_default)| format!("{backend}{}\n", remark(is_default))).collect()
    };
    output::print(text.as_bytes())
}
