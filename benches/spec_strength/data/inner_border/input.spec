# For each string, print the length of its longest prefix that is also a suffix and also occurs touching neither end, or 0.
t
t times:
  s
1 <= t <= 10^4
s matches [a-z]{1,2*10^5}
sum(len(s)) <= 2*10^5
