// Joins words of four d-bit fields into lanes (FIPS 203, Algorithm 5). A lane follows its last word by two cycles.
module kyber_packer
  import kyber_accel_pkg::*;
(
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic             valid_i,
  input  logic [3:0]       d_i,
  input  logic [3:0][11:0] fields_i,  // Each is in the top d bits.
  output logic             valid_o,
  output lane_t            lane_o
);
  localparam int Widths[6] = '{1, 4, 5, 10, 11, 12};

  logic [47:0]      joined, joined_q;
  logic [3:0]       filled_q, offset_q;  // Both count nibbles. A polynomial ends with none filled.
  logic             valid_q, completes_q;
  logic [15:0]      is_new_q;
  logic [15:0][3:0] rotated, partial_q;

  always_comb begin
    joined = fields_i;
    foreach (Widths[w]) begin
      for (int i = 0; i < 4 * Widths[w]; i++) begin
        if (d_i == 4'(Widths[w])) joined[i] = fields_i[i/Widths[w]][12-Widths[w]+i%Widths[w]];
      end
    end
  end

  // The word is rotated to its place. What passes the top of this lane is then at the bottom, ready for the next.
  // Whatever lies above its 4d bits lands where later words will overwrite it.
  assign rotated = 64'({2{64'(joined_q)}} << {offset_q, 2'b00} >> 64);

  always_ff @(posedge clk_i) begin
    joined_q    <= joined;
    offset_q    <= filled_q;
    is_new_q    <= 16'hffff << filled_q;
    valid_q     <= valid_i;
    completes_q <= 1'b0;
    if (valid_i) {completes_q, filled_q} <= 5'(filled_q) + 5'(d_i);

    valid_o <= completes_q;
    for (int i = 0; i < 16; i++) begin
      if (valid_q && (is_new_q[i] || completes_q)) partial_q[i] <= rotated[i];
      lane_o[4*i+:4] <= is_new_q[i] ? rotated[i] : partial_q[i];
    end
    if (clear_i) {filled_q, valid_q, completes_q, valid_o, partial_q} <= '0;
  end
endmodule
