h w
h times:
    row
2 <= h, w <= 40
row matches [.#SE]{w}
count(row, "S") == 1
count(row, "E") == 1
