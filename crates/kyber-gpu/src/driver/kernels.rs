//! Compiling the program, and launching its kernels.

use std::ptr;
use std::sync::Arc;

use kyber_simd::backend::N;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, ClError};
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::program::Program;
use opencl3::types::cl_mem;

use crate::Device;
use crate::error::{Attempt, GpuError};
use crate::records::{Job, TILE};

/// The bytes of local memory for a tile of work-items: each has the `QUEUE_LEN` coefficients of `sample.cl`.
const LOCAL_MEMORY_PER_TILE: usize = TILE * (N - 64) * size_of::<u16>();
/// Some drivers take a little local memory for themselves.
const LOCAL_MEMORY_RESERVE: usize = 1024;
/// A device with less cannot run a single tile.
pub const MIN_LOCAL_MEMORY: usize = LOCAL_MEMORY_PER_TILE + LOCAL_MEMORY_RESERVE;

/// The work-items that share a record in `transpose.cl`.
const MOVERS: usize = 4;

/// The compiled program, which the clones of a batch share.
pub struct Compiled {
    program: Program,
    pub context: Context,
}

/// Kernels hold their arguments, so each batch has its own.
pub struct Kernels {
    /// In the order of [`Job::KERNELS`].
    jobs: Vec<Kernel>,
    interleave: Kernel,
    deinterleave: Kernel,
    pub group_size: usize,
    pub compiled: Arc<Compiled>,
}

#[derive(Clone, Copy)]
pub enum Direction {
    ToTiles,
    ToRecords,
}

/// The arguments with which every kernel starts.
#[derive(Clone, Copy)]
pub struct Operands {
    pub input: cl_mem,
    pub output: cl_mem,
    pub count: usize,
}

impl Kernels {
    pub fn build(device: &Device, source: &str, group_size: usize) -> Result<Self, GpuError> {
        let context = Context::from_device(&device.handle).to("open the device")?;
        let program = compile(&context, source)?;
        let fitting = (device.local_memory - LOCAL_MEMORY_RESERVE) / LOCAL_MEMORY_PER_TILE * TILE;
        let kernels = Self::of(Arc::new(Compiled { program, context }), group_size.min(fitting))?;
        let mut max = usize::MAX;
        for kernel in kernels.jobs.iter().chain([&kernels.interleave, &kernels.deinterleave]) {
            max = max.min(kernel.get_work_group_size(device.handle.id()).to("describe a kernel")?);
        }
        match (1..=max).contains(&group_size) {
            true => Ok(kernels),
            false => Err(GpuError::InvalidOption { name: "group_size", max }),
        }
    }

    pub fn of(compiled: Arc<Compiled>, group_size: usize) -> Result<Self, GpuError> {
        let create = |name| Kernel::create(&compiled.program, name).to("create a kernel");
        Ok(Self {
            jobs: Job::KERNELS.into_iter().map(create).collect::<Result<_, _>>()?,
            interleave: create("interleave")?,
            deinterleave: create("deinterleave")?,
            group_size,
            compiled,
        })
    }

    /// Queues the kernel that converts records of `record_len` bytes from one layout to the other.
    ///
    /// # Safety
    ///
    /// The operands are two different buffers, each with room for whole tiles of so many records.
    pub unsafe fn transpose(
        &mut self,
        queue: &CommandQueue,
        direction: Direction,
        operands: Operands,
        record_len: usize,
    ) -> Result<Event, GpuError> {
        let kernel = match direction {
            Direction::ToTiles => &self.interleave,
            Direction::ToRecords => &self.deinterleave,
        };
        let words = (record_len / size_of::<u64>()) as u32;
        // SAFETY: these are the arguments in transpose.cl, and the caller vouches for the buffers.
        unsafe {
            kernel.set_arg(3, &words).to("set an argument")?;
            self.launch(queue, kernel, operands, MOVERS * operands.count)
        }
    }

    /// Queues the kernel of `job`.
    ///
    /// # Safety
    ///
    /// The operands are two different buffers with room for whole tiles of the job's records. If the job has a
    /// prepared key, that is in `key`, and stays there until the kernel has ended.
    pub unsafe fn compute(
        &mut self,
        queue: &CommandQueue,
        job: Job<'_>,
        operands: Operands,
        key: cl_mem,
    ) -> Result<Event, GpuError> {
        let kernel = &self.jobs[job.kernel()];
        let local_memory = self.group_size.div_ceil(TILE) * LOCAL_MEMORY_PER_TILE;
        // SAFETY: these are the arguments in kem.cl, and the caller vouches for the buffers.
        unsafe {
            match job {
                Job::Generate | Job::Encapsulate => kernel.set_arg_local_buffer(3, local_memory),
                Job::Decapsulate { checks_hash } => kernel
                    .set_arg(3, &u32::from(checks_hash))
                    .and_then(|()| kernel.set_arg_local_buffer(4, local_memory)),
                Job::EncapsulatePrepared(_) | Job::DecapsulatePrepared(_) => {
                    kernel.set_arg(3, &key)
                }
            }
            .to("set an argument")?;
            self.launch(queue, kernel, operands, operands.count)
        }
    }

    /// # Safety
    ///
    /// The kernel's later arguments are set, and it keeps within the operands.
    unsafe fn launch(
        &self,
        queue: &CommandQueue,
        kernel: &Kernel,
        Operands { input, output, count }: Operands,
        work_items: usize,
    ) -> Result<Event, GpuError> {
        let count = u32::try_from(count).expect("a chunk is limited to 32 bits");
        let (all, group) = (work_items.next_multiple_of(self.group_size), self.group_size);
        // SAFETY: every kernel starts with these three arguments, and the caller vouches for the rest.
        unsafe {
            kernel.set_arg(0, &input).to("set an argument")?;
            kernel.set_arg(1, &output).to("set an argument")?;
            kernel.set_arg(2, &count).to("set an argument")?;
            queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &all, &group, &[])
        }
        .to("launch a kernel")
    }
}

fn compile(context: &Context, source: &str) -> Result<Program, GpuError> {
    let mut program = Program::create_from_source(context, source).to("take the source")?;
    // Some drivers print warnings on the process's standard error. CI checks for them with clang.
    match program.build(context.devices(), "-cl-std=CL1.2 -w") {
        Err(ClError(CL_BUILD_PROGRAM_FAILURE)) => {
            let log = program.get_build_log(context.default_device()).to("give its build log")?;
            Err(GpuError::Build { log: log.trim().to_owned() })
        }
        other => other.to("compile the kernels").map(|()| program),
    }
}
