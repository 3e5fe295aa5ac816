// Looks inside the core, in simulation only.
//
//   +activity=FILE   Write a line for each cycle: the command, and a hexadecimal digit for what each unit is doing.
//   +starve          Reject every candidate at an even position, so that a matrix entry needs about six blocks.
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

  // A simulation with `force` cannot be saved, so the sampler's registers are changed between its clock edges.
  localparam int Width = Fast ? 8 : 4;

  logic             starve;
  logic [Width-1:0] kept;

  initial starve = $test$plusargs("starve") != 0;
  assign kept = u_hash.u_sampler.accepted_q & {Width / 2{2'b10}};

  always @(negedge clk_i) begin
    if (starve) begin
      u_hash.u_sampler.accepted_q       <= kept;
      u_hash.u_sampler.accepted_count_q <= $bits(u_hash.u_sampler.accepted_count_q)'($countones(kept));
    end
  end

  if (Fast) begin : g_two_sponges
    assign matrix_sponge_busy = u_hash.g_own_sponge.u_matrix_hasher.u_sponge.u_keccak.step_i;
  end else begin : g_one_sponge
    assign matrix_sponge_busy = 1'b0;
  end

  // The sponge's digit is its hash_e, and the transform's is 1 forward and 2 back.
  always_ff @(posedge clk_i) begin
    if (file != 0) begin
      $fdisplay(
        file, "%h%h%h%h%h%h%h%h%h%h",
        kyber_accel.aresetn ? kyber_accel.request.command : kyber_accel_pkg::NoCommand,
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
