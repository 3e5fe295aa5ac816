// Adds theta's effect to the state, and applies rho, pi and chi (FIPS 202, Algorithms 2 to 4).
(* keep_hierarchy *)
module kyber_keccak_chi
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
(
  input  state_t      state_i,
  input  lane_t [4:0] effect_i,
  output state_t      state_o
);
  // Pi moves lane x + 5y to this one.
  function automatic int moved(int lane);
    return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  // Rho follows the same path from lane 1, and rotates by the triangular numbers.
  function automatic int rotation(int lane);
    int visited = 1;
    for (int t = 0; t < 24; t++) begin
      if (visited == lane) return (t + 1) * (t + 2) / 2 % 64;
      visited = moved(visited);
    end
    return 0;
  endfunction

  lane_t rotated[25];

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int X = lane % 5, Row = lane - X, Rotation = rotation(lane), Moved = moved(lane);

    lane_t mixed;

    assign mixed          = state_i[lane] ^ effect_i[X];
    assign rotated[Moved] = mixed << Rotation | mixed >> (64 - Rotation);
    assign state_o[lane]  = rotated[lane] ^ (~rotated[Row+(X+1)%5] & rotated[Row+(X+2)%5]);
  end
endmodule
