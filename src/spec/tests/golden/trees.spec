t
t times:
    n k
    colour[n]
    n-1 times:
        u v
    tree(u, v)
1 <= t <= 50
1 <= k <= n <= 500
sum(n) <= 500
1 <= colour <= k
1 <= u, v <= n
