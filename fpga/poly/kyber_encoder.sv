// Adds a polynomial from the transform to one from the decoder or the multiplier, a word a cycle. The sum becomes
// part of the key, or is compressed and packed into the lane store, or both.
module kyber_encoder
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_schedule_pkg::*;
(
  input  logic        clk_i,
  input  logic        clear_i,
  input  request_t    request_i,
  input  logic        text_is_empty_i,
  input  logic        rejection_stored_i,
  output logic        done_o,
  output logic        unreduced_o,

  input  position_t   terms_written_i,
  output position_t   term_read_o,
  input  word_t       term_i,

  input  position_t   rows_written_i,
  output position_t   row_read_o,
  input  word_t       row_i,

  input  logic        decoded_valid_i,
  input  word_t       decoded_i,
  output logic        decoded_taken_o,

  output key_write_t  key_o,
  output lane_write_t write_o
);
  function automatic encode_job_t [Requests-1:0][15:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = encode_jobs(command_of(i), set_of(i));
  endfunction

  function automatic logic adds_term(result_e result);
    return result inside {NewSecret, NewPublic, Plaintext, ResultU, ResultV};
  endfunction

  function automatic logic adds_row(result_e result);
    return result inside {NewPublic, Exported};
  endfunction

  function automatic logic adds_decoded(result_e result);
    return result inside {LoadedSecret, LoadedPublic, Plaintext, ResultU, ResultV};
  endfunction

  function automatic logic is_packed(result_e result);
    return result inside {NewPublic, Exported, Plaintext, ResultU, ResultV};
  endfunction

  function automatic logic [3:0] field_bits(result_e result, set_e set);
    unique case (result)
      Plaintext: return 4'd1;
      ResultU:   return 4'(u_bits(set));
      ResultV:   return 4'(v_bits(set));
      default:   return 4'd12;
    endcase
  endfunction

  // These are the cycles after a word is issued in which it reaches each stage.
  localparam int Read = 1, Summed = 3, Reduced = 4, Compressing = 5, Packing = 6, Written = 8;

  typedef struct packed {
    encode_job_t job;
    logic [5:0]  word;
  } stage_t;

  encode_job_t        job;
  stage_t [Written:1] stage_q;
  logic [Written:1]   valid_q;
  logic               active, list_done, has_term, has_row, has_place_q, issue, job_done;
  logic [5:0]         word_q;
  logic [1:0]         terms_q, rows_q;

  assign term_read_o = '{polynomial: terms_q, word: word_q};
  assign row_read_o  = '{polynomial: rows_q, word: word_q};
  assign has_term    = !adds_term(job.result) || terms_written_i != term_read_o;
  assign has_row     = !adds_row(job.result) || rows_written_i != row_read_o;

  // An exported vector waits until the previous one has been sent. The message shares a write port with the
  // rejection's digest, so it waits for that.
  always_ff @(posedge clk_i) begin
    if (job.result == Exported && job.index == 0) has_place_q <= has_place_q || text_is_empty_i;
    else has_place_q <= active && (job.result != Plaintext || rejection_stored_i);
    if (clear_i || (job_done && job.result == Exported)) has_place_q <= 1'b0;
  end

  assign issue           = active && has_term && has_row && has_place_q
                           && (decoded_valid_i || !adds_decoded(job.result));
  assign job_done        = issue && &word_q;
  assign decoded_taken_o = issue && adds_decoded(job.result);

  kyber_job_list #(.Width($bits(job)), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(clear_i), .start_i('0), .advance_i(job_done),
    .job_o(job), .active_o(active), .done_o(list_done)
  );

  always_ff @(posedge clk_i) begin
    if (issue) word_q <= word_q + 1'b1;
    if (job_done && adds_term(job.result)) terms_q <= terms_q + 1'b1;
    if (job_done && adds_row(job.result)) rows_q <= rows_q + 1'b1;
    stage_q <= {stage_q[Written-1:1], job, word_q};
    valid_q <= {valid_q[Written-1:1], issue};
    done_o  <= list_done && valid_q == '0;
    if (clear_i) {word_q, terms_q, rows_q, valid_q, done_o} <= '0;
  end

  word_t            decoded_q, term_q, addend_q, reduced_q;
  logic [3:0][12:0] sum_q;
  logic [3:0][11:0] fields;
  logic [3:0]       d_q, packing_d_q;

  always_ff @(posedge clk_i) begin
    decoded_q   <= decoded_taken_o ? decoded_i : '0;
    term_q      <= adds_term(stage_q[Read].job.result) ? term_i : '0;
    addend_q    <= adds_row(stage_q[Read].job.result) ? row_i : decoded_q;
    d_q         <= field_bits(stage_q[Compressing-1].job.result, request_i.set);
    packing_d_q <= d_q;

    // A loaded coefficient is added to zero. So s is reduced, and t gets the modulus check of FIPS 203, section 7.2.
    for (int i = 0; i < 4; i++) begin
      sum_q[i]     <= 13'(term_q[i]) + 13'(addend_q[i]);
      reduced_q[i] <= reduce_once(sum_q[i]);
      if (valid_q[Summed] && stage_q[Summed].job.result == LoadedPublic && sum_q[i] >= 13'(Q)) unreduced_o <= 1'b1;
    end
    if (clear_i) unreduced_o <= 1'b0;
  end

  assign key_o = '{
    to_public: valid_q[Reduced] && stage_q[Reduced].job.result inside {NewPublic, LoadedPublic},
    to_secret: valid_q[Reduced] && stage_q[Reduced].job.result inside {NewSecret, LoadedSecret},
    index:     stage_q[Reduced].job.index,
    word:      stage_q[Reduced].word,
    coeffs:    reduced_q
  };

  for (genvar i = 0; i < 4; i++) begin : g_field
    kyber_compressor u_compressor (.clk_i, .coeff_i(reduced_q[i]), .d_i(d_q), .field_o(fields[i]));
  end

  stage_t   packed_next;
  logic     lane_valid;
  access_e  access_q;
  address_t address_q;

  kyber_packer u_packer (
    .clk_i, .clear_i, .valid_i(valid_q[Packing] && is_packed(stage_q[Packing].job.result)),
    .d_i(packing_d_q), .fields_i(fields), .valid_o(lane_valid), .lane_o(write_o.data)
  );

  function automatic address_t start_of(result_e result, set_e set);
    if (result == Plaintext) return first_lane(Message);
    if (result == ResultV) return last_lane(CipherText, set) - 8'(4 * v_bits(set) - 1);
    return '0;
  endfunction

  assign packed_next     = stage_q[Written-1];
  assign write_o.access  = lane_valid ? access_q : NoAccess;
  assign write_o.address = address_q;

  always_ff @(posedge clk_i) begin
    if (lane_valid) address_q <= address_q + 1'b1;
    if (packed_next.job.index == 0 && packed_next.word == 0) begin
      address_q <= start_of(packed_next.job.result, request_i.set);
    end

    // Decapsulation compares the new ciphertext with the stored one, lane by lane.
    if (packed_next.job.result != Plaintext && request_i.command == Decaps) access_q <= Compare;
    else access_q <= packed_next.job.result == ResultV ? StoreAhead : Store;
  end
endmodule
