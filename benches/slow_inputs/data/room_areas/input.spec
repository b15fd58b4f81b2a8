# For each query, print how many floor cells (.) can be reached from row r, column c by side steps; 0 for a wall (#).
h w q
h times:
  row
q times:
  r c
1 <= h, w <= 500
1 <= q <= 10^4
row matches [.#]{w}
1 <= r <= h
1 <= c <= w
