# Print the smallest squared distance between two of n points. Points may coincide.
n
n times:
  x y
2 <= n <= 2*10^5
-10^9 <= x, y <= 10^9
