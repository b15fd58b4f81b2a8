# For each test, print the sum of the distances between all unordered pairs of vertices of a tree.
t
t times:
  n
  n-1 times:
    u v
  tree(u, v)
1 <= t <= 10^4
1 <= n <= 2*10^5
1 <= u, v <= n
sum(n) <= 2*10^5
