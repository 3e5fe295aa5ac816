// Looks inside the core, in simulation only.
//
//   +activity=FILE   Write a line for each cycle of a command, with a hexadecimal digit for what each unit is doing.
module kyber_probe
  import kyber_hash_pkg::*;
#(
  parameter bit Fast = 1'b0
) (
  input logic clk_i
);
  string path;
  int    file = 0;
  logic  matrix_sponge_busy;

  initial if ($value$plusargs("activity=%s", path)) file = $fopen(path, "w");
  final if (file != 0) $fclose(file);

  if (Fast) begin : g_two_sponges
    assign matrix_sponge_busy = u_hash.g_own_sponge.u_matrix_hasher.u_sponge.u_keccak.step_i;
  end else begin : g_one_sponge
    assign matrix_sponge_busy = 1'b0;
  end

  // The sponge's digit is its hash_e, and the transform's is 1 forward and 2 back.
  always_ff @(posedge clk_i) begin
    if (file != 0 && !kyber_accel.clear) begin
      $fdisplay(
        file, "%h%h%h%h%h%h%h%h%h%h",
        kyber_accel.request.command,
        kyber_accel.receiver_takes,
        u_hash.u_hasher.u_sponge.u_keccak.step_i && u_hash.u_hasher.u_sponge.busy_q
          ? u_hash.u_hasher.u_sponge.running_q.job.hash : NoHash,
        matrix_sponge_busy,
        u_hash.u_sampler.samples,
        u_poly.u_decoder.issue,
        2'(u_poly.u_transform.u_input.issue) << u_poly.u_transform.inverse,
        u_poly.u_multiplier.issue,
        u_poly.u_encoder.issue,
        kyber_accel.reply_valid && kyber_accel.reply_ready
      );
    end
  end
endmodule

bind kyber_accel kyber_probe #(.Fast(Fast)) u_probe (.clk_i(aclk));
