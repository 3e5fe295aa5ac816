//! A batch without a device, for `kyber-gpu-bench --host-only`. Nothing here is part of the crate's interface.
//!
//! The host does all that it does in a real call. The transfers and the kernels, which are a card's own work, are
//! left out, so the results are zeroes.

use kyber_simd::ParameterSet;
use kyber_simd::backend::Parameters;

use crate::pipeline::{Finished, Pipeline, STREAMS, Transport};
use crate::records::{Job, MAX_PREPARED_LEN};
use crate::threads::Threads;
use crate::{Device, GpuBatch, GpuError, Options};

#[doc(hidden)]
impl<P: ParameterSet> GpuBatch<P> {
    /// Its results are not keys. It cuts a call into the chunks of an H100.
    pub fn host_only_for_the_benchmark(options: Options) -> Result<Self, GpuError> {
        let device = Device::with_limits(132, 80 << 30, 20 << 30);
        let parameters = Parameters::of(P::ALGORITHM);
        Pipeline::new(&device, parameters, options, || Ok(HostOnly::boxed(parameters)))
            .map(Self::on)
    }

    /// The work-items in a work-group, after any lowering.
    pub fn group_size_for_the_benchmark(&self) -> usize {
        self.pipeline.transport.group_size()
    }
}

struct HostOnly {
    parameters: Parameters,
    key: Buffer,
    inputs: [Buffer; STREAMS],
    outputs: [Buffer; STREAMS],
}

/// Stands for pinned memory.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    used: usize,
}

impl Buffer {
    fn first(&mut self, len: usize) -> &mut [u8] {
        self.bytes.resize(self.bytes.len().max(len), 0);
        self.used = self.used.max(len);
        &mut self.bytes[..len]
    }
}

impl HostOnly {
    fn boxed(parameters: Parameters) -> Box<dyn Transport> {
        let (key, inputs, outputs) = Default::default();
        Box::new(Self { parameters, key, inputs, outputs })
    }

    fn buffers(&mut self) -> impl Iterator<Item = &mut Buffer> {
        self.inputs.iter_mut().chain(&mut self.outputs).chain([&mut self.key])
    }
}

impl Transport for HostOnly {
    fn share_key(&mut self, job: Job<'_>) -> Result<(), GpuError> {
        job.write_prepared_key(self.key.first(MAX_PREPARED_LEN));
        Ok(())
    }

    fn input(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<&mut [u8], GpuError> {
        Ok(self.inputs[stream].first(count * job.input_len(self.parameters)))
    }

    fn start(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<(), GpuError> {
        self.outputs[stream].first(count * job.output_len(self.parameters));
        Ok(())
    }

    fn wait(&mut self, stream: usize) -> Result<Finished<'_>, GpuError> {
        Ok(Finished { records: &self.outputs[stream].bytes, ran: None })
    }

    fn wipe(&mut self, threads: Threads) -> Result<(), GpuError> {
        let used = self.buffers().map(|Buffer { bytes, used }| &mut bytes[..std::mem::take(used)]);
        threads.wipe(used.collect());
        Ok(())
    }

    fn try_clone(&self) -> Result<Box<dyn Transport>, GpuError> {
        Ok(Self::boxed(self.parameters))
    }

    fn group_size(&self) -> usize {
        0
    }

    #[cfg(test)]
    fn is_blank(&mut self) -> bool {
        self.buffers().flat_map(|buffer| &buffer.bytes).all(|&byte| byte == 0)
    }
}
