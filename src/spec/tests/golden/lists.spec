n
p[n]
permutation(p)
x
x in p
up[n]
sorted(up)
down[n]
sorted(-down)
distinct(down)
parent[n-1]
2 <= n <= 400
0 <= up, down <= 10^18
1 <= parent <= index(parent)
