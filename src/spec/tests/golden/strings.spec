n
s r
brackets
answer
line
1 <= n <= 20
s matches [a-z]{1,300}
r matches [a-c]+
len(r) <= len(s)
s != r
brackets matches [()\[\]]{2*n}
balanced(brackets)
answer matches YES|NO|-[1-9]
answer != '"\' or n > 1
line matches [a-z "?\\]{0,12}
