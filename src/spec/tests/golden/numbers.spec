const M = 10^9 + 7
k
if k == 1:
    x y
a b p
e f
k in {1, 2, 50}
decimals(x, 3)
decimals(y, 2, 2)
-1.5 <= x < y <= 10^4
1 <= a, b < M
a * b <= 10^9
a % 2 == 1
gcd(a, b) == 1
2 <= p <= 10^9
prime(p)
0 <= e <= 2^k / 3
0 <= f <= max(a - b, min(k, 7))
f == 0 or (f > 1 and e > 0)
