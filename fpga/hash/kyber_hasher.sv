// Runs a list of hashes on one sponge, reading their inputs from the lane store as soon as they are there.
module kyber_hasher
  import kyber_accel_pkg::*, kyber_hash_pkg::*, kyber_schedule_pkg::*;
#(
  parameter hash_share_e Share    = AllHashes,
  parameter int          WordBits = 48
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  request_t            request_i,
  output logic                done_o,

  input  progress_t           progress_i,
  output address_t            address_o,
  input  lane_t               lane_i,

  output hash_e               finished_o,
  input  logic                has_room_i,
  output output_tag_t         tag_o,
  output logic [WordBits-1:0] word_o,
  input  logic                entry_complete_i,
  input  logic                entry_short_i
);
  function automatic hash_job_t [Requests-1:0][HashJobs-1:0] lists();
    for (int i = 0; i < Requests; i++) lists[i] = hash_jobs(command_of(i), set_of(i), 1'(i), Share);
  endfunction

  // When an entry is short of coefficients, everything begun since is dropped, and the list resumes at that entry.
  hash_job_t  job;
  ticket_t    feeding, finished;
  logic [4:0] index_q, start;
  logic [2:0] retries_q;
  logic       restart, listed, list_done, part_taken, job_taken;

  assign restart    = clear_i || entry_short_i;
  assign start      = clear_i ? '0 : finished.index;
  assign finished_o = finished.job.hash;

  // The parts of a job are its first region, perhaps a second, and its last lane.
  logic    at_second_q, at_last_q;
  region_e next_region;

  assign next_region = at_last_q ? NoRegion : at_second_q ? second_input(job.hash) : first_input(job.hash);
  assign job_taken   = part_taken && at_last_q;

  always_ff @(posedge clk_i) begin
    if (part_taken) begin
      at_second_q <= !at_last_q;
      at_last_q   <= !at_last_q && (at_second_q || second_input(job.hash) == NoRegion);
    end
    if (job_taken) {index_q, retries_q} <= {index_q + 1'b1, 3'd0};
    if (restart) begin
      {at_second_q, at_last_q} <= '0;
      index_q   <= start;
      retries_q <= clear_i ? '0 : finished.retries + 1'b1;
    end
  end

  kyber_job_list #(.Width($bits(hash_job_t)), .Length(HashJobs), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(restart), .start_i(start), .advance_i(job_taken),
    .job_o(job), .active_o(listed), .done_o(list_done)
  );

  logic walking, is_last_lane, stored, lane_valid, lane_ready, idle, unused_last;

  assign lane_valid = walking && stored;

  always_ff @(posedge clk_i) done_o <= list_done && !walking && idle && !restart;

  kyber_region_walker #(.PayloadBits(1 + $bits(ticket_t))) u_walker (
    .clk_i, .clear_i(restart), .set_i(request_i.set), .progress_i,
    .next_valid_i(listed), .next_taken_o(part_taken), .next_region_i(next_region),
    .next_payload_i({at_last_q, job, index_q, retries_q}),
    .active_o(walking), .payload_o({is_last_lane, feeding}), .address_o, .stored_o(stored), .last_o(unused_last),
    .step_i(lane_valid && lane_ready)
  );

  // A matrix entry's input is rho and one more lane, and only a matrix entry fills the long rate.
  kyber_sponge #(
    .InputLanes (Share == MatrixOnly ? 5 : MiddleRate),
    .OutputLanes(Share == AllButMatrix ? MiddleRate : LongRate),
    .WordBits   (WordBits)
  ) u_sponge (
    .clk_i, .clear_i(restart), .idle_o(idle),
    .lane_valid_i(lane_valid), .lane_ready_o(lane_ready), .lane_is_last_i(is_last_lane), .ticket_i(feeding),
    .lane_i(is_last_lane ? 64'(last_bytes(feeding.job, request_i.set)) : lane_i),
    .finished_o(finished), .has_room_i, .tag_o, .word_o, .entry_complete_i
  );
endmodule
