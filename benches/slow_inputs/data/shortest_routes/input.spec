# Print the length of the shortest route from city 1 to each city over one-way roads, or -1.
n m
m times:
  u v w
2 <= n <= 10^5
1 <= m <= 2*10^5
1 <= u, v <= n
u != v
1 <= w <= 10^9
