# For each query, print the number of edges between the vertices a and b of a tree.
n q
n-1 times:
  u v
q times:
  a b
1 <= n, q <= 10^5
1 <= u, v <= n
1 <= a, b <= n
tree(u, v)
