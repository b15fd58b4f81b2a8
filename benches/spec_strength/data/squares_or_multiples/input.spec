# Count the integers from l to r that are a perfect square or a multiple of k.
l r k
1 <= l <= r <= 10^18
1 <= k <= 10^9
