// Walks a unit's list of jobs for the current request. A job of all zeros ends a list.
module kyber_job_list
  import kyber_accel_pkg::*;
#(
  parameter int Width  = 8,
  parameter int Length = 16,
  parameter logic [Requests*Length-1:0][Width-1:0] Lists = '0,
  localparam int IndexBits = $clog2(Length)
) (
  input  logic                 clk_i,
  input  request_t             request_i,
  // The walk starts again at job `start_i`, which is active two cycles after the last restart.
  input  logic                 restart_i,
  input  logic [IndexBits-1:0] start_i,
  input  logic                 advance_i,
  output logic [Width-1:0]     job_o,
  output logic                 active_o,
  output logic                 done_o
);
  logic [IndexBits-1:0] next_index_q;
  logic [Width-1:0]     next_job;

  kyber_rom #(.Width(Width), .Depth(Requests * Length), .Contents(Lists)) u_lists (
    .address_i({request_i, next_index_q}), .data_o(next_job)
  );

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      next_index_q <= start_i;
      {job_o, active_o, done_o} <= '0;
    end else if (active_o ? advance_i : !done_o) begin
      next_index_q <= next_index_q + 1'b1;
      job_o        <= next_job;
      active_o     <= next_job != '0;
      done_o       <= next_job == '0;
    end
  end
endmodule
