// Reads each header, starts the units or refuses the request, and ends the reply with its status.
module kyber_controller
  import kyber_accel_pkg::*;
#(
  parameter bit AllowExport = 1'b0
) (
  input  logic     clk_i,
  input  logic     reset_i,
  output logic     booting_o,

  input  logic     beat_valid_i,
  input  lane_t    beat_i,
  input  logic     beat_last_i,
  output logic     beat_taken_o,
  input  logic     receiver_takes_i,

  output request_t request_o,
  output logic     clear_o,  // The units are held at their start whenever no command runs.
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
  typedef enum logic [2:0] { Booting, Idle, Checking, Running, Discarding, Wiping, Replying } state_e;
  typedef enum logic [1:0] { NoKey, PublicKey, PrivateKey } key_e;

  state_e state_q, state_d;
  logic   header_is_valid_q, request_ended_q, must_wipe_q, starts_key, starts_wipe, wipe_done;

  // A header is the command, k, a flag for round 3 and zeros. ZEROIZE concerns no algorithm, so its k may be zero.
  logic [7:0] command, k;
  logic       header_is_valid;

  assign {k, command}    = beat_i[15:0];
  assign header_is_valid = beat_i[63:17] == '0 && command[7:3] == '0 && command[2:0] != NoCommand
                        && (AllowExport || command[2:0] != ExportDk)
                        && (k inside {2, 3, 4} || (k == 0 && command[2:0] == Zeroize));

  // The resident key serves only its own algorithm.
  key_e key_q;
  set_e key_set_q;
  logic key_round3_q, has_key;

  assign has_key = key_set_q == request_o.set && key_round3_q == request_o.round3
                && (key_q == PrivateKey || (key_q == PublicKey && request_o.command == Encaps));

  status_e verdict, outcome;

  always_comb begin
    if (!header_is_valid_q) verdict = BadHeader;
    else if (request_ended_q != request_o.command inside {ExportDk, Zeroize}) verdict = WrongLength;
    else if (request_o.command inside {Encaps, Decaps, ExportDk} && !has_key) verdict = NoSuitableKey;
    else verdict = Done;

    // A difference in decapsulation is the implicit rejection, and must not show.
    if (wrong_length_i) outcome = WrongLength;
    else if (request_o.command == LoadDk && differs_i) outcome = InconsistentKey;
    else outcome = unreduced_i ? UnreducedKey : Done;
  end

  // ZEROIZE takes the same way as a refused key: to the end of its request, and through a wipe.
  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Booting:    if (wipe_done) state_d = Idle;
      Idle:       if (beat_valid_i) state_d = Checking;
      Checking:   state_d = verdict == Done && request_o.command != Zeroize ? Running : Discarding;
      Running:    if (done_i || wrong_length_i) state_d = outcome == Done ? Replying : Discarding;
      Discarding: if (request_ended_q) state_d = must_wipe_q ? Wiping : Replying;
      Wiping:     if (wipe_done) state_d = Replying;
      default:    if (status_ready_i) state_d = Idle;
    endcase
  end

  assign booting_o      = state_q == Booting;
  assign beat_taken_o   = beat_valid_i && (state_q == Idle || (state_q == Discarding && !request_ended_q));
  assign status_valid_o = state_q == Replying;
  assign starts_wipe    = state_q == Discarding && request_ended_q && must_wipe_q;
  assign starts_key     = state_q == Checking && header_is_valid_q && replaces_key(request_o.command);

  always_ff @(posedge clk_i) begin
    state_q      <= reset_i ? Booting : state_d;
    clear_o      <= reset_i || state_d != Running;
    forget_key_o <= reset_i || starts_key || wipe_all_o.active;

    if (state_q == Idle && beat_valid_i) begin
      request_o         <= '{command: command_e'(command), set: set_e'(k[1:0] - 2'd2), round3: beat_i[16]};
      header_is_valid_q <= header_is_valid;
    end
    if (beat_taken_o || receiver_takes_i) request_ended_q <= beat_last_i;

    if (state_q == Checking) begin
      status_o    <= verdict;
      must_wipe_q <= starts_key || (verdict == Done && request_o.command == Zeroize);
    end
    if (state_q == Running) status_o <= outcome;

    if (state_q == Running && done_i && replaces_key(request_o.command)) begin
      key_q        <= request_o.command == LoadEk ? PublicKey : PrivateKey;
      key_set_q    <= request_o.set;
      key_round3_q <= request_o.round3;
    end
    if (forget_key_o) key_q <= NoKey;
    if (reset_i) request_o <= '0;
  end

  kyber_wiper u_wiper (
    .clk_i, .start_all_i(reset_i || starts_wipe), .start_polynomials_i(starts_key),
    .all_o(wipe_all_o), .polynomials_o(wipe_polynomials_o), .done_o(wipe_done)
  );
endmodule
