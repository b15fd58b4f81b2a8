subtasks:
  small: {points: 30, rules: ["n <= 5"]}
  full: {points: 70, includes: small}
