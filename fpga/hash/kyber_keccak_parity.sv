// The parity of each column of the state, which is the first step of theta (FIPS 202, Algorithm 1).
//
// This module and kyber_keccak_chi are one LUT a bit. Synthesis does worse if it may look across their boundaries.
(* keep_hierarchy *)
module kyber_keccak_parity
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
(
  input  state_t      state_i,
  output lane_t [4:0] parity_o
);
  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign parity_o[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
  end
endmodule
