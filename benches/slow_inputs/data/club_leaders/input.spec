# Each of n people starts in a club alone; "1 u v" merges the clubs of u and v, and "2 u" asks for the lowest number in the club of u.
n q
q times:
  either:
    1 u v
    2 u
1 <= n, q <= 10^5
1 <= u, v <= n
