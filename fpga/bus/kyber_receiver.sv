// Takes the data of a request into the lane store and the decoder's queue, and checks that it ends where it should.
module kyber_receiver
  import kyber_accel_pkg::*, kyber_schedule_pkg::*;
(
  input  logic        clk_i,
  input  logic        clear_i,
  input  request_t    request_i,
  input  progress_t   progress_i,
  output logic        done_o,
  output logic        wrong_length_o,

  input  logic        beat_valid_i,
  input  lane_t       beat_i,
  input  logic        beat_last_i,
  output logic        beat_taken_o,

  input  logic        store_is_free_i,
  output lane_write_t write_o,
  input  logic        queue_has_room_i,
  output logic        queue_push_o
);
  function automatic receive_job_t [Requests-1:0][15:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = receive_jobs(request_t'(i));
  endfunction

  receive_job_t next, job;
  logic         listed, list_done, next_taken, walking, last_lane_of_job, erases, step;

  assign erases = job.access == Erase;

  // The hash in an expanded key is compared with H(ek) (FIPS 203, section 7.3), so it waits for that.
  assign step = walking && store_is_free_i && (erases || beat_valid_i) && (queue_has_room_i || !job.to_decoder)
             && (job.access != Compare || progress_i.filled[KeyHash]);

  assign beat_taken_o   = step && !erases;
  assign wrong_length_o = beat_taken_o && beat_last_i != (job.ends_request && last_lane_of_job);
  assign queue_push_o   = step && job.to_decoder;
  assign write_o.access = step ? job.access : NoAccess;
  assign write_o.data   = erases ? '0 : beat_i;
  assign done_o         = list_done && !walking;

  kyber_job_list #(.Width($bits(job)), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(next_taken),
    .job_o(next), .index_o(), .active_o(listed), .done_o(list_done)
  );

  kyber_region_walker #(.PayloadBits($bits(job))) u_walker (
    .clk_i, .clear_i, .set_i(request_i.set),
    .next_valid_i(listed), .next_taken_o(next_taken), .next_region_i(next.region), .next_payload_i(next),
    .active_o(walking), .region_o(), .payload_o(job), .address_o(write_o.address), .last_o(last_lane_of_job),
    .step_i(step)
  );
endmodule
