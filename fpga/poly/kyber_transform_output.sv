// Puts the MDC's results back into words: for the multiplier's vector, and in a buffer of two for the encoder.
module kyber_transform_output
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_schedule_pkg::*;
#(
  parameter int Paths = 1
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  wipe_t             wipe_i,

  input  transform_job_t    job_i,
  output logic              job_done_o,
  output logic              has_room_o,
  input  logic              valid_i,
  input  pair_t [Paths-1:0] pairs_i,

  output factor_t           factor_o,

  output position_t         terms_written_o,
  input  position_t         term_read_i,
  output word_t             term_o              // This follows its position by a cycle.
);
  logic [5:0] step_q;
  logic [2:0] factors_q;
  logic [1:0] unread;
  logic       odd_pass_q, last_pass;
  logic [6:0] read_q;

  logic [1:0][3:0] write;
  word_t [1:0]     results, halves;

  assign last_pass  = Paths == 2 || odd_pass_q;
  assign job_done_o = valid_i && last_pass && &step_q;

  // The MDC runs for three more steps once there is no room, so a polynomial that is nearly out counts as whole.
  assign unread = terms_written_o.polynomial - term_read_i.polynomial;

  always_ff @(posedge clk_i) has_room_o <= clear_i || unread == 0 || (unread == 1 && !(last_pass && &step_q[5:2]));

  // Forward, step t gives two or four coefficients of word t. Inverse, it gives them for words t / 2 and 32 + t / 2.
  assign factor_o.number    = factors_q;
  assign factor_o.word      = step_q;
  assign factor_o.completes = last_pass && job_i.to_multiplier;

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    logic arrives;

    assign arrives            = valid_i && (Paths == 2 || odd_pass_q == 1'(i));
    assign factor_o.write[i]  = arrives && job_i.to_multiplier;
    assign factor_o.coeffs[i] = pairs_i[i%Paths][i/2];

    for (genvar half = 0; half < 2; half++) begin : g_half
      assign write[half][i] =
        arrives && job_i.to_encoder && (job_i.inverse ? step_q[0] == 1'(i / 2) : step_q[5] == 1'(half));
      assign results[half][i] = job_i.inverse ? pairs_i[i%Paths][half] : factor_o.coeffs[i];
    end
  end

  always_ff @(posedge clk_i) begin
    read_q <= 7'(term_read_i);
    if (valid_i) step_q <= step_q + 1'b1;
    if (valid_i && &step_q) odd_pass_q <= !last_pass;
    if (job_done_o && job_i.to_multiplier) factors_q <= factors_q + 1'b1;
    if (valid_i && last_pass && job_i.to_encoder) begin
      terms_written_o.word <= (step_q + 1'b1) >> job_i.inverse;
      if (&step_q) terms_written_o.polynomial <= terms_written_o.polynomial + 1'b1;
    end
    if (clear_i) {step_q, odd_pass_q, factors_q, terms_written_o} <= '0;
  end

  kyber_ram #(.Width(12), .Columns(8)) u_terms (
    .clk_i, .wipe_i,
    .write_i        (write),
    .write_address_i({terms_written_o.polynomial[0], job_i.inverse ? step_q[5:1] : step_q[4:0]}),
    .write_data_i   (results),
    .read_address_i ({read_q[6], read_q[4:0]}),
    .read_data_o    (halves)
  );
  assign term_o = halves[read_q[5]];
endmodule
