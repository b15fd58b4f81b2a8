# The lines of the input, then its rules.
n
a[n]

1 <= n <= 100
-1000 <= a <= 1000
