import sys


def solve(text):
    n, m, t, *cells = map(int, text.split())
    hours, waiting, best = {(0, 0): 0}, [(0, 0)], 1 << 30
    for r, c in waiting:
        rest = n - 1 - r + m - 1 - c
        if cells[r * m + c] == 2 or rest == 0:
            best = min(best, hours[r, c] + rest)
        for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= y < n and 0 <= x < m and cells[y * m + x] != 1 and (y, x) not in hours:
                hours[y, x] = hours[r, c] + 1
                waiting.append((y, x))
    return best if best <= t else "Fail"


print(solve(sys.stdin.read()))
