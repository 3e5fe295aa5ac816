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
    for (int i = 0; i < Requests; i++) lists[i] = receive_jobs(command_of(i), 1'(i));
  endfunction

  receive_job_t next;
  access_e      access;
  logic         listed, list_done, next_taken, walking, stored, to_decoder, ends_request, ends_region, erases, step;

  assign erases = access == Erase;

  // The hash in an expanded key is compared with H(ek) (FIPS 203, section 7.3), so it waits for that.
  assign step = walking && !wrong_length_o && store_is_free_i && (erases || beat_valid_i)
             && (queue_has_room_i || !to_decoder) && (stored || access != Compare);

  assign beat_taken_o   = step && !erases;
  assign queue_push_o   = step && to_decoder;
  assign write_o.access = step ? access : NoAccess;
  assign write_o.data   = erases ? '0 : beat_i;

  always_ff @(posedge clk_i) begin
    if (beat_taken_o && beat_last_i != (ends_request && ends_region)) wrong_length_o <= 1'b1;
    done_o <= list_done && !walking && !wrong_length_o;
    if (clear_i) {wrong_length_o, done_o} <= '0;
  end

  kyber_job_list #(.Width($bits(next)), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(next_taken),
    .job_o(next), .active_o(listed), .done_o(list_done)
  );

  kyber_region_walker #(.PayloadBits($bits(access) + 2)) u_walker (
    .clk_i, .clear_i, .set_i(request_i.set), .progress_i,
    .next_valid_i(listed), .next_taken_o(next_taken), .next_region_i(next.region),
    .next_payload_i({next.access, next.to_decoder, next.ends_request}),
    .active_o(walking), .payload_o({access, to_decoder, ends_request}), .address_o(write_o.address),
    .stored_o(stored), .last_o(ends_region), .step_i(step)
  );
endmodule
