# For each query x, print how many of the values a are divisible by x.
n q
a[n]
q times:
  x
1 <= n, q <= 2*10^5
1 <= a, x <= 10^6
