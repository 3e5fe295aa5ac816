// The MDC between its buffers. Both of its ends walk the same list of jobs, a pipeline's length apart.
module kyber_transform
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_schedule_pkg::*;
#(
  parameter int Paths  = 1,
  parameter bit UseDsp = 1'b0
) (
  input  logic       clk_i,
  input  logic       clear_i,
  input  wipe_t      wipe_i,
  input  request_t   request_i,

  input  logic       decoded_valid_i,
  input  word_t      decoded_i,
  output logic       decoded_taken_o,

  input  position_t  rows_written_i,
  output position_t  row_read_o,
  input  word_t      row_i,

  output factor_t    factor_o,

  output position_t  terms_written_o,
  input  position_t  term_read_i,
  output word_t      term_o
);
  function automatic transform_job_t [Requests-1:0][15:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = transform_jobs(command_of(i), set_of(i));
  endfunction

  transform_job_t    entering, leaving;
  logic              active, entered, left, has_room, enable, inverse, operands_valid, results_valid;
  pair_t [Paths-1:0] operands, results;
  logic [1:0]        unused_done;
  logic              unused_active, unused_destination;

  assign unused_destination = entering.to_multiplier ^ entering.to_encoder;

  kyber_job_list #(.Width($bits(transform_job_t)), .Lists(lists())) u_entering (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(entered),
    .job_o(entering), .active_o(active), .done_o(unused_done[0])
  );

  kyber_transform_input #(.Paths(Paths)) u_input (
    .clk_i, .clear_i, .wipe_i,
    .job_valid_i(active), .job_inverse_i(entering.inverse), .job_done_o(entered),
    .result_done_i(left), .has_room_i(has_room),
    .decoded_valid_i, .decoded_i, .decoded_taken_o, .rows_written_i, .row_read_o, .row_i,
    .enable_o(enable), .inverse_o(inverse), .valid_o(operands_valid), .pairs_o(operands)
  );

  kyber_mdc #(.Paths(Paths), .UseDsp(UseDsp)) u_mdc (
    .clk_i, .clear_i, .enable_i(enable), .inverse_i(inverse),
    .valid_i(operands_valid), .pairs_i(operands), .valid_o(results_valid), .pairs_o(results)
  );

  kyber_job_list #(.Width($bits(transform_job_t)), .Lists(lists())) u_leaving (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(left),
    .job_o(leaving), .active_o(unused_active), .done_o(unused_done[1])
  );

  kyber_transform_output #(.Paths(Paths)) u_output (
    .clk_i, .clear_i, .wipe_i,
    .job_i(leaving), .job_done_o(left), .has_room_o(has_room), .valid_i(results_valid && enable), .pairs_i(results),
    .factor_o, .terms_written_o, .term_read_i, .term_o
  );
endmodule
