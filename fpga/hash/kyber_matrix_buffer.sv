// Holds entries of the matrix between the sampler and the multiplier, which may follow the sampler row by row.
//
// With 16 slots it keeps the whole matrix, each entry in its own place. With 4 it is a queue, and entries must be
// read in the order in which they are sampled.
module kyber_matrix_buffer
  import kyber_math_pkg::*, kyber_accel_pkg::*;
#(
  parameter int Width = 4,
  parameter int Slots = 4,
  localparam int RowBits = 8 - $clog2(Width)
) (
  input  logic                          clk_i,
  input  logic                          clear_i,
  input  wipe_t                         wipe_i,

  output logic                          has_room_o,
  input  logic [3:0]                    write_entry_i,
  input  logic [Width-1:0]              write_i,
  input  logic [Width-1:0][RowBits-1:0] write_row_i,
  input  coeff_t [Width-1:0]            coeffs_i,
  input  logic [RowBits-1:0]            full_rows_i,
  input  logic                          complete_i,

  input  logic [3:0]                    read_entry_i,
  input  logic [RowBits-1:0]            read_row_i,
  output logic                          available_o,
  output coeff_t [Width-1:0]            coeffs_o,     // This follows its entry and row by a cycle.
  input  logic                          consumed_i    // The last row of the entry is being read.
);
  localparam int SlotBits = $clog2(Slots);
  localparam bit IsQueue  = Slots < 16;

  logic [SlotBits-1:0]         written_q, consumed_q, write_slot, read_slot, open_slot_q;
  logic [Slots-1:0]            complete_q;
  logic [RowBits-1:0]          open_rows_q;
  logic [SlotBits+RowBits-1:0] read_address_q;

  assign write_slot  = SlotBits'(IsQueue ? 4'(written_q) : write_entry_i);
  assign read_slot   = SlotBits'(IsQueue ? 4'(consumed_q) : read_entry_i);
  assign has_room_o  = !(IsQueue && complete_q[written_q]);
  assign available_o = complete_q[read_slot] || (read_slot == open_slot_q && read_row_i != open_rows_q);

  always_ff @(posedge clk_i) begin
    read_address_q <= {read_slot, read_row_i};
    open_slot_q    <= write_slot;
    open_rows_q    <= full_rows_i;
    if (complete_i) begin
      complete_q[write_slot] <= 1'b1;
      written_q              <= written_q + 1'b1;
    end
    if (consumed_i && IsQueue) begin
      complete_q[read_slot] <= 1'b0;
      consumed_q            <= consumed_q + 1'b1;
    end
    if (clear_i) {written_q, consumed_q, complete_q, open_rows_q} <= '0;
  end

  for (genvar column = 0; column < Width; column++) begin : g_column
    kyber_ram #(.Width(12), .Depth(Slots << RowBits)) u_ram (
      .clk_i, .wipe_i,
      .write_i(write_i[column]), .write_address_i({write_slot, write_row_i[column]}), .write_data_i(coeffs_i[column]),
      .read_address_i(read_address_q), .read_data_o(coeffs_o[column])
    );
  end
endmodule
