// Delays data by `tap_i` + 1 enabled cycles, in one shift-register LUT a bit.
//
// Synthesis that could see which taps are used would build a line for each.
(* keep_hierarchy *)
module kyber_shift_line #(
  parameter int Width = 12
) (
  input  logic             clk_i,
  input  logic             enable_i,
  input  logic [4:0]       tap_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  for (genvar i = 0; i < Width; i++) begin : g_bit
    logic [31:0] line_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) line_q <= {line_q[30:0], data_i[i]};
    end

    // Yosys recognises the movable tap only when it is written as a part-select.
    assign data_o[i] = line_q[tap_i+:1];
  end
endmodule
