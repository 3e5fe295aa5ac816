// Whatever its neighbours do, the skid buffer keeps the rules of AXI4-Stream, shows only zeros unless its data is
// valid, and passes on every beat once and in order. The core's stream ports are the ports of two of these.
module kyber_skid_buffer_proof (
  input logic        clk_i,
  input logic        reset_i,
  input logic        valid_i,
  input logic [64:0] data_i,
  input logic        ready_i
);
  logic        ready_o, valid_o;
  logic [64:0] data_o;

  kyber_skid_buffer u_buffer (.*);

  // The model is a queue of the beats that have come and not yet gone.
  logic            was_reset_q = 1'b0;
  logic            resetting_q;
  logic [1:0]      count_q, kept;
  logic [1:0][64:0] beats_q;

  assign kept = count_q - 2'(valid_o && ready_i);

  always_ff @(posedge clk_i) begin
    if (valid_o && ready_i) beats_q[0] <= beats_q[1];
    if (valid_i && ready_o) beats_q[kept[0]] <= data_i;
    count_q     <= reset_i ? '0 : kept + 2'(valid_i && ready_o);
    resetting_q <= reset_i;
    was_reset_q <= was_reset_q || reset_i;
  end

  always_comb begin
    if (was_reset_q) begin
      // The oldest beat is on offer until it is taken, so the output cannot change during a stall.
      assert (valid_o == (count_q != 0));
      assert (data_o == (valid_o ? beats_q[0] : '0));

      // The buffer takes a beat whenever it has room, so a stream runs at full rate.
      assert (count_q <= 2 && ready_o == (count_q < 2 && !resetting_q));

      // This links the model to the buffer's hidden state, so that the induction goes through.
      assert ({u_buffer.spare_valid_q, u_buffer.spare_q} == (count_q == 2 ? {1'b1, beats_q[1]} : '0));
    end
  end
endmodule
