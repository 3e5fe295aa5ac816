// Turns a queue of lanes into polynomials, a word a cycle. Keys, ciphertexts and noise all come this way.
module kyber_decoder
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_schedule_pkg::*;
(
  input  logic     clk_i,
  input  logic     clear_i,
  input  logic     pause_i,
  input  request_t request_i,

  input  logic     lane_valid_i,
  input  lane_t    lane_i,
  output logic     lane_taken_o,

  output logic [1:0] message_index_o,
  input  lane_t      message_lane_i,

  output logic     to_transform_o,
  output logic     to_encoder_o,
  output word_t    word_o,
  input  logic     taken_i
);
  function automatic decode_job_t [Requests-1:0][15:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = decode_jobs(command_of(i), set_of(i));
  endfunction

  function automatic logic [3:0] field_bits(format_e format, set_e set);
    unique case (format)
      Packed:  return 4'd12;
      CipherU: return 4'(u_bits(set));
      CipherV: return 4'(v_bits(set));
      Eta3:    return 4'd6;
      default: return 4'd4;
    endcase
  endfunction

  // Picks field i from a word, and lays it out as kyber_field_decoder expects.
  function automatic logic [11:0] field(logic [47:0] bits, int i, format_e format, set_e set);
    unique case (format)
      Packed:  return bits[12*i+:12];
      CipherU: return set == Set1024 ? {bits[11*i+:11], 1'b0} : {bits[10*i+:10], 2'b0};
      CipherV: return set == Set1024 ? {bits[5*i+:5], 7'b0} : {bits[4*i+:4], 8'b0};
      Eta3:    return {6'(bits[6*i+3+:3]), 6'(bits[6*i+:3])};
      default: return {6'(bits[4*i+2+:2]), 6'(bits[4*i+:2])};
    endcase
  endfunction

  decode_job_t       job;
  decode_job_t [3:0] stage_q;  // A stage without a word has no job.
  logic              active, available, advance, issue, unused_done, unused_valid;
  logic [5:0]        word_q;
  logic [47:0]       bits, bits_q;
  logic [3:0][11:0]  fields_q;
  logic [1:0][3:0]   message_q;
  word_t             coeffs;

  assign issue           = active && available && advance && !pause_i;
  assign message_index_o = word_q[5:4];

  kyber_job_list #(.Width($bits(job)), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(issue && &word_q),
    .job_o(job), .active_o(active), .done_o(unused_done)
  );

  kyber_unpacker u_unpacker (
    .clk_i, .clear_i, .d_i(field_bits(job.format, request_i.set)), .lane_valid_i, .lane_i, .lane_taken_o,
    .available_o(available), .take_i(issue), .bits_o(bits)
  );

  always_ff @(posedge clk_i) begin
    if (issue) word_q <= word_q + 1'b1;
    if (advance || clear_i) begin
      stage_q   <= {stage_q[2:0], issue ? job : decode_job_t'('0)};
      message_q <= {message_q[0], message_lane_i[{word_q[3:0], 2'b00}+:4]};
      bits_q    <= bits;
      for (int i = 0; i < 4; i++) fields_q[i] <= field(bits_q, i, stage_q[0].format, request_i.set);
    end
    if (clear_i) {word_q, stage_q} <= '0;
  end

  for (genvar i = 0; i < 4; i++) begin : g_field
    kyber_field_decoder u_field (
      .clk_i, .enable_i(advance || clear_i), .format_i(stage_q[1].format),
      .field_i(fields_q[i]), .message_i(message_q[1][i]),
      .coeff_o(coeffs[i])
    );
  end

  // The whole pipeline stalls when its words are not taken, and this lets it hear of that from a flip-flop.
  kyber_skid_buffer #(.Width(2 + $bits(word_t))) u_output (
    .clk_i, .reset_i(clear_i), .valid_i(stage_q[3].format != NoFormat), .ready_o(advance),
    .data_i({stage_q[3].to_transform, !stage_q[3].to_transform, coeffs}),
    .valid_o(unused_valid), .ready_i(taken_i), .data_o({to_transform_o, to_encoder_o, word_o})
  );
endmodule
