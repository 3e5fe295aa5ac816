// Times the wiping of the memories, which have no reset.
//
// They are all clear after 64 cycles. A whole wipe goes on while zeros from them flush the pipelines, the longest of
// which is the transform with its unused taps. A new key wipes only the old one's polynomials, while it is hashed.
module kyber_wiper
  import kyber_accel_pkg::*;
(
  input  logic  clk_i,
  input  logic  start_all_i,
  input  logic  start_polynomials_i,
  output wipe_t all_o,
  output wipe_t polynomials_o,
  output logic  done_o
);
  logic [7:0] count_q;

  assign all_o.row         = count_q[5:0];
  assign polynomials_o.row = count_q[5:0];
  assign done_o            = &count_q;

  always_ff @(posedge clk_i) begin
    if (polynomials_o.active) count_q <= count_q + 1'b1;
    if (all_o.active ? done_o : &count_q[5:0]) {all_o.active, polynomials_o.active} <= '0;
    if (start_all_i || start_polynomials_i) {count_q, all_o.active, polynomials_o.active} <= {8'd0, start_all_i, 1'b1};
  end
endmodule
