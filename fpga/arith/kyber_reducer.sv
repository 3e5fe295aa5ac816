// Reduces any number of 24 or 25 bits modulo q, in three enabled cycles.
//
// High bits are replaced by their residues, from tables of one LUT per output bit.
module kyber_reducer
  import kyber_math_pkg::*;
#(
  parameter int Bits = 24
) (
  input  logic            clk_i,
  input  logic            enable_i,
  input  logic [Bits-1:0] value_i,
  output coeff_t          residue_o
);
  localparam int LowBits = Bits - 12;

  function automatic coeff_t [63:0] residues(int shift);
    for (int i = 0; i < 64; i++) residues[i] = 12'((i << shift) % Q);
  endfunction

  coeff_t      top, middle, overflow;
  logic [13:0] sum_q;     // This is less than 2^13 + 2q.
  logic [12:0] folded_q;  // This is less than 2^11 + q.

  kyber_rom #(.Contents(residues(LowBits + 6))) u_top (.address_i(value_i[LowBits+6+:6]), .data_o(top));
  kyber_rom #(.Contents(residues(LowBits))) u_middle (.address_i(value_i[LowBits+:6]), .data_o(middle));
  kyber_rom #(.Contents(residues(11))) u_overflow (.address_i(6'(sum_q[13:11])), .data_o(overflow));

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      sum_q     <= 14'(value_i[LowBits-1:0]) + 14'(middle) + 14'(top);
      folded_q  <= 13'(sum_q[10:0]) + 13'(overflow);
      residue_o <= reduce_once(folded_q);
    end
  end
endmodule
