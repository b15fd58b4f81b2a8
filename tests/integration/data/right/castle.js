const [n, m, t, ...cells] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const waiting = [[0, 0, 0]];
let best = 1 << 30;
for (const [r, c, hours] of waiting) {
  if (r < 0 || r >= n || c < 0 || c >= m || cells[r * m + c] === 1) continue;
  const rest = n - 1 - r + m - 1 - c;
  if (cells[r * m + c] === 2 || rest === 0) best = Math.min(best, hours + rest);
  cells[r * m + c] = 1;
  for (const d of [-1, 1]) waiting.push([r + d, c, hours + 1], [r, c + d, hours + 1]);
}
console.log(best <= t ? String(best) : "Fail");
