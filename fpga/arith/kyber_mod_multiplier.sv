// Multiplies modulo q in six enabled cycles.
module kyber_mod_multiplier
  import kyber_math_pkg::*;
#(
  parameter bit UseDsp = 1'b0
) (
  input  logic   clk_i,
  input  logic   enable_i,
  input  coeff_t a_i,
  input  coeff_t b_i,
  output coeff_t product_o
);
  logic [23:0] product;

  kyber_multiplier #(.UseDsp(UseDsp)) u_multiplier (.clk_i, .enable_i, .a_i, .b_i, .product_o(product));
  kyber_reducer u_reducer (.clk_i, .enable_i, .value_i(product), .residue_o(product_o));
endmodule
