// All the arithmetic on polynomials: from lanes, through the transform and the multiplier, back to lanes.
module kyber_poly_engine
  import kyber_math_pkg::*, kyber_accel_pkg::*;
#(
  parameter bit Fast   = 1'b0,
  parameter bit UseDsp = 1'b0,
  localparam int Words    = Fast ? 2 : 1,
  localparam int StepBits = 6 - $clog2(Words)
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  wipe_t               wipe_all_i,
  input  wipe_t               wipe_i,
  input  request_t            request_i,
  input  logic                text_is_empty_i,
  input  logic                rejection_stored_i,
  output logic                done_o,
  output logic                unreduced_o,

  input  logic                lane_valid_i,
  input  lane_t               lane_i,
  output logic                lane_taken_o,

  output logic [1:0]          message_index_o,
  input  lane_t               message_lane_i,

  output logic [3:0]          matrix_entry_o,
  output logic [StepBits-1:0] matrix_row_o,
  input  logic                matrix_available_i,
  input  word_t [Words-1:0]   matrix_i,
  output logic                matrix_consumed_o,

  output lane_write_t         write_o
);
  word_t      decoded, row, term;
  logic       to_transform, to_encoder, transform_takes, encoder_takes;
  factor_t    factor;
  key_write_t key;
  position_t  terms_written, term_read, rows_written, transform_row_read, encoder_row_read;

  // Every polynomial starts here, so the pause keeps them out of memories that are being wiped.
  // LOAD_EK need not wait: it writes only t, which is public, and which a new key does not wipe.
  kyber_decoder u_decoder (
    .clk_i, .clear_i, .pause_i(wipe_i.active && request_i.command != LoadEk), .request_i,
    .lane_valid_i, .lane_i, .lane_taken_o, .message_index_o, .message_lane_i,
    .to_transform_o(to_transform), .to_encoder_o(to_encoder), .word_o(decoded),
    .taken_i(transform_takes || encoder_takes)
  );

  kyber_transform #(.Paths(Words), .UseDsp(UseDsp)) u_transform (
    .clk_i, .clear_i, .wipe_i, .request_i,
    .decoded_valid_i(to_transform), .decoded_i(decoded), .decoded_taken_o(transform_takes),
    .rows_written_i(rows_written), .row_read_o(transform_row_read), .row_i(row),
    .factor_o(factor), .terms_written_o(terms_written), .term_read_i(term_read), .term_o(term)
  );

  // The rows of a key stay in the NTT domain, and go straight to the encoder.
  kyber_row_multiplier #(.Words(Words), .UseDsp(UseDsp)) u_multiplier (
    .clk_i, .clear_i, .wipe_all_i, .wipe_i, .request_i,
    .matrix_entry_o, .matrix_row_o, .matrix_available_i, .matrix_i, .matrix_consumed_o,
    .key_i(key), .factor_i(factor), .rows_written_o(rows_written), .row_o(row),
    .row_read_i(request_i.command inside {KeyGen, ExportDk} ? encoder_row_read : transform_row_read)
  );

  kyber_encoder u_encoder (
    .clk_i, .clear_i, .request_i, .text_is_empty_i, .rejection_stored_i, .done_o, .unreduced_o,
    .terms_written_i(terms_written), .term_read_o(term_read), .term_i(term),
    .rows_written_i(rows_written), .row_read_o(encoder_row_read), .row_i(row),
    .decoded_valid_i(to_encoder), .decoded_i(decoded), .decoded_taken_o(encoder_takes),
    .key_o(key), .write_o
  );
endmodule
