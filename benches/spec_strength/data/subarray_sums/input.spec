# Count the non-empty subarrays whose sum is k.
n k
a[n]
1 <= n <= 2*10^5
-10^14 <= k <= 10^14
-10^9 <= a <= 10^9
