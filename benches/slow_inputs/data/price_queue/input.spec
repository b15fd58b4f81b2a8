# Keep a queue of prices: "push x" appends, "pop" drops the oldest if there is one, "raise x" adds x to all, and "min" asks for the lowest, or -1.
q
q times:
  either:
    "push" x
    "pop"
    "raise" x
    "min"
1 <= q <= 3*10^5
1 <= x <= 10^9
