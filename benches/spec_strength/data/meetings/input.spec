# For each test, print the most intervals [l, r] that can be chosen with no two overlapping. One may start where another ends.
t
t times:
  n
  n times:
    l r
1 <= t <= 10^4
1 <= n <= 2*10^5
-10^9 <= l < r <= 10^9
sum(n) <= 2*10^5
