n q
q times:
    either:
        1 i x
        "ask" l r
        3
until "0 0":
    y z
1 <= n, q <= 300
1 <= i <= n
1 <= l <= r <= n
|x| <= 10^30
0 <= y, z <= 3
y + z > 0
