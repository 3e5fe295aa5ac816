// Delays the flag that says whether a pipeline's data is valid. Unlike the data, it can be cleared at once.
module kyber_valid_delay #(
  parameter int Cycles = 1
) (
  input  logic clk_i,
  input  logic clear_i,
  input  logic enable_i,
  input  logic valid_i,
  output logic valid_o
);
  logic [Cycles-1:0] line_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) line_q <= '0;
    else if (enable_i) line_q <= Cycles'({line_q, valid_i});
  end

  assign valid_o = line_q[Cycles-1];
endmodule
