# For each test, print the length of the longest run of consecutive integers that all occur in a.
t
t times:
  n
  a[n]
1 <= t <= 10^5
1 <= n <= 5*10^5
1 <= a <= 10^6
sum(n) <= 5*10^5
