// Reads the data of a reply from the lane store as it appears there.
module kyber_sender
  import kyber_accel_pkg::*, kyber_schedule_pkg::*;
(
  input  logic      clk_i,
  input  logic      clear_i,
  input  request_t  request_i,
  input  progress_t progress_i,
  input  logic      request_complete_i,  // Until then the request may be refused, so nothing is sent.
  output logic      done_o,
  output logic      text_sent_o,

  output address_t  address_o,
  output logic      valid_o,
  input  logic      ready_i
);
  function automatic region_e [Requests-1:0][7:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = send_jobs(command_of(i));
  endfunction

  logic [$bits(region_e)-1:0] next;
  logic                       listed, list_done, next_taken, walking, stored, ends_region, unused_payload;

  assign valid_o = walking && stored && request_complete_i;

  // An exported key is two texts long, so the first must make way.
  assign text_sent_o = request_i.command == ExportDk && valid_o && ready_i && ends_region;
  assign done_o      = list_done && !walking;

  kyber_job_list #(.Width($bits(region_e)), .Length(8), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(next_taken),
    .job_o(next), .active_o(listed), .done_o(list_done)
  );

  kyber_region_walker u_walker (
    .clk_i, .clear_i, .set_i(request_i.set), .progress_i,
    .next_valid_i(listed), .next_taken_o(next_taken), .next_region_i(region_e'(next)), .next_payload_i('0),
    .active_o(walking), .payload_o(unused_payload), .address_o, .stored_o(stored), .last_o(ends_region),
    .step_i(valid_o && ready_i)
  );
endmodule
