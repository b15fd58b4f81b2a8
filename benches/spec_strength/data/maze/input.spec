# Print the fewest steps up, down, left or right from S to T that avoid the walls (#), or -1.
h w
h times:
  row
1 <= h, w <= 1000
row matches [.#ST]{w}
count(row, "S") == 1
count(row, "T") == 1
