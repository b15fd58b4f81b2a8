# Print the largest total value v of a set of items whose total weight w is at most c.
n c
n times:
  w v
1 <= n <= 100
1 <= c <= 10^9
1 <= w <= c
1 <= v <= 1000
