// Multiplies rows of the matrix or of the key by the transformed vector, following each as it arrives.
module kyber_row_multiplier
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_schedule_pkg::*;
#(
  parameter int Words  = 1,
  parameter bit UseDsp = 1'b0,
  localparam int StepBits = 6 - $clog2(Words)
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  wipe_t               wipe_all_i,
  input  wipe_t               wipe_i,
  input  request_t            request_i,

  output logic [3:0]          matrix_entry_o,
  output logic [StepBits-1:0] matrix_row_o,
  input  logic                matrix_available_i,
  input  word_t [Words-1:0]   matrix_i,
  output logic                matrix_consumed_o,

  input  key_write_t          key_i,
  input  factor_t             factor_i,

  output position_t           rows_written_o,
  input  position_t           row_read_i,
  output word_t               row_o
);
  function automatic product_job_t [Requests-1:0][31:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = product_jobs(command_of(i), set_of(i));
  endfunction

  localparam pair_t One = 24'd1;

  product_job_t        job;
  source_e             source_q;
  logic                exports_q, active, has_factor, has_room, issue, job_done, unused_done;
  logic [StepBits-1:0] step_q;
  logic [1:0]          rows_q, rows_read_q;
  word_t [Words-1:0]   public_words, secret_words, factor_words, a_q, b_q;

  assign has_factor = exports_q || job.factor != factor_i.number
                   || (factor_i.completes && factor_i.word[5-:StepBits] != step_q);
  assign has_room   = !job.ends_row || rows_q != (rows_read_q ^ 2'd2);
  assign issue      = active && has_factor && has_room && (job.source != FromMatrix || matrix_available_i);
  assign job_done   = issue && &step_q;

  assign matrix_entry_o    = job.slot;
  assign matrix_row_o      = step_q;
  assign matrix_consumed_o = job_done && job.source == FromMatrix;

  kyber_job_list #(.Width($bits(job)), .Length(32), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(job_done),
    .job_o(job), .active_o(active), .done_o(unused_done)
  );

  always_ff @(posedge clk_i) begin
    if (issue) step_q <= step_q + 1'b1;
    if (job_done && job.ends_row) rows_q <= rows_q + 1'b1;
    if (clear_i) {step_q, rows_q} <= '0;

    // An exported key leaves its memory by being multiplied by one.
    exports_q   <= request_i.command == ExportDk;
    rows_read_q <= row_read_i.polynomial;
    source_q    <= job.source;
    a_q         <= source_q == FromPublic ? public_words : source_q == FromSecret ? secret_words : matrix_i;
    b_q         <= exports_q ? {2 * Words{One}} : factor_words;
  end

  // A new key need not wait for the old t to be wiped, since that is public.
  kyber_vector_buffer #(.Words(Words)) u_public (
    .clk_i, .wipe_i(wipe_all_i),
    .write_i({4{key_i.to_public}}), .write_index_i(key_i.index), .write_word_i(key_i.word), .word_i(key_i.coeffs),
    .read_index_i(job.slot[1:0]), .read_step_i(step_q), .words_o(public_words)
  );

  kyber_vector_buffer #(.Words(Words)) u_secret (
    .clk_i, .wipe_i,
    .write_i({4{key_i.to_secret}}), .write_index_i(key_i.index), .write_word_i(key_i.word), .word_i(key_i.coeffs),
    .read_index_i(job.slot[1:0]), .read_step_i(step_q), .words_o(secret_words)
  );

  // Decapsulation has finished with u before y overwrites it.
  kyber_vector_buffer #(.Words(Words)) u_factors (
    .clk_i, .wipe_i,
    .write_i(factor_i.write), .write_index_i(factor_i.number[1:0]), .write_word_i(factor_i.word),
    .word_i(factor_i.coeffs),
    .read_index_i(job.factor[1:0]), .read_step_i(step_q), .words_o(factor_words)
  );

  kyber_row_accumulator #(.Words(Words), .UseDsp(UseDsp)) u_accumulator (
    .clk_i, .clear_i, .wipe_i,
    .valid_i(issue), .step_i(step_q), .accumulator_i(job.accumulator),
    .starts_row_i(job.starts_row), .ends_row_i(job.ends_row), .a_i(a_q), .b_i(b_q),
    .rows_written_o, .row_address_i(7'(row_read_i)), .row_o
  );
endmodule
