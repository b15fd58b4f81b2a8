n m
m times:
    u v w

2 <= n <= 10^5
1 <= m <= 2*10^5
1 <= u, v <= n
1 <= w <= 10^9
simple(u, v)
