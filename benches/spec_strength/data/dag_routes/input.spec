# Count the paths from vertex 1 to vertex n of a directed acyclic graph, modulo 10^9 + 7.
n m
m times:
  u v
2 <= n <= 10^5
1 <= m <= 2*10^5
1 <= u, v <= n
simple(u, v)
acyclic(u, v)
