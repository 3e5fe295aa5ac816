// Gives the sum and the difference of a pair modulo q, in two enabled cycles.
module kyber_butterfly
  import kyber_math_pkg::*;
(
  input  logic   clk_i,
  input  logic   enable_i,
  input  pair_t  pair_i,
  output coeff_t sum_o,
  output coeff_t difference_o
);
  logic [12:0] sum_q, difference_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      sum_q        <= 13'(pair_i[0]) + 13'(pair_i[1]);
      difference_q <= 13'(pair_i[0]) - 13'(pair_i[1]);
      sum_o        <= reduce_once(sum_q);
      difference_o <= difference_q[11:0] + (difference_q[12] ? 12'(Q) : '0);
    end
  end
endmodule
