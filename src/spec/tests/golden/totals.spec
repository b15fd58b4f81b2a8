n k
a[n]
b[n]
n times:
    l r
1 <= n <= 100
1 <= k <= 1000
0 <= a <= 1000
sum(a) == k
0 <= b <= 3
count(b, 0) == 1
0 <= l <= r <= 10^6
l != previous(r)
