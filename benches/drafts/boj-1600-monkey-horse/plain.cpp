#include <bits/stdc++.h>
using namespace std;

int K, W, H, a[200][200], dist[200][200][31];
const int dr[12] = {0, 0, 1, -1, 1, 1, -1, -1, 2, 2, -2, -2};
const int dc[12] = {1, -1, 0, 0, 2, -2, 2, -2, 1, -1, 1, -1};

int main() {
    ios::sync_with_stdio(false);
    cin >> K >> W >> H;
    for (int r = 0; r < H; r++)
        for (int c = 0; c < W; c++) cin >> a[r][c];
    memset(dist, -1, sizeof dist);
    queue<array<int, 3>> q;
    q.push({0, 0, 0});
    dist[0][0][0] = 0;
    while (!q.empty()) {
        auto [r, c, used] = q.front();
        q.pop();
        for (int d = 0; d < (used < K ? 12 : 4); d++) {
            int y = r + dr[d], x = c + dc[d], u = used + (d >= 4);
            if (y < 0 || y >= H || x < 0 || x >= W || a[y][x] || dist[y][x][u] >= 0) continue;
            dist[y][x][u] = dist[r][c][used] + 1;
            q.push({y, x, u});
        }
    }
    int best = -1;
    for (int u = 0; u <= K; u++) {
        int d = dist[H - 1][W - 1][u];
        if (d >= 0 && (best < 0 || d < best)) best = d;
    }
    cout << best << "\n";
}
