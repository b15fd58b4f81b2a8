n m d
m times:
    u v w
d times:
    a b
from to
2 <= n <= 200
1 <= m <= 600
0 <= d <= n
1 <= u, v, from, to <= n
1 <= w <= 10^9
0 <= a, b < n
simple(u, v)
connected(u, v)
acyclic(a, b)
distinct(a, b)
