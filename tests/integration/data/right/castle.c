#include <stdio.h>

int open_cell[102][102], hours[102][102], waiting[10001][2];

int main(void) {
    int n, m, t, best = 1 << 30, head = 0, tail = 1;
    if (scanf("%d %d %d", &n, &m, &t) != 3) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) {
            int cell;
            if (scanf("%d", &cell) != 1) return 1;
            open_cell[r][c] = cell == 1 ? 0 : 1 + cell;
        }
    waiting[0][0] = waiting[0][1] = hours[1][1] = 1;
    for (; head < tail; head++) {
        int r = waiting[head][0], c = waiting[head][1], rest = n - r + m - c;
        if ((open_cell[r][c] == 3 || rest == 0) && hours[r][c] - 1 + rest < best) best = hours[r][c] - 1 + rest;
        for (int d = 0; d < 4; d++) {
            int y = r + (d == 0) - (d == 1), x = c + (d == 2) - (d == 3);
            if (open_cell[y][x] && !hours[y][x]) {
                hours[y][x] = hours[r][c] + 1;
                waiting[tail][0] = y;
                waiting[tail++][1] = x;
            }
        }
    }
    if (best <= t) printf("%d\n", best);
    else puts("Fail");
    return 0;
}
