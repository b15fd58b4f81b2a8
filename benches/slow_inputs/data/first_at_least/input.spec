# "1 i x" sets a_i to x; "2 l r x" asks for the first position in l..r with a value of at least x, or -1.
n q
a[n]
q times:
  either:
    1 i x
    2 l r x
1 <= n, q <= 2*10^5
1 <= a, x <= 10^9
1 <= i <= n
1 <= l <= r <= n
