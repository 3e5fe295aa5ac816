// Sums products in the NTT domain (FIPS 203, Algorithm 11) in two accumulators, and queues up to two finished rows.
module kyber_row_accumulator
  import kyber_math_pkg::*, kyber_accel_pkg::*;
#(
  parameter int Words  = 1,
  parameter bit UseDsp = 1'b0,
  localparam int StepBits = 6 - $clog2(Words)
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  wipe_t               wipe_i,

  input  logic                valid_i,
  input  logic [StepBits-1:0] step_i,
  input  logic                accumulator_i,
  input  logic                starts_row_i,
  input  logic                ends_row_i,
  input  pair_t [2*Words-1:0] a_i,            // The factors come two cycles after the signals above.
  input  pair_t [2*Words-1:0] b_i,

  output position_t           rows_written_o,
  input  logic [6:0]          row_address_i,
  output word_t               row_o           // This follows its address by a cycle.
);
  localparam int Pairs = 2 * Words;
  localparam int Steps = 64 / Words;

  // Pair i is a polynomial modulo X^2 - zeta^(2 BitRev7(i) + 1).
  function automatic coeff_t [127:0] gammas();
    for (int i = 0; i < 128; i++) gammas[i] = 12'(zeta_power(2 * bit_rev7(i) + 1));
  endfunction

  // The address is wanted at three points along kyber_base_multiplier: for gamma, the partial sum and the result.
  logic [StepBits:0]  gamma_address, sum_address, result_address;
  logic               starts_row, result_valid, ends_row;
  coeff_t [Pairs-1:0] gamma, gamma_q;
  pair_t [Pairs-1:0]  partial_sum, partial_sum_q, result;
  word_t [Words-1:0]  row_words;
  logic [6:0]         read_q;

  kyber_delay #(.Width(StepBits + 1), .Cycles(7)) u_gamma_address (
    .clk_i, .enable_i(1'b1), .data_i({accumulator_i, step_i}), .data_o(gamma_address)
  );
  kyber_delay #(.Width(StepBits + 1), .Cycles(2)) u_sum_address (
    .clk_i, .enable_i(1'b1), .data_i(gamma_address), .data_o(sum_address)
  );
  kyber_delay #(.Width(StepBits + 1), .Cycles(6)) u_result_address (
    .clk_i, .enable_i(1'b1), .data_i(sum_address), .data_o(result_address)
  );
  kyber_delay #(.Width(1), .Cycles(9)) u_starts (.clk_i, .enable_i(1'b1), .data_i(starts_row_i), .data_o(starts_row));
  kyber_delay #(.Width(1), .Cycles(15)) u_ends (.clk_i, .enable_i(1'b1), .data_i(ends_row_i), .data_o(ends_row));
  kyber_valid_delay #(.Cycles(15)) u_valid (.clk_i, .clear_i, .enable_i(1'b1), .valid_i, .valid_o(result_valid));

  kyber_rom #(.Width(12 * Pairs), .Depth(Steps), .Contents(gammas())) u_gammas (
    .address_i(gamma_address[StepBits-1:0]), .data_o(gamma)
  );

  always_ff @(posedge clk_i) begin
    gamma_q       <= gamma;
    partial_sum_q <= starts_row ? '0 : partial_sum;
    read_q        <= row_address_i;
    if (result_valid && ends_row) rows_written_o <= rows_written_o + 8'(Words);
    if (clear_i) rows_written_o <= '0;
  end

  for (genvar i = 0; i < Pairs; i++) begin : g_pair
    kyber_base_multiplier #(.UseDsp(UseDsp)) u_multiplier (
      .clk_i, .a_i(a_i[i]), .b_i(b_i[i]), .gamma_i(gamma_q[i]), .c_i(partial_sum_q[i]), .result_o(result[i])
    );
  end

  kyber_ram #(.Width(48 * Words), .Depth(2 * Steps)) u_accumulators (
    .clk_i, .wipe_i,
    .write_i(result_valid), .write_address_i(result_address), .write_data_i(result),
    .read_address_i(sum_address), .read_data_o(partial_sum)
  );

  kyber_ram #(.Width(48 * Words), .Depth(2 * Steps)) u_rows (
    .clk_i, .wipe_i,
    .write_i(result_valid && ends_row), .write_address_i(rows_written_o[6-:StepBits+1]), .write_data_i(result),
    .read_address_i(read_q[6-:StepBits+1]), .read_data_o(row_words)
  );
  assign row_o = row_words[int'(read_q)%Words];
endmodule
