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
    for (int i = 0; i < Requests; i++) lists[i] = hash_jobs(request_t'(i), Share);
  endfunction

  // When an entry is short of coefficients, everything begun since is dropped, and the list resumes at that entry.
  logic       restart, listed, list_done, part_taken;
  logic [2:0] retries_q;
  ticket_t    next, feeding, finished;

  assign restart      = clear_i || entry_short_i;
  assign next.retries = retries_q;
  assign finished_o   = finished.job.hash;

  // The parts of a job are its first region, perhaps a second, and its last lane.
  logic    past_first_q, past_second_q;
  region_e next_region, region;

  assign next_region = past_second_q ? NoRegion
                     : past_first_q  ? second_input(next.job.hash)
                                     : first_input(next.job.hash);

  always_ff @(posedge clk_i) begin
    if (part_taken) {past_first_q, past_second_q} <= {1'b1, past_first_q};
    if (restart || (part_taken && next_region == NoRegion)) {past_first_q, past_second_q, retries_q} <= '0;
    if (entry_short_i && !clear_i) retries_q <= finished.retries + 1'b1;
  end

  kyber_job_list #(.Width($bits(hash_job_t)), .Length(HashJobs), .Lists(lists())) u_jobs (
    .clk_i, .request_i, .restart_i(restart), .start_i(clear_i ? '0 : finished.index),
    .advance_i(part_taken && next_region == NoRegion),
    .job_o(next.job), .index_o(next.index), .active_o(listed), .done_o(list_done)
  );

  logic walking, ends_region, is_last_lane, lane_valid, lane_ready, idle;

  assign is_last_lane = ends_region && region == NoRegion;
  assign lane_valid   = walking && (is_last_lane || is_stored(progress_i, region, address_o));
  assign done_o       = list_done && !walking && idle;

  kyber_region_walker #(.PayloadBits($bits(ticket_t))) u_walker (
    .clk_i, .clear_i(restart), .set_i(request_i.set),
    .next_valid_i(listed), .next_taken_o(part_taken), .next_region_i(next_region), .next_payload_i(next),
    .active_o(walking), .region_o(region), .payload_o(feeding), .address_o, .last_o(ends_region),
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
