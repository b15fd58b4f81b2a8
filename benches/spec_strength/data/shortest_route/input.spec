# Print the length of the shortest route from city 1 to city n over two-way roads, or -1. Two cities may share several roads.
n m
m times:
  u v w
2 <= n <= 10^5
0 <= m <= 2*10^5
1 <= u, v <= n
u != v
1 <= w <= 10^9
