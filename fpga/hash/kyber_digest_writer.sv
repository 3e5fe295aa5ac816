// Turns the sponge's words into lanes, and sends noise to the decoder and every other digest to the lane store.
module kyber_digest_writer
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
#(
  parameter int WordBits = 48
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  output_tag_t         tag_i,
  input  logic [WordBits-1:0] word_i,
  output lane_write_t         write_o,
  output logic                noise_valid_o  // The lane of noise is `write_o.data`.
);
  logic  is_digest, completes_lane, unused_tag;
  lane_t lane;

  assign unused_tag = ^{tag_i.starts_job, tag_i.job.argument};
  assign is_digest  = tag_i.valid && tag_i.job.hash != MatrixEntry;

  if (WordBits == 64) begin : g_lanes
    assign lane           = word_i;
    assign completes_lane = is_digest;
  end else begin : g_regroup
    // Four words make three lanes. The 17 lanes of a whole block end within its word 22.
    logic [4:0]  count_q;
    logic [47:0] previous_q;

    assign lane           = 64'({word_i, previous_q} >> {count_q[1:0] - 2'd1, 4'd0});
    assign completes_lane = is_digest && count_q[1:0] != 0;

    always_ff @(posedge clk_i) begin
      if (is_digest) begin
        previous_q <= word_i;
        count_q    <= tag_i.ends_job || count_q == 22 ? '0 : count_q + 1'b1;
      end
      if (clear_i) {count_q, previous_q} <= '0;
    end
  end

  logic [2:0] lanes_q;
  region_e    region;

  assign region = lanes_q[2] ? Sigma : destination(tag_i.job.hash);

  always_ff @(posedge clk_i) begin
    if (completes_lane) lanes_q <= tag_i.ends_job ? '0 : lanes_q + 1'b1;
    if (clear_i) lanes_q <= '0;

    write_o.data    <= lane;
    write_o.address <= first_lane(region) | 8'(lanes_q[1:0]);
    noise_valid_o   <= completes_lane && is_noise(tag_i.job.hash) && !clear_i;

    if (!completes_lane || is_noise(tag_i.job.hash) || clear_i) write_o.access <= NoAccess;
    else write_o.access <= access(tag_i.job.hash);
  end
endmodule
