// Holds the byte strings of the key and of the current command, and keeps track of which have arrived.
//
// A comparison is a kind of write, and takes over the sender's read port. Whether it found a difference is secret in
// decapsulation, where it reaches nothing but the write enable of the shared secret.
module kyber_lane_store
  import kyber_accel_pkg::*;
(
  input  logic        clk_i,
  input  logic        clear_i,
  input  wipe_t       wipe_i,
  input  logic        forget_key_i,

  input  lane_write_t write_i,
  output logic        differs_o,
  input  logic        text_complete_i,
  input  logic        text_sent_i,
  output progress_t   progress_o,
  output logic        rejection_stored_o,

  input  address_t    hasher_address_i,
  output lane_t       hasher_lane_o,
  input  address_t    sender_address_i,
  output lane_t       sender_lane_o
);
  localparam logic [15:0] KeyRegions = 16'(1 << Rho | 1 << KeyHash | 1 << Z);

  lane_write_t write_q;
  logic        comparing_q;
  logic [7:0]  byte_differs_q;
  address_t    text_lanes_q;
  logic [15:0] filled_q;

  assign progress_o = '{text_lanes: text_lanes_q, text_complete: text_complete_i, filled: filled_q};

  always_ff @(posedge clk_i) begin
    write_q     <= '{write_i.access, write_i.address, wipe_i.active ? '0 : write_i.data};
    comparing_q <= write_i.access == Compare;

    for (int i = 0; i < 8; i++) byte_differs_q[i] <= comparing_q && write_q.data[8*i+:8] != sender_lane_o[8*i+:8];
    differs_o <= differs_o || |byte_differs_q;

    if (text_sent_i) text_lanes_q <= '0;
    if (write_q.access == Store && write_q.address < first_lane(Rho)) text_lanes_q <= write_q.address + 1'b1;
    for (int i = int'(Rho); i <= int'(SharedSecret); i++) begin
      if (write_q.access inside {Store, StoreIfEqual} && write_q.address == first_lane(region_e'(i)) + 8'd3) begin
        filled_q[i] <= 1'b1;
      end
    end
    if (write_q.access == StoreAhead && write_q.address == first_lane(SharedSecret) + 8'd3) rejection_stored_o <= 1'b1;

    if (clear_i) {byte_differs_q, differs_o, text_lanes_q, rejection_stored_o} <= '0;
    for (int i = 0; i < 16; i++) if (KeyRegions[i] ? forget_key_i : clear_i) filled_q[i] <= 1'b0;
  end

  kyber_ram #(.Width(64), .Depth(256), .ReadPorts(2)) u_ram (
    .clk_i, .wipe_i,
    .write_i        (write_i.access inside {Store, StoreAhead, Erase}
                     || (write_i.access == StoreIfEqual && !differs_o)),
    .write_address_i(write_i.address),
    .write_data_i   (write_i.data),
    .read_address_i ({hasher_address_i, comparing_q ? write_q.address : sender_address_i}),
    .read_data_o    ({hasher_lane_o, sender_lane_o})
  );
endmodule
