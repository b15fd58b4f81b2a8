#include <cstdio>
#include <utility>
const int INF = 1e9;
const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
char g[1005][1005];
int dist[1005][1005];
std::pair<int, int> q[100005];
int main() {
    int h, w, tr = 0, tc = 0, tail = 0;
    scanf("%d %d", &h, &w);
    for (int r = 0; r < h; r++) {
        scanf("%s", g[r]);
        for (int c = 0; c < w; c++) {
            dist[r][c] = INF;
            if (g[r][c] == 'S') dist[r][c] = 0, q[tail++] = {r, c};
            if (g[r][c] == 'T') tr = r, tc = c;
        }
    }
    for (int i = 0; i < tail; i++) {
        int r = q[i].first, c = q[i].second;
        for (int d = 0; d < 4; d++) {
            int y = r + dr[d], x = c + dc[d];
            if (y < 0 || y >= h || x < 0 || x >= w || g[y][x] == '#') continue;
            if (dist[r][c] + 1 < dist[y][x]) {
                dist[y][x] = dist[r][c] + 1;
                q[tail++] = {y, x};
            }
        }
    }
    printf("%d\n", dist[tr][tc] == INF ? -1 : dist[tr][tc]);
}
