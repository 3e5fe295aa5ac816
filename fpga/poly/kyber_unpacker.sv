// Cuts lanes into words of four d-bit fields (FIPS 203, Algorithm 6). Four fields are d nibbles.
module kyber_unpacker
  import kyber_accel_pkg::*;
(
  input  logic        clk_i,
  input  logic        clear_i,
  input  logic [3:0]  d_i,
  input  logic        lane_valid_i,
  input  lane_t       lane_i,
  output logic        lane_taken_o,
  output logic        available_o,
  input  logic        take_i,
  output logic [47:0] bits_o         // The word is in the low 4d bits.
);
  // The top `left_q` nibbles of the previous lane have yet to be used. A polynomial ends with none left.
  logic [63:4] previous_q;
  logic [3:0]  left_q;
  logic        needs_lane;

  assign needs_lane   = left_q < d_i;
  assign available_o  = lane_valid_i || !needs_lane;
  assign lane_taken_o = take_i && needs_lane;
  assign bits_o       = 48'({lane_i, previous_q} >> {~left_q, 2'b00});

  always_ff @(posedge clk_i) begin
    if (take_i) left_q <= left_q - d_i;
    if (lane_taken_o) previous_q <= lane_i[63:4];
    if (clear_i) {left_q, previous_q} <= '0;
  end
endmodule
