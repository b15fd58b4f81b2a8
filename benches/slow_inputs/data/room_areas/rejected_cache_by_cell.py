import sys
from collections import deque


def main():
    read = sys.stdin.readline
    h, w, q = map(int, read().split())
    width = w + 2
    rows = ["#" + read().strip() + "#" for _ in range(h)]
    grid = "#" * width + "".join(rows) + "#" * width
    known = {}
    for _ in range(q):
        r, c = map(int, read().split())
        start = r * width + c
        if grid[start] == "." and start not in known:
            seen = {start}
            queue = deque([start])
            while queue:
                cell = queue.popleft()
                for near in (cell - width, cell - 1, cell + 1, cell + width):
                    if grid[near] == "." and near not in seen:
                        seen.add(near)
                        queue.append(near)
            known[start] = len(seen)
        print(known.get(start, 0))


main()
