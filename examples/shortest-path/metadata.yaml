title: The Shortest Route
timeLimitMs: 1000
author: The gridstress authors
license: cc0

subtasks:
  small: {points: 30, rules: ["n <= 100", "m <= 1000"]}
  full: {points: 70, includes: small}

solutions:
  low_infinity.cpp: wrong
  one_way.cpp: wrong
  queue.cpp: small
  stale.cpp: too-slow
