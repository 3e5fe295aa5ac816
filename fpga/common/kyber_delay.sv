// Delays data by a fixed number of enabled cycles. It has no reset, so that it fits in shift-register LUTs.
module kyber_delay #(
  parameter int Width  = 12,
  parameter int Cycles = 1
) (
  input  logic             clk_i,
  input  logic             enable_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  logic [Cycles-1:0][Width-1:0] line_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) line_q <= (Cycles * Width)'({line_q, data_i});
  end

  assign data_o = line_q[Cycles-1];
endmodule
