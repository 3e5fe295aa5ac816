// Rejection sampling (FIPS 203, Algorithm 7) of several candidates a cycle. It acts on public ones alone:
// a shared sponge shows it secrets too, but without the tag that starts it.
//
// Coefficient n of an entry goes to column n mod Width of the matrix buffer. Each column has its own address, so the
// accepted candidates need only be steered, and never wait for a row to fill.
module kyber_matrix_sampler
  import kyber_math_pkg::*, kyber_hash_pkg::*;
#(
  parameter int Width = 4,
  localparam int ColumnBits = $clog2(Width),
  localparam int RowBits    = 8 - ColumnBits
) (
  input  logic                          clk_i,
  input  logic                          clear_i,
  input  output_tag_t                   tag_i,
  input  coeff_t [Width-1:0]            candidates_i,

  output logic [3:0]                    entry_o,
  output logic [Width-1:0]              write_o,
  output logic [Width-1:0][RowBits-1:0] row_o,
  output coeff_t [Width-1:0]            coeffs_o,
  output logic [RowBits-1:0]            full_rows_o,  // This counts the rows that these writes complete, too.

  // Each entry gets one verdict for each try. `complete_o` comes with the entry's last writes.
  output logic                          complete_o,
  output logic                          short_o
);
  // Returns the index of the accepted candidate that has `n` others before it.
  function automatic logic [ColumnBits-1:0] nth_accepted(logic [Width-1:0] accepted, logic [ColumnBits-1:0] n);
    logic [ColumnBits-1:0] seen = '0;
    nth_accepted = '0;
    for (int i = 0; i < Width; i++) begin
      if (seen == n) nth_accepted = ColumnBits'(i);
      seen = seen + ColumnBits'(accepted[i]);
    end
  endfunction

  output_tag_t                      tag_q;
  coeff_t [Width-1:0]               candidates_q, late_candidates_q;
  logic [Width-1:0]                 accepted, accepted_q;
  logic [ColumnBits:0]              accepted_count_q;
  logic [Width-1:0][ColumnBits-1:0] choice_q;
  logic [7:0]                       count_q;
  logic [8:0]                       count_d;
  logic                             sampling_q, samples;

  for (genvar i = 0; i < Width; i++) begin : g_candidate
    assign accepted[i] = candidates_i[i] < 12'(Q);
    assign coeffs_o[i] = late_candidates_q[choice_q[i]];
  end

  // Words that were already on their way when an entry became complete are ignored.
  assign samples     = tag_q.valid && tag_q.job.hash == MatrixEntry && (sampling_q || tag_q.starts_job);
  assign count_d     = 9'(count_q) + 9'(accepted_count_q);
  assign full_rows_o = count_q[7:ColumnBits];

  always_ff @(posedge clk_i) begin
    tag_q             <= tag_i;
    candidates_q      <= candidates_i;
    accepted_q        <= accepted;
    accepted_count_q  <= (ColumnBits + 1)'($countones(accepted));
    late_candidates_q <= candidates_q;

    for (int column = 0; column < Width; column++) begin
      automatic logic [ColumnBits-1:0] place = ColumnBits'(column) - count_q[ColumnBits-1:0];
      automatic logic                  wraps = ColumnBits'(column) < count_q[ColumnBits-1:0];

      choice_q[column] <= nth_accepted(accepted_q, place);
      row_o[column]    <= full_rows_o + RowBits'(wraps);
      write_o[column]  <= samples && {1'b0, place} < accepted_count_q && !(wraps && &full_rows_o);
    end

    complete_o <= samples && count_d[8];
    short_o    <= samples && !count_d[8] && tag_q.ends_job;
    if (samples) begin
      entry_o    <= tag_q.job.argument;
      sampling_q <= !count_d[8];
      count_q    <= count_d[8] ? '0 : count_d[7:0];
    end
    if (clear_i) {tag_q.valid, write_o, complete_o, short_o, sampling_q, count_q} <= '0;
  end
endmodule
