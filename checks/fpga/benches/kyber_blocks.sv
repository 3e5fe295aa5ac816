// Drives one block of the core, named by +block=NAME, for crates/kyber-fpga/tests/simulated/blocks.rs.
//
// Each line of input is three hexadecimal numbers for one step: control, a and b. Each line of output is a result.
module kyber_blocks;
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_hash_pkg::*;

  localparam int StandardInput = 32'h8000_0000;

  string       block;
  logic        clk_i, clear_i, valid;
  logic [63:0] control, a, b;

  // The transform: control is {enable, inverse}, and a is a pair for each of two paths.
  logic        transformed_valid;
  pair_t [1:0] transformed;

  kyber_mdc #(.Paths(2)) u_mdc (
    .clk_i, .clear_i, .enable_i(control[1]), .inverse_i(control[0]), .valid_i(valid), .pairs_i(a[47:0]),
    .valid_o(transformed_valid), .pairs_o(transformed)
  );

  // The product: control is {c, gamma}.
  logic   product_valid;
  coeff_t gamma;
  pair_t  c, product;

  kyber_delay #(.Cycles(6)) u_gamma (.clk_i, .enable_i(1'b1), .data_i(control[11:0]), .data_o(gamma));
  kyber_delay #(.Width(24), .Cycles(8)) u_c (.clk_i, .enable_i(1'b1), .data_i(control[35:12]), .data_o(c));
  kyber_valid_delay #(.Cycles(13)) u_product (
    .clk_i, .clear_i, .enable_i(1'b1), .valid_i(valid), .valid_o(product_valid)
  );
  kyber_base_multiplier u_base (.clk_i, .a_i(a[23:0]), .b_i(b[23:0]), .gamma_i(gamma), .c_i(c), .result_o(product));

  // Compression and packing: control is d, and a is a word.
  logic             fields_valid, lane_valid;
  logic [3:0][11:0] fields;
  lane_t            lane;

  for (genvar i = 0; i < 4; i++) begin : g_field
    kyber_compressor u_compressor (.clk_i, .coeff_i(a[12*i+:12]), .d_i(control[3:0]), .field_o(fields[i]));
  end
  kyber_valid_delay #(.Cycles(2)) u_fields (.clk_i, .clear_i, .enable_i(1'b1), .valid_i(valid), .valid_o(fields_valid));
  kyber_packer u_packer (
    .clk_i, .clear_i, .valid_i(fields_valid), .d_i(control[3:0]), .fields_i(fields), .valid_o(lane_valid), .lane_o(lane)
  );

  // The decoder: control is the request, a is a lane, and b is every lane of the message.
  logic       lane_taken, to_transform, to_encoder;
  logic [1:0] unused_message_index;
  word_t      decoded;

  kyber_decoder u_decoder (
    .clk_i, .clear_i, .pause_i(1'b0), .request_i(control[5:0]),
    .lane_valid_i(valid), .lane_i(a), .lane_taken_o(lane_taken),
    .message_index_o(unused_message_index), .message_lane_i(b),
    .to_transform_o(to_transform), .to_encoder_o(to_encoder), .word_o(decoded), .taken_i(1'b1)
  );

  // Keccak: control is {read, word, capture, absorb, step, round, load}, and a is a lane.
  logic  word_valid;
  lane_t word;

  kyber_valid_delay #(.Cycles(2)) u_word (
    .clk_i, .clear_i, .enable_i(1'b1), .valid_i(valid && control[30]), .valid_o(word_valid)
  );
  kyber_keccak #(.WordBits(64)) u_keccak (
    .clk_i, .clear_i, .load_i(control[16:0]), .lane_i(a), .round_i(control[21:17]), .step_i(control[22]),
    .absorb_i(control[23]), .discard_i(control[23]), .padding_i('0), .capture_i(control[24]),
    .word_index_i(control[29:25]), .word_o(word)
  );

  // The sampler: control is 1 at the start of an entry, and a and b are four candidates each.
  logic [7:0]      write;
  logic [7:0][4:0] row;
  coeff_t [7:0]    sampled;
  coeff_t          entry[256];
  logic            complete, complete_q, unused_short, unused_bits;
  logic [3:0]      unused_entry;
  logic [4:0]      unused_full_rows;

  assign unused_bits = ^control[63:36];

  kyber_matrix_sampler #(.Width(8)) u_sampler (
    .clk_i, .clear_i, .tag_i({valid, control[0], 1'b0, MatrixEntry, 4'd0}), .candidates_i({b[47:0], a[47:0]}),
    .entry_o(unused_entry), .write_o(write), .row_o(row), .coeffs_o(sampled), .full_rows_o(unused_full_rows),
    .complete_o(complete), .short_o(unused_short)
  );

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 8; i++) if (write[i]) entry[{row[i], 3'(i)}] <= sampled[i];
    complete_q <= complete;

    if (!clear_i) begin
      if (block == "transform" && transformed_valid && control[1]) $display("%h", transformed);
      if (block == "product" && product_valid) $display("%h", product);
      if (block == "encode" && lane_valid) $display("%h", lane);
      if (block == "decode" && (to_transform || to_encoder)) $display("%h", decoded);
      if (block == "keccak" && word_valid) $display("%h", word);
      if (block == "sample" && complete_q) for (int i = 0; i < 256; i++) $display("%h", entry[i]);
    end
  end

  // Only the decoder can leave a step's input for later.
  task automatic cycle(output logic accepted);
    #1 accepted = block != "decode" || lane_taken;
    clk_i = 1'b1;
    #1 clk_i = 1'b0;
  endtask

  initial begin
    logic        accepted;
    logic [63:0] next[3];

    if (!$value$plusargs("block=%s", block)) $fatal(1, "+block=NAME is missing");
    {clk_i, clear_i, valid, control, a, b} = {3'b010, 192'd0};
    repeat (4) cycle(accepted);
    {clear_i, valid} = 2'b01;
    while ($fscanf(StandardInput, "%h %h %h", next[0], next[1], next[2]) == 3) begin
      {control, a, b} = {next[0], next[1], next[2]};
      cycle(accepted);
      for (int waited = 0; !accepted; waited++) begin
        if (waited == 100) $fatal(1, "the block takes no more input");
        cycle(accepted);
      end
    end
    valid = 1'b0;
    repeat (200) cycle(accepted);
  end
endmodule
