// Multiplies two 12-bit numbers in three enabled cycles.
module kyber_multiplier #(
  parameter bit UseDsp = 1'b0
) (
  input  logic        clk_i,
  input  logic        enable_i,
  input  logic [11:0] a_i,
  input  logic [11:0] b_i,
  output logic [23:0] product_o
);
  if (UseDsp) begin : g_dsp
    logic [11:0] a_q, b_q;
    logic [23:0] product_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        {a_q, b_q} <= {a_i, b_i};
        product_q  <= a_q * b_q;
        product_o  <= product_q;
      end
    end
  end else begin : g_luts
    // Each two-bit digit of a selects 0, b, 2b or 3b. One six-input LUT both selects a bit of that row and adds it,
    // which takes about half the LUTs that synthesis makes of `*`.
    function automatic logic [13:0] row(logic [1:0] digit, logic [11:0] once, logic [13:0] thrice);
      unique case (digit)
        2'd0: return '0;
        2'd1: return 14'(once);
        2'd2: return 14'({once, 1'b0});
        2'd3: return thrice;
      endcase
    endfunction

    logic [11:0]      b_q;
    logic [13:0]      triple, triple_q;
    logic [1:0][13:0] one_row;
    logic [1:0][15:0] two_rows_q;
    logic [1:0][17:0] three_rows_q;

    assign triple = 14'(b_i) + 14'({b_i, 1'b0});

    // The two halves of a are summed side by side. The low bits of a sum are final, and skip the next adder.
    for (genvar half = 0; half < 2; half++) begin : g_half
      logic [1:0]  third_digit_q;
      logic [13:0] second_row, third_row;

      assign one_row[half] = row(a_i[6*half+:2], b_i, triple);
      assign second_row    = row(a_i[6*half+2+:2], b_i, triple);
      assign third_row     = row(third_digit_q, b_q, triple_q);

      always_ff @(posedge clk_i) begin
        if (enable_i) begin
          third_digit_q      <= a_i[6*half+4+:2];
          two_rows_q[half]   <= {14'(one_row[half][13:2]) + second_row, one_row[half][1:0]};
          three_rows_q[half] <= {14'(two_rows_q[half][15:4]) + third_row, two_rows_q[half][3:0]};
        end
      end
    end

    always_ff @(posedge clk_i) begin
      if (enable_i) {b_q, triple_q} <= {b_i, triple};
    end

    // Otherwise the lowest bits would become shift registers, whose outputs are slow.
    (* keep *)
    always_ff @(posedge clk_i) begin
      if (enable_i) product_o <= {18'(three_rows_q[0][17:6]) + three_rows_q[1], three_rows_q[0][5:0]};
    end
  end
endmodule
