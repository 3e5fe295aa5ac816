// Steps through the lanes of one region of the lane store after another. NoRegion counts as a single lane.
module kyber_region_walker
  import kyber_accel_pkg::*;
#(
  parameter int PayloadBits = 1
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  set_e                   set_i,
  input  progress_t              progress_i,

  input  logic                   next_valid_i,
  output logic                   next_taken_o,
  input  region_e                next_region_i,
  input  logic [PayloadBits-1:0] next_payload_i,

  output logic                   active_o,
  output logic [PayloadBits-1:0] payload_o,
  output address_t               address_o,
  output logic                   stored_o,  // The lane at this address can be read.
  output logic                   last_o,
  input  logic                   step_i
);
  address_t last_address_q;
  logic     is_free, is_text_q, filled_q;
  region_e  region_q;

  assign is_free      = !active_o || (step_i && last_o);
  assign next_taken_o = next_valid_i && is_free;

  // A reader never overtakes the writer of the text, so it need only look whether it has caught up.
  assign stored_o = is_text_q ? progress_i.text_complete || address_o != progress_i.text_lanes : filled_q;

  always_ff @(posedge clk_i) begin
    filled_q <= is_free ? next_region_i == NoRegion || progress_i.filled[next_region_i]
                        : filled_q || progress_i.filled[region_q];
    if (is_free) begin
      active_o       <= next_valid_i;
      region_q       <= next_region_i;
      is_text_q      <= is_text(next_region_i);
      payload_o      <= next_payload_i;
      address_o      <= first_lane(next_region_i);
      last_address_q <= last_lane(next_region_i, set_i);
      last_o         <= next_region_i == NoRegion;
    end else if (step_i) begin
      address_o <= address_o + 1'b1;
      last_o    <= address_o == last_address_q - 1'b1;
    end
    if (clear_i) active_o <= 1'b0;
  end
endmodule
