until end:
    n
    (y z)[n]
    distinct(y, z)
1 <= n <= 12
0 <= y, z <= 30
