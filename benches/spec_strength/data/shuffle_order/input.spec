# For each test, print the least k >= 1 for which applying the permutation k times gives the identity, modulo 10^9 + 7.
t
t times:
  n
  p[n]
  permutation(p)
1 <= t <= 10^4
1 <= n <= 2*10^5
1 <= p <= n
sum(n) <= 2*10^5
