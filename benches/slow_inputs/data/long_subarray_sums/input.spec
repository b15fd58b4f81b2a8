# Count the subarrays of length at least d whose sum is k.
n d k
a[n]
1 <= d <= n <= 2*10^5
-10^9 <= k <= 10^9
-10^9 <= a <= 10^9
