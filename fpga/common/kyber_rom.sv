// A constant table, read without a clock.
module kyber_rom #(
  parameter int Width = 12,
  parameter int Depth = 64,
  parameter logic [Depth-1:0][Width-1:0] Contents = '0
) (
  input  logic [$clog2(Depth)-1:0] address_i,
  output logic [Width-1:0]         data_o
);
  assign data_o = Contents[address_i];
endmodule
