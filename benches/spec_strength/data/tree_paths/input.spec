# For each query, print the total weight of the path between vertices a and b of a tree.
n q
n-1 times:
  u v w
q times:
  a b
2 <= n <= 2*10^5
1 <= q <= 2*10^5
1 <= u, v, a, b <= n
1 <= w <= 10^9
tree(u, v)
