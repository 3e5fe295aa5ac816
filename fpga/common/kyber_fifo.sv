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
  logic [AddressBits:0] pushed_q, popped_q, popped_d;

  assign popped_d = popped_q + (AddressBits + 1)'(pop_i);
  assign level_o  = pushed_q - popped_q;

  always_ff @(posedge clk_i) begin
    pushed_q <= pushed_q + (AddressBits + 1)'(push_i);
    popped_q <= popped_d;
    // This follows a push by two cycles, as the memory does.
    valid_o  <= pop_i ? level_o > 1 : level_o > 0;
    if (clear_i) {pushed_q, popped_q, valid_o} <= '0;
  end

  kyber_ram #(.Width(Width), .Depth(Depth)) u_ram (
    .clk_i, .wipe_i,
    .write_i(push_i), .write_address_i(AddressBits'(pushed_q)), .write_data_i(data_i),
    .read_address_i(AddressBits'(popped_q)), .read_data_o(data_o)
  );
endmodule
