// Keeps a copy of one 32-byte value of the lane store, for a reader that needs a port of its own.
module kyber_value_copy
  import kyber_accel_pkg::*;
#(
  parameter region_e Region = Message
) (
  input  logic        clk_i,
  input  wipe_t       wipe_i,
  input  lane_write_t write_i,
  input  logic [1:0]  index_i,
  output lane_t       lane_o
);
  kyber_ram #(.Width(64), .Depth(4)) u_ram (
    .clk_i, .wipe_i,
    .write_i        (write_i.access inside {Store, Erase} && write_i.address >> 2 == first_lane(Region) >> 2),
    .write_address_i(write_i.address[1:0]),
    .write_data_i   (write_i.data),
    .read_address_i (index_i),
    .read_data_o    (lane_o)
  );
endmodule
