// Delays data by one of two numbers of enabled cycles, each from 1 to 33.
//
// One line serves both lengths. A shift register's output is slow, so a flip-flop supplies the last cycle.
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
  logic [Width-1:0] tapped;
  logic             bypass;

  assign bypass = second_i ? SecondCycles == 1 : FirstCycles == 1;

  kyber_shift_line #(.Width(Width)) u_line (
    .clk_i, .enable_i, .tap_i(second_i ? 5'(SecondCycles - 2) : 5'(FirstCycles - 2)), .data_i, .data_o(tapped)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) data_o <= bypass ? data_i : tapped;
  end
endmodule
