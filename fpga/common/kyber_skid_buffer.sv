// Passes a stream at full rate, with every output straight from a flip-flop.
// Data that is not valid is zero, so nothing stays here once it has been taken.
module kyber_skid_buffer #(
  parameter int Width = 65
) (
  input  logic             clk_i,
  input  logic             reset_i,
  input  logic             valid_i,
  output logic             ready_o,
  input  logic [Width-1:0] data_i,
  output logic             valid_o,
  input  logic             ready_i,
  output logic [Width-1:0] data_o
);
  // The spare register catches the beat that arrives in the first cycle of a stall.
  logic             spare_valid_q, arrives, moves;
  logic [Width-1:0] spare_q;

  assign arrives = valid_i && ready_o;
  assign moves   = !valid_o || ready_i;

  always_ff @(posedge clk_i) begin
    if (reset_i || moves) {spare_valid_q, spare_q} <= '0;
    else if (arrives) {spare_valid_q, spare_q} <= {1'b1, data_i};

    if (reset_i) {valid_o, data_o} <= '0;
    else if (moves) {valid_o, data_o} <= arrives ? {1'b1, data_i} : {spare_valid_q, spare_q};

    ready_o <= !reset_i && (moves || !(spare_valid_q || arrives));
  end
endmodule
