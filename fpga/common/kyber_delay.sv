// Delays data by two or more enabled cycles. It has no reset, so that it fits in shift-register LUTs.
module kyber_delay #(
  parameter int Width  = 12,
  parameter int Cycles = 2
) (
  input  logic             clk_i,
  input  logic             enable_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  logic [Cycles-2:0][Width-1:0] line_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) line_q <= $bits(line_q)'({line_q, data_i});
  end

  // A shift register's output is slow, so the last cycle must stay a flip-flop.
  (* keep *)
  always_ff @(posedge clk_i) begin
    if (enable_i) data_o <= line_q[Cycles-2];
  end
endmodule
