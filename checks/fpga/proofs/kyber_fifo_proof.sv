// If it is never pushed when full or popped when empty, the queue gives back what it was given, once and in order,
// and offers each item within two cycles. The proof is for a depth of four; the core's queue differs only in size.
module kyber_fifo_proof
  import kyber_accel_pkg::*;
(
  input logic       clk_i,
  input logic       clear_i,
  input logic       wants_push_i,
  input logic       wants_pop_i,
  input logic [3:0] data_i
);
  localparam int Depth = 4;

  logic       push_i, pop_i, valid_o;
  logic [2:0] level_o;
  logic [3:0] data_o;

  assign push_i = wants_push_i && level_o < 3'(Depth);
  assign pop_i  = wants_pop_i && valid_o;

  kyber_fifo #(.Width(4), .Depth(Depth)) u_fifo (.wipe_i('0), .*);

  // The model keeps its oldest item in place 0.
  logic                  was_cleared_q = 1'b0;
  logic                  pushed_q;
  logic [2:0]            count_q, kept;
  logic [Depth-1:0][3:0] items_q;

  assign kept = count_q - 3'(pop_i);

  always_ff @(posedge clk_i) begin
    if (pop_i) items_q <= items_q >> 4;
    if (push_i) items_q[kept[1:0]] <= data_i;
    count_q       <= clear_i ? '0 : kept + 3'(push_i);
    pushed_q      <= push_i && !clear_i;
    was_cleared_q <= was_cleared_q || clear_i;
  end

  // A write spends a cycle in the memory's input registers.
  function automatic logic [3:0] stored(logic [1:0] row);
    if (u_fifo.u_ram.g_column[0].g_bank[0].write_q && u_fifo.u_ram.row_q == row) return u_fifo.u_ram.data_q;
    return u_fifo.u_ram.g_column[0].g_bank[0].rows_q[row];
  endfunction

  always_comb begin
    if (was_cleared_q) begin
      assert (level_o == count_q && count_q <= 3'(Depth));
      assert (valid_o == (count_q > 3'(pushed_q)));
      assert (!valid_o || data_o == items_q[0]);

      // These link the model to the queue's hidden state, so that the induction goes through.
      assert (u_fifo.pushed_q == u_fifo.popped_q + count_q[1:0]);
      for (int i = 0; i < Depth; i++) assert (3'(i) >= count_q || stored(u_fifo.popped_q + 2'(i)) == items_q[i]);
    end
  end
endmodule
