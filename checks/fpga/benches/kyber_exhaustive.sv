// Gives the multipliers, the reducers and the butterfly every input, and compares them with `*`, `+`, `-` and `%`.
module kyber_exhaustive;
  import kyber_math_pkg::*;

  logic        clk_i;
  logic [24:0] value;
  logic [23:0] product[2];
  coeff_t      residue[2], sum, difference;

  for (genvar i = 0; i < 2; i++) begin : g_variant
    kyber_multiplier #(.UseDsp(i == 1)) u_multiplier (
      .clk_i, .enable_i(1'b1), .a_i(value[11:0]), .b_i(value[23:12]), .product_o(product[i])
    );
    kyber_reducer #(.Bits(24 + i)) u_reducer (.clk_i, .enable_i(1'b1), .value_i(value[23+i:0]), .residue_o(residue[i]));
  end

  kyber_butterfly u_butterfly (.clk_i, .enable_i(1'b1), .pair_i(value[23:0]), .sum_o(sum), .difference_o(difference));

  function automatic int low(int given);
    return given % 4096;
  endfunction

  function automatic int high(int given);
    return given / 4096 % 4096;
  endfunction

  initial begin
    clk_i = 1'b0;
    for (int given = 0; given < 2 ** 25 + 2; given++) begin
      value = 25'(given);
      #1 clk_i = 1'b1;
      #1 clk_i = 1'b0;

      // The butterfly takes two cycles, and the others three.
      if (given >= 1 && low(given - 1) < Q && high(given - 1) < Q) begin
        if (int'(sum) != (low(given - 1) + high(given - 1)) % Q) $fatal(1, "the sum of %h is wrong", given - 1);
        if (int'(difference) != (low(given - 1) - high(given - 1) + Q) % Q) begin
          $fatal(1, "the difference of %h is wrong", given - 1);
        end
      end
      for (int i = 0; i < 2 && given >= 2; i++) begin
        if (int'(product[i]) != low(given - 2) * high(given - 2)) $fatal(1, "product %0d of %h is wrong", i, given - 2);
        if (int'(residue[i]) != (given - 2) % 2 ** (24 + i) % Q) $fatal(1, "residue %0d of %h is wrong", i, given - 2);
      end
    end
    $display("The arithmetic is right on all 2^25 inputs.");
  end
endmodule
