subtasks:
  small: {points: 40, rules: n <= 9}
  full: {points: 60}
