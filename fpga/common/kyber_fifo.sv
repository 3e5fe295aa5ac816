// A queue in LUT memory. The writer must keep `level_o`, which counts each push at once, from passing Depth.
module kyber_fifo
  import kyber_accel_pkg::*;
#(
  parameter int Width = 64,
  parameter int Depth = 64,
  localparam int AddressBits = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 clear_i,
  input  wipe_t                wipe_i,
  input  logic                 push_i,
  input  logic [Width-1:0]     data_i,
  output logic [AddressBits:0] level_o,
  output logic                 valid_o,
  input  logic                 pop_i,
  output logic [Width-1:0]     data_o
);
  logic [AddressBits-1:0] pushed_q, popped_q;

  always_ff @(posedge clk_i) begin
    if (push_i) pushed_q <= pushed_q + 1'b1;
    if (pop_i) popped_q <= popped_q + 1'b1;
    if (push_i != pop_i) level_o <= push_i ? level_o + 1'b1 : level_o - 1'b1;
    // This follows a push by two cycles, as the memory does.
    valid_o <= |level_o[AddressBits:1] || (level_o[0] && !pop_i);
    if (clear_i) {pushed_q, popped_q, level_o, valid_o} <= '0;
  end

  kyber_ram #(.Width(Width), .Depth(Depth)) u_ram (
    .clk_i, .wipe_i,
    .write_i(push_i), .write_address_i(pushed_q), .write_data_i(data_i),
    .read_address_i(popped_q), .read_data_o(data_o)
  );
endmodule
