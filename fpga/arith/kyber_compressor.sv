// Computes Compress_d (FIPS 203, equation 4.7) in two cycles, with the result in the top d bits.
// For d = 12 the coefficient passes unchanged. The width is read one cycle after the coefficient.
module kyber_compressor
  import kyber_math_pkg::*;
(
  input  logic        clk_i,
  input  coeff_t      coeff_i,
  input  logic [3:0]  d_i,
  output logic [11:0] field_o
);
  // Two tables give each half of x, times 2^12 / q, in fixed point. Each is rounded up by less than 2^-13, and the
  // exact sum is a multiple of 1/q, so the error cannot reach the next whole number.
  localparam int FractionBits = 13;
  localparam int Bits = 12 + FractionBits;

  function automatic logic [63:0][Bits-1:0] quotients(int shift);
    for (int i = 0; i < 64; i++) quotients[i] = Bits'(((64'(i) << (shift + Bits)) + 64'(Q) - 1) / 64'(Q));
  endfunction

  logic [Bits-1:0] high, low;
  logic [11:0]     quotient_q;
  coeff_t          coeff_q;

  kyber_rom #(.Width(Bits), .Contents(quotients(6))) u_high (.address_i(coeff_i[11:6]), .data_o(high));
  kyber_rom #(.Width(Bits), .Contents(quotients(0))) u_low (.address_i(coeff_i[5:0]), .data_o(low));

  always_ff @(posedge clk_i) begin
    coeff_q    <= coeff_i;
    quotient_q <= 12'((high + low) >> FractionBits);
    // Half of the last bit that is kept rounds to the nearest, and the overflow is the reduction modulo 2^d.
    field_o    <= d_i == 4'd12 ? coeff_q : quotient_q + (12'h800 >> d_i);
  end
endmodule
