// ML-KEM (FIPS 203) and round-3 Kyber behind two AXI4-Streams. docs/fpga.md describes the packets.
//
// Read kyber_schedule_pkg next: it holds the algorithms. bus/ moves byte strings, hash/ has the sponge and the matrix,
// and poly/ has the units that work on polynomials, which are built from the pipelines in arith/.
module kyber_accel
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_hash_pkg::*;
#(
  parameter bit Fast        = 1'b0,  // Double the arithmetic, and give the matrix a sponge and a store of its own.
  parameter bit AllowExport = 1'b0,  // Offer EXPORT_DK. Without it, no private key ever leaves the core.
  parameter bit UseDsp      = 1'b0   // Leave the multiplications to DSP slices.
) (
  input  logic        aclk,
  input  logic        aresetn,

  input  logic [63:0] s_axis_tdata,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  input  logic        s_axis_tlast,

  output logic [63:0] m_axis_tdata,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready,
  output logic        m_axis_tlast
);
  localparam int MatrixWidth = Fast ? 8 : 4;
  localparam int QueueLanes  = 64;

  request_t request;
  wipe_t    wipe_all, wipe_polynomials;
  logic     booting, clear, forget_key, wrong_length, differs, unreduced;
  logic     receiver_done, hash_done, poly_done, sender_done;

  // The two streams, and the controller.
  lane_t   beat, reply_lane;
  logic    beat_valid, beat_last, controller_takes, receiver_takes, status_valid, reply_valid, reply_ready;
  status_e status;

  kyber_skid_buffer u_request_buffer (
    .clk_i(aclk), .reset_i(!aresetn || booting),
    .valid_i(s_axis_tvalid), .ready_o(s_axis_tready), .data_i({s_axis_tlast, s_axis_tdata}),
    .valid_o(beat_valid), .ready_i(controller_takes || receiver_takes), .data_o({beat_last, beat})
  );

  kyber_skid_buffer u_reply_buffer (
    .clk_i(aclk), .reset_i(!aresetn),
    .valid_i(status_valid || (reply_valid && !clear)), .ready_o(reply_ready),
    .data_i({status_valid, status_valid ? 64'(status) : reply_lane}),
    .valid_o(m_axis_tvalid), .ready_i(m_axis_tready), .data_o({m_axis_tlast, m_axis_tdata})
  );

  kyber_controller #(.AllowExport(AllowExport)) u_controller (
    .clk_i(aclk), .reset_i(!aresetn),
    .beat_valid_i(beat_valid), .beat_i(beat), .beat_last_i(beat_last),
    .beat_taken_o(controller_takes), .receiver_takes_i(receiver_takes),
    .booting_o(booting), .request_o(request), .clear_o(clear), .forget_key_o(forget_key),
    .wipe_all_o(wipe_all), .wipe_polynomials_o(wipe_polynomials),
    .done_i(receiver_done && hash_done && poly_done && sender_done),
    .wrong_length_i(wrong_length), .differs_i(differs), .unreduced_i(unreduced),
    .status_valid_o(status_valid), .status_o(status), .status_ready_i(reply_ready)
  );

  // The lane store and the decoder's queue, with the units at either end of the bus.
  progress_t   progress;
  lane_write_t received, digest, encoded, store_write;
  address_t    hasher_address, sender_address;
  lane_t       hasher_lane, queued_lane, message_lane;
  logic        rejection_stored, text_sent, receiver_pushes, noise_valid;
  logic        queue_valid, queue_pop, queue_has_room_q, noise_has_room_q;
  logic [6:0]  queue_level;
  logic [1:0]  message_index;

  // The schedule keeps the two engines from writing in the same cycle, and the receiver gives way to both.
  assign store_write = encoded.access != NoAccess ? encoded : digest.access != NoAccess ? digest : received;

  kyber_receiver u_receiver (
    .clk_i(aclk), .clear_i(clear), .request_i(request), .progress_i(progress),
    .done_o(receiver_done), .wrong_length_o(wrong_length),
    .beat_valid_i(beat_valid && !clear), .beat_i(beat), .beat_last_i(beat_last), .beat_taken_o(receiver_takes),
    .store_is_free_i(encoded.access == NoAccess && digest.access == NoAccess), .write_o(received),
    .queue_has_room_i(queue_has_room_q), .queue_push_o(receiver_pushes)
  );

  kyber_lane_store u_store (
    .clk_i(aclk), .clear_i(clear), .wipe_i(wipe_all), .forget_key_i(forget_key),
    .write_i(store_write), .differs_o(differs),
    .text_complete_i(poly_done), .text_sent_i(text_sent), .progress_o(progress), .rejection_stored_o(rejection_stored),
    .hasher_address_i(hasher_address), .hasher_lane_o(hasher_lane),
    .sender_address_i(sender_address), .sender_lane_o(reply_lane)
  );

  kyber_value_copy #(.Region(Message)) u_message (
    .clk_i(aclk), .wipe_i(wipe_all), .write_i(store_write), .index_i(message_index), .lane_o(message_lane)
  );

  kyber_sender u_sender (
    .clk_i(aclk), .clear_i(clear), .request_i(request), .progress_i(progress), .request_complete_i(receiver_done),
    .done_o(sender_done), .text_sent_o(text_sent), .address_o(sender_address),
    .valid_o(reply_valid), .ready_i(reply_ready)
  );

  // Noise is derived only after a request's last lane, so the two writers of the queue never meet.
  kyber_fifo #(.Depth(QueueLanes)) u_queue (
    .clk_i(aclk), .clear_i(clear), .wipe_i(wipe_all),
    .push_i(receiver_pushes || noise_valid), .data_i(noise_valid ? digest.data : beat), .level_o(queue_level),
    .valid_o(queue_valid), .pop_i(queue_pop), .data_o(queued_lane)
  );

  // Noise comes a block at a time, and four lanes of the previous block may not have been counted yet.
  always_ff @(posedge aclk) begin
    queue_has_room_q <= queue_level < 7'(QueueLanes - 1);
    noise_has_room_q <= queue_level < 7'(QueueLanes - MiddleRate - 4);
  end

  // The two engines.
  logic [3:0]                      matrix_entry;
  logic [7-$clog2(MatrixWidth):0] matrix_row;
  logic                            matrix_available, matrix_consumed;
  coeff_t [MatrixWidth-1:0]        matrix;

  kyber_hash_engine #(.Fast(Fast)) u_hash (
    .clk_i(aclk), .clear_i(clear), .forget_key_i(forget_key), .wipe_i(wipe_all), .request_i(request),
    .done_o(hash_done), .progress_i(progress), .store_write_i(store_write),
    .address_o(hasher_address), .lane_i(hasher_lane), .write_o(digest),
    .noise_has_room_i(noise_has_room_q), .noise_valid_o(noise_valid),
    .matrix_entry_i(matrix_entry), .matrix_row_i(matrix_row), .matrix_available_o(matrix_available),
    .matrix_o(matrix), .matrix_consumed_i(matrix_consumed)
  );

  kyber_poly_engine #(.Fast(Fast), .UseDsp(UseDsp)) u_poly (
    .clk_i(aclk), .clear_i(clear), .wipe_all_i(wipe_all), .wipe_i(wipe_polynomials), .request_i(request),
    .text_is_empty_i(progress.text_lanes == 0), .rejection_stored_i(rejection_stored),
    .done_o(poly_done), .unreduced_o(unreduced),
    .lane_valid_i(queue_valid), .lane_i(queued_lane), .lane_taken_o(queue_pop),
    .message_index_o(message_index), .message_lane_i(message_lane),
    .matrix_entry_o(matrix_entry), .matrix_row_o(matrix_row), .matrix_available_i(matrix_available),
    .matrix_i(matrix), .matrix_consumed_o(matrix_consumed), .write_o(encoded)
  );
endmodule
