// Feeds the MDC from two decoded polynomials or from the multiplier's rows, and holds it still when data is late.
module kyber_transform_input
  import kyber_math_pkg::*, kyber_accel_pkg::*;
#(
  parameter int Paths = 1
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  wipe_t             wipe_i,

  input  logic              job_valid_i,
  input  logic              job_inverse_i,
  output logic              job_done_o,
  input  logic              result_done_i,
  input  logic              has_room_i,

  input  logic              decoded_valid_i,
  input  word_t             decoded_i,
  output logic              decoded_taken_o,

  input  position_t         rows_written_i,
  output position_t         row_read_o,
  input  word_t             row_i,            // This follows its position by a cycle.

  output logic              enable_o,
  output logic              inverse_o,
  output logic              valid_o,
  output pair_t [Paths-1:0] pairs_o
);
  position_t  decoded_q;
  logic [1:0] forwards_q, inverses_q, unfinished_q;
  logic [5:0] step_q, address_q;
  logic       odd_pass_q, available, issue;
  logic       enable_q, valid_q, odd_step_q, late_odd_pass_q;
  word_t      halves[2];

  assign decoded_taken_o = decoded_valid_i && decoded_q.polynomial != (forwards_q ^ 2'd2);
  assign row_read_o      = '{polynomial: inverses_q, word: step_q};

  // Step t of a forward transform needs coefficients from both halves: words t / 2 and 32 + t / 2.
  assign available = inverse_o ? rows_written_i != row_read_o
                   : decoded_q.polynomial != forwards_q || (decoded_q.word[5] && decoded_q.word[4:0] != step_q[5:1]);

  // One path takes the even coefficients and then the odd ones. Two take them together.
  assign issue      = job_valid_i && job_inverse_i == inverse_o && available && has_room_i;
  assign job_done_o = issue && &step_q && (Paths == 2 || odd_pass_q);

  always_ff @(posedge clk_i) begin
    if (decoded_taken_o) decoded_q <= decoded_q + 1'b1;
    if (issue) step_q <= step_q + 1'b1;
    if (issue && &step_q) odd_pass_q <= Paths == 1 && !odd_pass_q;
    if (job_done_o && inverse_o) inverses_q <= inverses_q + 1'b1;
    if (job_done_o && !inverse_o) forwards_q <= forwards_q + 1'b1;

    unfinished_q <= unfinished_q + 2'(job_done_o) - 2'(result_done_i);
    if (unfinished_q == 0 && job_valid_i) inverse_o <= job_inverse_i;

    // Between passes the MDC runs empty, so that the earlier results come out.
    {enable_o, enable_q} <= {enable_q, issue || (step_q == 0 && has_room_i)};
    {valid_o, valid_q}   <= {valid_q, issue};
    address_q       <= {forwards_q[0], step_q[5:1]};
    odd_step_q      <= step_q[0];
    late_odd_pass_q <= odd_pass_q;

    for (int path = 0; path < Paths; path++) begin
      automatic logic odd = Paths == 2 ? path == 1 : late_odd_pass_q;
      for (int i = 0; i < 2; i++) pairs_o[path][i] <= inverse_o ? row_i[{1'(i), odd}] : halves[i][{odd_step_q, odd}];
    end

    if (clear_i) begin
      {decoded_q, forwards_q, inverses_q, unfinished_q, step_q, odd_pass_q, inverse_o, valid_q, valid_o} <= '0;
    end
  end

  kyber_ram #(.Width(48), .Columns(2)) u_decoded (
    .clk_i, .wipe_i,
    .write_i        (2'(decoded_taken_o) << decoded_q.word[5]),
    .write_address_i({decoded_q.polynomial[0], decoded_q.word[4:0]}),
    .write_data_i   ({2{decoded_i}}),
    .read_address_i (address_q),
    .read_data_o    ({halves[1], halves[0]})
  );
endmodule
