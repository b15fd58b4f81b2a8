#include <algorithm>
#include <cstdio>
#include <queue>
using namespace std;

int cell[100][100], hours[100][100];

int main() {
    int n, m, t, best = 1 << 30;
    if (scanf("%d %d %d", &n, &m, &t) != 3) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            if (scanf("%d", &cell[r][c]) != 1) return 1;
            hours[r][c] = -1;
        }
    queue<pair<int, int>> waiting;
    waiting.push({0, 0});
    hours[0][0] = 0;
    for (; !waiting.empty(); waiting.pop()) {
        auto [r, c] = waiting.front();
        int rest = n - 1 - r + m - 1 - c;
        if (cell[r][c] == 2 || rest == 0) best = min(best, hours[r][c] + rest);
        for (auto [y, x] : {pair{r + 1, c}, pair{r - 1, c}, pair{r, c + 1}, pair{r, c - 1}})
            if (y >= 0 && y < n && x >= 0 && x < m && cell[y][x] != 1 && hours[y][x] < 0) {
                hours[y][x] = hours[r][c] + 1;
                waiting.push({y, x});
            }
    }
    if (best <= t) printf("%d\n", best);
    else puts("Fail");
}
