// Delays data by one of two numbers of enabled cycles, each from 1 to 33.
//
// A shift-register LUT has a movable tap, so one line serves both lengths. Its output is slow, so a flip-flop
// supplies the last cycle.
module kyber_switched_delay #(
  parameter int Width        = 12,
  parameter int FirstCycles  = 32,
  parameter int SecondCycles = 1
) (
  input  logic             clk_i,
  input  logic             enable_i,
  input  logic             second_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  logic [4:0] tap;
  logic       bypass;

  assign tap    = second_i ? 5'(SecondCycles - 2) : 5'(FirstCycles - 2);
  assign bypass = second_i ? SecondCycles == 1 : FirstCycles == 1;

  for (genvar i = 0; i < Width; i++) begin : g_bit
    logic [31:0] line_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        line_q    <= {line_q[30:0], data_i[i]};
        data_o[i] <= bypass ? data_i[i] : line_q[tap];
      end
    end
  end
endmodule
