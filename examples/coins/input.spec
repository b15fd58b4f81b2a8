n target
coin[n]
1 <= n <= 20
1 <= target, coin <= 1000
