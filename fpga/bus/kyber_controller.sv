// Reads each header, starts the units or refuses the request, and ends the reply with its status.
module kyber_controller
  import kyber_accel_pkg::*;
#(
  parameter bit AllowExport = 1'b0
) (
  input  logic     clk_i,
  input  logic     reset_i,

  input  logic     beat_valid_i,
  input  lane_t    beat_i,
  input  logic     beat_last_i,
  output logic     beat_taken_o,

  output logic     booting_o,
  output request_t request_o,
  output logic     clear_o,         // The units are held at their start whenever no command runs.
  output logic     forget_key_o,
  output wipe_t    wipe_all_o,
  output wipe_t    wipe_polynomials_o,

  input  logic     done_i,
  input  logic     wrong_length_i,
  input  logic     differs_i,
  input  logic     unreduced_i,

  output logic     status_valid_o,
  output status_e  status_o,
  input  logic     status_ready_i
);
  typedef enum logic [2:0] { Idle, Checking, Running, Discarding, Wiping, Replying } state_e;
  typedef enum logic [1:0] { NoKey, PublicKey, PrivateKey } key_e;

  // The memories are clear after 64 cycles. Zeros from them then take under 192 to flush the longest pipeline.
  localparam int WipeCycles = 256;

  state_e                        state_q, state_d;
  key_e                          key_q;
  set_e                          key_set_q;
  logic                          key_round3_q;
  logic                          header_is_valid_q, header_was_last_q, must_wipe_q, owes_reply_q, wiping_polynomials_q;
  logic [$clog2(WipeCycles)-1:0] wipe_count_q;
  status_e                       verdict, outcome;
  logic                          has_data, has_key;

  // ZEROIZE concerns no algorithm, so it may leave k at zero.
  function automatic logic is_valid(lane_t header);
    logic [7:0] command = header[7:0], k = header[15:8];
    return header[63:17] == '0 && command[7:3] == '0 && command[2:0] != NoCommand
        && (AllowExport || command[2:0] != ExportDk) && (k inside {2, 3, 4} || (k == 0 && command[2:0] == Zeroize));
  endfunction

  assign has_data = !(request_o.command inside {ExportDk, Zeroize});
  assign has_key  = key_set_q == request_o.set && key_round3_q == request_o.round3
                 && (key_q == PrivateKey || (key_q == PublicKey && request_o.command == Encaps));

  always_comb begin
    if (!header_is_valid_q) verdict = BadHeader;
    else if (header_was_last_q == has_data) verdict = WrongLength;
    else if (request_o.command inside {Encaps, Decaps, ExportDk} && !has_key) verdict = NoSuitableKey;
    else verdict = Done;

    // A difference in decapsulation is the implicit rejection, and must not show.
    if (request_o.command == LoadDk && differs_i) outcome = InconsistentKey;
    else outcome = unreduced_i ? UnreducedKey : Done;
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Idle:       if (beat_valid_i) state_d = Checking;
      Checking: begin
        if (verdict == Done && request_o.command != Zeroize) state_d = Running;
        else state_d = Discarding;
      end
      Running: begin
        if (wrong_length_i) state_d = Discarding;
        else if (done_i) state_d = outcome == Done ? Replying : Discarding;
      end
      Discarding: if (header_was_last_q) state_d = must_wipe_q ? Wiping : Replying;
      Wiping:     if (&wipe_count_q) state_d = owes_reply_q ? Replying : Idle;
      default:    if (status_ready_i) state_d = Idle;
    endcase
    if (reset_i) state_d = Wiping;
  end

  assign beat_taken_o   = beat_valid_i && (state_q == Idle || (state_q == Discarding && !header_was_last_q));
  assign booting_o      = state_q == Wiping && !owes_reply_q;
  assign status_valid_o = state_q == Replying;

  assign wipe_all_o.row            = wipe_count_q[5:0];
  assign wipe_polynomials_o.row    = wipe_count_q[5:0];
  assign wipe_polynomials_o.active = wiping_polynomials_q;

  logic starts_new_key;
  assign starts_new_key = state_q == Checking && header_is_valid_q && replaces_key(request_o.command);
  assign forget_key_o   = starts_new_key || wipe_all_o.active;

  always_ff @(posedge clk_i) begin
    state_q           <= state_d;
    clear_o           <= state_d != Running;
    wipe_all_o.active <= state_d == Wiping;
    wipe_count_q      <= wiping_polynomials_q ? wipe_count_q + 1'b1 : '0;
    if (state_q != Wiping && state_d == Wiping) wipe_count_q <= '0;

    // A new key first wipes the polynomials of the old one, while its own first hashes run.
    wiping_polynomials_q <= state_d == Wiping || (state_q != Wiping && (starts_new_key || (wiping_polynomials_q && wipe_count_q != 63)));

    if (state_q == Idle && beat_valid_i) begin
      request_o         <= '{command: command_e'(beat_i[2:0]), set: set_e'(beat_i[9:8] - 2'd2), round3: beat_i[16]};
      header_is_valid_q <= is_valid(beat_i);
      owes_reply_q      <= 1'b1;
    end
    if (beat_taken_o || wrong_length_i) header_was_last_q <= beat_last_i;

    if (state_q == Checking) begin
      status_o    <= verdict;
      must_wipe_q <= starts_new_key || (verdict == Done && request_o.command == Zeroize);
    end
    if (state_q == Running && wrong_length_i) status_o <= WrongLength;
    if (state_q == Running && done_i) begin
      status_o          <= outcome;
      header_was_last_q <= 1'b1;
      if (replaces_key(request_o.command)) begin
        key_q        <= request_o.command == LoadEk ? PublicKey : PrivateKey;
        key_set_q    <= request_o.set;
        key_round3_q <= request_o.round3;
      end
    end
    if (forget_key_o) key_q <= NoKey;
    if (reset_i) {wipe_count_q, owes_reply_q, request_o} <= '0;
  end
endmodule
