// LUT memory that can be wiped in 64 cycles, whatever its depth.
//
// A row has columns that are written separately. A write can be read two cycles later, and reading takes no clock.
module kyber_ram
  import kyber_accel_pkg::*;
#(
  parameter int Width     = 48,
  parameter int Columns   = 1,
  parameter int Depth     = 64,
  parameter int ReadPorts = 1,
  localparam int AddressBits = $clog2(Depth)
) (
  input  logic                                         clk_i,
  input  wipe_t                                        wipe_i,
  input  logic [Columns-1:0]                           write_i,
  input  logic [AddressBits-1:0]                       write_address_i,
  input  logic [Columns-1:0][Width-1:0]                write_data_i,
  input  logic [ReadPorts-1:0][AddressBits-1:0]        read_address_i,
  output logic [ReadPorts-1:0][Columns-1:0][Width-1:0] read_data_o
);
  // A LUT holds 64 bits, so a deeper memory is several banks. A wipe writes to all of them at once.
  localparam int Rows    = Depth < 64 ? Depth : 64;
  localparam int RowBits = $clog2(Rows);
  localparam int Banks   = Depth / Rows;

  logic [RowBits-1:0]            row_q;
  logic [Columns-1:0][Width-1:0] data_q;

  always_ff @(posedge clk_i) begin
    row_q  <= wipe_i.active ? RowBits'(wipe_i.row) : RowBits'(write_address_i);
    data_q <= wipe_i.active ? '0 : write_data_i;
  end

  for (genvar column = 0; column < Columns; column++) begin : g_column
    logic [Width-1:0] bank_data[ReadPorts][Banks];

    for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
      logic [Width-1:0] rows_q[Rows];
      logic             write_q;

      always_ff @(posedge clk_i) begin
        write_q <= wipe_i.active || (write_i[column] && int'(write_address_i) / Rows == bank);
        if (write_q) rows_q[row_q] <= data_q[column];
      end

      for (genvar port = 0; port < ReadPorts; port++) begin : g_port
        assign bank_data[port][bank] = rows_q[RowBits'(read_address_i[port])];
      end
    end

    for (genvar port = 0; port < ReadPorts; port++) begin : g_port
      if (Banks == 1) begin : g_one_bank
        assign read_data_o[port][column] = bank_data[port][0];
      end else begin : g_banks
        assign read_data_o[port][column] = bank_data[port][read_address_i[port][AddressBits-1:RowBits]];
      end
    end
  end
endmodule
