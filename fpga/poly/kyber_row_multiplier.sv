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
  input  wipe_t               wipe_i,
  input  request_t            request_i,

  output logic [3:0]          matrix_entry_o,
  output logic [StepBits-1:0] matrix_row_o,
  input  logic                matrix_available_i,
  input  word_t [Words-1:0]   matrix_i,
  output logic                matrix_consumed_o,

  input  logic                key_write_i,
  input  position_t           key_position_i,
  input  word_t               key_i,

  input  logic [3:0]          factor_write_i,
  input  position_t           factor_position_i,
  input  word_t               factor_i,
  input  position_t           factors_written_i,

  output position_t           rows_written_o,
  input  position_t           row_read_i,
  output word_t               row_o
);
  function automatic product_job_t [Requests-1:0][31:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = product_jobs(request_t'(i));
  endfunction

  localparam pair_t One = 24'd1;

  product_job_t        job;
  source_e             source_q;
  logic                active, has_factor, has_room, issue, job_done;
  logic [StepBits-1:0] step_q;
  logic [5:0]          last_word;
  logic [3:0]          rows_q;
  word_t [Words-1:0]   key_words, factor_words, a_q, b_q;

  assign last_word  = 6'(int'(step_q) * Words + Words - 1);
  assign has_factor = job.source == KeyTimesOne || {4'(job.factor), last_word} < factors_written_i;
  assign has_room   = !job.ends_row || rows_q - row_read_i.polynomial < 2;
  assign issue      = active && has_factor && has_room && (job.source != FromMatrix || matrix_available_i);
  assign job_done   = issue && &step_q;

  assign matrix_entry_o    = job.slot;
  assign matrix_row_o      = step_q;
  assign matrix_consumed_o = job_done && job.source == FromMatrix;

  kyber_job_list #(.Width($bits(job)), .Length(32), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(job_done),
    .job_o(job), .index_o(), .active_o(active), .done_o()
  );

  always_ff @(posedge clk_i) begin
    if (issue) step_q <= step_q + 1'b1;
    if (job_done && job.ends_row) rows_q <= rows_q + 1'b1;
    if (clear_i) {step_q, rows_q} <= '0;

    source_q <= job.source;
    a_q      <= source_q == FromMatrix ? matrix_i : key_words;
    b_q      <= source_q == KeyTimesOne ? {2 * Words{One}} : factor_words;
  end

  kyber_factor_buffer #(.Slots(8), .Words(Words)) u_key (
    .clk_i, .wipe_i,
    .write_i({4{key_write_i}}), .write_slot_i(3'(key_position_i.polynomial)), .write_word_i(key_position_i.word),
    .word_i(key_i), .read_slot_i(3'(job.slot)), .read_word_i(last_word), .words_o(key_words)
  );

  // Decapsulation has finished with u before y overwrites it.
  kyber_factor_buffer #(.Slots(4), .Words(Words)) u_vector (
    .clk_i, .wipe_i,
    .write_i(factor_write_i), .write_slot_i(2'(factor_position_i.polynomial)), .write_word_i(factor_position_i.word),
    .word_i(factor_i), .read_slot_i(2'(job.factor)), .read_word_i(last_word), .words_o(factor_words)
  );

  kyber_row_accumulator #(.Words(Words), .UseDsp(UseDsp)) u_accumulator (
    .clk_i, .clear_i, .wipe_i,
    .valid_i(issue), .step_i(step_q), .accumulator_i(job.accumulator),
    .starts_row_i(job.starts_row), .ends_row_i(job.ends_row), .a_i(a_q), .b_i(b_q),
    .rows_written_o, .row_read_i, .row_o
  );
endmodule
