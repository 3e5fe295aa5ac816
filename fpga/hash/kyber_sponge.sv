// Moves blocks through Keccak's three stages: one is loaded while a second is permuted and a third is read out.
//
// The next job starts before it is known whether three blocks sufficed for a matrix entry. So the last block of an
// entry stays in the output buffer until the sampler's verdict, and no later job can have had any effect by then.
module kyber_sponge
  import kyber_accel_pkg::*, kyber_hash_pkg::*;
#(
  parameter int InputLanes  = MiddleRate,
  parameter int OutputLanes = LongRate,
  parameter int WordBits    = 48
) (
  input  logic                clk_i,
  input  logic                clear_i,
  output logic                idle_o,

  input  logic                lane_valid_i,
  output logic                lane_ready_o,
  input  lane_t               lane_i,
  input  logic                lane_is_last_i,
  input  ticket_t             ticket_i,

  // The block of this job is read, without a pause, once its reader has room for all of it.
  output ticket_t             finished_o,
  input  logic                has_room_i,
  output output_tag_t         tag_o,
  output logic [WordBits-1:0] word_o,
  input  logic                entry_complete_i
);
  // The input stage.
  logic [InputLanes-1:0] next_lane_q;
  logic                  load, loaded_q, loaded_ends_q, loaded_starts_q;
  ticket_t               loaded_ticket_q;

  // The permutation.
  logic       busy_q, last_round_q, message_ended_q, wants_output_q, wants_more_q;
  logic [4:0] round_q;
  logic [3:0] squeezed_q, last_block;
  ticket_t    running_q;
  logic       finish, capture, absorb;

  // The output stage.
  logic       full_q, reading_q, first_block_q, last_block_q, awaits_verdict_q, last_word_q;
  logic [4:0] word_q, words_q;
  logic       read, vacate;

  output_tag_t tag_q;

  assign lane_ready_o = !loaded_q;
  assign load         = lane_valid_i && lane_ready_o;

  // A permutation waits in its last round for room for its output, or for the rest of its message.
  assign finish  = last_round_q && (message_ended_q ? !wants_output_q || !full_q || vacate : loaded_q);
  assign capture = finish && wants_output_q;
  assign absorb  = loaded_q && (!busy_q || (finish && !wants_more_q));

  assign read   = reading_q && (word_q != 0 || has_room_i);
  assign vacate = awaits_verdict_q ? entry_complete_i : last_word_q;
  assign idle_o = !loaded_q && !busy_q && !full_q && !tag_q.valid && !tag_o.valid;

  always_ff @(posedge clk_i) begin
    if (load) begin
      next_lane_q     <= next_lane_q << 1;
      loaded_q        <= lane_is_last_i || next_lane_q[InputLanes-1];
      loaded_ends_q   <= lane_is_last_i;
      loaded_ticket_q <= ticket_i;
    end
    if (absorb || clear_i) begin
      next_lane_q     <= InputLanes'(1);
      loaded_q        <= 1'b0;
      loaded_starts_q <= loaded_ends_q || clear_i;
    end
  end

  assign last_block = running_q.job.hash == MatrixEntry ? 4'd2 + 4'(running_q.retries)
                                                        : 4'(running_q.job.hash == NoiseEta3);

  always_ff @(posedge clk_i) begin
    // A retry skips the blocks that have been sampled. These two have a whole permutation in which to settle.
    wants_output_q <= message_ended_q && (running_q.retries == 0 || squeezed_q == last_block);
    wants_more_q   <= message_ended_q && squeezed_q != last_block;

    if (busy_q && !last_round_q) begin
      round_q      <= round_q + 1'b1;
      last_round_q <= round_q == 22;
    end
    if (finish) begin
      {round_q, last_round_q} <= '0;
      busy_q     <= wants_more_q;
      squeezed_q <= squeezed_q + 1'b1;
    end
    if (absorb) begin
      busy_q          <= 1'b1;
      squeezed_q      <= '0;
      message_ended_q <= loaded_ends_q;
      running_q       <= loaded_ticket_q;
    end
    if (clear_i) {busy_q, round_q, last_round_q} <= '0;
  end

  function automatic logic [4:0] words_of(int lanes);
    words_of = '0;
    for (int each = 1; each <= OutputLanes; each++) begin
      if (lanes == each) words_of = 5'((64 * each + WordBits - 1) / WordBits);
    end
  endfunction

  always_ff @(posedge clk_i) begin
    if (read) begin
      word_q      <= word_q + 1'b1;
      last_word_q <= word_q == words_q - 5'd2;
      reading_q   <= !last_word_q;
    end
    if (vacate || clear_i) {full_q, reading_q, awaits_verdict_q, last_word_q, word_q} <= '0;
    if (capture && !clear_i) begin
      {full_q, reading_q} <= '1;
      finished_o       <= running_q;
      first_block_q    <= squeezed_q == 0;
      last_block_q     <= !wants_more_q;
      awaits_verdict_q <= !wants_more_q && running_q.job.hash == MatrixEntry;
      words_q          <= words_of(output_lanes(running_q.job.hash, squeezed_q == 0));
    end
  end

  always_ff @(posedge clk_i) begin
    tag_q <= '{
      valid: read, starts_job: first_block_q && word_q == 0, ends_job: last_block_q && last_word_q, job: finished_o.job
    };
    tag_o <= tag_q;
    if (clear_i) {tag_q.valid, tag_o.valid} <= '0;
  end

  kyber_keccak #(.InputLanes(InputLanes), .OutputLanes(OutputLanes), .WordBits(WordBits)) u_keccak (
    .clk_i, .clear_i,
    .load_i      (load ? next_lane_q : '0),
    .lane_i,
    .step_i      ((busy_q && !last_round_q) || finish || absorb),
    .round_i     (round_q),
    .capture_i   (capture),
    .discard_i   (absorb && loaded_starts_q),
    .absorb_i    (absorb),
    .padding_i   (loaded_ends_q ? padding(loaded_ticket_q.job.hash) : '0),
    .word_index_i($clog2(OutputLanes * 64 / WordBits)'(word_q)),
    .word_o
  );
endmodule
