# Query "1 l r x" adds x to a[l..r]; query "2 l r" prints the minimum of a[l..r].
n q
a[n]
q times:
  either:
    1 l r x
    2 l r
1 <= n, q <= 2*10^5
-10^9 <= a, x <= 10^9
1 <= l <= r <= n
