// All the hashing, and the matrix that it yields.
//
// The compact build has one sponge, and samples the matrix anew for each operation. The fast build has a second for
// the matrix alone. That one starts as soon as a new key's rho is known, runs on after the command if need be, and
// leaves the whole matrix for every later operation.
module kyber_hash_engine
  import kyber_math_pkg::*, kyber_accel_pkg::*, kyber_hash_pkg::*, kyber_schedule_pkg::*;
#(
  parameter bit Fast = 1'b0,
  localparam int Width   = Fast ? 8 : 4,
  localparam int RowBits = 8 - $clog2(Width)
) (
  input  logic               clk_i,
  input  logic               clear_i,
  input  logic               forget_key_i,
  input  wipe_t              wipe_i,
  input  request_t           request_i,
  output logic               done_o,

  input  progress_t          progress_i,
  input  lane_write_t        store_write_i,
  output address_t           address_o,
  input  lane_t              lane_i,
  output lane_write_t        write_o,

  input  logic               noise_has_room_i,
  output logic               noise_valid_o,

  input  logic [3:0]         matrix_entry_i,
  input  logic [RowBits-1:0] matrix_row_i,
  output logic               matrix_available_o,
  output coeff_t [Width-1:0] matrix_o,
  input  logic               matrix_consumed_i
);
  localparam int WordBits = Fast ? 64 : 48;

  hash_e               finished;
  output_tag_t         tag, candidates_tag;
  logic [WordBits-1:0] word;
  coeff_t [Width-1:0]  candidates;
  logic                has_room, matrix_has_room, clear_matrix, entry_complete, entry_short;

  // The shared secret is stored only when the whole ciphertext has been compared.
  always_comb begin
    if (finished == MatrixEntry) has_room = matrix_has_room;
    else if (is_noise(finished)) has_room = noise_has_room_i;
    else has_room = access(finished) != StoreIfEqual || progress_i.text_complete;
  end

  kyber_hasher #(.Share(Fast ? AllButMatrix : AllHashes), .WordBits(WordBits)) u_hasher (
    .clk_i, .clear_i, .request_i, .done_o, .progress_i, .address_o, .lane_i,
    .finished_o(finished), .has_room_i(has_room), .tag_o(tag), .word_o(word),
    .entry_complete_i(entry_complete && !Fast), .entry_short_i(entry_short && !Fast)
  );

  kyber_digest_writer #(.WordBits(WordBits)) u_digest_writer (
    .clk_i, .clear_i, .tag_i(tag), .word_i(word), .write_o, .noise_valid_o
  );

  if (Fast) begin : g_own_sponge
    request_t key_request_q;
    address_t address;
    lane_t    rho_lane;
    hash_e    unused_finished;
    logic     unused_done, unused_address;

    assign clear_matrix   = forget_key_i;
    assign unused_address = ^address[7:2];

    always_ff @(posedge clk_i) begin
      if (forget_key_i) key_request_q <= request_i;
    end

    kyber_value_copy #(.Region(Rho)) u_rho (
      .clk_i, .wipe_i, .write_i(store_write_i), .index_i(address[1:0]), .lane_o(rho_lane)
    );

    kyber_hasher #(.Share(MatrixOnly), .WordBits(12 * Width)) u_matrix_hasher (
      .clk_i, .clear_i(clear_matrix), .request_i(key_request_q), .done_o(unused_done),
      .progress_i, .address_o(address), .lane_i(rho_lane),
      .finished_o(unused_finished), .has_room_i(1'b1), .tag_o(candidates_tag), .word_o(candidates),
      .entry_complete_i(entry_complete), .entry_short_i(entry_short)
    );
  end else begin : g_shared_sponge
    logic unused_inputs;

    assign unused_inputs  = ^{forget_key_i, store_write_i};
    assign clear_matrix   = clear_i;
    assign candidates_tag = tag;
    assign candidates     = word;
  end

  logic [3:0]                    entry_number;
  logic [Width-1:0]              write;
  logic [Width-1:0][RowBits-1:0] write_row;
  coeff_t [Width-1:0]            coeffs;
  logic [RowBits-1:0]            full_rows;

  kyber_matrix_sampler #(.Width(Width)) u_sampler (
    .clk_i, .clear_i(clear_matrix), .tag_i(candidates_tag), .candidates_i(candidates),
    .entry_o(entry_number), .write_o(write), .row_o(write_row), .coeffs_o(coeffs), .full_rows_o(full_rows),
    .complete_o(entry_complete), .short_o(entry_short)
  );

  kyber_matrix_buffer #(.Width(Width), .Slots(Fast ? 16 : QueuedEntries)) u_matrix (
    .clk_i, .clear_i(clear_matrix), .wipe_i,
    .has_room_o(matrix_has_room), .write_entry_i(entry_number), .write_i(write), .write_row_i(write_row),
    .coeffs_i(coeffs), .full_rows_i(full_rows), .complete_i(entry_complete),
    .read_entry_i(matrix_entry_i), .read_row_i(matrix_row_i), .available_o(matrix_available_o),
    .coeffs_o(matrix_o), .consumed_i(matrix_consumed_i)
  );
endmodule
