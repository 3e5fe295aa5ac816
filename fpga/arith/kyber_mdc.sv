// The NTT and its inverse (FIPS 203, Algorithms 9 and 10) as one multipath delay commutator.
//
// The standard's transform is two of 128 points, on the even and on the odd coefficients. Each path does one of them
// in 64 steps, which must be consecutive among the enabled cycles, and its results follow 120 enabled cycles later.
// Step t carries points t and t + 64 of a polynomial, or points 2t and 2t + 1 of its transform.
//
// Forward, point j is first scaled by zeta^j, which leaves a cyclic transform that can decimate in frequency. Both
// directions then use the same butterflies in the same order. Inverse, the scaling multipliers come last, and apply
// the last twiddle factor and 1/128. The pipeline must be empty when the direction changes.
module kyber_mdc
  import kyber_math_pkg::*;
#(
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
  // 128 * 26 = q - 1, so this is the inverse of 128.
  localparam int Inverse128 = Q - (Q - 1) / 128;

  function automatic pair_t [127:0] scales();
    for (int step = 0; step < 64; step++) begin
      scales[step]    = {12'(zeta_power(step + 64)), 12'(zeta_power(step))};
      scales[64+step] = {12'((Q - zeta_power(64)) * Inverse128 % Q), 12'(Inverse128)};
    end
  endfunction

  pair_t [Paths-1:0] layer[7];
  logic              layer_valid[7];
  pair_t [Paths-1:0] transformed, unscaled_q, scaled;
  logic              transformed_valid, unscaled_valid, scaled_valid;
  pair_t             scale, scale_q;
  logic [5:0]        step_q;

  assign unscaled_valid = inverse_i ? transformed_valid : valid_i;
  assign layer_valid[0] = inverse_i ? valid_i : scaled_valid;
  assign layer[0]       = inverse_i ? pairs_i : scaled;
  assign valid_o        = inverse_i ? scaled_valid : transformed_valid;
  assign pairs_o        = inverse_i ? scaled : transformed;

  kyber_rom #(.Width(24), .Depth(128), .Contents(scales())) u_scales (
    .address_i({inverse_i, step_q}), .data_o(scale)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      unscaled_q <= inverse_i ? transformed : pairs_i;
      scale_q    <= scale;
      step_q     <= step_q + 6'(unscaled_valid);
    end
    if (clear_i) step_q <= '0;
  end

  kyber_valid_delay #(.Cycles(7)) u_scaled_valid (
    .clk_i, .clear_i, .enable_i, .valid_i(unscaled_valid), .valid_o(scaled_valid)
  );
  kyber_valid_delay #(.Cycles(2)) u_transformed_valid (
    .clk_i, .clear_i, .enable_i, .valid_i(layer_valid[6]), .valid_o(transformed_valid)
  );

  for (genvar stage = 0; stage < 6; stage++) begin : g_stage
    kyber_mdc_stage #(.Stage(stage), .Paths(Paths), .UseDsp(UseDsp)) u_stage (
      .clk_i, .clear_i, .enable_i, .inverse_i,
      .valid_i(layer_valid[stage]),   .pairs_i(layer[stage]),
      .valid_o(layer_valid[stage+1]), .pairs_o(layer[stage+1])
    );
  end

  for (genvar path = 0; path < Paths; path++) begin : g_path
    kyber_butterfly u_last_layer (
      .clk_i, .enable_i, .pair_i(layer[6][path]), .sum_o(transformed[path][0]), .difference_o(transformed[path][1])
    );
    for (genvar i = 0; i < 2; i++) begin : g_scale
      kyber_mod_multiplier #(.UseDsp(UseDsp)) u_multiplier (
        .clk_i, .enable_i, .a_i(unscaled_q[path][i]), .b_i(scale_q[i]), .product_o(scaled[path][i])
      );
    end
  end
endmodule
