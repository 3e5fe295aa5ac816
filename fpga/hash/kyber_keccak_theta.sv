// What theta adds to each sheet of the state (FIPS 202, Algorithm 1).
//
// With this boundary kept, every bit of the rest of a round is one six-input LUT. Synthesis does worse without it.
(* keep_hierarchy *)
module kyber_keccak_theta
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
(
  input  state_t      state_i,
  output lane_t [4:0] effect_o
);
  lane_t [4:0] parity;

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign parity[x]   = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effect_o[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][62:0], parity[(x+1)%5][63]};
  end
endmodule
