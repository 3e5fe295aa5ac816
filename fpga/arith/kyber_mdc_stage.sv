// One layer of the transform: a Gentleman-Sande butterfly, and the commutator that pairs its results for the next
// layer. Paths are transforms that run side by side and share their twiddle factors.
module kyber_mdc_stage
  import kyber_math_pkg::*;
#(
  parameter int Stage  = 0,
  parameter int Paths  = 1,
  parameter bit UseDsp = 1'b0
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  logic              enable_i,
  input  logic              inverse_i,
  input  logic              valid_i,
  input  pair_t [Paths-1:0] pairs_i,
  output logic              valid_o,
  output pair_t [Paths-1:0] pairs_o
);
  localparam int MultiplierCycles = 6;

  // The next layer pairs values that pass through this one so many cycles apart.
  localparam int ForwardDistance = 32 >> Stage;
  localparam int InverseDistance = 1 << Stage;

  // Forward, these are the factors of a cyclic transform with the root zeta^2. Inverse, they are those of FIPS 203,
  // Algorithm 10, negated because the butterfly subtracts the other way round.
  function automatic coeff_t [127:0] twiddles();
    for (int step = 0; step < 64; step++) begin
      twiddles[step]    = 12'(zeta_power(2 * ((step << Stage) % 64)));
      twiddles[64+step] = 12'(Q - zeta_power(bit_rev7((128 >> Stage) - 1 - (step >> Stage))));
    end
  endfunction

  logic       valid_q, multiplied, forward_valid, inverse_valid, swap;
  logic [5:0] step_q;
  coeff_t     twiddle, twiddle_q;

  kyber_rom #(.Depth(128), .Contents(twiddles())) u_twiddles (.address_i({inverse_i, step_q}), .data_o(twiddle));

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      valid_q   <= valid_i;
      step_q    <= step_q + 6'(valid_q);
      twiddle_q <= twiddle;
    end
    if (clear_i) {valid_q, step_q} <= '0;
  end

  kyber_delay #(.Width(1), .Cycles(1 + MultiplierCycles)) u_swap (
    .clk_i, .enable_i, .data_i(inverse_i ? step_q[Stage] : step_q[5-Stage]), .data_o(swap)
  );
  kyber_valid_delay #(.Cycles(1 + MultiplierCycles)) u_multiplied (
    .clk_i, .clear_i, .enable_i, .valid_i(valid_q), .valid_o(multiplied)
  );
  kyber_valid_delay #(.Cycles(ForwardDistance)) u_forward_valid (
    .clk_i, .clear_i, .enable_i, .valid_i(multiplied && !inverse_i), .valid_o(forward_valid)
  );
  kyber_valid_delay #(.Cycles(InverseDistance)) u_inverse_valid (
    .clk_i, .clear_i, .enable_i, .valid_i(multiplied && inverse_i), .valid_o(inverse_valid)
  );
  assign valid_o = forward_valid || inverse_valid;

  for (genvar path = 0; path < Paths; path++) begin : g_path
    coeff_t sum, difference, upper, lower, late_lower;

    kyber_butterfly u_butterfly (.clk_i, .enable_i, .pair_i(pairs_i[path]), .sum_o(sum), .difference_o(difference));
    kyber_delay #(.Cycles(MultiplierCycles)) u_sum (.clk_i, .enable_i, .data_i(sum), .data_o(upper));
    kyber_mod_multiplier #(.UseDsp(UseDsp)) u_multiplier (
      .clk_i, .enable_i, .a_i(difference), .b_i(twiddle_q), .product_o(lower)
    );

    // The commutator delays one line, exchanges the lines half of the time, and then delays the other.
    kyber_switched_delay #(.FirstCycles(ForwardDistance), .SecondCycles(InverseDistance)) u_before_swap (
      .clk_i, .enable_i, .second_i(inverse_i), .data_i(lower), .data_o(late_lower)
    );
    kyber_switched_delay #(.FirstCycles(ForwardDistance), .SecondCycles(InverseDistance)) u_after_swap (
      .clk_i, .enable_i, .second_i(inverse_i), .data_i(swap ? late_lower : upper), .data_o(pairs_o[path][0])
    );
    assign pairs_o[path][1] = swap ? upper : late_lower;
  end
endmodule
