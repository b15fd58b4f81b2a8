# Print the first position at which t occurs in s, or -1.
s
t
s matches [a-z]{1,10^6}
t matches [a-z]{1,10^6}
len(t) <= len(s)
