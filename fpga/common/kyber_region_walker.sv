// Steps through the lanes of one region of the lane store after another. NoRegion counts as a single lane.
module kyber_region_walker
  import kyber_accel_pkg::*;
#(
  parameter int PayloadBits = 1
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  set_e                   set_i,

  input  logic                   next_valid_i,
  output logic                   next_taken_o,
  input  region_e                next_region_i,
  input  logic [PayloadBits-1:0] next_payload_i,

  output logic                   active_o,
  output region_e                region_o,
  output logic [PayloadBits-1:0] payload_o,
  output address_t               address_o,
  output logic                   last_o,
  input  logic                   step_i
);
  address_t last_address_q;
  logic     is_free;

  assign is_free      = !active_o || (step_i && last_o);
  assign next_taken_o = next_valid_i && is_free;

  always_ff @(posedge clk_i) begin
    if (is_free) begin
      active_o       <= next_valid_i;
      region_o       <= next_region_i;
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
