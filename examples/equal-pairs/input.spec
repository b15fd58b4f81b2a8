# Count the pairs of equal numbers.
n
a[n]

1 <= n <= 2*10^5
1 <= a <= 10^9
