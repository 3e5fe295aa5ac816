// Computes a * b + c modulo X^2 - gamma (FIPS 203, Algorithm 12), with Karatsuba's four multiplications.
//
// Counted from a and b, gamma is read 6 cycles later and c 8 cycles later, and the result appears after 13.
module kyber_base_multiplier
  import kyber_math_pkg::*;
#(
  parameter bit UseDsp = 1'b0
) (
  input  logic   clk_i,
  input  pair_t  a_i,
  input  pair_t  b_i,
  input  coeff_t gamma_i,
  input  pair_t  c_i,
  output pair_t  result_o
);
  // This multiple of q is more than any two products, so it keeps their difference from a third positive.
  localparam int Offset = 2 * (Q - 1) * Q;

  coeff_t      a_sum_q, b_sum_q, high_residue, late_cross;
  logic [23:0] low, high, sums, twisted, late_low;
  logic [24:0] outer_q, cross_q, low_plus_c_q, even_q;
  logic [12:0] odd_q;

  kyber_multiplier #(.UseDsp(UseDsp)) u_low (.clk_i, .enable_i(1'b1), .a_i(a_i[0]), .b_i(b_i[0]), .product_o(low));
  kyber_multiplier #(.UseDsp(UseDsp)) u_high (.clk_i, .enable_i(1'b1), .a_i(a_i[1]), .b_i(b_i[1]), .product_o(high));
  kyber_multiplier #(.UseDsp(UseDsp)) u_sums (.clk_i, .enable_i(1'b1), .a_i(a_sum_q), .b_i(b_sum_q), .product_o(sums));

  // The even coefficient is a0 b0 + a1 b1 gamma + c0.
  kyber_reducer u_high_residue (.clk_i, .enable_i(1'b1), .value_i(high), .residue_o(high_residue));
  kyber_multiplier #(.UseDsp(UseDsp)) u_twisted (
    .clk_i, .enable_i(1'b1), .a_i(high_residue), .b_i(gamma_i), .product_o(twisted)
  );
  kyber_delay #(.Width(24), .Cycles(5)) u_late_low (.clk_i, .enable_i(1'b1), .data_i(low), .data_o(late_low));
  kyber_reducer #(.Bits(25)) u_even (.clk_i, .enable_i(1'b1), .value_i(even_q), .residue_o(result_o[0]));

  // The odd coefficient is (a0 + a1)(b0 + b1) - a0 b0 - a1 b1 + c1. It is ready first, and waits.
  kyber_reducer #(.Bits(25)) u_cross (.clk_i, .enable_i(1'b1), .value_i(cross_q), .residue_o(late_cross));
  kyber_delay #(.Cycles(4)) u_odd (.clk_i, .enable_i(1'b1), .data_i(reduce_once(odd_q)), .data_o(result_o[1]));

  always_ff @(posedge clk_i) begin
    a_sum_q      <= reduce_once(13'(a_i[0]) + 13'(a_i[1]));
    b_sum_q      <= reduce_once(13'(b_i[0]) + 13'(b_i[1]));
    outer_q      <= 25'(Offset) - 25'(low) - 25'(high);
    cross_q      <= outer_q + 25'(sums);  // This is less than 3 q^2, which is less than 2^25.
    odd_q        <= 13'(late_cross) + 13'(c_i[1]);
    low_plus_c_q <= 25'(late_low) + 25'(c_i[0]);
    even_q       <= low_plus_c_q + 25'(twisted);
  end
endmodule
