// Keccak-f[1600] at one round a cycle, between a buffer for the next block and a buffer for the last result.
//
// The final round of a permutation can fill the one buffer and absorb the other, so a block takes exactly 24 cycles.
// The controls fan out to the whole state, so each is registered here and acts a cycle after it is given.
module kyber_keccak
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
#(
  parameter int InputLanes  = MiddleRate,
  parameter int OutputLanes = LongRate,
  parameter int WordBits    = 48,
  localparam int Words     = OutputLanes * 64 / WordBits,
  localparam int IndexBits = $clog2(Words)
) (
  input  logic                  clk_i,
  input  logic                  clear_i,    // Zero the state and both buffers, which takes two such cycles.
  input  logic [InputLanes-1:0] load_i,     // Put `lane_i` in this lane of the input buffer.
  input  lane_t                 lane_i,
  input  logic                  step_i,     // Run round `round_i`.
  input  logic [4:0]            round_i,
  input  logic                  capture_i,  // Copy that round's result to the output buffer.
  input  logic                  discard_i,  // Then replace the state by zeros.
  input  logic                  absorb_i,   // Then add the input buffer and `padding_i`, and empty the buffer.
  input  padding_t              padding_i,
  input  logic [IndexBits-1:0]  word_index_i,
  output logic [WordBits-1:0]   word_o      // This follows its index by two cycles.
);
  // Iota touches only bits 2^j - 1, which come from a shift register (FIPS 202, Algorithms 5 and 6).
  function automatic logic [31:0][6:0] round_constants();
    logic [7:0] register = 8'd1;
    round_constants = '0;
    for (int t = 0; t < 7 * 24; t++) begin
      round_constants[t/7][t%7] = register[0];
      register = (register << 1) ^ (register[7] ? 8'h71 : 8'h00);
    end
  endfunction

  logic [InputLanes-1:0]          load_q;
  lane_t                          lane_q;
  logic                           step_q, capture_q, discard_q, absorb_q, empty_q;
  padding_t                       padding_q;
  logic [6:0]                     round_constant, round_constant_q;
  logic [IndexBits-1:0]           word_index_q;
  state_t                         state_q, after_chi, after_iota, block;
  lane_t [4:0]                    parity, effect;
  lane_t [InputLanes-1:0]         input_q;
  logic [Words-1:0][WordBits-1:0] output_q;

  kyber_rom #(.Width(7), .Depth(32), .Contents(round_constants())) u_round_constants (
    .address_i(round_i), .data_o(round_constant)
  );

  always_ff @(posedge clk_i) begin
    load_q           <= load_i;
    lane_q           <= clear_i ? '0 : lane_i;
    step_q           <= step_i || clear_i;
    capture_q        <= capture_i || clear_i;
    discard_q        <= discard_i || clear_i;
    absorb_q         <= absorb_i && !clear_i;
    empty_q          <= absorb_i || clear_i;
    padding_q        <= absorb_i && !clear_i ? padding_i : '0;
    round_constant_q <= clear_i ? '0 : round_constant;
    word_index_q     <= word_index_i;
  end

  kyber_keccak_parity u_parity (.state_i(state_q), .parity_o(parity));
  for (genvar x = 0; x < 5; x++) begin : g_theta
    assign effect[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][62:0], parity[(x+1)%5][63]};
  end
  kyber_keccak_chi u_chi (.state_i(state_q), .effect_i(effect), .state_o(after_chi));

  always_comb begin
    after_iota = after_chi;
    for (int j = 0; j < 7; j++) after_iota[0][2**j-1] ^= round_constant_q[j];

    block = absorb_q ? 1600'(input_q) : '0;
    block[ShortRate-1][63] ^= padding_q.short_rate;
    block[MiddleRate-1][63] ^= padding_q.middle_rate;
    block[LongRate-1][63] ^= padding_q.long_rate;
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < InputLanes; i++) begin
      if (empty_q) input_q[i] <= '0;
      else if (load_q[i]) input_q[i] <= lane_q;
    end
    if (step_q) state_q <= (discard_q ? '0 : after_iota) ^ block;
    if (capture_q) output_q <= after_iota[OutputLanes-1:0];
    word_o <= output_q[word_index_q];
  end
endmodule
